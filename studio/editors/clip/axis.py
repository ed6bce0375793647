"""From times, or values, to pixels."""

import math
from dataclasses import dataclass
from typing import Any

_ROUND_SECONDS = (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 36_000, 360_000)


@dataclass
class Axis:
    """`start` is at pixel 0. `scale` is in pixels a unit, and negative for one that runs upward."""

    start: float
    scale: float
    least: float  # of the scale's size
    most: float

    def pixel(self, value: Any) -> Any:
        """Of a number, or of an array."""
        return (value - self.start) * self.scale

    def value(self, pixel: Any) -> Any:
        """The inverse of `pixel`."""
        return self.start + pixel / self.scale

    def pan(self, pixels: float) -> None:
        """What is shown follows the pointer."""
        self.start -= pixels / self.scale

    def zoom(self, factor: float, pixel: float) -> None:
        """What is at a pixel stays there."""
        held = self.value(pixel)
        size = min(max(abs(self.scale) * factor, self.least), self.most)
        self.scale = math.copysign(size, self.scale)
        self.start = held - pixel / self.scale

    def fit(self, low: float, high: float, pixels: float, margin: float) -> None:
        """Shows a range in the middle. One with no extent keeps the scale."""
        if high - low > 1e-9:
            self.zoom(max(pixels - 2 * margin, 1) / (high - low) / abs(self.scale), 0)
        self.start = (low + high) / 2 - pixels / 2 / self.scale

    def multiples(self, step: float, pixels: float) -> range:
        """Which multiples of a step are in view, and one more at each end."""
        low, high = sorted((self.start, self.value(pixels)))
        return range(math.floor(low / step), math.ceil(high / step) + 1)


def round_step(least: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(each * power for each in (1, 2, 5, 10) if each * power >= least)


def frame_steps(axis: Axis, fps: float, room: float) -> tuple[int, int]:
    """Frames between labels, which have some room each, and between ticks. They divide seconds."""
    second, pixels = round(fps), axis.scale / fps
    steps = [each for each in (1, 2, 5, 6, 10, 12, 15, 25, 50, 100) if second % each == 0]
    steps = [each for each in steps if each < second and (each != 6 or second % 5)]
    steps += [second * each for each in _ROUND_SECONDS]
    label = next((each for each in steps if each * pixels >= room), steps[-1])
    return label, next((n for n in steps if label % n == 0 and n * pixels >= 7), label)
