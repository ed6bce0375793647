"""The evidence of a move: every state, variable, event and pose that it has changed.

A replay has a witness too, and the two accounts are compared. The values themselves are kept, and
not a hash, since the graphs that made them may be gone by then.

Each look reads all that it watches in one pass that runs no Python, and compares that with a copy.
Only what differs is turned into plain data.
"""

import copy
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..activity import Activity
from ..actor import Actor
from ..blackboard import Blackboard, Shared
from ..errors import SnapshotError
from ..graph import Graph, _state_of
from ..maths import Color, Quat, Vec2, Vec3
from ..nested import Nested
from ..plain_data import to_plain
from ..scene_crowds import SceneCrowd
from .cells import Cells
from .entries import Seen, Value

if TYPE_CHECKING:
    from ..game import Game

GAME = "game"
CHECKSUM = "checksum"  # ends the name of a value that stands for many

_ATOMS = frozenset({bool, int, float, str, type(None)})
_VECTORS = frozenset({Vec2, Vec3, Color})
_LEVEL = ("current", "destination", "quits", "finished")

Fields = Iterable[tuple[str, Any]]


@dataclass(slots=True)
class _Probe:
    """`read(target)` is quick, and gives other items whenever `tell` would give other values."""

    subject: str
    target: Any
    read: Callable[[Any], Iterable[Any]]
    tell: Callable[[Any, tuple[Any, ...]], Fields]  # is given the target, and the items
    last: tuple[Any, ...] | None = None


class Witness:
    """Watches one game, from the moment that it is made."""

    def __init__(self, game: "Game") -> None:
        self.cells = Cells(game.world)
        self.values: dict[str, dict[str, Any]] = {}  # by subject and field
        self._game = game
        self._probes: dict[Any, list[_Probe]] = {}  # by what they watch
        self._roster: list[Any] = []
        self._flat: list[_Probe] = []
        self._reads: list[Callable[[Any], Iterable[Any]]] = []
        self._targets: list[Any] = []
        self._lasts: list[tuple[Any, ...] | None] = []
        self._pending, self._events_seen = game._pending, len(game._pending)
        self.look()

    def all_values(self) -> list[Value]:
        """As they were at the last look."""
        return [(whose, *each) for whose, own in self.values.items() for each in own.items()]

    def look(self) -> Seen:
        """What has changed since the last look."""
        game, seen = self._game, Seen()
        world = game.world
        self.cells.look(world, seen)
        schedule = world._schedule
        roster = [*schedule.graphs.values(), *schedule.crowds.values(), *world._squads.values()]
        roster += world, game._levels.state
        if len(roster) != len(self._roster) or any(map(operator.is_not, roster, self._roster)):
            self._follow(roster)
        now = list(map(tuple, map(operator.call, self._reads, self._targets)))
        lasts = self._lasts
        for index in itertools.compress(itertools.count(), map(operator.ne, now, lasts)):
            probe, items = self._flat[index], now[index]
            lasts[index] = probe.last = tuple(map(_kept, items))
            known = self.values[probe.subject]
            for field, value in probe.tell(probe.target, items):
                plain = value if type(value) in _ATOMS else _plain(value)
                if field not in known or known[field] != plain:
                    known[field] = plain
                    seen.values.append((probe.subject, field, plain))
        if pending := game._pending:
            fresh = pending[self._events_seen :] if pending is self._pending else pending
            seen.events = [(*event[:3], dict(event.payload)) for event in fresh]
        self._pending, self._events_seen = pending, len(pending)
        return seen

    def _follow(self, roster: list[Any]) -> None:
        known, self._probes, self._roster = self._probes, {}, roster
        for subject, target, make in self._watched():
            key = id(target), subject  # a probe holds its target, so no other can have that id
            self._probes[key] = known.get(key) or list(make(subject, target))
        flat = self._flat = [probe for probes in self._probes.values() for probe in probes]
        self._reads, self._targets = [each.read for each in flat], [each.target for each in flat]
        self._lasts = [each.last for each in flat]
        staying = {each.subject for each in flat if each.last is not None}
        values = {each: self.values[each] for each in staying}
        self.values = {each.subject: values.get(each.subject, {}) for each in flat}

    def _watched(self) -> Iterator[tuple[str, Any, Callable[[str, Any], Iterable[_Probe]]]]:
        game, world = self._game, self._game.world
        yield GAME, game._levels.state, _level_probes
        yield f"{GAME} variables", game._board, _board_probes
        for name, board in world._squads.items():
            yield f"squad {name}".strip(), board, _board_probes
        for thing, board in world._boards.items():
            if thing.exists and board._declared:
                yield thing.path, board, _board_probes
        for name, actor in world._schedule.graphs.items():
            yield name, actor, _graph_probes
        for name, crowd in world._schedule.crowds.items():
            yield name, crowd, _crowd_probes


