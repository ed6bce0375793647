"""Which level a game is in, which it is loading, and where it goes next.

Logic never sees a loader, only the reports that are taken from them at the start of a tick.
"""

import functools
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ..events import LEVEL_NEWS, Event
from .loader import Loader
from .world import LevelWorld

if TYPE_CHECKING:
    from ..game import Game


class Report(NamedTuple):
    """How far a load has come. It has ended at 1, or with an error."""

    level: str
    progress: float
    error: str = ""


@dataclass
class LevelState:
    """All that a snapshot holds of levels."""

    current: str = ""  # in a snapshot, empty means the project's first
    previous: str = ""
    since: int = 0  # the world's tick at which the current one started
    count: int = 0  # how many have ended before it
    progress: dict[str, float] = field(default_factory=dict)  # of those loading or loaded
    errors: dict[str, str] = field(default_factory=dict)  # of each one's last load
    destination: str | None = None
    quits: bool = False
    finished: bool = False


class Levels:
    """It is the game's, and so outlives each level."""

    def __init__(self, game: "Game", first: str, count: int = 0) -> None:
        self.state = LevelState(first, since=game.world_clock.tick, count=count)
        self.taken: Sequence[Report] = ()  # by the last tick, which is all that a replay needs
        self.given: Sequence[Report] | None = None  # for the next tick to take instead of its own
        self.is_ending = False  # from `level.end` to the end of that tick
        self._game = game
        self._loaders: dict[str, Loader] = {}

    @property
    def seed(self) -> int:
        """That of the present level's random numbers, which differ each time that it is played."""
        return self._game.seed + (self.state.count << 64)

    def request(self, written: str, *, switch: bool) -> None:
        """Has a level load, and maybe be the next. Raises `LookupError`."""
        level = self._game.settings._level_named(written)
        self.state.errors.pop(level, None)
        self.state.progress.setdefault(level, 0.0)
        if switch and not self.is_ending:
            self.state.destination = level

    def name_of(self, written: str) -> str:
        """A level's name, or with none the next level's. Raises `LookupError`."""
        if not written:
            return self.state.destination or ""
        return self._game.settings._level_named(written)

    def progress(self, written: str) -> float:
        """From 0 to 1. With no name, it is that of the next level."""
        return self.state.progress.get(self.name_of(written), 0.0)

    def unload(self, written: str) -> None:
        """Stops a load, or frees what it gave. It is too late once `level.end` has been sent."""
        level = self.name_of(written)
        if level in self.state.progress and not (self.is_ending and level == self.name_of("")):
            self._drop(level)
            self._game._post(Event(LEVEL_NEWS))

    def begin_tick(self) -> list[Event]:
        """Takes the loaders' reports, and gives the events that follow from them."""
        state, given, self.given, self.taken = self.state, self.given, None, ()
        if not (state.progress or state.quits) or self.is_ending:
            return []
        self.taken = self._poll() if given is None else given
        events = [event for report in self.taken for event in self._take(report)]
        if state.quits or (state.destination is not None and self.progress("") == 1):
            self.is_ending, following = True, "" if state.quits else state.destination
            events.append(Event("level.end", payload={"level": state.current, "next": following}))
        return events

    def end_level(self) -> LevelWorld | None:
        """Gives the next level's world, or None if the game is over."""
        state, level, self.is_ending = self.state, self.state.destination, False
        if state.quits or level is None:
            state.finished = True
            for each in list(state.progress):
                self._drop(each)
            return None
        (loader := self._loader(level)).finish()
        self._drop(level)
        if loader.world is None:  # only a replay's reports can be so wrong
            raise LookupError(f"the level {level!r} can no longer be loaded: {loader.error}")
        state.previous, state.current = state.current, level
        state.since = self._game.world_clock.tick
        state.count += 1
        return loader.world

    def restore(self, state: LevelState) -> None:
        """A load that is under way goes on if the state wants it. Others start again."""
        for level, loader in list(self._loaders.items()):
            if level not in state.progress:
                self._loaders.pop(level).cancel()
            elif loader.has_ended and loader.error:
                del self._loaders[level]
        self.state, self.is_ending, self.taken, self.given = state, False, (), None

    def _poll(self) -> list[Report]:
        reports = []
        for level, known in sorted(self.state.progress.items()):
            loader = self._loader(level)
            # After a restore, a level can count as loaded before it is.
            if not self._game.threaded or (known == 1 and level == self.state.destination):
                loader.finish()
            else:
                loader.start()
            if has_ended := loader.has_ended:
                report = Report(level, 0.0 if loader.error else 1.0, loader.error)
            else:
                report = Report(level, loader.progress)
            if report.progress > known or (has_ended and report.error):
                reports.append(report)
        return reports

    def _take(self, report: Report) -> list[Event]:
        level, progress, error = report
        if error:
            logging.getLogger("wirework").error("The level %s can't be loaded: %s", level, error)
            self._drop(level)
            self.state.errors[level] = error
            return [
                Event(LEVEL_NEWS),
                Event("level.failed", payload={"level": level, "error": error}),
            ]
        self.state.progress[level] = progress
        return [Event(LEVEL_NEWS), Event("level.ready", payload={"level": level})] * (progress == 1)

    def _loader(self, level: str) -> Loader:
        if level not in self._loaders:
            commands = self._game.settings._commands_of(level)
            self._loaders[level] = Loader(level, functools.partial(self._build, level), commands)
        return self._loaders[level]

    def _build(self, level: str) -> LevelWorld:
        world, running = LevelWorld(self._game, level), self._game.world
        if running.level == level:
            world._models |= running._models
        return world

    def _drop(self, level: str) -> None:
        self.state.progress.pop(level, None)
        if loader := self._loaders.pop(level, None):
            loader.cancel()
        if self.state.destination == level:
            self.state.destination = None
