"""The game, with no window."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1]))  # as `python main.py` has it


@pytest.fixture
def heist():
    from thievery.play import Heist

    return Heist()
