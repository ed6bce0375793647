"""A timeline that keeps a trace on the disk as it goes, so that a crash loses nothing."""

import contextlib
import logging
from collections.abc import Callable
from pathlib import Path

from ..game import Game
from ..replay import Timeline, TraceError
from ..replay.entries import Move, Reel
from ..replay.files import Writer, check_replaceable
from ..replay.header import header_of
from ..replay.recorder import SECONDS_APART


class Journal(Timeline):
    """The file has the whole run until a future is dropped, and then starts again from memory.

    Once it has begun, a file that can't be written ends the trace and not the game.
    """

    def __init__(self, game: Game | Callable[[], Game], path: Path, *, budget: int) -> None:
        check_replaceable(path)
        self._path, self._files = path, contextlib.ExitStack()
        self._writer: Writer | None = None
        self._written_still = 0  # its tick
        super().__init__(game, budget=budget)
        path.parent.mkdir(parents=True, exist_ok=True)
        self._rewrite()

    def drop_future(self) -> None:
        """See `Timeline`."""
        has_future = self.tick < self.last
        super().drop_future()
        if has_future:
            self._write(lambda _: self._rewrite())

    def close(self) -> None:
        """Ends the file."""
        super().close()
        self._write(Writer.end)
        self._stop_writing()

    def _begun(self, move: Move) -> None:
        self._write(lambda writer: writer.note(move))

    def _ended(self, move: Move) -> None:
        if move.answers:
            self._write(lambda writer: writer.note(move, amends=True))

    def _keep(self, reel: Reel) -> None:
        self._write(lambda writer: self._append(writer, reel))
        super()._keep(reel)

    def _rewrite(self) -> None:
        self._files.close()
        self._writer = Writer(self._files.enter_context(self._path.open("wb")), header_of(self))
        for each in self._kept:
            self._append(self._writer, each.reel)

    def _append(self, writer: Writer, reel: Reel) -> None:
        """Most of a timeline's snapshots are only there to make seeks quick."""
        is_due = reel.first - self._written_still >= SECONDS_APART * self.game.clock.rate
        if reel.still and (reel.replaces or is_due):
            self._written_still = reel.first
            writer.reel(reel)
        elif reel.moves:
            writer.reel(Reel(reel.first, reel.last, moves=reel.moves))

    def _write(self, write: Callable[[Writer], None]) -> None:
        try:
            if self._writer:
                write(self._writer)
        except (OSError, TraceError) as error:
            message = "The trace %s stops before tick %d: %s"
            logging.getLogger("wirework").error(message, self._path, self.tick, error)
            self._stop_writing()

    def _stop_writing(self) -> None:
        self._writer = None
        with contextlib.suppress(OSError):  # it has been told of, as every write is flushed
            self._files.close()
