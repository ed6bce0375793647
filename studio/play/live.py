"""What each graph is doing, as the studio shows it. `runtime.debugging.live` gathers it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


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
            )
            for source, each in report.items()
        }
