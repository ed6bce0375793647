"""A game's recent past, in a bounded memory, any tick of which can be gone back to.

A seek restores the last snapshot before its tick, and replays from there. Snapshots are spaced by
what the ticks between them have cost, so a seek takes about as long in any game. When memory runs
short they are thinned, the more the further they are from where the game is; and a seek into a
thin stretch leaves new ones behind it, so that only the first is slow.
"""

import bisect
import contextlib
import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from .. import trace
from ..drafts import replacing
from ..errors import SnapshotError, WireworkError
from ..game import Game
from .entries import Move, Reel, Step, packed
from .files import Trace, Writer, check_replaceable
from .header import changes_since, header_of
from .player import Player, fit_in
from .recording import Recording
from .witness import Witness

BUDGET = 64 << 20  # bytes
SEEK_SECONDS = 0.06  # of replaying, between snapshots that are new
THIN_SECONDS = 1.0  # and at most, between those that have been thinned
WORK_A_STILL = 8  # the ticks between two snapshots cost at least this many times as much as one
BUILDS_KEPT = 4  # the games from before so many edits
_OVERHEAD = 300  # Python's own bytes for a reel
_GUESSED_TICK = 0.0005  # seconds, for a reel from a file


@dataclass(eq=False)
class _Build:
    """The graphs as they were between two edits."""

    game: Game | None


@dataclass(eq=False, slots=True)
class _Kept:
    reel: Reel
    work: float  # seconds that its moves took
    build: _Build

    @property
    def size(self) -> int:
        return len(self.reel.still) + len(self.reel.moves) + _OVERHEAD


