"""A track's value at a time. The game and the studio both use this code."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Interpolation = Literal["step", "linear", "cubic"]
Numbers = tuple[float, ...]
Doubles = NDArray[np.float64]

# A time that is worked out from ticks may fall this much short of the key that it means.
SLACK = 1e-9


class Key(NamedTuple):
    """A value at a time, in seconds. Slopes are per second, and None is automatic."""

    at: float
    value: Any  # a number, a tuple of them, a bool or text
    interpolation: Interpolation | None = None  # as far as the next key. None is the track's
    slope_in: Any = None
    slope_out: Any = None
    fade: float | None = None  # of a model, in seconds. None is the track's


def numbers(value: Any) -> Numbers:
    """A number, or some, as a tuple."""
    return tuple(value) if isinstance(value, Iterable) else (value,)


class Steps:
    """Values that each hold until the next. The first also holds before its time."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self.keys = sorted(keys, key=lambda key: key.at)
        self.times = [key.at for key in self.keys]

    def index(self, time: float) -> int:
        """The last key that has been reached, or -1."""
        return bisect_right(self.times, time + SLACK) - 1

    def indices(self, times: Doubles) -> NDArray[np.intp]:
        """The key that holds at each of some times."""
        return np.maximum(self._starts.searchsorted(times + SLACK, "right") - 1, 0)

    @cached_property
    def _starts(self) -> Doubles:
        return np.array(self.times, np.float64)

    def at(self, time: float) -> Any:
        """The value at a time."""
        return self.keys[max(self.index(time), 0)].value


class Curve(Steps):
    """Numbers that pass through keys, no two at one time. It is level beyond its ends."""

    def __init__(self, keys: Iterable[Key], interpolation: Interpolation = "linear") -> None:
        super().__init__(keys)
        self.values = [numbers(key.value) for key in self.keys]
        self.interpolations = [key.interpolation or interpolation for key in self.keys]

    def at(self, time: float) -> Numbers:
        """The value at a time, as a tuple even if it is one number."""
        index = bisect_right(self.times, time + SLACK) - 1
        if index < 0:
            return self.values[0]
        t = max(time - self.times[index], 0.0)
        return tuple([a + t * (b + t * (c + t * d)) for a, b, c, d in self._spans[index]])

    def sample(self, times: ArrayLike) -> Doubles:
        """What `at` gives for each of n times, to the last bit, as an (n, width) array."""
        index = self.indices(asked := np.asarray(times, np.float64))
        t = np.maximum(asked - self._starts[index], 0.0)
        a, b, c, d = self._table.take(index, axis=2)
        return (a + t * (b + t * (c + t * d))).T

    def rates(self, times: Doubles, spans: NDArray[np.intp]) -> Doubles:
        """The (n, width) slopes at some times, each in the span that follows a given key."""
        t = times - self._starts[spans]
        _, b, c, d = self._table.take(spans, axis=2)
        return (b + t * (2 * c + 3 * t * d)).T

    @cached_property
    def slopes(self) -> list[tuple[Numbers, Numbers]]:
        """What a cubic span has as it comes into each key and as it leaves, automatic or not."""
        gaps = [after - before for before, after in pairwise(self.times)]
        chords = [
            [(b - a) / gap for a, b in zip(*pair, strict=True)]
            for pair, gap in zip(pairwise(self.values), gaps, strict=True)
        ]
        found = []
        for index, key in enumerate(self.keys):
            automatic = (0.0,) * len(self.values[index])
            if 0 < index < len(gaps):
                sides = zip(chords[index - 1], chords[index], strict=True)
                automatic = tuple(_between(*each, *gaps[index - 1 : index + 1]) for each in sides)
            given = key.slope_in, key.slope_out
            found.append(tuple(automatic if each is None else numbers(each) for each in given))
        return found

    @cached_property
    def _spans(self) -> list[Sequence[Numbers]]:
        """For each key and component, a polynomial in the time since that key."""
        return [self._span(index) for index in range(len(self.keys))]

    def _span(self, index: int) -> Sequence[Numbers]:
        first, way = self.values[index], self.interpolations[index]
        if way == "step" or index == len(self.keys) - 1:
            return [(a, 0.0, 0.0, 0.0) for a in first]
        gap = self.times[index + 1] - self.times[index]
        chords = [(b - a) / gap for a, b in zip(first, self.values[index + 1], strict=True)]
        if way == "linear":
            return [(a, chord, 0.0, 0.0) for a, chord in zip(first, chords, strict=True)]
        ends = zip(first, chords, self.slopes[index][1], self.slopes[index + 1][0], strict=True)
        return [
            (a, out, (3 * chord - 2 * out - into) / gap, (out + into - 2 * chord) / gap / gap)
            for a, chord, out, into in ends
        ]

    @cached_property
    def _table(self) -> Doubles:
        return np.array(self._spans, np.float64).T.copy()


def _between(before: float, after: float, gap_before: float, gap_after: float) -> float:
    """Fritsch and Butland's weighted harmonic mean of two chords, with which none overshoots."""
    if before * after <= 0:
        return 0.0
    first, second = gap_before + 2 * gap_after, 2 * gap_before + gap_after
    return (first + second) / (first / before + second / after)
