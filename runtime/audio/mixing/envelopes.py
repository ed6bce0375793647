"""The slow curves by which ducking and compression turn a sound down."""

import itertools
from typing import Any

import numpy as np

from ...crowds import kernel
from .blocks import RATE, Samples, is_silent
from .levels import Column
from .ramps import COUNTS

_SHORTEST_HOLD = 0.025  # seconds, which bridge the zero crossings of the lowest note
_SHORTEST_SLOPE = 0.002


class Gate:
    """Rises in a straight line to 1 while a signal is over a threshold, and then falls to 0."""

    def __init__(self) -> None:
        self._share = 0.0
        self._since = np.inf  # frames since the signal was over

    def __call__(
        self, audio: Samples, threshold: Any, attack: float, hold: float, release: float
    ) -> Column | None:
        """A value for each frame, or None while it is shut."""
        frames, hold = len(audio), max(hold, _SHORTEST_HOLD) * RATE
        if is_silent(audio) and not self._share and self._since >= hold:
            self._since += frames
            return None
        counts, is_over = COUNTS[:frames, 0], np.abs(audio) > threshold
        marks = np.where(is_over[:, 0] | is_over[:, 1], counts, -self._since)
        since = counts - np.maximum.accumulate(marks)
        self._since, is_open = float(since[-1]), since <= hold
        shares = np.empty((frames, 1))
        turns = np.flatnonzero(is_open[1:] != is_open[:-1]) + 1
        for start, end in itertools.pairwise([0, *turns, frames]):
            seconds = max(attack if is_open[start] else release, _SHORTEST_SLOPE)
            slope = (1 if is_open[start] else -1) / (seconds * RATE)
            shares[start:end] = (self._share + slope * COUNTS[: end - start]).clip(0, 1)
            self._share = float(shares[end - 1, 0])
        return shares


class Smoothing:
    """Closes a share of the gap to its input at each frame."""

    def __init__(self) -> None:
        self.value = _smooth(np.zeros((0, 1)), 0.0, 1.0)  # loads the kernel now

    def __call__(self, values: Column, rate: float) -> Column:
        values = values.copy()
        self.value = _smooth(values, self.value, rate)
        return values


@kernel
def _smooth(values: Column, value: float, rate: float) -> float:
    for frame in range(len(values)):
        value += rate * (values[frame, 0] - value)
        if value < 1e-6 and values[frame, 0] == 0.0:
            value = 0.0
        values[frame, 0] = value
    return value
