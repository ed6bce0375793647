"""Which control lies behind a blend's axis, so that dragging its point can set that."""

from collections.abc import Collection
from typing import NamedTuple

from ....graphs import GraphFile
from ....graphs.model import split_reference

_SMOOTHERS = "animation.smooth", "math.smooth"


class Driver(NamedTuple):
    """An input or a variable, or else one axis of the character's velocity."""

    name: str
    axis: int | None = None
    lags: bool = False


def wired_to(written: object) -> tuple[str, str | None]:
    """The node and the port that a value comes from, if it is a wire."""
    return split_reference(str(written.get("from", "")) if isinstance(written, dict) else "")


def driver_of(graph: GraphFile, written: object, numbers: Collection[str]) -> Driver | None:
    """`numbers` are the inputs and variables that can be set. None is for anything worked out."""
    seen: set[str] = set()
    while (node := graph.nodes.get(wired_to(written)[0])) and node.type in _SMOOTHERS:
        if node.name in seen:
            return None
        seen.add(node.name)
        written = node.keys.get("value")
    (source, port), lags = wired_to(written), bool(seen)
    if node is None:
        named = written.get("expr") if isinstance(written, dict) and not source else port
        return Driver(name, None, lags) if (name := str(named).strip()) in numbers else None
    if node.type == "animation.speed":
        return Driver("speed", 2, lags)
    whole = graph.nodes.get(wired_to(node.keys.get("vector"))[0])
    if node.type == "vector.split" and whole and whole.type == "animation.velocity":
        return Driver(f"velocity.{port}", "xyz".index(port), lags) if port in (*"xyz",) else None
    return None
