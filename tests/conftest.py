import hypothesis
import pytest

from harness.support import KEY, Collection, client
from likewise_cli.embedded import run_embedded
from likewise_common.settings import Settings

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    return Settings(data_dir=tmp_path_factory.mktemp("data"), api_key=KEY)


@pytest.fixture(scope="session")
def url(settings):
    with run_embedded(settings) as url:
        yield url


@pytest.fixture(scope="session")
def http(url):
    with client(url) as http:
        yield http


@pytest.fixture
def collection(http):
    return Collection(http)


@pytest.fixture(scope="session")
def towns(http):
    """Shared: a test may add intents to it, but no documents or topic models."""
    return Collection(http).add_towns()
