"""How long each node takes."""

import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter_ns
from typing import NamedTuple

from .. import trace
from ..graph import Graph

_KINDS = ("starting", "value", "worked")
_SAMPLES = 200


class NodeTime(NamedTuple):
    """A node's own time leaves out that of the nodes in a graph that it runs."""

    calls: int
    seconds: float


class NodeTimer:
    """Adds up each node's calls and time while it is `timing`.

    The clock stands still in its own listener, and the measured cost of getting a record there is
    taken off. Another listener of the same agent's `starting`, `value` or `worked` does count.
    """

    def __init__(self) -> None:
        self._totals: dict[tuple[str, str], list[int]] = {}  # calls, nanoseconds, and intervals
        self._open: list[tuple[trace.Record, list[int]]] = []  # the innermost last
        self._since = 0
        self._overhead = 0.0  # in each interval

    @contextmanager
    def timing(self, agent: str | None = None) -> Iterator[None]:
        """Listens while the block runs, to every agent or to one. It can be used again."""
        self._overhead = self._overhead or _overhead()
        try:
            with trace.listen(self._note, _KINDS, agent):
                yield
        finally:
            self._open.clear()

    def times(self) -> dict[str, dict[str, NodeTime]]:
        """By graph file and node, the slowest first."""
        own = {
            key: NodeTime(calls, max(total - intervals * self._overhead, 0.0) / 1e9)
            for key, (calls, total, intervals) in self._totals.items()
        }
        found: dict[str, dict[str, NodeTime]] = {}
        for (source, node), time in sorted(own.items(), key=lambda item: -item[1].seconds):
            found.setdefault(source, {})[node] = time
        return found

    def _note(self, record: trace.Record) -> None:
        now, stack = perf_counter_ns(), self._open
        if stack and stack[-1][0].tick == record.tick:  # or else an error broke it off
            totals = stack[-1][1]
            totals[1] += now - self._since
            totals[2] += 1
        while stack and not _is_inside(record, stack[-1][0]):
            stack.pop()
        if record.kind == "starting":
            totals = self._totals.setdefault((record.source, record.node), [0, 0, 0])
            totals[0] += 1
            stack.append((record, totals))
        self._since = perf_counter_ns()


def _is_inside(record: trace.Record, start: trace.Record) -> bool:
    path = f"{start.use}/{start.node}/" if start.use else f"{start.node}/"
    return (record.agent, record.tick) == (start.agent, start.tick) and f"{record.use}/".startswith(
        path
    )


def _overhead() -> float:
    """What is measured for a node that does nothing."""
    timer, graph, samples = NodeTimer(), Graph(), list[int]()
    table: dict[str | None, list[trace.Listener]] = {None: [timer._note]}

    def call(kind: trace.Kind) -> None:  # as a function of `trace` does, with no other listeners
        if table and None in table:
            trace._tell(table, kind, graph, "", None)

    for _ in range(_SAMPLES):
        timer._totals.clear()
        call("starting")
        call("worked")
        samples.append(timer._totals["", ""][1])
    return statistics.median(samples)
