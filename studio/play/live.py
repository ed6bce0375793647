"""What each graph is doing, as the studio shows it. `runtime.debugging.live` gathers it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class Weights(NamedTuple):
    """An animation graph, for one character. `runtime.debugging` describes the fields."""

    character: str
    nodes: Mapping[str, float] = {}
    wires: Sequence[tuple[str, str, str, float]] = ()
    playheads: Mapping[str, tuple[float, float, Sequence[float]]] = {}
    points: Mapping[str, tuple[str, Sequence[float], Sequence[Sequence[float]]]] = {}
    playing: Sequence[str] = ()
    is_used: bool = True


@dataclass(frozen=True)
class Live:
    """One graph file, at one frame.

    Of several instances, the states and what has happened are those of all, and a value is that of
    one. Keys are `node`, `node.port`, `inputs.name` and `variables.name`, which is also an input
    of a graph that runs in time. Those of `numbers` may end in a vector's axis.
    """

    tick: int
    active: frozenset[str]
    values: Mapping[str, str]
    numbers: Mapping[str, float]
    running: frozenset[str] = frozenset()  # actions, and the nodes of a behaviour tree
    # Since the last frame:
    fired: frozenset[tuple[str, int | str]] = frozenset()  # as `trace.fired` tells of them
    ran: frozenset[str] = frozenset()
    crossed: frozenset[tuple[str, str]] = frozenset()  # a state, and `entry` or `exit`
    weights: Weights | None = None

    @classmethod
    def of_each(cls, tick: int, report: Mapping[str, Any]) -> dict[str, "Live"]:
        """What `Watcher.report` says, by graph file."""
        return {
            source: cls(
                tick,
                frozenset(each["active"]),
                each["values"],
                each["numbers"],
                frozenset(each["running"]),
                frozenset(map(tuple, each["fired"])),
                frozenset(each["ran"]),
                frozenset(map(tuple, each["crossed"])),
                Weights(**each["weights"]) if "weights" in each else None,
            )
            for source, each in report.items()
        }
