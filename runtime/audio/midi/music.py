"""A MIDI file as a source. Its recording is mixed in here, so the two can't drift apart."""

import functools
import logging
import math
from pathlib import Path
from typing import Protocol

import numpy as np

from ...assets.files import AssetError
from ..mixing.blocks import RATE
from ..sources.files import open_file
from ..sources.source import Samples, Source
from .piece import TAIL, Piece
from .score import Score, score_of
from .soundfont import Sampler, open_soundfont
from .synthesiser import Synthesiser

_MOST_LAPS = 16  # whose tails are heard at once, in a very short loop
_LAST_FADE = 0.2  # seconds, for a SoundFont whose notes outlast the tail


class Player(Protocol):
    """What makes a score's sound."""

    def play(self, start: int, count: int, since: float, until: float) -> Samples:
        """Frames in stereo, of the notes that start between two times. The last lets go of them."""
        ...


class Music:
    """A `Looping` source. Raises `AssetError` or `SoundError`."""

    channels = 2

    def __init__(self, path: Path) -> None:
        piece = Piece(path)
        self._settings, length = piece.settings, piece.facts().length
        self._recording: Source | None = piece.recording and open_file(piece.recording)
        self.rate = self._recording.rate if self._recording else RATE
        self._player = _player_of(piece, score_of(piece), self.rate)
        self._again, self._end, self._loops = 0, round(length * self.rate), False

    def loop(self, again: int, end: int) -> None:
        """See `Looping`."""
        self._again, self._end, self._loops = again, end, True

    def read(self, start: int, count: int) -> Samples:
        """See `Source`."""
        if not self._loops:
            count = max(min(count, self._end - start), 0)
        mix, period = np.zeros((count, 2), np.float32), self._end - self._again
        last = max((start + count - 1 - self._again) // period, 0)
        first = max((start - round(TAIL * self.rate) - self._again) // period, 0)
        now = max((start - self._again) // period, 0)
        for lap in range(max(first, now - _MOST_LAPS), last + 1):
            self._add_lap(mix, start - lap * period, self._again if lap else None)
        return mix

    def close(self) -> None:
        """See `Source`."""
        if self._recording:
            self._recording.close()

    def _add_lap(self, mix: Samples, start: int, again: int | None) -> None:
        """One pass through the file, from its top or from `again`. `mix` begins at `start`."""
        rate, end, first = self.rate, self._end, max(start, again or 0)
        silent = end + round(TAIL * rate) * self._loops
        if (count := min(start + len(mix), silent) - first) <= 0:
            return
        part = mix[first - start :][:count]
        if volume := self._settings.midi_volume:
            since = -math.inf if again is None else (again - 1) / rate
            notes = self._player.play(first, count, since, (end - 1) / rate)
            if first + count > silent - _LAST_FADE * rate:
                left = (silent - first - np.arange(count)) / (_LAST_FADE * rate)
                notes *= np.minimum(left, 1)[:, None]
            part += notes * np.float32(volume)
        if self._recording and first < end and (volume := self._settings.recording_volume):
            wave = self._recording.read(first, min(count, end - first))
            part[: len(wave)] += wave * np.float32(volume)


def _player_of(piece: Piece, score: Score, rate: int) -> Player:
    if piece.soundfont:
        try:
            return Sampler(open_soundfont(piece.soundfont, score), score, rate)
        except AssetError as error:
            _say_once(f"{error}. The built-in synthesiser plays instead")
    return Synthesiser(score, rate)


@functools.cache
def _say_once(message: str) -> None:
    logging.getLogger("wirework").warning("%s", message)
