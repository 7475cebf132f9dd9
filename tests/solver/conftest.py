from contextlib import closing

import pytest

import likewise_solver.service
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.rpc.client import connect
from likewise_common.settings import Settings
from likewise_solver.runners.local import LocalRunner


@pytest.fixture(scope="session")
def solver():
    settings = Settings()
    with likewise_solver.service.run(settings) as address, connect(settings, address) as channel:
        yield SolverServiceStub(channel)


@pytest.fixture(scope="module")
def runner():
    with closing(LocalRunner()) as runner:
        yield runner
