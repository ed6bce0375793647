"""One graph, as a test holds it."""

import inspect
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, Self

from ..actor import Actor
from ..graph import Graph
from ..maths import copied
from ..world import GameObject
from .comparing import fields_of
from .history import Happening
from .insides import inner_graphs
from .names import GraphNames, require
from .session import Session
from .snapshots import read_snapshot, write_snapshot
from .values import as_payload, typed, typed_inputs

__tracebackhide__ = True


class GraphUnderTest:
    """A graph that runs alone, or one of a game's. `graph["health"]` reads or sets a variable.

    Its time is its game's, so letting it pass moves all the other graphs too.
    """

    __slots__ = ("_called", "_outputs", "_path", "_session", "_source")

    def __init__(self, session: Session, path: str, called: Graph | None = None) -> None:
        self._session, self._path, self._called = session, path, called
        self._source = self.instance.SOURCE
        self._outputs: Any = None  # of the last call

    def __repr__(self) -> str:
        return self._path or self._source

    @property
    def instance(self) -> Any:
        """The generated class's own instance, for what only its kind has, such as `why`."""
        if self._called:
            return self._called
        if (found := self._session.running().graphs.get(self._path)) is None:
            self._session.fail(f"{self._path} is gone from the game", self._path)
        return found

    @property
    def states(self) -> list[str]:
        """The active leaf states, or a tree's running leaves."""
        return self._actor.states

    @property
    def object(self) -> GameObject:
        """What it is attached to."""
        return self._actor.context.object

    @property
    def tick(self) -> int:
        """How many ticks have run."""
        return self.instance.context.tick

    @property
    def history(self) -> list[Happening]:
        """What it has done since the start, the last `restore` or the last `forget`."""
        return self._session.happenings(self._path)

    def __getitem__(self, name: str) -> Any:
        """An input, a variable, an output or a probe's reading. `speed.length` is a part of one."""
        values = self._values()
        first, *parts = [name] if name in values else name.split(".")
        if first not in values and first in self._names.values:
            raise LookupError(f"{self} gives {first!r} only as the result of a call")
        require(self._source, "variable, output or probe", first, values)
        value = values[first]
        for part in parts:
            require(repr(name.rpartition(f".{part}")[0]), "part", part, fields_of(value))
            value = fields_of(value)[part]
        return copied(value)

    def __setitem__(self, name: str, value: Any) -> None:
        """Sets an input or a variable. Guards see it in the next tick or event."""
        instance, spellings = self.instance, self._names.values
        types = inspect.get_annotations(type(instance))
        require(self._source, "variable", name, [n for n in spellings if spellings[n] in types])
        setattr(instance, spellings[name], typed(value, types[spellings[name]], repr(name)))
        if isinstance(instance, Actor):
            instance._rouse()

    def __call__(self, **inputs: Any) -> Any:
        """Gives the outputs of a graph that is called. A physics graph takes a tick to."""
        if not callable(instance := self.instance):
            raise TypeError(f"{self} runs in time, so it isn't called. Send to it, or advance it")
        if isinstance(instance, Actor):
            for name, value in inputs.items():
                self[name] = value
            self.step()
            return self._actor.outputs
        Session.active = self._session
        self._outputs = instance(**typed_inputs(instance.__call__, inputs, self._source))
        self._session.errors.raise_any()
        return self._outputs

    def is_in(self, state: str) -> bool:
        """Whether a state is active, as a leaf or round one. In a tree, whether a node runs.

        Inside a subgraph it is `node/state`.
        """
        actors, (*uses, node) = [self._actor], self._state_node(state).split("/")
        for use in uses:
            actors = [inner for each in actors for at, inner in inner_graphs(each) if at == use]
        graphs = self._session.names.graphs
        return any(
            node in each.running if graphs[each.SOURCE].kind == "behavior" else each.is_in(node)
            for each in actors
        )

    def send(self, event: str, /, **fields: Any) -> None:
        """Has this graph alone react to an event, at once and to completion."""
        actor = self._actor
        self._session.names.require_sendable(event, self._source)
        Session.active = self._session
        actor.send(event, **as_payload(fields))
        self._session.errors.raise_any()

    def step(self) -> None:
        """Runs one tick."""
        self._session.running().step()

    def advance(self, seconds: float) -> None:
        """Runs the ticks of so many seconds, without waiting."""
        self._session.running().advance(seconds)

    def at(self, tick: int) -> Self:
        """Runs up to and including a tick, as in `guard.at(30).send("saw_player")`."""
        self._session.running().at(tick)
        return self

    def run_until(self, condition: Callable[[], Any], within: float = 10.0) -> None:
        """Runs until a condition holds. The test fails if that takes over so many seconds."""
        self._session.running()._run_until(condition, within, self._path)

    def forget(self) -> None:
        """Clears the history of its whole game, so that expectations count from now."""
        self._session.forget()

    def snapshot(self, file: str | PathLike[str] | None = None) -> dict[str, Any]:
        """Its whole game's state, as plain data. With a file, it is also written there."""
        if self._called:
            return write_snapshot(self._called.snapshot(), file)
        return self._session.running().snapshot(file)

    def restore(self, snapshot: Mapping[str, Any] | str | PathLike[str]) -> None:
        """Goes back to a snapshot or to the file of one, and clears the history."""
        (self._called or self._session.running()).restore(read_snapshot(snapshot))
        self.forget()

    @property
    def _actor(self) -> Any:
        self._session.running()
        return self.instance

    @property
    def _names(self) -> GraphNames:
        return self._session.names.graphs[self._source]

    def _state_node(self, state: str) -> str:
        states = self._everywhere(
            lambda names: (
                {n: n for n in names.actions} if names.kind == "behavior" else names.states
            )
        )
        require(self._source, "state", state, states)
        return states[state]

    def _everywhere(self, table: Callable[[GraphNames], Mapping[str, str]]) -> dict[str, str]:
        """Joins its own table from names to nodes with its subgraphs', as `node/name`."""
        found = self._session.names.inside(self._source)
        return {use + k: use + v for use, names in found for k, v in table(names).items()}

    def _values(self) -> dict[str, Any]:
        instance, spellings = self.instance, self._names.values
        held = inspect.get_annotations(type(instance))
        readings = dict(fields_of(getattr(instance, "_readings", None)))
        outputs = fields_of(readings.pop("outputs", self._outputs))
        own = {name: getattr(instance, each) for name, each in spellings.items() if each in held}
        return readings | own | {n: outputs[e] for n, e in spellings.items() if e in outputs}
