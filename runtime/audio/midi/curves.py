"""A channel's controls as functions of time, for the built-in synthesiser."""

import math
from typing import Any

import numpy as np

from .score import Controls

_VIBRATO_RATE = 2 * math.pi * 5.5
_VIBRATO_DEPTH = 2 ** (0.5 / 12) - 1  # with the wheel at its top
_GAIN_RAMP, _VIBRATO_RAMP = 0.008, 0.2  # seconds


class Curves:
    """Each takes an array of seconds, in order."""

    def __init__(self, controls: list[Controls]) -> None:
        times, gains, pans, bends, vibratos = np.array(controls).T
        self._sides = [
            _Ramps(times, gains * side(pans * (math.pi / 2)), _GAIN_RAMP)
            for side in (np.cos, np.sin)
        ]
        self._vibrato = _Ramps(times, vibratos, _VIBRATO_RAMP) if vibratos.any() else None
        self._times, self._ratios = _changes(times, 2 ** (bends / 12))
        self._bent = np.cumsum([0, *(np.diff(self._times) * self._ratios[:-1])])

    def gains(self, time: Any) -> list[Any]:
        """Left and right."""
        return [side(time) for side in self._sides]

    def bent(self, time: Any) -> Any:
        """A clock that runs fast while the pitch is raised. A note's phase is in step with it."""
        first, last = self._pieces(time[0], time[-1])
        piece = first if first == last else self._pieces(time)[0]
        bent = self._bent[piece] + (time - self._times[piece]) * self._ratios[piece]
        if self._vibrato and np.any(depth := self._vibrato(time)):
            bent += depth * (_VIBRATO_DEPTH / _VIBRATO_RATE) * np.sin(_VIBRATO_RATE * time)
        return bent

    def highest_ratio(self, start: float, end: float) -> float:
        """By which the pitch is multiplied between two times."""
        first, last = self._pieces(start, end)
        return float(self._ratios[first : last + 1].max())

    def _pieces(self, *times: Any) -> Any:
        return np.searchsorted(self._times[1:], times, "right")


class _Ramps:
    """Steps, each made a short slope so that it doesn't click."""

    def __init__(self, times: Any, values: Any, seconds: float) -> None:
        times, values = _changes(times, values)
        ends = np.minimum(times + seconds, np.append(times[1:], math.inf))
        self._times = np.column_stack([times, ends]).ravel()
        self._values = np.append(values[0], np.repeat(values, 2)[:-1])

    def __call__(self, time: Any) -> Any:
        first, last = np.searchsorted(self._times, [time[0], time[-1]])
        near = slice(max(first - 1, 0), last + 1)
        if np.ptp(values := self._values[near]) == 0:
            return np.float32(values[0])
        return np.interp(time, self._times[near], values).astype(np.float32)


def _changes(times: Any, values: Any) -> tuple[Any, Any]:
    is_new = np.append(True, values[1:] != values[:-1])
    return times[is_new], values[is_new]
