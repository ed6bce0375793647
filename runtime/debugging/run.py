"""Moves a game through time: new ticks, recorded ones, stops within a tick, and jumps.

A stop is a trace listener that doesn't return until it is told to. So the tick stands just as it
was, and going on costs nothing. To abandon a tick is to raise out of that listener, and then to
restore the tick before. A game's start can't be held so, since there is no game to show until it is
over: its places are kept, and a breakpoint on one stops late, before the first tick.
"""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

from .. import trace
from ..game import Game
from .agents import is_in_crowd, owner_of
from .breakpoints import PLACES, Breakpoints
from .builds import carried
from .history import History, quiet
from .host import Host
from .instances import rouse
from .observing import Observer

# A seek replays some ticks more than it must, so that nodes which run now and then have values.
LOOK_BACK_TICKS = 120
LOOK_BACK_SECONDS = 0.05  # of work
# One of a crowd is heard only once it is chosen, so some of its past is replayed then.
CATCH_UP_TICKS = 3_600
CATCH_UP_SECONDS = 0.5


class Abandoned(BaseException):
    """Unwinds a stopped tick. `except Exception` lets it pass, and the next record raises again."""


class Run:
    """`hold` is called at each stop. It returns to go on, or raises `Abandoned`."""

    history: History

    def __init__(
        self, host: Host, hold: Callable[[], None], fail: Callable[[BaseException], str]
    ) -> None:
        self.observer = Observer(lambda: self.history.at)
        self.breakpoints = Breakpoints(lambda record: self.observer.scope_at(self.game, record))
        self.stop: dict[str, Any] | None = None  # as the protocol has it
        self.late_stop: dict[str, Any] | None = None  # at a place in the game's start
        self.seeks_node = False
        self.is_tampered = False  # the stopped tick may have been changed by hand
        self.is_faulted = False  # the game is as an error has left it
        self._host, self._hold, self._fail = host, hold, fail
        self._failed: set[int] = set()  # the ticks that errors broke off
        self._is_abandoning = self._has_hurried = False
        self._announced: list[trace.Record] = []
        self._start: Iterator[trace.Record] = iter(())  # the places that are yet to be looked at
        self._tick_seconds = 0.001
        self._edited_at = 0

    @property
    def game(self) -> Game:
        """As it is now."""
        return self.history.game

    def begin(self, make: Callable[[], History]) -> None:
        """Takes on a history, whose making starts the graphs. If that raises, nothing changes."""
        fresh, start = Observer(lambda: 0), list[trace.Record]()
        with fresh.listening(start.append):
            history = make()
        if hasattr(self, "history"):
            self.history.close()
        self.history, self._failed, self.is_faulted = history, set(), False
        self._edited_at = 0
        self.observer.start_from(fresh)
        self._leave_late_stop()
        self._start = iter(dict.fromkeys(map(_as_place, start)))

    def stop_at_start(self) -> bool:
        """Call it before a tick. Whether a breakpoint is at one more place of the game's start."""
        self._leave_late_stop()
        for record in self._start:
            if (index := self.breakpoints.hit_at(record, self.observer.chosen)) is not None:
                self.late_stop, self.seeks_node = _stop_at(record, index) | {"at": "start"}, False
                self.observer.show(owner_of(record.agent))
                return True
        return False

    def choose(self, agent: str | None) -> None:
        """With None, it looks at all."""
        history = self.history
        self.observer.choose(agent)
        if agent and is_in_crowd(agent) and history.first < history.at and not self.stop:
            ticks = self.ticks_in(CATCH_UP_SECONDS, CATCH_UP_TICKS)
            self.seek(history.at, afresh=True, through=ticks)

    def survey(self, ticks: int) -> None:
        """Goes to the end of an opened trace, through enough of it to have marks and values."""
        history, observer = self.history, self.observer
        failures = history.failures()
        self._failed = set(failures)
        for tick, text in failures.items():
            observer.marks.add(tick, "error", text)
        self.seek(history.last, through=ticks)
        if self.is_faulted:
            self._host.tell("log", text=f"The trace ends in an error. {failures[history.last]}")

    def tick(self, *, is_recorded: bool) -> None:
        """Runs a new tick or the next of the timeline, stopping wherever it is asked to."""
        if not is_recorded:
            self._go_live()
        self._host.watch_tick(self.game)
        self.is_tampered = self._is_abandoning = False
        self._announced.clear()
        stop = self._consider if self.breakpoints or self.seeks_node else None
        start, began, error = self.history.at, time.perf_counter(), None
        try:
            with self.observer.listening(stop, timed=self.game):
                if is_recorded:
                    self.history.follow(start, start + 1)
                else:
                    self._host.step(self.game)
        except KeyboardInterrupt:
            raise
        except BaseException as raised:  # noqa: BLE001
            error = raised
        if self._is_abandoning:
            self.observer.marks.settle(is_kept=False)
            if is_recorded or self.history.take_back():
                self.seek(start, afresh=True)
            else:
                self.is_faulted = True  # with no past, it is mended as after an error
            return
        if stop is None:
            # One that compiles a kernel, or reads a file, says little about the others.
            seconds = min(time.perf_counter() - began, 4 * self._tick_seconds)
            self._tick_seconds += (seconds - self._tick_seconds) / 16
        if self.is_tampered:
            self._keep_tampering(is_recorded)
        self.observer.end_tick(self.game)
        self.is_faulted = self.history.at in self._failed
        if error:
            self._failed.add(self.history.at)
            self.observer.marks.add(self.history.at, "error", self._fail(error))

    def seek(
        self, tick: int, *, afresh: bool = False, through: int = 0, hurry: bool = False
    ) -> None:
        """Shows the nearest tick that the timeline holds, having replayed at least `through`."""
        history = self.history
        history.settle()
        self._leave_late_stop()
        self._start = iter(())
        tick = min(max(tick, history.first), history.last)
        ticks = 1 if hurry else max(through, self.ticks_in(LOOK_BACK_SECONDS, LOOK_BACK_TICKS))
        afresh, self._has_hurried = afresh or (self._has_hurried and not hurry), hurry
        start = max(history.first, tick - ticks)
        if afresh or not start <= history.at <= tick:
            self.observer.jump_to(start, is_from_end=history.at == history.last)
        else:
            start = history.at
        try:
            with quiet(), self.observer.listening(), self.observer.deeds_of(tick):
                # The last tick goes apart, but before an edit each replay costs a reload.
                if start < tick - 1 >= self._edited_at:
                    history.follow(start, start := tick - 1)
                if start < tick:
                    self._host.watch_tick(self.game)
                history.follow(start, tick)
        finally:
            self.observer.marks.settle()
            self.is_faulted = history.at in self._failed

    def ticks_in(self, seconds: float, most: int) -> int:
        """How many ticks can be replayed in some time."""
        return min(max(int(seconds / self._tick_seconds), 1), most)

    def mend(self) -> None:
        """Takes back a tick that an error broke off, so that mended code can run all of it."""
        if self.is_faulted and self.history.at in self._failed and self.history.take_back():
            self.drop_future()

    def replace(self, game: Game | None, kind: str, text: str) -> None:
        """The game has been changed from outside, or another takes its place."""
        self.history.replace(game)
        if game:
            self._edited_at = self.history.at
        rouse(self.game.graphs.values())  # as a restore does, so that a replay is alike
        self.drop_future()
        self.observer.marks.add(self.history.at, kind, text)

    @contextlib.contextmanager
    def changing(self, what: str) -> Iterator[None]:
        """Records what a block does to the game. One that only reads leaves the future alone."""
        history = self.history
        if self.stop:
            self.is_tampered = True
            yield
            return
        before, tick = history.state(), history.at
        try:
            with self.observer.listening():
                yield
        finally:
            if history.state() != before:
                self.drop_future(tick)
                self.replace(None, "change", what[:200])
            self.observer.marks.settle()

    def drop_future(self, after: int | None = None) -> None:
        """Forgets what it knew of the ticks after this one."""
        tick = self.history.at if after is None else after
        self.observer.drop_after(tick)
        self._failed = {each for each in self._failed if each <= tick}

    def _leave_late_stop(self) -> None:
        if self.late_stop:
            self.late_stop = None
            self.observer.show(self.observer.chosen)

    def _go_live(self) -> None:
        if self.history.at < self.history.last:
            self.drop_future()
        if self.is_faulted:  # the error may have struck between one state and the next
            self.history.replace(carried(self.game, self.game.settings)[0])
            self.is_faulted = False
        self.observer.go_live()
        self._host.give_input(self.game)
        self.history.before_tick()

    def _keep_tampering(self, is_recorded: bool) -> None:
        """No snapshot can be taken within a tick, so only its end shows whether it was changed."""
        history = self.history
        if is_recorded and (state := history.state()):
            saved, tick = self.game.snapshot(), history.at
            with quiet():
                history.timeline.seek(tick - 1)
                history.timeline.seek(tick)
            if history.state() == state:
                return
            self.game.restore(saved)
        self.replace(None, "change", "The console was used in mid-tick")

    def _consider(self, record: trace.Record) -> None:
        if self._is_abandoning:
            raise Abandoned
        if record in self._announced:  # an action's start has two records, and is one place
            self._announced.remove(record)
            return
        chosen, agent = self.observer.chosen, owner_of(record.agent)
        index = self.breakpoints.hit_at(record, chosen)
        if index is None and not (self.seeks_node and chosen in (None, agent)):
            return
        if record.kind == "ran":
            self._announced.append(_as_place(record))
        self.stop, self.seeks_node = _stop_at(record, index), False
        try:
            with self.observer.stopped_at(record):
                self._hold()
        except BaseException:
            self._is_abandoning = True
            raise
        finally:
            self.stop = None


def _as_place(record: trace.Record) -> trace.Record:
    return record._replace(kind="starting") if record.kind == "ran" else record


def _stop_at(record: trace.Record, breakpoint: int | None) -> dict[str, Any]:
    return {
        "at": PLACES[record.kind],
        "source": record.source,
        "node": record.node,
        "transition": record.value if record.kind == "fired" else None,
        "use": record.use,
        "agent": owner_of(record.agent),
        "graph": record.agent,
        "breakpoint": breakpoint,
    }
