import os

import pytest

from tests.readers.kinds.files import team


@pytest.fixture(params=range(int(os.environ.get("EOTDASH_TEAMS", "1"))))
def seed(request):
    return request.param


@pytest.fixture
def t(seed):
    return team(seed)
