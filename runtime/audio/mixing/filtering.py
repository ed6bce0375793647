"""A state-variable filter with trapezoidal integrators, which stays stable however it is swept.

The method is Andrew Simper's, from "Solving the continuous SVF equations using trapezoidal
integration and equivalent currents".
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...crowds import kernel
from .blocks import FAINT, RATE, Samples, is_silent, table_of


def warped(frequency: Any) -> Any:
    """The integrators' gain that puts the corner exactly at a frequency."""
    return np.tan(frequency * (np.pi / RATE))


class Filtering:
    """Gives a weighted sum of the input, its band and its low part."""

    def __init__(self) -> None:
        self._state, self._table = np.zeros((2, 2)), np.zeros((1, 5))
        _filter(np.zeros((0, 2), np.float32), self._table, self._state)  # loads it now

    def is_resting(self, audio: Samples) -> bool:
        """Whether silence goes in, and the last ring has died."""
        return is_silent(audio) and not self._state.any()

    def __call__(
        self, audio: Samples, gain: Any, damping: Any, whole: Any, band: Any, low: Any
    ) -> Samples:
        result, self._table = audio.copy(), table_of(gain, damping, whole, band, low)
        _filter(result, self._table, self._state)
        return result

    def gains(self, frequencies: NDArray[np.float64]) -> NDArray[np.float64] | None:
        """The factor on each, as it was last set. At rest, it isn't told how it is set."""
        if not self._state.any():
            return None
        gain, damping, whole, band, low = self._table[-1]
        s = 1j * warped(frequencies) / gain
        return np.abs(whole + (band * s + low) / (s * s + damping * s + 1))


@kernel
def _filter(audio: Samples, table: NDArray[np.float64], state: NDArray[np.float64]) -> None:
    for frame in range(len(audio)):
        row = min(frame, len(table) - 1)
        gain = table[row, 0]
        scale = 1.0 / (1.0 + gain * (gain + table[row, 1]))
        for side in range(2):
            given, first, second = audio[frame, side], state[side, 0], state[side, 1]
            band = scale * (first + gain * (given - second))
            low = second + gain * band
            first, second = 2.0 * band - first, 2.0 * low - second
            if abs(first) + abs(second) < FAINT:
                first = second = 0.0
            state[side, 0], state[side, 1] = first, second
            audio[frame, side] = table[row, 2] * given + table[row, 3] * band + table[row, 4] * low
