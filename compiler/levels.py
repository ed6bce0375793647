"""Finds all the levels of a game: those that `wirework.toml` lists, and those that graphs name."""

from collections.abc import Iterable

from .units import Unit
from .workspace import Workspace


def levels_from(workspace: Workspace, scenes: Iterable[Unit]) -> list[Unit]:
    """Some scenes, and each level that can be reached from them, compiled."""
    found = list(dict.fromkeys(scenes))
    for scene in found:
        named = {path for unit in workspace.with_used([scene]) for path in unit.levels}
        found += [each for each in map(workspace.compile, sorted(named)) if each not in found]
    return found
