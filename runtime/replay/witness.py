"""The evidence of a move: every state, variable, event and pose that it has changed.

A replay has a witness too, and the two accounts are compared. The values themselves are kept, and
not a hash, since the graphs that made them may be gone by then.

A look reads only the graphs that have run, compares what it reads with a copy, and turns only what
differs into plain data.
"""

import copy
import itertools
import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..blackboard import Blackboard
from ..errors import SnapshotError
from ..maths import Color, Quat, Vec2, Vec3
from ..plain_data import to_plain
from ..scene_crowds import SceneCrowd
from .cells import Cells
from .entries import Seen, Value
from .probes import Fields, Probe, crowd_probes, graph_probes, named, swarm_probe

if TYPE_CHECKING:
    from ..game import Game

GAME, GAME_VARIABLES, SWARMS = "game", "game variables", "point masses"

_ATOMS = frozenset({bool, int, float, str, type(None)})
_VECTORS = frozenset({Vec2, Vec3, Color})
_LEVEL = operator.attrgetter("current", "destination", "quits", "finished")
_LEVEL_NAMES = "level", "next level", "quits", "finished"
_VALUES = operator.attrgetter("values")


class Witness:
    """Watches one game from now on, in place of any earlier witness."""

    def __init__(self, game: "Game") -> None:
        self.cells = Cells(game.world)
        self.values: dict[str, dict[str, Any]] = {}  # by subject and field
        self._game = game
        self._levels: object = None  # which each restore replaces
        self._roster: list[Any] = []
        self._probes: dict[Any, list[Probe]] = {}  # of each graph and crowd
        self._always: list[Probe] = []
        self._ran: set[tuple[str, str]] = set()
        self._after: dict[tuple[str, str], list[Probe]] = {}  # those to read when one has run
        self._boards: list[Blackboard] = []
        self._owners: list[str] = []
        self._shared: list[dict[str, Any] | None] = []  # a copy of each board's values
        self._pending, self._events_seen = game._pending, len(game._pending)
        self.look()

    def all_values(self) -> list[Value]:
        """As they were at the last look."""
        return [(whose, *each) for whose, own in self.values.items() for each in own.items()]

    def look(self, *, everywhere: bool = False) -> Seen:
        """What has changed since the last look. `everywhere` is for changes from outside too."""
        game, seen = self._game, Seen()
        world, ran = game.world, self._ran
        world._is_nudged = False
        self.cells.look(world, seen)
        roster = [world._schedule, world._schedule.roster, *world._squads.values()]
        if roster != self._roster or game._levels.state is not self._levels:
            everywhere |= game._levels.state is not self._levels
            self._read(self._follow(roster), seen)
        self._read(self._always, seen)
        if everywhere:
            self._read(itertools.chain.from_iterable(self._probes.values()), seen)
        elif ran:
            self._read(itertools.chain.from_iterable(filter(None, map(self._after.get, ran))), seen)
        ran.clear()
        if (boards := list(map(_VALUES, self._boards))) != self._shared:
            for n in itertools.compress(itertools.count(), map(operator.ne, boards, self._shared)):
                self._shared[n] = {name: _kept(value) for name, value in boards[n].items()}
                self._note(self._owners[n], boards[n].items(), seen)
        if len(seen.values) > 1:  # or a trace's bytes would owe something to hash order
            seen.values.sort(key=operator.itemgetter(0, 1))
        if pending := game._pending:
            fresh = pending[self._events_seen :] if pending is self._pending else pending
            seen.events = [(*event[:3], dict(event.payload)) for event in fresh]
        self._pending, self._events_seen = pending, len(pending)
        return seen

    def _read(self, probes: Iterable[Probe], seen: Seen) -> None:
        for probe in probes:
            if (items := tuple(probe.read(probe.target))) != probe.last:
                probe.last = tuple(map(_kept, items))
                self._note(probe.subject, probe.tell(probe.target, items), seen)

    def _note(self, subject: str, fields: Fields, seen: Seen) -> None:
        known = self.values.setdefault(subject, {})
        for field, value in fields:
            plain = value if type(value) in _ATOMS else _plain(value)
            if field not in known or known[field] != plain:
                known[field] = plain
                seen.values.append((subject, field, plain))

    def _follow(self, roster: list[Any]) -> list[Probe]:
        """Lets go of the graphs that have gone, and gives the probes of those that have come."""
        game, schedule = self._game, self._game.world._schedule
        self._roster, self._levels = roster, game._levels.state
        runners = {runner: name for name, runner in (schedule.graphs | schedule.crowds).items()}
        for runner in self._probes.keys() - runners.keys():
            for probe in self._probes.pop(runner):
                self.values.pop(probe.subject, None)
                for node in probe.nodes:
                    self._after.pop((runner.context._agent.name, node), None)
        fresh: list[Probe] = []
        for runner in runners.keys() - self._probes.keys():
            name = runners[runner]
            if isinstance(runner, SceneCrowd):
                self._probes[runner] = list(crowd_probes(name, runner))
            else:
                self._probes[runner] = list(graph_probes(name, runner))
                runner.context._agent.ran = self._ran
            for probe in self._probes[runner]:
                fresh.append(probe)
                for node in probe.nodes:
                    self._after.setdefault((name, node), []).append(probe)
        self._always = [Probe(GAME, self._levels, _LEVEL, named(_LEVEL_NAMES))]
        self._always.append(swarm_probe(SWARMS, game))
        self._always += [each for own in self._probes.values() for each in own if not each.nodes]
        self._follow_boards()
        return sorted(fresh, key=lambda probe: probe.subject)

    def _follow_boards(self) -> None:
        world = self._game.world
        boards: dict[Blackboard, str] = {self._game._board: GAME_VARIABLES}
        boards |= {board: f"squad {name}".strip() for name, board in world._squads.items()}
        boards |= {
            board: thing.path
            for thing, board in world._boards.items()
            if board._declared and thing.exists
        }
        for board, owner in zip(self._boards, self._owners, strict=True):
            if board not in boards:
                self.values.pop(owner, None)
        copies = dict(zip(self._boards, self._shared, strict=True))
        self._boards, self._owners = list(boards), list(boards.values())
        self._shared = list(map(copies.get, boards))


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
