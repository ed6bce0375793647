"""Turns a number that jumps into one that glides, so that no change makes a click."""

import math
from typing import Any

import numpy as np

from .blocks import LONGEST_BLOCK, LOUDEST, RATE, Block

RAMP_SECONDS = 0.03  # longer than a tick, so a value that is set at each tick never stands still

# 1, 2, 3… as a column, which multiplies both channels.
COUNTS = np.arange(1.0, LONGEST_BLOCK + 1)[:, None]


class Ramp:
    """Goes in a straight line to each new value. It starts at the first, and ignores a NaN."""

    def __init__(self, low: float = -LOUDEST, high: float = LOUDEST) -> None:
        self._low, self._high = low, high
        self._target = math.nan
        self._slope = 0.0
        self._left = 0  # frames until it arrives

    def __call__(self, block: Block, value: float, seconds: float = RAMP_SECONDS) -> Any:
        """A float while it stands still, and otherwise a column with a row for each frame."""
        if value != self._target:
            self._head_for(float(value), seconds)
        if not self._left:
            return self._target
        to_go = np.maximum(self._left - COUNTS[: block.frames], 0)
        self._left = max(self._left - block.frames, 0)
        return self._target - self._slope * to_go

    def _head_for(self, value: float, seconds: float) -> None:
        is_first = math.isnan(self._target)
        if math.isnan(value):
            value = 0.0 if is_first else self._target
        value = min(max(value, self._low), self._high)
        if not is_first and value != self._target:
            now = self._target - self._slope * self._left
            self._left = max(round(seconds * RATE), 1)
            self._slope = (value - now) / self._left
        self._target = value
