"""The one stream through which a debug build says what it does. A release build never calls it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from .graph import Graph

Kind = Literal["value", "entered", "exited", "fired", "ran"]


class Record(NamedTuple):
    """One thing that a graph did."""

    kind: Kind
    tick: int
    agent: str  # `object/graph` in a game, and empty for a graph that runs alone
    source: str  # the graph's file
    node: str
    value: object  # a node's result, or the index of a state's transition
    use: str = ""  # in a subgraph, the nodes that lead to this instance of it: `outer/inner`


_listeners: list[Callable[[Record], None]] = []


@contextmanager
def listen(listener: Callable[[Record], None]) -> Iterator[None]:
    """Passes every record to `listener` while the block runs."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def _record(kind: Kind, graph: "Graph", node: str, value: object = None) -> None:
    for listener in _listeners:
        context = graph.context
        agent, use = context._agent.name, context._node
        listener(Record(kind, context.tick, agent, graph.SOURCE, node, value, use))


def value(graph: "Graph", node: str, result: object) -> None:
    """A node gave a result."""
    _record("value", graph, node, result)


def entered(graph: "Graph", state: str) -> None:
    """A state became active."""
    _record("entered", graph, state)


def exited(graph: "Graph", state: str) -> None:
    """A state was left."""
    _record("exited", graph, state)


def fired(graph: "Graph", state: str, transition: int) -> None:
    """One of a state's transitions was taken."""
    _record("fired", graph, state, transition)


def ran(graph: "Graph", action: str) -> None:
    """An action was started."""
    _record("ran", graph, action)
