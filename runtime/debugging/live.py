"""Gathers from the trace what each graph is doing."""

import numbers
from collections import deque
from collections.abc import Collection
from typing import Any

from .. import trace
from ..actor import Actor
from ..game import Game
from ..scene_crowds import SceneCrowd
from .instances import activity_of, crowds_of, first_agents, head_counts, members_of
from .texts import AXES, Worded, numbers_of, outputs_of, short_text

MAX_SAMPLES = 20_000  # waiting for a frame to go with
_HOOKS = {"entered": "entry", "exited": "exit"}


class Watcher:
    """Keeps each node's last value. Only the last of a frame is turned into text."""

    def __init__(self) -> None:
        self.plotted: list[tuple[str, str]] = []  # a graph file, and a key of its numbers
        self._samples: deque[tuple[str, str, float, float]] = deque(maxlen=MAX_SAMPLES)
        self._results: dict[tuple[str, str], object] = {}
        self._fresh: dict[tuple[str, str], object] = {}
        self._happened: dict[tuple[str, str], set[object]] = {}  # by file, and field of `Live`
        self._values: dict[str, dict[str, str]] = {}
        self._numbers: dict[str, dict[str, float]] = {}

    def note(self, record: trace.Record) -> None:
        """A listener for `trace.listen`."""
        if record.kind == "value":
            self._fresh[record.source, record.node] = record.value
        elif record.kind == "fired":
            self._keep(record, "fired", (record.node, record.value))
        elif record.kind == "ran":
            self._keep(record, "ran", record.node)
        elif hook := _HOOKS.get(record.kind):
            self._keep(record, "crossed", (record.node, hook))

    def note_drawing(self, record: trace.Record) -> None:
        """The listener for a pipeline. To hold its values would keep their memory from reuse."""
        if record.kind == "value":
            for key, value in outputs_of(record.node, record.value):
                is_plain = isinstance(value, numbers.Real) or type(value) in AXES
                self._fresh[record.source, key] = value if is_plain else Worded(short_text(value))

    def forget(self, source: str) -> None:
        """Drops a graph's values, so that a node that no longer runs has none."""
        self._values.pop(source, None)
        self._fresh = {key: value for key, value in self._fresh.items() if key[0] != source}

    def _keep(self, record: trace.Record, field: str, item: object) -> None:
        self._happened.setdefault((record.source, field), set()).add(item)

    def sample(self, game: Game) -> None:
        """Takes the plotted numbers. Call it after each tick."""
        if not self.plotted:
            return
        sources = {source for source, _ in self.plotted}
        crowds = [crowd for crowd in crowds_of(game) if crowd.graph.SOURCE in sources]
        states = dict(members_of(game.graphs.values(), sources))
        states |= first_agents(crowds) | head_counts(crowds)
        for source, key in self.plotted:
            for name in (key.partition(".")[0], ".".join(key.split(".")[:2])):
                place = source, name
                result = self._fresh.get(place, states.get(place, self._results.get(place)))
                if (number := dict(numbers_of(outputs_of(name, result))).get(key)) is not None:
                    self._samples.append((source, key, game.clock.tick / game.clock.rate, number))
                    break

    def take_samples(self) -> list[tuple[str, str, float, float]]:
        """The file, key, time and number of each sample since the last call."""
        samples = list(self._samples)
        self._samples.clear()
        return samples

    def report(
        self, actors: Collection[Actor], crowds: Collection[SceneCrowd] = ()
    ) -> dict[str, dict[str, Any]]:
        """The `Live` of each graph file, as data for JSON."""
        counts = head_counts(crowds)
        members = first_agents(crowds) | counts | dict(members_of(actors))
        for (source, name), result in (members | self._fresh).items():
            outputs = list(outputs_of(name, result))
            values = self._values.setdefault(source, {})
            plotted = self._numbers.setdefault(source, {})
            for key, value in outputs:
                values[key] = short_text(value)
                plotted.pop(key, None)
            plotted.update(numbers_of(outputs))
        self._results |= self._fresh
        self._fresh.clear()
        active, running = activity_of(actors)
        for source, state in (key for key, count in counts.items() if count):
            active.setdefault(source, set()).add(state)
        happened, self._happened = self._happened, {}
        return {
            source: {
                "active": list(active.get(source, ())),
                "running": list(running.get(source, ())),
                **{
                    key: list(happened.get((source, key), ()))
                    for key in ("fired", "ran", "crossed")
                },
                "values": self._values.get(source, {}),
                "numbers": self._numbers.get(source, {}),
            }
            for source in active.keys() | self._values.keys() | {source for source, _ in happened}
        }
