"""What the child does: obeys commands, lets time pass, and reports."""

import contextlib
import queue
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ...compiler.loading import import_build
from ...compiler.stamps import Stamp
from ...nodes.port_types import ANY, BUILT_IN
from ...nodes.ports import Port
from ...runtime import Actor, Context, Game, SnapshotError, Vec3, trace
from ...runtime.debugging.history import History, quiet
from ...runtime.debugging.live import Watcher
from ...runtime.events import SELF, Event
from ...runtime.graph import _state_of
from ...runtime.loop import MAX_CATCH_UP
from ...runtime.plain_data import from_plain
from ...runtime.reloading import carry_over
from ...runtime.scene_variables import declared_by
from ..diagram.values import default_of
from ..play.faults import fault_line, report_error
from .inputs import mirror
from .journal import Journal
from .orders import Advance, Load, Move, Pause, Play, Send, Set, order_of
from .stage import Stage, TriedGame
from .stand_ins import Asked

PERIOD = 1 / 30  # between reports, while time passes
MAX_OBJECTS = 12
HISTORY_BYTES = 1 << 20  # only the last tick is ever taken back
Command = dict[str, Any]
_TYPE_NAMES = {each.python: name for name, each in BUILT_IN.items()}


class Session:
    """One graph, through its reloads and restarts. Whatever ends in an error is taken back."""

    _stage: Stage
    _actor: Actor  # it outlasts its object
    _history: History

    def __init__(self, commands: "queue.SimpleQueue[Command]", tell: Callable[..., None]) -> None:
        self._commands, self._tell = commands, tell
        self._game: Game | None = None
        self._root = Path()
        self._journal, self._watcher = Journal(), Watcher()
        self._serial = 0
        self._failure = ""  # why the last build isn't running
        self._owed = 0.0  # ticks
        self._played_to: float | None = None  # the real time, while it plays

    def run(self) -> None:
        """Never returns."""
        while True:
            patience = 0 if self._owed >= 1 else None if self._played_to is None else PERIOD
            with contextlib.suppress(queue.Empty):
                while True:
                    self._obey(self._commands.get(timeout=patience))
                    patience = 0
            if self._game:
                self._pass_time(self._game)
            self._report()

    def _obey(self, command: Command) -> None:
        self._serial = command["serial"]
        try:
            order = order_of(command)
        except ValueError as error:
            self._fail(error)
            return
        match order, self._game:
            case Load() as load, _:
                self._load(load)
            case Pause(), _:
                self._pause()
            case Play(), Game():
                self._played_to = time.perf_counter()
            case Advance(ticks), Game():
                self._owed += ticks
            case (Send() | Set() | Move()) as deed, Game() as game:
                with self._running(game, self._history.way_back()):
                    self._act(game, deed)
                self._history.replace()
            case _:
                pass  # no graph is running

    def _act(self, game: Game, order: Send | Set | Move) -> None:
        actor, world = self._actor, game.world
        match order:
            case Send(event, payload):
                mirror(game, event, payload)
                actor._deliver(Event(event, SELF, "", payload))
                world._bury()
            case Move(path, position):
                if thing := world.find(path):
                    world.move(thing, Vec3(*position))
            case Set(name, value, ""):
                if found := _state_of(type(actor)).get(("variables", name)):
                    setattr(actor, found[0], from_plain(value, found[1], name))
                    actor._rouse()
            case Set(name, value, path):
                if (thing := world.find(path)) and name in (board := world.variables(thing)).values:
                    board.values[name] = from_plain(value, board._declared[name][0], name)
                    actor._rouse()

    def _note(self, record: trace.Record) -> None:
        if self._journal.is_own(record.agent):
            self._watcher.note(record)

    def _pause(self) -> None:
        self._owed, self._played_to = 0.0, None

    def _pass_time(self, game: Game) -> None:
        now = time.perf_counter()
        if self._played_to is not None:
            if self._owed < 1:  # or it can't keep up
                self._owed += min(now - self._played_to, MAX_CATCH_UP) * game.clock.rate
            self._played_to = now
        while self._owed >= 1 and time.perf_counter() < now + PERIOD:
            self._owed -= 1
            self._history.before_tick()
            with self._running(game, self._history.take_back):
                game.step()

    @contextlib.contextmanager
    def _running(self, game: Game, undo: Callable[[], object]) -> Iterator[None]:
        try:
            with self._journal.open(), trace.listen(self._note):
                yield
        except BaseException as error:  # noqa: BLE001
            self._fail(error)
            self._pause()
            with quiet():
                undo()
                if self._actor._is_stranded:  # it has state that no snapshot can hold
                    self._take(*carry_over(game, game.settings))
            self._actor = (self._game or game).graphs.get(self._stage.name, self._actor)

    def _load(self, order: Load) -> None:
        self._root, self._failure = Path(order.root), ""
        if order.restart:
            self._game, self._owed, self._watcher = None, 0.0, Watcher()
        try:
            stage = self._stage_of(order)
            settings = stage.settings(order.tick_rate, order.input)
            if self._game and stage.home == self._stage.home:
                with quiet():
                    game, notes = carry_over(self._game, settings)
                known = self._stage.stand_ins
            else:
                self._journal.is_own = lambda agent: agent == stage.name
                with self._journal.open(), trace.listen(self._note):
                    game = TriedGame(settings, self._root, order.seed)
                notes, known = [], []
        except BaseException as error:  # noqa: BLE001
            self._failure = self._fail(error)
            return
        new = (path for path in stage.stand_ins if path not in known)
        self._stage, self._journal.is_own = stage, lambda agent: agent == stage.name
        self._take(game, [*notes, *(f"There is no {path!r}, so one stands in." for path in new)])

    def _take(self, game: Game, notes: list[str]) -> None:
        self._game, self._history = game, History(game, HISTORY_BYTES)
        if (actor := game.graphs.get(self._stage.name)) is None:  # it has destroyed its object
            actor = self._stage.graph._dormant(Context())
        self._actor = actor
        for note in notes:
            self._journal.add(game.clock.tick, "note", note.replace(self._stage.name, "It", 1))

    def _stage_of(self, order: Load) -> Stage:
        folder, scene = Path(order.folder), order.scene
        graph = import_build(folder, Stamp(*order.stamp), self._root)

        def arguments(values: Mapping[str, Any]) -> dict[str, Any]:
            found = {}
            for name in values.keys() & order.keywords.keys():
                with contextlib.suppress(SnapshotError):  # its type has been changed since
                    annotation = _state_of(graph)["variables", name][1]
                    found[order.keywords[name]] = from_plain(values[name], annotation, name)
            return found

        return Stage(
            graph,
            scene and import_build(folder, Stamp(*scene), self._root),
            order.prefabs,
            order.home,
            order.named,
            order.added,
            [Asked(*each) for each in order.asked],
            inputs=arguments(order.inputs),
            zeros=arguments(order.zeros),
            modifiers=order.modifiers,
        )

    def _fail(self, error: BaseException) -> str:
        """Tells of an error, after all that led to it."""

        def tell(kind: str, **fields: Any) -> None:
            if kind == "fault":
                self._tell(kind, **fields)
            told.append(fields["text"] if kind == "log" else fault_line(fields))

        told: list[str] = []
        text = report_error(error, self._root, tell)
        for line in told:
            self._journal.add(self._game.clock.tick if self._game else 0, "error", line)
        return text

    def _report(self) -> None:
        playing = self._played_to is not None or self._owed >= 1
        news = {"lines": self._journal.take(), "failure": self._failure, "playing": playing}
        self._tell("report", serial=self._serial, **news, **self._sight())

    def _sight(self) -> dict[str, Any]:
        if (game := self._game) is None:
            return {}
        actor, stage, world = self._actor, self._stage, game.world
        state = _state_of(type(actor))
        things = list(filter(None, map(world.find, stage.shown[:MAX_OBJECTS])))
        own = declared_by([actor])
        return {
            "tick": game.clock.tick,
            "graphs": self._watcher.report([actor]),
            "states": actor.states,
            "running": actor.running,
            "finished": actor.finished,
            "variables": {
                name: _written(getattr(actor, attribute))
                for (section, name), (attribute, _) in state.items()
                if section == "variables"
            },
            "objects": {thing.path: _written(world.position(thing)) for thing in things},
            "others": {
                thing.path: {
                    name: (_TYPE_NAMES[type(value)], _written(value))
                    for name, value in world.variables(thing).values.items()
                    if type(value) in _TYPE_NAMES and (world.variables(thing), name) not in own
                }
                for thing in things
            },
            "home": stage.home,
            "homes": stage.homes,
        }


def _written(value: object) -> Any:
    return default_of(Port("", ANY, value))
