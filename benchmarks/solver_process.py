"""The solver service alone in a process, so that its time and memory can be measured."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import likewise_solver.service
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.rpc.client import connect
from likewise_common.settings import Settings


@contextmanager
def solver_process(broker_url: str = "") -> Iterator[tuple[int, SolverServiceStub]]:
    token = secrets.token_hex()
    variables = {"LIKEWISE_SERVICE_TOKEN": token, "LIKEWISE_BROKER_URL": broker_url, "OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, "-m", __name__], env=os.environ | variables, **pipes) as process,
        connect(Settings(service_token=token), process.stdout.readline().strip()) as channel,
    ):
        yield process.pid, SolverServiceStub(channel)


if __name__ == "__main__":
    with likewise_solver.service.run(Settings()) as address:
        print(address, flush=True)
        sys.stdin.read()
