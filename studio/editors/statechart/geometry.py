"""Upright rectangles, one at a time and in arrays."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
Array = NDArray[np.float64]
STEP = 10  # arrows run along the lines of a lattice this fine
_MOST_WAYS = 30
_SLACK = np.array([-1, -1, 1, 1])  # so that rounding doesn't make a touch an overlap


class Rect(NamedTuple):
    """Its edges. A point or a line is one too."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, corner: Point, size: Point = (0, 0)) -> "Rect":
        """From its top left corner."""
        return cls(corner[0], corner[1], corner[0] + size[0], corner[1] + size[1])

    @classmethod
    def about(cls, centre: Point, size: Point) -> "Rect":
        """From its middle."""
        return cls.at((centre[0] - size[0] / 2, centre[1] - size[1] / 2), size)

    @classmethod
    def between(cls, a: Point, b: Point) -> "Rect":
        """From two opposite corners."""
        return cls(min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1]))

    @property
    def corner(self) -> Point:
        """The top left one."""
        return self.left, self.top

    @property
    def size(self) -> Point:
        """Its width and height."""
        return self.right - self.left, self.bottom - self.top

    @property
    def centre(self) -> Point:
        """Its middle."""
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grown(self, by: float) -> "Rect":
        """With a margin all round."""
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def shifted(self, dx: float, dy: float) -> "Rect":
        """Somewhere else."""
        return Rect(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def nearest(self, point: Point) -> Point:
        """Its point that is nearest to another."""
        return min(max(point[0], self.left), self.right), min(max(point[1], self.top), self.bottom)

    def meets(self, other: "Rect") -> bool:
        """Whether they overlap by more than an edge."""
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def holds(self, other: "Rect") -> bool:
        """Whether another lies inside it, clear of its edges."""
        across = self.left < other.left and other.right < self.right
        return across and self.top < other.top and other.bottom < self.bottom


def around(rects: Iterable[Rect]) -> Rect:
    """The smallest that holds some."""
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def midway(a: Rect, b: Rect) -> Point:
    """The middle of the gap between two rectangles, or of what they share."""
    return (
        (max(a.left, b.left) + min(a.right, b.right)) / 2,
        (max(a.top, b.top) + min(a.bottom, b.bottom)) / 2,
    )


def clear_corner(rect: Rect, others: Sequence[Rect], gap: float, view: Rect) -> Point:
    """Where a rectangle is, if it covers no other, or else a near place with a gap all round.

    Places that are wholly in `view` come first.
    """
    if not any(map(rect.meets, others)):
        return rect.corner
    taken, moves = as_array(others) + np.array([-gap, -gap, gap, gap]), []
    for axis in (0, 1):
        ways = np.unique(
            [0, *(taken[:, axis + 2] - rect[axis]), *(taken[:, axis] - rect[axis + 2])]
        )
        moves.append([*sorted(ways, key=abs)[:_MOST_WAYS], ways.max()])  # the last is past them all
    shifts = as_array(itertools.product(*moves), 2)
    shifts = shifts[~meeting(np.array(rect) + np.tile(shifts, 2), taken - _SLACK).any(1)]
    dx, dy = min(
        shifts.tolist(), key=lambda by: (not view.holds(rect.shifted(*by)), math.hypot(*by))
    )
    return rect.left + dx, rect.top + dy


def snapped(value: float) -> float:
    """The nearest line of the lattice."""
    return (value + STEP / 2) // STEP * STEP


def as_array(rows: Iterable[Iterable[float]], width: int = 4) -> Array:
    """Rectangles, a row each."""
    return np.array(list(rows), dtype=float).reshape(-1, width)


def meeting(some: Array, others: Array) -> NDArray[np.bool_]:
    """A table of which of some rectangles overlap which others."""
    a, b = some.T[:, :, None], others.T[:, None, :]
    return (a[0] < b[2]) & (b[0] < a[2]) & (a[1] < b[3]) & (b[1] < a[3])


def within(rows: Array, window: Rect) -> Array:
    """The rows that overlap a window."""
    across = (rows[:, 0] < window.right) & (window.left < rows[:, 2])
    return rows[across & (rows[:, 1] < window.bottom) & (window.top < rows[:, 3])]
