"""Keeps nodes where the user sees them."""

from collections.abc import Iterable, Mapping

from ...graphs import GraphFile
from ...graphs.edits import Edit, Position


def keep_places(
    edit: Edit, graph: GraphFile, shown: Mapping[str, Position] | None
) -> dict[str, Position]:
    """Writes down the places that are only automatic, and returns every node's place."""
    if automatic := {name: at for name, at in (shown or {}).items() if name not in graph.positions}:
        edit.move_nodes(automatic)
    return {**graph.positions, **automatic}


def middle_of(places: Iterable[Position]) -> Position:
    """In whole units, so that collapsing and expanding again moves nothing."""
    return [(round(min(axis)) + round(max(axis))) // 2 for axis in zip(*places, strict=True)]
