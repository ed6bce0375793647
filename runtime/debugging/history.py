"""The debugger's hold on a game's past. A game whose state can't be saved has none, and runs on."""

import contextlib
import functools
import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..errors import SnapshotError, WireworkError
from ..game import Game
from ..replay import Timeline, Trace
from ..replay.entries import Reel, encoded
from ..replay.timeline import BUDGET
from .journal import Journal


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """For code that runs again only to recover state: it has had its say."""
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        yield


class History:
    """A `Timeline`, if there can be one. With a `trace`, it is that, in a game from `make`.

    `record` is a file to keep it in.
    """

    def __init__(
        self,
        make: Game | Callable[[], Game],
        budget: int = BUDGET,
        trace: Trace | None = None,
        record: Path | None = None,
    ) -> None:
        self._budget, self._record, self._problem = budget, record, ""
        self._timeline: Timeline | None = None
        self._signals: list[Any] = []  # that the last new tick was given

        def made() -> Game:
            self._game = make if isinstance(make, Game) else make()
            return self._game

        if trace:
            self._timeline = Timeline.open(trace, made, budget=budget)
        else:
            self._begin(made() if isinstance(make, Game) else made)

    @property
    def game(self) -> Game:
        """Within a tick from before an edit, it is the game of that time."""
        return self._timeline.game_at_work if self._timeline else self._game

    @property
    def timeline(self) -> Timeline:
        """Raises `WireworkError` if there is none."""
        if self._timeline is None:
            raise WireworkError(f"this game can't be rewound: {self._problem}")
        return self._timeline

    @property
    def at(self) -> int:
        """Where the game is."""
        return self._timeline.tick if self._timeline else self._game.clock.tick

    @property
    def first(self) -> int:
        """The earliest tick that it can go to."""
        return self._timeline.first if self._timeline else self.at

    @property
    def last(self) -> int:
        """The latest."""
        return self._timeline.last if self._timeline else self.at

    def limit(self, budget: int) -> None:
        """Sets the budget, which holds from the next thing that is recorded."""
        self._budget = budget
        if self._timeline:
            self._timeline.budget = budget

    def settle(self) -> None:
        """Records what is waiting, which may move `first`. Raises if there is no timeline."""
        self.timeline.settle()

    def before_tick(self) -> None:
        """Call it before each new tick, once the game has its input. It drops the future."""
        self._signals = list(self._game.input._door.waiting)
        try:
            if self._timeline:
                self._timeline.prepare()
        except SnapshotError as error:
            self.close()
            self._problem = str(error)

    def replace(self, game: Game | None = None) -> None:
        """The game has been changed from outside, or another takes its place."""
        self._game = game or self._game
        if self._timeline:
            self._timeline.replaced(game)
        elif game:
            self._begin(game)

    def take_back(self) -> bool:
        """Forgets the last tick, and says if it could. The input of that tick waits again."""
        if self._timeline is None or self.at <= self.first:
            return False
        # A node that isn't repeatable may fail sooner this time. That is as far as the game gets.
        with quiet(), contextlib.suppress(Exception):
            self._timeline.seek(self.at - 1)
        self._timeline.drop_future()
        self._game.input._door.waiting = self._signals
        return True

    def follow(self, start: int, end: int) -> None:
        """Goes to one tick, and on to another, skipping none, so that listeners hear them all."""
        self.timeline.replay(start + 1, end, lambda _: None, ())
        self._game.input._door.is_restored = True  # so that it is told of the keys as they are now

    def state(self) -> bytes | None:
        """Equal for equal states. None if there is no telling."""
        try:
            return encoded(self._game.snapshot())
        except SnapshotError:
            return None

    def way_back(self) -> Callable[[], None]:
        """What undoes the changes from outside that come between now and the next tick."""
        try:
            return functools.partial(self._game.restore, self._game.snapshot())
        except SnapshotError:
            return lambda: None

    def failures(self) -> dict[int, str]:
        """The errors that were recorded, by tick."""
        moves = (each for each in self.timeline.moves() if not isinstance(each, Reel))
        return {move.tick: str(move.failure) for move in moves if move.failure}

    def report(self) -> dict[str, Any]:
        """The protocol's `timeline`."""
        size = self._timeline.size if self._timeline else 0
        ticks = {"first": self.first, "last": self.last, "at": self.at}
        return ticks | {"bytes": size, "budget": self._budget, "problem": self._problem}

    def close(self) -> None:
        """Lets go of the game."""
        timeline, self._timeline = self._timeline, None
        if timeline:
            timeline.close()

    def _begin(self, make: Game | Callable[[], Game]) -> None:
        kind = functools.partial(Journal, path=self._record) if self._record else Timeline
        try:
            self._timeline, self._problem = kind(make, budget=self._budget), ""
        except SnapshotError as error:
            if not hasattr(self, "_game"):
                raise
            self._problem = str(error)
