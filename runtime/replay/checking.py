"""Plays a trace in a new game, and finds the first tick that goes differently."""

import fnmatch
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import SnapshotError
from ..game import Game
from ..moved_files import present
from .comparing import Difference, Judge, of_failures, of_snapshots
from .entries import Failure, Move, Reel, Step, Still
from .files import Trace
from .player import Player, UnansweredError, fit_in
from .witness import Witness

_MOST_HIDDEN = 20


@dataclass(frozen=True)
class Finding:
    """What differs at one tick."""

    tick: int
    differences: list[Difference]
    agreed: int | None = None  # if a snapshot showed it, the tick of the one before


class Replay:
    """`make` gives the game that the trace's header describes.

    Args:
        trace: What to play.
        make: See above.
        start: Begin at the last snapshot that is no later than this tick.
        stop: The last tick to play.
        ignore: Patterns, as a shell's, for the subjects or names of differences that don't count.
    """

    def __init__(
        self,
        trace: Trace,
        make: Callable[[], Game],
        *,
        start: int | None = None,
        stop: int | None = None,
        ignore: Sequence[str] = (),
    ) -> None:
        self.finding: Finding | None = None  # the first, in states, variables, events or poses
        self.hidden: Finding | None = None  # the first in the rest, which only snapshots hold
        self.error: tuple[int, Exception] | None = None  # the last that a move raised, and when
        self.misfits: list[str] = []  # what had to be dropped from snapshots, or started again
        self.last = trace.last if stop is None else min(stop, trace.last)
        self._ignore, self._player, self._end = ignore, Player(), trace.last
        self._entries = _entries_of(trace.reels(start))
        base = next(self._entries)
        assert isinstance(base, Reel)
        self.first = self.tick = self._agreed = base.first
        opening = trace.header.opening if start is None else None
        if trace.header.opening is None:
            self.game = make()
        else:
            self.game = self._player.make_game(make, trace.header.opening)
        self._next: Step | None = None
        with self._player.playing(self.game):
            self._take(base, restores=opening is None)
            self._finish_tick()

    @property
    def is_identical(self) -> bool:
        """So far."""
        return not self.finding and not self.hidden

    @property
    def is_over(self) -> bool:
        """Whether it has played its last tick."""
        return self._next is None or self.tick >= self.last

    def step(self) -> None:
        """Plays a tick. After a difference it goes on with the input, and compares no more."""
        if self._next is None or self.is_over:
            return
        with self._player.playing(self.game):
            self._play(self._next)
            self._finish_tick()

    def run(self) -> Finding | None:
        """Plays to the first difference, or to the end."""
        while not self.is_over and not self.finding:
            self.step()
        return self.finding or self.hidden

    def look_closer(self) -> Finding | None:
        """Plays on to the next snapshot, which has the values that a checksum stands for."""
        with self._player.playing(self.game):
            for entry in itertools.chain([self._next] if self._next else [], self._entries):
                if not isinstance(entry, Reel):
                    self._player.play(entry)
                elif entry.replaces:
                    break
                else:
                    seen, rest = self._compare(entry.unpack_still())
                    found = [each for each in (*seen, *rest) if not each.is_coarse]
                    return Finding(entry.first, found) if found else None
        return None

    def _finish_tick(self) -> None:
        """Takes all that came before the next."""
        self._next = None
        for entry in self._entries:
            if isinstance(entry, Step):
                self._next = entry
                return
            if isinstance(entry, Reel):
                self._take(entry, restores=entry.replaces)
            else:
                self._play(entry)

    def _play(self, move: Move) -> None:
        self.tick = move.tick
        error = self._player.play(move)
        if isinstance(error, UnansweredError) and not move.seen and move.tick == self._end:
            return  # the recorded game was stopped in this tick, before it got that far
        if error:
            self.error = self.tick, error
        if self.finding:
            return
        found = list(of_failures(move.failure, error and Failure.of(error)))
        if move.seen is not None:
            found += self._judge.of_move(move.seen, self._witness.look())
        if found := self._counting(found):
            self.finding = Finding(self.tick, found)

    def _take(self, reel: Reel, *, restores: bool) -> None:
        if self.finding and not restores:
            return
        still = reel.unpack_still()
        if restores:
            self.misfits += fit_in(self.game, still.snapshot)
        if self.finding:
            return
        seen, rest = self._compare(still)
        if seen:
            self.finding = Finding(self.tick, seen)
        elif rest and not self.hidden:
            self.hidden = Finding(self.tick, rest, self._agreed)
        self._agreed = self.tick

    def _compare(self, still: Still) -> tuple[list[Difference], list[Difference]]:
        self._witness = Witness(self.game)
        self._judge = Judge(self._witness)
        try:
            snapshot = self.game.snapshot()
        except SnapshotError as error:
            return list(of_failures(None, Failure.of(error))), []
        rest = filter(self._counts, of_snapshots(still.snapshot, snapshot))
        seen = self._counting(self._judge.of_still(still, snapshot))
        return seen, list(itertools.islice(rest, _MOST_HIDDEN))

    def _counting(self, differences: Iterable[Difference]) -> list[Difference]:
        return list(filter(self._counts, differences))

    def _counts(self, difference: Difference) -> bool:
        if renamed := self.game.settings.renamed:  # a file that was only moved is the same file
            moved = present(difference.recorded, Path(self.game.folder), renamed)
            if moved != difference.recorded and moved == difference.replayed:
                return False
        # A snapshot has a variable under `variables`, and a subgraph under `nodes`.
        short = difference.name.replace(".nodes.", "/").replace(".variables.", ".")
        names = difference.subject, difference.name, short
        return not any(fnmatch.fnmatchcase(name, each) for each in self._ignore for name in names)


def _entries_of(reels: Iterable[Reel]) -> Iterator[Move | Reel]:
    for reel in reels:
        if reel.still:
            yield reel
        yield from reel.unpack_moves()
