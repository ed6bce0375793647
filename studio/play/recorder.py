"""Takes, in the game's process, the rows that a network is given and what it should have said."""

import contextlib
import dataclasses
import enum
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...runtime import Game, trace
from ...runtime.debugging.instances import MAX_INSTANCES, activity_of, members_of
from ...runtime.debugging.texts import AXES, outputs_of
from ...runtime.maths import shortest_float32

STATE = ""  # as a key: the active state, among those that are named as classes
Row = dict[str, Any]
Instance = tuple[str, str]  # an agent, and the nodes that lead from it to the network


class Plan(NamedTuple):
    """When to take a row. With no time, key or `learns`, the instances are only listed."""

    seconds: float | None = None
    key: str = ""
    learns: bool = False
    instance: str = ""  # with none, every one
    # For each wanted column: a graph file, a key of its `Live.values`, and the classes.
    wanted: Mapping[str, tuple[str, str, Sequence[str]]] = {}
    names: Mapping[str, str] = {}  # of the inputs and outputs, by their names in Python


class Recorder:
    """One network's. A wanted value is the one at the end of the row's tick."""

    def __init__(self, source: str, plan: Plan) -> None:
        self._source, self._plan = source, plan
        self._watched = {(graph, key.partition(".")[0]) for graph, key, _ in plan.wanted.values()}
        self._inputs: dict[Instance, Row] = {}
        self._asked: dict[Instance, None] = {}  # in this tick
        self._taken_at: dict[Instance, int] = {}
        self._values: dict[tuple[str, str], dict[str, Any]] = {}  # by file and key, and by agent
        self._rows: list[Row] = []
        self._listed = 0

    def note(self, record: trace.Record) -> None:
        """A listener for `trace.listen`."""
        instance, (section, _, name) = (record.agent, record.use), record.node.partition(".")
        if record.source == self._source:
            if record.kind == "value" and section == "inputs":
                if instance in self._inputs or len(self._inputs) < MAX_INSTANCES:
                    self._inputs.setdefault(instance, {}).update(_cells(name, record.value))
                    self._asked[instance] = None
            elif record.kind == "learned":
                self._note_lesson(instance, record.value)
        elif record.kind == "value" and (record.source, section) in self._watched:
            for key, value in outputs_of(record.node, record.value):
                self._values.setdefault((record.source, key), {})[record.agent] = value

    def end_tick(self, game: Game, heard: Sequence[str], tell: Callable[..., None]) -> None:
        """Takes the rows that are due, and tells the studio of them."""
        plan, tick = self._plan, game.clock.tick
        is_pressed = f"input.press.{plan.key}" in heard
        due = [each for each in self._inputs if is_pressed and each[0] in game.graphs]
        if plan.seconds is not None:
            gap = round(plan.seconds * game.clock.rate)
            due = [e for e in self._asked if not 0 <= tick - self._taken_at.get(e, -gap) < gap]
        for instance in filter(self._is_chosen, due):
            self._taken_at[instance] = tick
            self._rows.append(self._inputs[instance] | dict(self._wanted(game, instance[0])))
        if self._rows or len(self._inputs) != self._listed:
            instances = list(map(_title, self._inputs))
            tell("recorded", source=self._source, rows=self._rows, instances=instances)
        self._rows, self._asked, self._listed = [], {}, len(self._inputs)

    def _is_chosen(self, instance: Instance) -> bool:
        return self._plan.instance in ("", _title(instance))

    def _note_lesson(self, instance: Instance, lesson: Any) -> None:
        if self._plan.learns and self._is_chosen(instance):
            names, values = self._plan.names, (item for part in lesson for item in part.items())
            cells = (cell for key, value in values for cell in _cells(names.get(key, key), value))
            self._rows.append(dict(cells))
        if len(self._inputs) < MAX_INSTANCES:
            self._inputs.setdefault(instance, {})

    def _wanted(self, game: Game, agent: str) -> Iterator[tuple[str, Any]]:
        """Each is taken from the same graph, or else the same object, or else any."""
        owner = agent.rpartition("/")[0]

        def nearness(name: str) -> tuple[bool, bool]:
            return name != agent, name.rpartition("/")[0] != owner

        for column, (graph, key, classes) in self._plan.wanted.items():
            traced = self._values.get((graph, key), {})
            actors = {name for name, actor in game.graphs.items() if graph == actor.SOURCE}
            for name in sorted({agent, *traced, *actors}, key=lambda n: (nearness(n), n)):
                if (value := traced.get(name, _held(game, name, graph, key, classes))) is not None:
                    yield from _cells(column, value)
                    break
                if name in actors:  # its own has no value, and another's would be wrong
                    break


class Recorders:
    """Those of a game, which cost nothing while there are none."""

    def __init__(self, tell: Callable[..., None]) -> None:
        self._tell = tell
        self._recorders: dict[str, Recorder] = {}

    def take(self, source: str, plan: Sequence[Any] | None) -> None:
        """Starts afresh on a network, or with no plan leaves it alone."""
        self._recorders.pop(source, None)
        if plan is not None:
            self._recorders[source] = Recorder(source, Plan(*plan))

    def step(self, game: Game) -> None:
        """Runs one tick."""
        heard = [event.name for event in game._pending]
        with contextlib.ExitStack() as listening:
            for recorder in self._recorders.values():
                listening.enter_context(trace.listen(recorder.note))
            game.step()
        heard += [f"input.press.{kind}" for kind, *level in game.input.taken if level == [1]]
        for recorder in self._recorders.values():
            recorder.end_tick(game, heard, self._tell)


def _held(game: Game, agent: str, graph: str, key: str, classes: Sequence[str]) -> Any:
    """What is kept in an actor, and so isn't traced."""
    actors = [game.graphs[agent]] if agent in game.graphs else []
    if key == STATE:
        active = set().union(*(each.get(graph, ()) for each in activity_of(actors)))
        return next((name for name in classes if name in active), None)
    return dict(members_of(actors, {graph})).get((graph, key))


def _title(instance: Instance) -> str:
    return "/".join(filter(None, instance))


def _cells(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A value as the columns of a table, each with data for JSON."""
    if axes := AXES.get(type(value)):
        yield from ((f"{name}.{a}", shortest_float32(getattr(value, a))) for a in axes)
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _cells(f"{name}.{field.name}", getattr(value, field.name))
    elif isinstance(value, enum.Enum):
        yield name, value.name
    elif isinstance(value, np.generic):
        yield from _cells(name, value.item())
    elif isinstance(value, float):
        yield name, float(f"{value:.7g}")  # all that training's single precision keeps
    elif isinstance(value, list | tuple):
        yield name, json.dumps(value, default=lambda item: list(dict(_cells("", item)).values()))
    elif isinstance(value, int | str):
        yield name, value
