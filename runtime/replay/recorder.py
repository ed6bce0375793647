"""Writes a trace as the game goes."""

import contextlib
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..game import Game
from .entries import Move, Reel, TraceError
from .files import Writer, check_replaceable
from .header import header_of
from .recording import Recording

SECONDS_APART = 10
_SHARE = 0.02  # of the time of play, at most, goes into snapshots


class Recorder(Recording):
    """A recording into a file. `every` is a fixed number of ticks between snapshots.

    Once it has begun, a file that can't be written ends the recording and not the game.
    """

    def __init__(
        self,
        game: Game | Callable[[], Game],
        path: Path | str,
        *,
        every: int | None = None,
        extras: Mapping[str, Any] | None = None,
        watch: bool = False,
    ) -> None:
        self.path, self._every = Path(path), every
        check_replaceable(self.path)
        super().__init__(game, extras=extras, watch=watch)
        self._writer: Writer | None = None
        self._first: Reel | None = None
        self._begin()
        with contextlib.ExitStack() as undoing:
            undoing.callback(setattr, self.game, "_tape", None)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = undoing.enter_context(self.path.open("wb"))
            self._writer = Writer(self._file, header_of(self))
            assert self._first
            self._writer.reel(self._first)
            undoing.pop_all()

    def close(self) -> None:
        """Ends the file with a snapshot, so that a replay is checked to its last tick."""
        if self.game._tape is self and not self._is_replaced and self._tick > self._still_tick:
            self._take_still(replaces=False)
        super().close()
        self._write(Writer.end)
        self._stop_writing()

    def _wants_still(self) -> bool:
        seconds = max(SECONDS_APART, self._still_cost / _SHARE)
        return self._tick - self._still_tick >= (self._every or seconds * self.game.clock.rate)

    def _begun(self, move: Move) -> None:
        self._write(Writer.note, move)

    def _ended(self, move: Move) -> None:
        if move.failure:
            self._end_reel()
        elif move.answers:
            self._write(lambda writer: writer.note(move, amends=True))

    def _keep(self, reel: Reel) -> None:
        self._first = self._first or reel
        self._write(Writer.reel, reel)

    def _write(self, write: Callable[..., None], *what: object) -> None:
        if self._writer is None:
            return
        try:
            write(self._writer, *what)
        except (OSError, TraceError) as error:
            message = "The trace %s stops before tick %d: %s"
            logging.getLogger("wirework").error(message, self.path, self._tick, error)
            self._stop_writing()

    def _stop_writing(self) -> None:
        self._writer = None
        with contextlib.suppress(OSError):  # it has been told of, as every write is flushed
            self._file.close()