def _kept(value: Any) -> Any:
    """A copy that no change to the value reaches."""
    kind = type(value)
    if kind in _ATOMS:
        return value
    if kind in _VECTORS or kind is Quat:
        return kind(value)
    if kind is tuple or kind is list:
        return kind(map(_kept, value))
    return copy.deepcopy(value)


def _plain(value: Any) -> Any:
    if type(value) in _VECTORS:
        return value.to_list()
    try:
        return to_plain(value, "")
    except SnapshotError:  # the next snapshot says so, and a look must not stop the game
        return f"a {type(value).__name__}"


def _named(names: Sequence[str]) -> Callable[[Any, tuple[Any, ...]], Fields]:
    return lambda _, items: zip(names, items, strict=False)


def _level_probes(subject: str, state: Any) -> Iterator[_Probe]:
    names = "level", "next level", "quits", "finished"
    yield _Probe(subject, state, operator.attrgetter(*_LEVEL), _named(names))


def _board_probes(subject: str, board: Blackboard) -> Iterator[_Probe]:
    yield _Probe(subject, board, lambda board: board.values.items(), lambda _, items: items)


def _graph_probes(subject: str, top: Actor, way: str = "") -> Iterator[_Probe]:
    """`way` leads to a subgraph. It is followed at each look, since a start makes a new one."""
    reach = operator.attrgetter(way.removesuffix(".")) if way else lambda graph: graph
    graph: Graph = reach(top)
    per_run = getattr(graph, "PER_RUN", ())
    variables: dict[str, str] = {}
    for (section, name), (attribute, _) in _state_of(type(graph)).items():
        if section == "variables":
            if not isinstance(getattr(type(graph), attribute, None), Shared):
                variables[name] = way + attribute
        elif isinstance(inner := getattr(graph, attribute), Graph) and attribute not in per_run:
            onward = f"{way}{attribute}.{'graph.' if isinstance(inner, Nested) else ''}"
            yield from _graph_probes(f"{subject}/{name}", top, onward)
    if variables:
        # With a second name, `attrgetter` gives a tuple.
        read = operator.attrgetter(*variables.values(), "__class__")
        yield _Probe(subject, top, read, _named(list(variables)))
    if not isinstance(graph, Actor):
        return

    def tell(top: Actor, _: object) -> Fields:
        actor = reach(top)
        return ("states", actor.states), ("running", actor.running), ("outcome", actor.outcome)

    def signs(*attributes: str) -> Callable[[Any], Any]:
        return operator.attrgetter(*(way + each for each in attributes if hasattr(graph, each)))

    yield _Probe(subject, top, signs("_state", "_regions", "_outcome", "_last", "__class__"), tell)
    if isinstance(graph, Activity):
        runs = signs("_runs")
        yield _Probe(subject, top, lambda top: map(_run_signs, runs(top)), tell)
        return
    for table in ("_running", "_places", "_possible"):  # of which only the keys are read
        if hasattr(graph, table) and (graph.TICKS or table != "_running"):
            yield _Probe(subject, top, signs(table), tell)


def _run_signs(run: Any) -> tuple[Any, ...]:
    own = run.attributes
    return run.trigger, own["_state"], *own["_running"], *own["_regions"].values()


def _crowd_probes(subject: str, crowd: SceneCrowd) -> Iterator[_Probe]:
    """A crowd is too large to keep, so it is told of by counts and by checksums."""
    graph: Any = crowd.graph
    leaves = {
        state.id or name: state.id or name
        for name, state in graph.STATES.items()
        if not graph._OUTLINE.children[name]
    }
    variables = {
        name: attribute
        for (section, name), (attribute, kind) in _state_of(graph).items()
        if section == "variables" and kind in (bool, int, float, *_VECTORS)
        if not isinstance(getattr(graph, attribute, None), Shared)
    }

    def read(crowd: SceneCrowd) -> Iterator[Any]:
        agents = crowd.agents
        yield from (int(np.count_nonzero(agents.is_in(each))) for each in leaves)
        yield from (_checksum(agents[each]) for each in variables.values())
        yield _checksum(crowd.bodies())

    names = [f"agents in {each}" for each in leaves]
    names += [f"{each} {CHECKSUM}" for each in (*variables, "bodies")]
    yield _Probe(subject, crowd, read, _named(names))


def _checksum(column: Any) -> int:
    """A sum of bits, which is several times as quick as a CRC."""
    return int(column.view(f"u{column.itemsize}").sum(dtype=np.uint64))
