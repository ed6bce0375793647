"""Takes back a tick that an error left half done, so that the mended code can run all of it."""

import contextlib
import time
from collections.abc import Sequence
from typing import Any

from ...runtime import Game, SnapshotError
from ...runtime.levels.levels import Report

# A snapshot on every tick would slow a large game. Play is repeatable, so the rest is replayed.
PERIOD = 0.5


class Checkpoint:
    """A recent snapshot of a game, and its input since."""

    def __init__(self) -> None:
        self._game: Game | None = None
        self._snapshot: dict[str, Any] | None = None
        self._due = 0.0
        self._input: dict[int, list[Any]] = {}  # what has waited at the end of each tick since
        self._loads: dict[int, Sequence[Report]] = {}  # what each tick since has learnt of them

    def keep(self, game: Game, *, is_changed: bool = False) -> None:
        """Call it between ticks. `is_changed` is for what came from outside, and won't replay."""
        if game is self._game and not is_changed and time.monotonic() < self._due:
            return
        self._input, self._loads = {}, {}
        self._game, self._snapshot, self._due = game, None, time.monotonic() + PERIOD
        with contextlib.suppress(SnapshotError):
            self._snapshot = game.snapshot()

    def note_input(self, game: Game) -> None:
        """Call it just before each tick."""
        if reports := game._levels.taken:
            self._loads[game.clock.tick] = reports
        if waiting := game.input._door.waiting:
            self._input[game.clock.tick] = list(waiting)

    def undo_last_tick(self, game: Game) -> None:
        """Goes back to the start of the tick that has begun."""
        self.go_back(game, game.clock.tick - 1)

    def go_back(self, game: Game, tick: int) -> None:
        """Works once for each snapshot, and not for a game whose state isn't plain data."""
        snapshot, self._snapshot, self._due = self._snapshot, None, 0.0
        if game is not self._game or snapshot is None:
            return
        # A node that isn't repeatable may fail sooner this time. That is as far as the game gets.
        with contextlib.suppress(Exception):
            game.restore(snapshot)
            door = game.input._door
            door.waiting = self._input.get(game.clock.tick, door.waiting)
            while game.clock.tick < tick and not game.finished:
                game._levels.given = self._loads.get(game.clock.tick + 1, ())
                game.step()
                door.waiting = self._input.get(game.clock.tick, [])
