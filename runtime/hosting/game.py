"""The graphs of a host program, and their tick. All that enters here is plain data."""

import posixpath
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..actor import Actor
from ..clock import Clock
from ..context import Context
from ..errors import WireworkError
from ..events import EVERYONE, PRIVATE, Event
from ..graph import Graph
from ..jobs import Jobs
from ..object_paths import whole_path
from ..plain_data import from_plain, to_plain
from ..scene_variables import KeptBoard
from ..schedule import Schedule
from ..source_maps import name_nodes
from ..tape import Tape
from .ghosts import Ghost, Nobody
from .stage import Stage
from .values import typed, variables_in

# The methods of `HostedGame` through which the host acts, and which a replay calls again.
DEEDS = frozenset({"add", "remove", "send", "tell", "assign", "share", "call"})


class Member(NamedTuple):
    """How a graph was added."""

    source: str
    inputs: dict[str, Any]
    squad: str
    rank: int
    has_object: bool


@dataclass
class Boards:
    """The shared variables."""

    game: KeptBoard = field(default_factory=KeptBoard)
    squads: dict[str, KeptBoard] = field(default_factory=dict)
    agents: dict[str, KeptBoard] = field(default_factory=dict)


def owner_of(name: str) -> str:
    """The path of a graph's object."""
    return posixpath.dirname(name)