class Timeline(Recording):
    """A recording in memory. Any move or change that is made in its past drops the future.

    After a hot reload, give `replaced` the new game. A seek to before that plays the graphs of the
    time, in the old game, and then fits the state to the new one. It keeps within `budget` bytes,
    if that has room for two snapshots.
    """

    seconds_apart: float | None = None  # of work between snapshots, in place of `SEEK_SECONDS`

    def __init__(
        self,
        game: Game | Callable[[], Game],
        *,
        budget: int = BUDGET,
        extras: Mapping[str, Any] | None = None,
        watch: bool = False,
    ) -> None:
        super().__init__(game, extras=extras, watch=watch)
        self.budget = budget
        self.size = 0  # in bytes
        self.is_replaying = False  # so a listener can tell a seek's records from live ones
        self.misfits: list[str] = []  # what the last seek to before an edit had to drop or restart
        self._kept: list[_Kept] = []
        self._builds = [_Build(self.game)]
        self._shown = self._builds[-1]  # the one whose past the game is in
        self._is_live = True
        self._is_astray = False  # a seek has been broken off
        self._work_kept = 0.0  # how much of `_work` is in reels
        self._bytes_since = 0  # the last snapshot
        self._restore_cost = 0.0
        self._begin()

    @classmethod
    def open(cls, file: Trace, make: Callable[[], Game], *, budget: int = BUDGET) -> Self:
        """A trace, or as much of its end as fits, in a new game that is at its first tick."""
        header = file.header
        game = make() if header.opening is None else Player().make_game(make, header.opening)
        self = cls(game, budget=budget, extras=header.extras)
        build = _Build(None) if changes_since(header, game) else self._builds[-1]
        self._kept, self.size, self._is_live, self._is_astray = [], 0, False, True
        self._opening, self._seed, self._level = header.opening, header.seed, header.level
        for reel in file.reels():
            self._tick = reel.last
            self._add(_Kept(reel, (reel.last - reel.first) * _GUESSED_TICK, build))
        self.seek(self.first)
        return self

    @property
    def first(self) -> int:
        """The earliest tick that it still holds."""
        return self._kept[0].reel.first

    @property
    def last(self) -> int:
        """The latest."""
        return self._tick if self._is_live else self._kept[-1].reel.last

    @property
    def snapshots(self) -> list[int]:
        """The tick of each that it holds now."""
        return [each.reel.first for each in self._kept if each.reel.still]

    @property
    def game_at_work(self) -> Game:
        """For a listener: within a tick from before an edit, it is the game of that time."""
        return (self._shown.game if self.is_replaying else None) or self.game

    def seek(self, tick: int) -> None:
        """Puts the game as it was after a tick, and after all that was done before the next.

        An error that was recorded isn't raised again. Raises `ValueError` for a tick that it lacks.
        """
        self._go(tick, may_skip=True)

    def replay(
        self,
        first: int,
        last: int,
        listener: trace.Listener,
        kinds: Iterable[trace.Kind] = trace.DEEDS,
        agent: str | None = None,
    ) -> None:
        """Plays some ticks again, both ends included, for a listener. The game stays at `last`."""
        start = max(min(first - 1, last), self.first)
        self._go(start, may_skip=True, is_last=start == last)
        with trace.listen(listener, kinds, agent):
            self._go(last, may_skip=False)

    def moves(self) -> Iterator[Move | Reel]:
        """All that has entered the game, in order. A reel stands for a state that was put in."""
        self.settle()
        for reel in [each.reel for each in self._kept]:
            yield from [reel] * reel.replaces
            yield from reel.unpack_moves()

    def write(self, path: Path | str) -> None:
        """Saves all that it holds as a trace."""
        check_replaceable(path := Path(path))
        self.settle()
        with replacing(path) as file:
            writer = Writer(file, header_of(self))
            for each in self._kept:
                writer.reel(each.reel)
            writer.end()

    def replaced(self, game: Game | None = None) -> None:
        """See `Recording`."""
        self.drop_future()
        if game and game is not self.game:
            self._end_reel()
            self._builds.append(_Build(game))
            while len(self._builds) > BUILDS_KEPT + 1:
                self._builds.pop(0).game = None
            self._shown = self._builds[-1]
        super().replaced(game)

    def prepare(self) -> None:
        """See `Recording`. It drops the future."""
        self.drop_future()
        super().prepare()

    def drop_future(self) -> None:
        """Makes the present tick the last."""
        if self._is_live:
            return
        tick, kept = self._tick, self._kept
        del kept[self._after(tick) :]
        if (reel := kept[-1].reel).last > tick:
            reel.moves = packed([each for each in reel.unpack_moves() if each.tick <= tick])
            reel.last = tick
        self.size = sum(each.size for each in kept)
        since = kept[self._base_of(tick) :]
        self._work = self._work_kept = sum(each.work for each in since)
        self._bytes_since = sum(len(each.reel.moves) for each in since)
        self._is_replaced |= self._is_astray or self._shown is not self._builds[-1]
        self._reel_tick, self._shown = tick, self._builds[-1]
        self._is_live, self._is_astray = True, False

    # Recording.

    def _wants_still(self) -> bool:
        return self._work >= self._spacing() or self._bytes_since > self.budget / 8

    def _spacing(self) -> float:
        return max(self.seconds_apart or SEEK_SECONDS, WORK_A_STILL * self._still_cost)

    def _keep(self, reel: Reel) -> None:
        work, self._work_kept = max(0.0, self._work - self._work_kept), self._work
        self._add(kept := _Kept(reel, work, self._builds[-1]))
        self._bytes_since = 0 if reel.still else self._bytes_since + kept.size

    def _add(self, kept: _Kept) -> None:
        self._kept.append(kept)
        self.size += kept.size
        while self.size > self.budget and (self._thin() or self._drop_oldest()):
            pass

    def _thin(self, *, must: bool = False) -> bool:
        """Drops the snapshot that is missed least, while snapshots take over half of the room."""
        kept = self._kept
        stills = [index for index, each in enumerate(kept) if each.reel.still]
        if not must and sum(len(kept[index].reel.still) for index in stills) < self.budget / 2:
            return False
        work = [0.0, *itertools.accumulate(each.work for each in kept)]
        widest = float("inf") if must else self._spacing() * THIN_SECONDS / SEEK_SECONDS
        ends = [*stills[2:], len(kept)] if must else stills[2:]
        losses = [
            (gap / (abs(kept[index].reel.first - self._tick) + 1), index)
            for before, index, after in zip(stills, stills[1:], ends, strict=False)
            if not kept[index].reel.replaces and (gap := work[after] - work[before]) <= widest
        ]
        if not losses:
            return False
        reel = kept[index := min(losses)[1]].reel
        self.size -= len(reel.still)
        reel.still = b""
        if not reel.moves:
            self.size -= kept.pop(index).size
        return True

    def _drop_oldest(self) -> bool:
        kept = self._kept
        second = next((n for n in range(1, len(kept)) if kept[n].reel.still), None)
        if second is None:
            return False
        self.size -= sum(each.size for each in kept[:second])
        del kept[:second]
        kept[0].reel.replaces, self._opening = True, None
        return True

    # Seeking.

    def _after(self, tick: int) -> int:
        """The index of the first reel that starts later."""
        return bisect.bisect_right(self._kept, tick, key=lambda each: each.reel.first)

    def _base_of(self, tick: int) -> int:
        return next(n for n in reversed(range(self._after(tick))) if self._kept[n].reel.still)

    def _go(self, tick: int, *, may_skip: bool, is_last: bool = True) -> None:
        if self._move or self.is_replaying:
            raise WireworkError("the timeline can't be moved within a tick")
        self.settle()
        if not self.first <= tick <= self.last:
            raise ValueError(f"the timeline holds ticks {self.first} to {self.last}, not {tick}")
        if tick == self._tick and not self._is_astray and not self._is_replaced:
            return
        base, here = self._base_of(tick), self._after(self._tick) - 1
        between = self._kept[here + 1 : base + 1]
        is_near = not may_skip or (
            sum(each.work for each in between) <= self._restore_cost
            and not any(each.reel.replaces for each in between)
        )
        goes_on = self._tick < tick and is_near and not self._is_astray
        self._is_live, self._is_replaced, self._witness = False, False, None
        self._is_astray = self.is_replaying = True
        try:
            self._play(self._kept[here if goes_on else base : self._after(tick)], tick, goes_on)
            if is_last and (old := self._shown.game) and old is not self.game:
                self._carry_over(old)
            self._is_astray = False
        finally:
            self.is_replaying = False
        self._witness = Witness(self.game) if self._watch else None
        while self.size > self.budget and self._thin(must=True):
            pass

    def _play(self, stretch: list[_Kept], end: int, goes_on: bool) -> None:
        start = self._tick if goes_on else stretch[0].reel.first
        player, work = self._new_player(), 0.0
        for kept in stretch:
            reel, game = kept.reel, kept.build.game or self.game
            with player.playing(game):
                if (reel.replaces and reel.first > start) or (kept is stretch[0] and not goes_on):
                    self._restore(kept, game)
                elif not reel.still and reel.first > start and work >= self._spacing():
                    self._leave_still(kept)
                work, began = 0.0 if reel.still else work, time.thread_time()
                for move in reel.unpack_moves():
                    if move.tick <= end and (move.tick > start or not goes_on):
                        self._tick = move.tick  # before it, for a listener that asks
                        error = player.play(move)
                        if error and not move.failure and (move.seen or not isinstance(move, Step)):
                            raise error
                work += time.thread_time() - began

    def _new_player(self) -> Player:
        return Player()

    def _restore(self, kept: _Kept, game: Game) -> None:
        began = time.thread_time()
        self.misfits = fit_in(game, kept.reel.unpack_still().snapshot)
        self._tick, self._shown = kept.reel.first, kept.build
        self._restore_cost = time.thread_time() - began

    def _carry_over(self, old: Game) -> None:
        """As a hot reload at that tick would, so an edited value that was never changed applies."""
        from ..reloading import origin_for, restore_fitted

        with Player().playing(self.game):
            self.misfits = restore_fitted(self.game, old.snapshot(), origin_for(old))

    def _leave_still(self, kept: _Kept) -> None:
        if game := kept.build.game:  # or it isn't the state that there was
            with contextlib.suppress(SnapshotError):
                kept.reel.still = self._still(self._witness_of(game))
                self.size += len(kept.reel.still)
