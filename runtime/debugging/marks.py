"""What the timeline shows along its length."""

import collections
import heapq
from typing import Any, NamedTuple

from .. import trace
from .agents import owner_of

MAX_MARKS = 50_000  # of all agents. The oldest go first
MAX_OWN = 1_000
KINDS = {"entered": "state", "heard": "event"}


class Mark(NamedTuple):
    """One of the protocol's `marks`."""

    tick: int
    kind: str
    text: str
    source: str = ""
    graph: str = ""


class Marks:
    """Those of all agents are kept, so that one who is chosen late has a past."""

    def __init__(self) -> None:
        self._by_tick: dict[int, dict[str, list[Mark]]] = {}  # and then by agent
        self._ticks: list[int] = []  # a heap of the same
        self._count = 0
        self._own = collections.deque[Mark](maxlen=MAX_OWN)  # edits, errors and changes
        self._untold: int | None = 0  # the first tick whose marks may have changed
        self._fresh: dict[tuple[int, str], list[Mark]] = {}

    def note(self, record: trace.Record, tick: int) -> None:
        """Takes a record of one of `KINDS`, which counts once `settle` is called."""
        text = getattr(record.value, "name", record.node)
        mark = Mark(tick, KINDS[record.kind], text, record.source, record.agent)
        self._fresh.setdefault((tick, owner_of(record.agent)), []).append(mark)

    def settle(self, *, is_kept: bool = True, are_more: bool = False) -> None:
        """Call it after some ticks. One that is replayed gives the same marks again, or more.

        Those that come between two ticks `are_more` of the first.
        """
        fresh, self._fresh = self._fresh, {}
        for (tick, agent), marks in fresh.items() if is_kept else ():
            if tick not in self._by_tick:
                heapq.heappush(self._ticks, tick)
            if agent not in (agents := self._by_tick.setdefault(tick, {})) or are_more:
                agents.setdefault(agent, []).extend(marks)
                self._count += len(marks)
                self.retell(tick)
        while self._count > MAX_MARKS:
            self._count -= sum(map(len, self._by_tick.pop(heapq.heappop(self._ticks)).values()))

    def add(self, tick: int, kind: str, text: str) -> None:
        """Marks something that belongs to no agent."""
        if not self._own or self._own[-1][:2] != (tick, kind):
            self._own.append(Mark(tick, kind, text))
            self.retell(tick)

    def drop_after(self, tick: int) -> None:
        """For a future that has gone."""
        self._by_tick = {at: agents for at, agents in self._by_tick.items() if at <= tick}
        self._ticks = sorted(self._by_tick)
        self._count = sum(len(each) for at in self._by_tick.values() for each in at.values())
        self._own = collections.deque((m for m in self._own if m.tick <= tick), MAX_OWN)
        self.retell(tick + 1)

    def last_entry(self, graph: str, source: str, state: str, ticks: range) -> int | None:
        """The latest of some ticks at which a graph entered a state."""
        agent, wanted = owner_of(graph), ("state", state, source, graph)
        held = ((at, agents.get(agent, ())) for at, agents in self._by_tick.items() if at in ticks)
        return max((at for at, marks in held if (at, *wanted) in marks), default=None)

    def retell(self, tick: int = 0) -> None:
        """Has the next report start no later than a tick."""
        self._untold = tick if self._untold is None else min(tick, self._untold)

    def report(self, agent: str | None, first: int, last: int) -> dict[str, Any] | None:
        """The protocol's `marks`, if any are new."""
        if (start := self._untold) is None:
            return None
        self._untold, ticks = None, range(max(start, first), last + 1)
        marks = [mark for mark in self._own if mark.tick >= ticks.start]
        if agent:
            held = (
                ticks
                if len(ticks) < len(self._by_tick)
                else filter(ticks.__contains__, self._ticks)
            )
            marks += (mark for at in held for mark in self._by_tick.get(at, {}).get(agent, ()))
        return {"from": start, "items": sorted(marks, key=lambda mark: mark.tick)}
