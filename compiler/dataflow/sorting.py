"""Orders nodes so that each follows what it reads, and names the cycles that forbid it."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import networkx as nx

Edge = tuple[str, str]


class Sorted(NamedTuple):
    """The nodes that could be ordered, and one path round each knot of those that couldn't."""

    order: list[str]
    cycles: list[list[str]]


def sort(
    nodes: Iterable[str],
    edges: Iterable[Edge],
    may_cut: Iterable[Edge] = (),
    key: Callable[[str], Any] | None = None,
) -> Sorted:
    """Ties go by `key`, or else by name. An edge in `may_cut` is ignored if it is in a cycle."""
    graph = nx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edge for edge in edges if edge[0] in graph and edge[1] in graph)
    try:
        return Sorted(list(nx.lexicographical_topological_sort(graph, key)), [])
    except nx.NetworkXUnfeasible:
        pass
    knot_of = {node: index for index, knot in enumerate(_knots(graph)) for node in knot}
    graph.remove_edges_from(
        [(a, b) for a, b in may_cut if a in knot_of and knot_of[a] == knot_of.get(b)]
    )
    knots = _knots(graph)
    cycles = sorted(_path_round(graph, knot) for knot in knots)
    graph.remove_nodes_from([node for knot in knots for node in knot])
    return Sorted(list(nx.lexicographical_topological_sort(graph, key)), cycles)


def _knots(graph: nx.DiGraph) -> list[set[str]]:
    groups = nx.strongly_connected_components(graph)
    return [group for group in groups if len(group) > 1 or graph.has_edge(min(group), min(group))]


def _path_round(graph: nx.DiGraph, knot: set[str]) -> list[str]:
    path: dict[str, int] = {}
    node = min(knot)
    while node not in path:
        path[node] = len(path)
        node = min(each for each in graph.successors(node) if each in knot)
    return [*list(path)[path[node] :], node]


def spelled(cycle: list[str]) -> str:
    """A path for a message, with the middle of a long one left out."""
    return " -> ".join(cycle if len(cycle) <= 20 else [*cycle[:10], "…", *cycle[-10:]])
