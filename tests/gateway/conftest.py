import pytest

from tests.gateway.support import running


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("gateway")) as server:
        yield server


@pytest.fixture
def tenant(server):
    return server.tenant()
