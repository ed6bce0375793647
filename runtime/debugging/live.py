"""Gathers from the trace what each graph is doing."""

import numbers
from collections import deque
from collections.abc import Collection, Mapping
from typing import Any

from .. import trace
from ..actor import Actor
from ..game import Game
from ..graph import Graph
from ..scene_crowds import SceneCrowd
from .agents import Agent
from .instances import Names, activity_of, crowds_of, first_agents, head_counts, members_of, row_of
from .texts import AXES, Worded, numbers_of, outputs_of, short_text

MAX_SAMPLES = 20_000  # waiting for a frame to go with
_HOOKS = {"entered": "entry", "exited": "exit"}


def entry_of(results: Mapping[str, object], weights: dict[str, Any]) -> dict[str, Any]:
    """What `Watcher.report` would have for an animation graph, given its nodes' results."""
    outputs = [each for name, result in results.items() for each in outputs_of(name, result)]
    return {
        **{key: [] for key in ("active", "running", "fired", "ran", "crossed")},
        "values": {key: short_text(value) for key, value in outputs},
        "numbers": dict(numbers_of(outputs)),
        "weights": weights,
    }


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

    def restart(self, results: Mapping[tuple[str, str], object]) -> None:
        """Forgets all but some nodes' results, for another agent or another time."""
        self._results, self._fresh = {}, dict(results)
        self._values, self._numbers, self._happened = {}, {}, {}

    def results(self) -> dict[tuple[str, str], object]:
        """Each node's last, by graph file and node."""
        return self._results | self._fresh

    def _keep(self, record: trace.Record, field: str, item: object) -> None:
        self._happened.setdefault((record.source, field), set()).add(item)

    def sample(self, game: Game, agent: Agent | None = None) -> None:
        """Takes the plotted numbers, maybe one agent's. Call it after each tick."""
        if not self.plotted:
            return
        sources = {source for source, _ in self.plotted}
        states = dict(members_of((agent or game).graphs.values(), sources))
        if agent is None:
            crowds = [crowd for crowd in crowds_of(game) if crowd.graph.SOURCE in sources]
            states |= first_agents(crowds) | head_counts(crowds)
        elif agent.crowd:
            states |= row_of(agent.crowd, agent.number)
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
        active, running = activity_of(actors)
        for source, state in (key for key, count in counts.items() if count):
            active.setdefault(source, set()).add(state)
        members = first_agents(crowds) | counts | dict(members_of(actors))
        return self._report(members, active, running)

    def report_agent(self, agent: Agent, at_work: Collection[Graph]) -> dict[str, dict[str, Any]]:
        """That of one agent, some of whose graphs may be stopped in mid-step."""
        actors = [*agent.graphs.values(), *(each for each in at_work if isinstance(each, Actor))]
        active, running = activity_of(actors)
        members = dict(members_of(actors))
        if agent.crowd and not actors:
            members |= row_of(agent.crowd, agent.number)
            states = agent.crowd_states()
            active[agent.crowd.graph.SOURCE] = {state for state in states if states[state]}
        return self._report(members, active, running)

    def _report(
        self, members: dict[tuple[str, str], Any], active: Names, running: Names
    ) -> dict[str, dict[str, Any]]:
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
