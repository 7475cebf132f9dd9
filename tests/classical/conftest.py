import os

import pytest

from likewise_common.errors import LikewiseError
from likewise_common.settings import Settings
from likewise_intent.english.wordnet import load_wordnet


@pytest.fixture(scope="session")
def wordnet():
    try:
        return load_wordnet(Settings().wordnet)
    except LikewiseError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
