"""The game, with no window."""

import sys
from pathlib import Path

import pytest

from wirework.compiler import load

PROJECT = Path(__file__).parents[1]
sys.path.insert(0, str(PROJECT))  # as `python main.py` has it


@pytest.fixture
def heist(monkeypatch):
    """Its guards come from the graph file, so that `wirework test` can say what was reached."""
    from thievery import play

    monkeypatch.setattr(play, "Guard", load(PROJECT / "graphs/guard.graph.toml"))
    return play.Heist()
