"""What all crowds share: a size, a context, and snapshots."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NoReturn

from ..clock import Clock
from ..context import Context
from ..errors import SnapshotError
from ..graph import SNAPSHOT_FORMAT, Change, Graph, check_format
from ..plain_data import from_plain

MAX_AGENTS = 10_000_000


class CrowdWarning(UserWarning):
    """Some of a crowd's work is done agent by agent in Python, which is slow."""


def agent_name(crowd: str, index: int) -> str:
    """The name of the single instance that an agent behaves as."""
    return f"{crowd}#{index}"


class Crowd:
    """Many instances of one graph, stepped together."""

    # The version of each module that went into a generated class. A graph's begins with a dot.
    SOURCES: ClassVar[Mapping[str, str]] = {}
    GLOBALS: ClassVar[Mapping[str, Sequence[str]]] = {}  # whose values are part of that version
    WARNINGS: ClassVar[Sequence[str]] = ()

    def __init__(self, graph: type[Graph], size: int, context: Context | None = None) -> None:
        self._graph, self._size = graph, size
        self.context = context._for_graph() if context else Context()
        self._singles: list[Any] | None = None  # what it runs in place of a kernel, if anything

    def __len__(self) -> int:
        return self._size

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        # A copy's rows would hold the addresses of the original's arrays.
        raise TypeError("a crowd can't be copied or pickled. Restore its snapshot in a new crowd")

    def snapshot(self) -> dict[str, Any]:
        """All of the crowd's state, as data that `json` can write."""
        data: dict[str, Any] = {"format": SNAPSHOT_FORMAT, "size": self._size}
        if self.context._keeps_time:
            clock = self.context._clock
            data |= {"clock": [clock.tick, clock.remainder], "seed": self.context._agent.seed}
        if self._singles is None:
            return data | self._save()
        return data | self._save_singles(self._singles)

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Goes back to a snapshot, or raises `SnapshotError` and changes nothing."""
        for change in self._plan_restore(snapshot):
            change()

    def _plan_restore(self, snapshot: Mapping[str, Any]) -> list[Change]:
        check_format(snapshot)
        source, context = self._graph.SOURCE, self.context
        if snapshot.get("size") != self._size:
            saved = f"{snapshot['size']!r} agents" if "size" in snapshot else "one instance"
            raise SnapshotError(f"{source}: the snapshot is of {saved}, not of {self._size}")
        changes: list[Change] = []
        if context._keeps_time and "clock" in snapshot:
            tick, remainder = from_plain(snapshot["clock"], tuple[int, float], source)
            seed = from_plain(snapshot.get("seed"), int, source)
            changes.append(functools.partial(self._set_time, tick, remainder, seed))
        if "agents" in snapshot:  # a crowd that had no kernel then goes on without one
            changes += self._plan_load_singles(snapshot)
        elif singles := self._for_singles(snapshot):
            changes += self._plan_load_singles(singles)
        else:
            changes += [*self._plan_load(snapshot), lambda: setattr(self, "_singles", None)]
        return changes

    # What a kind fills in, if its agents remember anything.

    def _save(self) -> dict[str, Any]:
        return {}

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        """Checks what `_save` gave, and changes nothing yet. Raises `SnapshotError`."""
        return []

    def _for_singles(self, data: Mapping[str, Any]) -> Mapping[str, Any] | None:
        """A kernel's snapshot as one of single instances, if this crowd can run no kernel."""
        return None

    # Single instances.

    def _context_of(self, index: int, clock: Clock | None = None, **more: Any) -> Context:
        agent = self.context._agent
        more = {"world": agent.world, "object": agent.object, "on_send": agent.on_send} | more
        name = agent_name(agent.name, index)
        return Context(seed=agent.seed, clock=clock or self.context._clock, name=name, **more)

    def _blank_single(self, index: int) -> Graph:
        return self._graph(self._context_of(index))

    def _save_singles(self, singles: list[Any]) -> dict[str, Any]:
        return {"agents": [each.snapshot() for each in singles]}

    def _plan_singles(self, saved: Any) -> tuple[list[Any], list[Change]]:
        saved = from_plain(saved, list[dict[str, Any]], self._graph.SOURCE)
        if len(saved) != self._size:
            raise SnapshotError(f"{self._graph.SOURCE}: the snapshot lacks some of its agents")
        singles = [self._blank_single(index) for index in range(self._size)]
        pairs = zip(singles, saved, strict=True)
        changes = [change for single, data in pairs for change in single._plan_restore(data)]

        def reseed() -> None:
            for single in singles:
                single.context._agent.seed = self.context._agent.seed

        return singles, [*changes, reseed]

    def _plan_load_singles(self, snapshot: Mapping[str, Any]) -> list[Change]:
        singles, changes = self._plan_singles(snapshot["agents"])
        return [*changes, lambda: setattr(self, "_singles", singles)]

    def _set_time(self, tick: int, remainder: float, seed: int) -> None:
        clock = self.context._clock
        clock.tick, clock.remainder, self.context._agent.seed = tick, remainder, seed
