"""A feedback delay network: all-pass diffusers, then sixteen lines that a Hadamard matrix stirs.

The matrix loses nothing, so each line's own loss sets the decay time exactly (Jot, 1991).
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...crowds import kernel
from .blocks import FAINT, RATE, Samples, is_silent, table_of

_LINES = 16
_STAGES = 4  # of diffusers, for each side
_DIFFUSION = 0.65
_LINE_SECONDS = np.geomspace(0.021, 0.097, _LINES)
_DIFFUSER_SECONDS = np.geomspace(0.0013, 0.0089, 2 * _STAGES)
_CROSSOVER = 1 - math.exp(-math.tau * 5000 / RATE)  # above which `damping` shortens the decay
_SIXTY_DECIBELS = math.log(1000) / RATE
# Patterns that are no rows of the matrix, so that each side's input and output reach every line.
_FEEDS = np.array([1, 1, -1, 1, 1, -1, -1, -1, 1, -1, 1, 1, -1, 1, 1, -1], float)
_TAPS = np.array(
    [
        [1, 1, 1, -1, 1, 1, 1, -1, 1, 1, 1, -1, -1, -1, -1, 1],
        [1, -1, -1, -1, -1, 1, 1, 1, -1, 1, 1, 1, -1, 1, 1, 1],
    ],
    float,
)


def _prime_from(number: int) -> int:
    while any(number % each == 0 for each in range(2, math.isqrt(number) + 1)):
        number += 1
    return number


class Reverberation:
    """Gives the tail alone, with about the energy of what went in."""

    def __init__(self, size: float = 1.0) -> None:
        self.size = size
        seconds = (*(_LINE_SECONDS * size), *_DIFFUSER_SECONDS)
        lengths = np.array([_prime_from(round(each * RATE)) for each in seconds], np.int64)
        # For each line and diffuser: where it starts in the memory, its length, and its place.
        self._rings = np.stack([np.cumsum(lengths) - lengths, lengths, 0 * lengths], 1)
        self._memory = np.zeros(lengths.sum(), np.float32)
        self._work = np.zeros((4, _LINES))
        self._longest = self._quiet = int(lengths.max())  # frames since anything was stored
        self._run(np.zeros((0, 2), np.float32), np.ones((1, 2)))  # loads the kernel now

    def __call__(self, audio: Samples, decay: Any, high_decay: Any) -> Samples:
        if is_silent(audio) and self._quiet >= self._longest:
            return audio
        result = audio.copy()
        self._run(result, table_of(decay, high_decay))
        return result

    def _run(self, audio: Samples, table: NDArray[np.float64]) -> None:
        self._quiet = _reverberate(audio, table, self._rings, self._memory, self._work, self._quiet)


@kernel
def _reverberate(
    audio: Samples,
    table: NDArray[np.float64],
    rings: NDArray[np.int64],
    memory: Samples,
    work: NDArray[np.float64],
    quiet: int,
) -> int:
    lows, heard, low_gains, high_gains = work[0], work[1], work[2], work[3]
    level = 0.0
    for frame in range(len(audio)):
        if frame < len(table):
            for line in range(_LINES):
                low_gains[line] = math.exp(-_SIXTY_DECIBELS * rings[line, 1] / table[frame, 0])
                high_gains[line] = math.exp(-_SIXTY_DECIBELS * rings[line, 1] / table[frame, 1])
            level = math.sqrt((1.0 - low_gains[_LINES // 2] ** 2) / _LINES)
        quiet += 1
        for ring in range(_LINES, _LINES + 2 * _STAGES):
            side, place = ring % 2, rings[ring, 0] + rings[ring, 2]
            stored = audio[frame, side] + _DIFFUSION * memory[place]
            audio[frame, side] = memory[place] - _DIFFUSION * stored
            if abs(stored) < FAINT:
                stored = 0.0
            else:
                quiet = 0
            memory[place] = stored
        left = right = 0.0
        for line in range(_LINES):
            value = memory[rings[line, 0] + rings[line, 2]]
            low = lows[line] + _CROSSOVER * (value - lows[line])
            lows[line] = low if abs(low) > FAINT else 0.0
            heard[line] = low_gains[line] * low + high_gains[line] * (value - low)
            left += _TAPS[0, line] * value
            right += _TAPS[1, line] * value
        for span in (1, 2, 4, 8):
            for line in range(_LINES):
                if not line & span:
                    one, other = heard[line], heard[line + span]
                    heard[line], heard[line + span] = one + other, one - other
        for line in range(_LINES):
            stored = 0.25 * heard[line] + level * _FEEDS[line] * audio[frame, line % 2]
            if abs(stored) < FAINT:
                stored = 0.0
            else:
                quiet = 0
            memory[rings[line, 0] + rings[line, 2]] = stored
        for ring in range(len(rings)):
            rings[ring, 2] = rings[ring, 2] + 1 if rings[ring, 2] + 1 < rings[ring, 1] else 0
        audio[frame, 0], audio[frame, 1] = left, right
    return quiet
