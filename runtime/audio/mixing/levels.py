"""Decibels, and the envelopes that limiters and compressors share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .blocks import FAINT, RATE, Samples, is_silent, left_of
from .ramps import COUNTS

OFF = -80.0  # decibels: a gain of this or less is silence

Column = NDArray[np.float64]


def amplitude(decibels: Any) -> Any:
    """The factor that a gain in decibels stands for."""
    return 10.0 ** (decibels * 0.05)


def peak_decibels(audio: Samples) -> Column:
    """The level of each frame's louder side, as a column."""
    sizes = np.abs(audio)
    return 20 * np.log10(np.maximum(np.maximum(sizes[:, :1], sizes[:, 1:]), FAINT), dtype=float)


def released(wanted: Column, before: float, release: float) -> Column:
    """Follows a reduction up at once, and down by 10 dB in each `release` seconds."""
    fallen = COUNTS[: len(wanted)] * (10 / (max(release, 1e-4) * RATE))
    return np.maximum(np.maximum.accumulate(wanted + fallen), before) - fallen


class Limiting:
    """Keeps peaks under a ceiling. Until one goes over, the sound is only delayed."""

    def __init__(self, ahead: int = 0) -> None:
        self.ahead = ahead  # frames
        self.reduction = 0.0  # decibels
        self._sound = np.zeros((ahead, 2), np.float32)
        self._wanted = np.zeros((ahead, 1))
        self._held = np.zeros((ahead, 1))

    def __call__(self, audio: Samples, ceiling: Any, release: float) -> Samples:
        is_resting = not (self.reduction or (self.ahead and self._held.any()))
        if is_resting and is_silent(audio) and not (self.ahead and self._sound.any()):
            return audio
        frames, late = len(audio), audio
        if self.ahead:
            line = np.concatenate([self._sound, audio])
            late, self._sound = line[:frames], line[frames:]
        if is_resting and np.abs(audio).max() <= amplitude(np.min(ceiling)):
            return late
        wanted = np.maximum(peak_decibels(audio) - left_of(ceiling), 0)
        if self.ahead:  # hold each peak for the whole look ahead…
            line = np.concatenate([self._wanted, wanted])
            self._wanted = line[frames:]
            wanted = np.lib.stride_tricks.sliding_window_view(line, self.ahead + 1, 0).max(2)
        held = released(wanted, self.reduction, release)
        self.reduction = float(held[-1, 0])
        if self.ahead:  # …so that its mean over that time is there as the peak comes out
            line = np.concatenate([self._held, held])
            self._held = line[frames:]
            sums = np.cumsum(np.concatenate([[[0.0]], line]), 0)
            held = (sums[self.ahead + 1 :] - sums[:frames]) / (self.ahead + 1)
        return (late * amplitude(-held)).astype(np.float32)
