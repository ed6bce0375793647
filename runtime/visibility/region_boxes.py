"""Boxes that are turned any way, and which of them other boxes touch."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[Any]
Ints = NDArray[Any]
Span = tuple[list[float], list[float]]  # the lowest and highest corner, in some box's axes

CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_PAIRS_AT_ONCE = 20_000
_SQUARE = 1e-4  # how far from 0 or 1 the cosines between two boxes' axes may be


class Slabs(NamedTuple):
    """Boxes, each as the points whose heights along three unit normals lie between limits."""

    normals: Doubles  # (k, 3, 3), as rows
    lows: Doubles  # (k, 3)
    highs: Doubles

    @staticmethod
    def of(cubes: Doubles) -> "Slabs":
        """From (k, 4, 4) matrices, each of which makes its box of the cube from -1 to 1."""
        rows = np.linalg.inv(cubes)[:, :3]
        halves = 1 / np.linalg.norm(rows[:, :, :3], axis=2)
        rows = rows * halves[:, :, None]
        return Slabs(rows[:, :, :3], -rows[:, :, 3] - halves, -rows[:, :, 3] + halves)

    def take(self, which: Any) -> "Slabs":
        """Some of them."""
        return Slabs(self.normals[which], self.lows[which], self.highs[which])

    def corners(self) -> Doubles:
        """(k, 8, 3), in the world."""
        heights = np.where(CORNERS > 0, self.highs[:, None], self.lows[:, None])
        return heights @ np.linalg.inv(self.normals).transpose(0, 2, 1)

    def planes(self, margin: float) -> Doubles:
        """(k, 6, 4), facing inwards, of boxes that are bigger by a margin on each side."""
        normals = np.concatenate([self.normals, -self.normals], axis=1)
        offsets = np.concatenate([-self.lows, self.highs], axis=1) + margin
        return np.concatenate([normals, offsets[:, :, None]], axis=2)


class BoxSet:
    """Finds which of its boxes touch others. It may count a near miss, and never leaves one out."""

    def __init__(self, slabs: Slabs) -> None:
        self.slabs, corners = slabs, slabs.corners()
        self.lows, self.highs = corners.min(axis=1), corners.max(axis=1)
        self._is_square = bool(_is_square(slabs.normals).all())

    def near(self, lows: Doubles, highs: Doubles) -> tuple[Ints, Ints]:
        """The pairs of a given box and one of these whose upright bounds meet."""
        found = list(self._near(lows, highs, np.arange(len(lows)), np.arange(len(self.lows))))
        return np.concatenate([a for a, _ in found]), np.concatenate([b for _, b in found])

    def touched(self, lows: Doubles, highs: Doubles) -> tuple[Ints, Ints]:
        """The pairs of an upright box, or a point, and one of these that it touches.

        Each is judged by its bounds in the other's axes alone. So one that is found both inside a
        room and outside it is also found in the room's side.
        """
        middles, halves = (lows + highs) / 2, (highs - lows) / 2
        reach = halves if self._is_square else np.linalg.norm(halves, axis=1)[:, None] * 3**0.5
        given, own = self.near(middles - reach, middles + reach)
        normals, low, high = self.slabs.take(own)
        heights = np.einsum("nab,nb->na", normals, middles[given])
        spread = np.einsum("nab,nb->na", np.abs(normals), halves[given])
        is_met = ((heights + spread >= low) & (heights - spread <= high)).all(axis=1)
        return given[is_met], own[is_met]

    def _near(
        self, lows: Doubles, highs: Doubles, given: Ints, own: Ints
    ) -> Iterator[tuple[Ints, Ints]]:
        low, high = lows[given], highs[given]
        if len(given):
            least, most = low.min(axis=0), high.max(axis=0)
            own = own[((self.lows[own] <= most) & (self.highs[own] >= least)).all(axis=1)]
        if len(given) > 1 and len(given) * len(own) > _PAIRS_AT_ONCE:
            order = low[:, np.ptp(low, axis=0).argmax()].argpartition(len(given) // 2)
            for half in np.split(given[order], [len(given) // 2]):
                yield from self._near(lows, highs, half, own)
            return
        is_met = np.ones((len(given), len(own)), np.bool_)
        for axis in range(3):
            is_met &= low[:, axis, None] <= self.highs[own, axis]
            is_met &= high[:, axis, None] >= self.lows[own, axis]
        first, second = is_met.nonzero()
        yield given[first], own[second]


def spans_in(slabs: Slabs, frames: Ints, others: Ints) -> tuple[Doubles, Doubles, NDArray[Any]]:
    """The bounds of some boxes in the axes of others, and whether each pair is turned alike."""
    normals = slabs.normals[frames]
    heights = slabs.corners()[others] @ normals.transpose(0, 2, 1)
    turns = normals @ np.linalg.inv(slabs.normals)[others]
    return heights.min(axis=1), heights.max(axis=1), _is_square(turns)


def without(pieces: list[Span], low: list[float], high: list[float]) -> list[Span]:
    """What is left of some boxes, which may be flat, outside another."""
    left: list[Span] = []
    for start, end in pieces:
        if any(end[axis] <= low[axis] or start[axis] >= high[axis] for axis in range(3)):
            left.append((start, end))
            continue
        start, end = [*start], [*end]
        for axis in range(3):
            if start[axis] < low[axis]:
                left.append(([*start], [*end[:axis], low[axis], *end[axis + 1 :]]))
                start[axis] = low[axis]
            if end[axis] > high[axis]:
                left.append(([*start[:axis], high[axis], *start[axis + 1 :]], [*end]))
                end[axis] = high[axis]
    return left


def _is_square(turns: Doubles) -> Any:
    sizes = np.abs(turns)
    return (np.minimum(sizes, np.abs(sizes - 1)) < _SQUARE).all(axis=(1, 2))
