"""The past of a host's graphs. They are cut off from the host before they leave the present."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

from ...actor import Actor
from ...debugging.history import History
from ...errors import SnapshotError
from ...events import Event
from ...graph import Graph
from ...replay.entries import Move, Seen, Step, Still, packed
from ...replay.player import Player
from ...replay.timeline import Timeline, _Kept
from .. import saving
from ..game import DEEDS, HostedGame
from .showing import Scenery

LOOK = "look"  # the deed that tells how the world has changed
Classes = dict[str, type[Graph]]


class _NoWitness:
    """Nothing compares a host's replay with its recording."""

    def look(self, *, everywhere: bool = False) -> Seen:
        return Seen()


class HostedPlayer(Player):
    """See `Player`."""

    def __init__(self, scenery: Scenery) -> None:
        super().__init__()
        self._scenery = scenery

    @contextlib.contextmanager
    def playing(self, game: Any) -> Iterator[None]:
        """Cuts a game off from its recorder and its threads."""
        before = game._tape, game._jobs.threaded
        self._hosted, game._tape, game._jobs.threaded = game, self, False
        try:
            yield
        finally:
            game._tape, game._jobs.threaded = before

    def play(self, move: Move) -> Exception | None:
        """See `Player`."""
        game, self._answers = self._hosted, list(move.answers)
        try:
            if isinstance(move, Step):
                self._step = move
                game._tick()
            elif move.name == LOOK:
                self._scenery.note(*move.args)
            else:
                assert move.name in DEEDS
                getattr(game, move.name)(*move.args)
        except Exception as error:  # noqa: BLE001 (a node may raise anything)
            return error
        return None

    def news(self) -> list[Event]:
        """See `Tape`."""
        self._hosted._jobs.given = self._step.jobs
        return self._hosted._jobs.announce()


class HostedTimeline(Timeline):
    """One game has all the builds, so the ticks from before an edit show the graphs of the time."""

    game: Any

    def __init__(self, past: "HostedHistory", budget: int) -> None:
        self._past = past
        super().__init__(past.game, budget=budget)

    def news(self) -> list[Event]:
        """See `Tape`."""
        events = self.game._jobs.announce()
        assert isinstance(self._move, Step)
        self._move.jobs = list(self.game._jobs.taken)
        return events

    def _signals(self) -> list[Any]:
        return []

    def _witness_of(self, game: Any) -> Any:
        return _NoWitness()

    def _new_player(self) -> Player:
        return HostedPlayer(self._past.scenery)

    def _go(self, tick: int, *, may_skip: bool, is_last: bool = True) -> None:
        if not self.game.is_past and tick != self._tick and not self._move:
            # The way back is then a restore, and owes nothing to how exact a replay is.
            self._past.look()
            self.replaced()
            self.prepare()
            self.game.is_past = self._is_astray = True
        super()._go(tick, may_skip=may_skip, is_last=is_last)

    def _still(self, witness: Any) -> bytes:
        game, past, began = self.game, self._past, time.thread_time()
        build = next(n for n in reversed(range(len(past.builds))) if past.builds[n] is game.classes)
        # A restore wakes every graph, which would then ask what it didn't ask at the time.
        wakes = {name: each._wake for name, each in game.graphs.items() if isinstance(each, Actor)}
        more = {"build": build, "wakes": wakes, "scenery": past.scenery.known}
        still = packed(Still(game.snapshot() | more, []))
        self._note_still_cost(time.thread_time() - began)
        return still

    def _restore(self, kept: _Kept, game: Any) -> None:
        began, snapshot = time.thread_time(), kept.reel.unpack_still().snapshot
        game.classes, self._past.scenery.known = (
            self._past.builds[snapshot["build"]],
            snapshot["scenery"],
        )
        saving.restore(game, saving.read(snapshot))
        for name, wake in snapshot["wakes"].items():
            game.graphs[name]._wake = wake
        self._tick, self._restore_cost = kept.reel.first, time.thread_time() - began


class HostedHistory(History):
    """`things` gives the objects whose poses are worth keeping."""

    def __init__(
        self, game: HostedGame, scenery: Scenery, things: Callable[[], list[tuple[str, Any]]]
    ) -> None:
        self.builds: list[Classes] = [dict(game.classes)]
        game.classes = self.builds[0]
        self.scenery, self._things = scenery, things
        self._game: Any = game
        super().__init__(lambda: self._game)

    @property
    def is_astray(self) -> bool:
        """Whether a replay has been broken off."""
        return bool(self._timeline and self._timeline._is_astray)

    def before_tick(self) -> None:
        """Call it before each new tick or deed."""
        try:
            if self._timeline:
                self._timeline.prepare()
        except SnapshotError as error:
            self.close()
            self._problem = str(error)

    def look(self) -> None:
        """Records where the host's objects are."""
        if self._timeline and (changes := self.scenery.changes(self._things())):
            self._timeline.deed(LOOK, [changes], {}, lambda: self.scenery.note(changes))

    def follow(self, start: int, end: int) -> None:
        """See `History`."""
        self.timeline.replay(start + 1, end, lambda _: None, ())

    def report(self) -> dict[str, Any]:
        """See `History`."""
        return super().report() | {"is_fixed": not self.scenery.can_branch}

    def take_back(self) -> bool:
        """What a tick has done to the host can't be undone."""
        return False

    def _begin(self, make: Any) -> None:
        try:
            self._timeline, self._problem = HostedTimeline(self, self._budget), ""
        except SnapshotError as error:
            self._problem = str(error)
