"""Keeps nodes where the user sees them."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from ...graphs import GraphFile
from ...graphs.edits import Edit, Position
from ...graphs.layout import Point, Route


def keep_places(
    edit: Edit, graph: GraphFile, shown: Mapping[str, Position] | None
) -> dict[str, Position]:
    """Writes down the places that are only automatic, and returns every node's place."""
    if automatic := {name: at for name, at in (shown or {}).items() if name not in graph.positions}:
        edit.move_nodes(automatic)
    return {**graph.positions, **automatic}


def take_routes(
    edit: Edit, graph: GraphFile, names: Collection[str]
) -> dict[Route, Sequence[Point]]:
    """Removes the dots of some nodes' wires, and returns those of the wires between them."""
    between: dict[Route, Sequence[Point]] = {}
    for route, dots in graph.routes.items():
        if route.source in names or route.target in names:
            edit.reroute(route, ())
        if route.source in names and route.target in names:
            between[route] = dots
    return between


def middle_of(places: Iterable[Position]) -> Position:
    """In whole units, so that collapsing and expanding again moves nothing."""
    return [(round(min(axis)) + round(max(axis))) // 2 for axis in zip(*places, strict=True)]