class HostedGame:
    """What a `Game` is to a scene. A graph's name is `object path/graph`, as there."""

    level, finished = "", False

    def __init__(self, host: Any, seed: int, tick_rate: int, *, threaded: bool) -> None:
        self.host, self.seed, self.clock = host, seed, Clock(tick_rate)
        self.folder = Path()  # what sources are relative to, once a debugger has found it
        self.classes: Mapping[str, type[Graph]] = {}  # by source
        self.graphs: dict[str, Any] = {}  # oldest first
        self.members: dict[str, Member] = {}
        self.names_on: dict[str, list[str]] = {}  # by object
        self.things: dict[str, Any] = {}  # the host's objects that have graphs, by path
        self.boards, self.count = Boards(), 0
        self.outbox: deque[tuple[Event, Any]] = deque()  # for callbacks, each with its sender
        self.is_past = False  # it is cut off from the host, and shows an earlier tick
        self._pending: list[Event] = []
        self._tape: Tape | None = None
        self._jobs, self._schedule = Jobs(), Schedule(self.clock)
        self._jobs.threaded = threaded
        self._ghosts: dict[str, Ghost] = {}
        self.world: Any = Stage.of(self)

    @property
    def variables(self) -> dict[str, Any]:
        """Those with `scope = "game"`."""
        return self.boards.game.values

    def add(self, name: str, source: str, inputs: dict[str, Any], squad: str, has: bool) -> None:
        """Starts a graph. If that raises, it is not added."""
        graph, self.count = self.classes[source], self.count + 1
        member = Member(source, inputs, squad, self.count, has)
        context = self.context_of(name, member, self.boards)
        try:
            self.enlist(name, member, graph(context, **typed(graph.__init__, inputs)))
        finally:
            self._tidy(owner_of(name))

    def remove(self, names: list[str]) -> None:
        """Stops some graphs, while they can still use their objects, and lets go of them."""
        for name in names:
            graph = self.graphs.pop(name)
            del self.members[name]
            self.names_on[owner_of(name)].remove(name)
            try:
                if isinstance(graph, Actor):
                    self._schedule.drop_one(name)
                    graph.stop()
            finally:
                self._tidy(owner_of(name))

    def send(self, event: str, to: str, payload: dict[str, Any]) -> None:
        """For the start of the next tick."""
        self._pending.append(Event(event, to, "", payload))

    def tell(self, name: str, event: str, payload: dict[str, Any]) -> None:
        """Has one graph react now."""
        self.graphs[name].send(event, **payload)

    def assign(self, name: str, attribute: str, value: Any) -> None:
        """Sets a graph's variable."""
        graph = self.graphs[name]
        value = from_plain(value, variables_in(type(graph))[attribute], name)
        if value != getattr(graph, attribute):
            setattr(graph, attribute, value)
            for each in map(self.graphs.get, self.names_on[owner_of(name)]):  # they may share it
                if isinstance(each, Actor):
                    each._rouse()

    def share(self, name: str, value: Any) -> None:
        """Sets one of the game's variables, which no graph need have declared yet."""
        self.boards.game._adopt({name: value})

    def call(self, name: str, inputs: dict[str, Any]) -> Any:
        """Gives the outputs of a graph that doesn't run in time."""
        graph = self.graphs[name]
        return self.called(graph, typed(type(graph).__call__, inputs))

    @staticmethod
    def called(graph: Any, inputs: Mapping[str, Any]) -> Any:
        """`call`, with values."""
        try:
            return graph(**inputs)
        except Exception as error:
            name_nodes(error)
            raise

    def step(self) -> None:
        """Runs one tick: events, graphs, probes."""
        if self._tape:
            self._tape.step()
        else:
            self._tick()

    def _tick(self) -> None:
        self.clock.tick += 1
        news = self._tape.news() if self._tape else self._jobs.announce()
        events, self._pending = deque(self._pending + news), []
        try:
            self._schedule.run(events, _nothing)
        finally:
            self._pending[:0] = events  # those that an error has held up
        self._jobs.drop_uncollected()
        if probes := self.world._systems.get("probes"):
            probes.step()

    def about_to_run(self) -> Iterator[str]:
        """The graphs that the next tick has work for. Some may come twice."""
        tick = self.clock.tick + 1
        yield from self._schedule.awaiting(tick, self._pending)
        if probes := self.world._systems.get("probes"):
            yield from (name for name, each in probes._graphs.items() if tick >= each._soonest)

    def snapshot(self) -> dict[str, Any]:
        """All of the graphs' state, as data that `json` can write."""
        from .saving import snapshot_of

        return snapshot_of(self)

    def context_of(self, name: str, member: Member, boards: Boards) -> Context:
        """For a new instance of a graph."""
        return Context(
            seed=self.seed,
            clock=self.clock,
            world=self.world,
            object=self.object_of(name, member),
            name=name,
            on_send=self._post,
            agent_variables=boards.agents.setdefault(owner_of(name), KeptBoard()),
            squad=boards.squads.setdefault(member.squad, KeptBoard()),
            game_variables=boards.game,
        )

    def object_of(self, name: str, member: Member) -> Any:
        """What a graph's nodes get as their object."""
        path = owner_of(name)
        if not member.has_object:
            return Nobody(path)
        return self.ghost(path) if self.is_past else self.things.get(path)

    def ghost(self, path: str) -> Ghost:
        """What stands for an object while the game is cut off from the host."""
        if path not in self._ghosts:
            self._ghosts[path] = Ghost(path)
        return self._ghosts[path]

    def enlist(self, name: str, member: Member, graph: Graph) -> None:
        """Takes on an instance."""
        self.check_fit(member, graph)
        self.graphs[name], self.members[name] = graph, member
        self.names_on.setdefault(owner_of(name), []).append(name)
        if isinstance(graph, Actor):
            self._schedule.add(name, graph, (member.rank, 0))

    @staticmethod
    def check_fit(member: Member, graph: Graph) -> None:
        """Refuses one that can't run in a host."""
        if getattr(graph, "_fields", None):
            raise WireworkError(
                f"{member.source} has force fields, which act on Wirework's bodies and not on a "
                "host's objects. Keep its probes in a graph of their own, and add that"
            )

    def replace(self, graphs: Mapping[str, tuple[Member, Graph]], boards: Boards) -> None:
        """Lets go of every graph without stopping it, and takes on others."""
        self._schedule.clear()
        self.graphs, self.members, self.names_on, self.boards = {}, {}, {}, boards
        for name, (member, graph) in graphs.items():
            self.enlist(name, member, graph)

    def _tidy(self, path: str) -> None:
        if not self.names_on.get(path):
            self.names_on.pop(path, None)
            self.boards.agents.pop(path, None)

    def _post(self, event: Event) -> None:
        home = owner_of(event.sender)
        to = event.to if event.to == EVERYONE else whole_path(home, event.to)
        payload = to_plain(dict(event.payload), f"event {event.name!r}") if event.payload else {}
        self._pending.append(Event(event.name, to, event.sender, payload))
        if not (self.is_past or event.name.startswith(PRIVATE)):
            self.outbox.append((event._replace(to=to), self.things.get(home)))


def _nothing() -> None:
    pass
