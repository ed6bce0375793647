import pytest

from support.recordings import Walk


@pytest.fixture
def walk(write):
    return Walk(write)
