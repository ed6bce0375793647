"""Takes, in the game's process, each sample of the probes that the Plot dock watches."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

from ...runtime import Game, trace
from ...runtime.debugging.instances import MAX_INSTANCES
from ...runtime.debugging.live import MAX_SAMPLES
from ...runtime.debugging.texts import AXES, numbers_of, outputs_of

# What a probe has besides its outputs. No node's name has a slash.
SENT, READING, LIMIT, RESET = "/sent", "/reading", "/limit", "/reset"
LENGTH = ".length"


class Tap(NamedTuple):
    """One number of one probe, or the events that it sends."""

    source: str  # the graph's file
    key: str  # as those of `Live.numbers`, or a node's name with one of the endings above
    instance: str  # the graph's path in the game. With none, the first of them

    @property
    def node(self) -> str:
        """The probe's name."""
        return self.key.partition("/")[0].partition(".")[0]


class Taps:
    """A probe is traced only when it samples, so this gets its own times, and all of a stream."""

    def __init__(self) -> None:
        self._wanted: set[Tap] = set()
        self._nodes: set[tuple[str, str]] = set()
        self._samples: deque[tuple[Any, ...]] = deque(maxlen=MAX_SAMPLES)
        self._probes: Any = None
        self._listed_from: object = None
        self._instances: dict[str, list[str]] = {}
        self._told: dict[str, list[str]] = {}

    def want(self, taps: Iterable[Sequence[str]]) -> None:
        """Chooses what to take."""
        self._wanted = {Tap(*each) for each in taps}
        self._nodes = {(each.source, each.node) for each in self._wanted}

    def watch_tick(self, game: Game) -> bool:
        """Call it before each tick. It says whether `note` has to listen."""
        self._probes = game.world._systems.loaded.get("probes")
        return bool(self._wanted)

    def note(self, record: trace.Record) -> None:
        """A listener for `trace.listen`."""
        if (record.source, record.node.partition(".")[0]) not in self._nodes or not self._probes:
            return
        if (graph := self._probes._graphs.get(record.agent)) is None:
            return
        is_first = self._listed().get(record.source, [""])[0] == record.agent
        seconds = record.tick / graph._clock.rate
        for key, value in _values(record, graph):
            for instance in (record.agent, *[""] * is_first):
                if (tap := Tap(record.source, key, instance)) in self._wanted:
                    self._samples.append((*tap, seconds, value))

    def report(self, game: Game) -> dict[str, Any]:
        """The `readings` since the last call, and each file's `instances` if those have changed."""
        self.watch_tick(game)
        told: dict[str, Any] = {"readings": list(self._samples)}
        self._samples.clear()
        if (instances := self._listed()) is not self._told:
            told["instances"] = self._told = instances
        return told

    def _listed(self) -> dict[str, list[str]]:
        probes = self._probes
        # The system makes this list anew after a graph has come or gone.
        order = probes and (probes._in_order or object())
        if order is not self._listed_from:
            self._listed_from, self._instances = order, {}
            for name, graph in sorted(probes._graphs.items()) if probes else ():
                if len(names := self._instances.setdefault(graph.SOURCE, [])) < MAX_INSTANCES:
                    names.append(name)
        return self._instances


def _values(record: trace.Record, graph: Any) -> Iterator[tuple[str, float | str]]:
    if record.kind == "sent":
        yield record.node + SENT, getattr(record.value, "name", "")
    elif record.kind == "value":
        outputs = list(outputs_of(record.node, record.value))
        yield from numbers_of(outputs)
        for key, value in outputs:
            if isinstance(value, bool):
                yield key, float(value)
            elif type(value) in AXES:
                yield key + LENGTH, math.hypot(*cast(Iterable[float], value))
        for probe in graph._probes:
            if probe._gauge and probe._node == record.node:
                keys = (record.node + ending for ending in (READING, LIMIT, RESET))
                yield from zip(keys, map(float, probe._gauge), strict=True)
