"""Finds the nodes that a test's stubs mean."""

from collections.abc import Iterable

from ...runtime.testing.names import Names, listed, require, unknown
from ...runtime.testing.stubs import Stub

__tracebackhide__ = True

Place = tuple[str, str]  # a graph's path from the project, and a node's name


def places_of(stubs: Iterable[Stub], names: Names) -> dict[Place, Stub]:
    """A stub by name wins over one by type, and else the later. Raises `LookupError`."""
    by_type: dict[Place, Stub] = {}
    by_name: dict[Place, Stub] = {}
    for stub in stubs:
        graphs = {source: each for source, each in names.graphs.items() if each.kind != "scene"}
        is_new = stub._session is None  # or else an earlier load has had its nodes
        if stub._graph:
            if is_new:
                require("what is loaded", "graph", stub._graph, graphs)
            graphs = {source: each for source, each in graphs.items() if source == stub._graph}
        nodes = {(s, node): kind for s, each in graphs.items() for node, kind in each.types.items()}
        named = [place for place in nodes if place[1] == stub._node]
        typed = [place for place, kind in nodes.items() if kind == stub._node]
        if len(named) > 1:
            sources = listed(sorted(source for source, _ in named))
            raise LookupError(f"{stub._node!r} is a node of {sources}. Say which, with `graph=`")
        if is_new and not (named or typed):
            known = {*(node for _, node in nodes), *nodes.values()}
            raise unknown(stub._graph or "what is loaded", "node or type", stub._node, known)
        (by_name if named else by_type).update(dict.fromkeys(named or typed, stub))
    places = by_type | by_name
    for (source, node), stub in places.items():
        stub._idle = node in names.graphs[source].idle
        if stub._idle and (stub.answer is not None or stub.after or stub.outputs):
            raise TypeError(f"a stub only switches off {node!r}, a pass or a field. Give no answer")
    return places


def by_graph(places: Iterable[Place]) -> dict[str, list[str]]:
    """As a `Recipe` has them."""
    nodes: dict[str, list[str]] = {}
    for source, node in sorted(places):
        nodes.setdefault(source, []).append(node)
    return nodes
