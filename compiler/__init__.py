"""Checks graphs, sorts them, and writes them as Python modules."""

from ..graphs import GraphError
from .loading import load, load_game

__all__ = ["GraphError", "load", "load_game"]
