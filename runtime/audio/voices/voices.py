"""Gives the loudest playbacks a voice each, and starts, parks and ends those voices."""

import logging
import math
import mmap
import time as clock
from concurrent.futures import Executor

import numpy as np

from ...errors import WireworkError
from ..mixing.blocks import RATE, Samples
from ..playbacks import Playback
from ..soundscape import Soundscape
from ..sources import SoundError
from .feeds import Feed
from .filters import MAX_STEP, filters
from .resampling import BEHIND, MAX_ERROR, WINDOW, play, scratch
from .space import hear
from .tables import FADE, PLAYBACK, VOICE, Array, row_of

MAX_VOICES = 128
MAX_LATE = 0.3  # seconds. A sound that is learnt of later than that has its start skipped
_INCUMBENT = 1.25  # how much louder a playback must be to take another's voice
_PATIENCE = 0.003  # seconds that one block may wait for decoding
_LONGEST_GUESS = 0.1  # seconds for which things are taken to move on, past the last soundscape
_LOG = logging.getLogger("wirework")


class Voices:
    """Follows soundscapes, and renders them block by block. A source's fault is logged, once.

    With a `pool`, that does the decoding, and a voice is silent until its samples have come.
    Without one, the same calls give the same samples.
    """

    def __init__(self, limit: int = MAX_VOICES, pool: Executor | None = None) -> None:
        self._limit, self._pool = limit, pool
        self._voices = np.zeros(2 * limit, VOICE)  # each may have one before it that is fading
        # Untouched pages cost nothing. numpy would ask for huge ones, which take a block to clear.
        memory = mmap.mmap(-1, 2 * limit * 2 * WINDOW * 4)
        self._windows = np.frombuffer(memory, np.float32).reshape(-1, 2, WINDOW)
        self._scratch = scratch()
        self._feeds: dict[int, Feed] = {}  # by slot
        self._buses: dict[str, int] = {}
        self._frame = 0  # of the output
        self._deadline = 0.0  # of this block's patience
        self._said: set[str] = set()
        self._scape: Soundscape | None = None
        self._listed: list[Playback] = []
        self._known: dict[int, tuple[Playback, tuple[float, ...]]] = {}  # with its row, by serial
        self._fresh: set[int] = set()  # the serials that are yet to be heard from their start
        self._failed: set[int] = set()
        self._table = np.zeros(0, PLAYBACK)
        self._slots = np.zeros(0, np.int64)  # for each row: its voice, or -1
        self._pending = np.zeros(0, np.int8)  # and 1 if it is fresh, or -1 if it has failed

    def __len__(self) -> int:
        """How many are in use, with those that are fading out."""
        return len(self._feeds)

    def prepare(self) -> None:
        """Loads the kernels now, which takes a second, or several if they aren't cached yet."""
        table, places, ears = self._table[:0], np.zeros((0, 3, 3), np.float32), np.zeros((5, 3))
        hear(table, places, ears, 0.0, 0.0, False, 0.0)
        self._play(self._voices[:0], 1)

    def render(
        self, scape: Soundscape, time: float, frames: int, *, is_held: bool = False
    ) -> dict[str, Samples]:
        """The buses that sound in a block of up to `LONGEST_BLOCK` frames.

        `time` is the block's start, on the soundscape's clock. The soundscape should be the first
        whose own time is not before the block's end. With `is_held`, everything pauses.
        """
        if scape is not self._scape:
            self._follow(scape, time)
        if not (self._listed or self._feeds):
            return {}
        self._deadline = clock.perf_counter() + _PATIENCE
        table, seconds = self._table, frames / RATE
        ahead = time + seconds - scape.time
        guess = 0.0 if scape.paused else min(ahead, _LONGEST_GUESS)
        times = scape.time + ahead, scape.world_time + ahead
        hear(table, self._places, self._ears, *times, bool(scape.paused), guess)
        if is_held:
            table["is_held"] = 1
        self._share_out(seconds)
        for slot in self._voices["is_due"].nonzero()[0].tolist():
            self._tend(slot, seconds)
        buses = self._play(self._voices, frames)
        self._frame += frames
        return buses

    def cut(self) -> None:
        """Says that the next block doesn't follow the last in time. Voices fade to their places."""
        for slot in self._slots[self._slots >= 0].tolist():
            self._let_go(slot)
        self._scape, self._listed, self._known = None, [], {}
        self._table, self._slots = self._table[:0], self._slots[:0]
        self._fresh, self._failed, self._pending = set(), set(), self._pending[:0]

    def close(self) -> None:
        """Lets go of every file, at once."""
        self.cut()
        for slot in list(self._feeds):
            self._free(slot)

    def _play(self, voices: Array, frames: int) -> dict[str, Samples]:
        buses = np.zeros((len(self._buses), 2, frames), np.float32)
        sounding = np.zeros(len(self._buses), np.bool_)
        windows, now = self._windows.reshape(-1), float(self._frame)
        play(voices, self._table, windows, *filters(), now, buses, sounding, *self._scratch)
        return {name: buses[at].T.copy() for name, at in self._buses.items() if sounding[at]}

    def _follow(self, scape: Soundscape, time: float) -> None:
        if self._scape and scape.era != self._scape.era:
            self.cut()
        last, self._scape = self._scape, scape
        places = np.empty((len(scape.spatial), 3, 3), np.float32)
        places[:, 0], places[:, 1] = scape.positions, scape.directions
        places[:, 2] = scape.velocities
        self._places, self._ears = places, np.array(scape.listener, np.float64)
        if (listed := [*scape.flat, *scape.spatial]) == self._listed:
            return
        before = self._known
        voiced = dict(zip(before, self._slots.tolist(), strict=True))
        self._listed, self._known, slots = listed, {}, []
        for row, playback in enumerate(listed):
            slot, known = voiced.pop(playback.serial, -1), before.get(playback.serial)
            if known is None:
                now = time + scape.time_of(playback) - scape.time
                if playback.began > (last.time_of(playback) if last else now) - 1e-9:
                    self._fresh.add(playback.serial)
            elif slot >= 0 and playback.seeks != known[0].seeks:
                self._let_go(slot, playback.since - scape.time_of(playback) + scape.time - time)
                slot = -1
            if known is None or known[0] is not playback:
                known = playback, row_of(playback)
            self._known[playback.serial] = known
            slots.append(slot)
            if slot >= 0:
                self._voices["row"][slot] = row
        for slot in voiced.values():
            if slot >= 0:
                self._let_go(slot)
        self._fresh.intersection_update(self._known)
        self._failed.intersection_update(self._known)
        rows = np.array([row for _, row in self._known.values()], np.float64)
        self._table, self._slots = rows.ravel().view(PLAYBACK), np.array(slots, np.int64)
        pending = [-1 if each in self._failed else each in self._fresh for each in self._known]
        self._pending = np.array(pending, np.int8)

    def _share_out(self, seconds: float) -> None:
        table, is_voiced = self._table, self._slots >= 0
        if is_voiced.all():
            return
        over_at = table["ends"] + MAX_LATE * self._pending + seconds
        is_wanted = is_voiced | ((table["now"] < over_at) & (self._pending >= 0))
        if np.count_nonzero(is_wanted) > self._limit:
            loudness = np.where(is_voiced, table["loudness"] * _INCUMBENT + 1e-9, table["loudness"])
            quietest = np.argpartition(np.where(is_wanted, -loudness, 1), self._limit)
            is_wanted[quietest[self._limit :]] = False
        for slot in self._slots[is_voiced & ~is_wanted].tolist():
            self._let_go(slot)
        rows = (is_wanted & ~is_voiced).nonzero()[0].tolist()
        if rows:
            free = (self._voices["is_used"] == 0).nonzero()[0].tolist()
            for row, slot in zip(rows, free, strict=False):
                self._admit(row, slot)

    def _admit(self, row: int, slot: int) -> None:
        """It is parked until it is tended."""
        assert self._scape
        playback, voice = self._listed[row], self._voices[slot]
        self._feeds[slot] = Feed(playback, self._scape.folder, self._pool)
        self._slots[row] = slot
        voice["bus"] = self._buses.setdefault(playback.sound.bus, len(self._buses))
        voice["is_used"] = voice["is_due"] = voice["rate"] = 1
        voice["row"], voice["closes"] = row, -math.inf

    def _tend(self, slot: int, seconds: float) -> None:
        voice, feed = self._voices[slot], self._feeds[slot]
        row, is_parked = int(voice["row"]), voice["closes"] <= self._frame
        if row < 0:
            if is_parked:
                self._free(slot)
            return
        plan, playback = self._table[row], self._listed[row]
        is_over = plan["now"] - seconds >= plan["ends"] + MAX_LATE * self._pending[row]
        try:
            if is_over and (is_parked or voice["position"] >= feed.length + BEHIND):
                self._free(slot)
            elif is_parked:
                self._resume(slot, row, seconds)
            elif abs(voice["error"]) > MAX_ERROR * playback.pitch * feed.rate:
                self._let_go(slot)
                self._share_out(seconds)
            elif voice["closes"] == math.inf and not self._fill(slot, voice["position"]):
                voice["closes"] = self._frame + FADE
        except Exception as error:  # noqa: BLE001 (a source may be anybody's)
            self._fail(slot, row, error)

    def _resume(self, slot: int, row: int, seconds: float) -> None:
        """Puts a silent voice at its playback's place, if its samples have come."""
        voice, feed, plan = self._voices[slot], self._feeds[slot], self._table[row]
        if not feed.is_open(self._patience()) or plan["is_held"]:
            return
        playback, now = self._listed[row], float(plan["now"]) - seconds
        late = now - playback.began
        if not (self._pending[row] > 0 and 0 < late < MAX_LATE):
            late = 0.0
        pace = playback.pitch * feed.rate
        until = playback.since + late - now
        position = playback.start * feed.rate - until * pace
        if until > seconds or not self._fill(slot, position):
            return
        is_from_top = position < 1e-3 and playback.start <= (playback.since - playback.began) * pace
        volume = playback.volume(max(now, playback.began))
        self._fresh.discard(playback.serial)
        self._pending[row] = 0
        voice["rate"], voice["length"], voice["is_stereo"] = feed.rate, feed.length, feed.is_stereo
        voice["position"], voice["since"] = position, playback.since
        voice["lead"], voice["error"] = 0, late * pace
        voice["opens"] = -math.inf if is_from_top else self._frame + max(until, 0) * RATE
        voice["closes"], voice["shift"] = math.inf, plan["shift"]
        voice["step"] = min(pace / RATE * plan["shift"], MAX_STEP)
        voice["left"], voice["right"] = plan["left"] * volume, plan["right"] * volume

    def _fill(self, slot: int, position: float) -> bool:
        first = math.floor(position) - BEHIND
        if is_filled := self._feeds[slot].fill(self._windows[slot], first, self._patience()):
            self._voices["first"][slot] = first
        return is_filled

    def _patience(self) -> float:
        return max(0.0, self._deadline - clock.perf_counter())

    def _let_go(self, slot: int, after: float = 0.0) -> None:
        """It fades out, and its playback may be given another."""
        voice = self._voices[slot]
        self._slots[self._slots == slot] = -1
        voice["row"], voice["is_due"] = -1, 1
        voice["closes"] = min(voice["closes"], self._frame + max(after, 0) * RATE + FADE)

    def _free(self, slot: int) -> None:
        self._slots[self._slots == slot] = -1
        self._voices[slot] = 0
        self._feeds.pop(slot).close()

    def _fail(self, slot: int, row: int, error: Exception) -> None:
        playback = self._listed[row]
        self._let_go(slot)
        self._failed.add(playback.serial)
        self._pending[row] = -1
        if (name := playback.sound.file) not in self._said:
            self._said.add(name)
            is_named = isinstance(error, WireworkError) and not isinstance(error, SoundError)
            cause = error if isinstance(error, WireworkError) else repr(error)
            _LOG.warning("%s. It is silent", cause if is_named else f"{name}: {cause}")
