"""A path through some points, measured so that it can be travelled at a constant speed."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .columns import Column, Columns
from .parts import Point

# A quarter circle of 10 m radius is then within a millimetre of its chords.
SAMPLES = 64


class Route:
    """A smooth one is a centripetal Catmull-Rom spline, which has no cusps or stray loops."""

    def __init__(self, points: tuple[Point, ...], smooth: bool, closed: bool) -> None:
        corners = np.array(points + points[:1] * closed, np.float64)
        corners = corners[np.append(True, _lengths(corners) > 1e-6)]
        self._smooth = smooth and len(corners) > 2
        line, headings = _curve(corners, closed) if self._smooth else (corners, None)
        lengths = _lengths(line)
        self.length = float(lengths.sum())
        self._shares = np.append(0, np.cumsum(lengths)) / (self.length or 1)
        steps = np.diff(line, axis=0, append=line[-1:])
        if headings is None:
            headings = steps / np.append(lengths, 1)[:, None]
        turns = np.diff(headings, axis=0, append=headings[-1:]) * self._smooth
        spans = np.diff(self._shares, append=2)
        self._table = np.column_stack([self._shares, spans, line, steps, headings, turns])

    def at(self, share: Column) -> tuple[Columns, Columns]:
        """The point that lies a share of the way along, and the way that the path goes there."""
        rows: Any = self._table[self._shares[1:-1].searchsorted(share, "right")]
        start, span, *rest = rows.tolist() if rows.ndim == 1 else rows.T
        t = (share - start) / span
        point = [rest[axis] + t * rest[axis + 3] for axis in range(3)]
        return point, [rest[axis + 6] + t * rest[axis + 9] for axis in range(3)]


route_through = functools.lru_cache(maxsize=64)(Route)

Floats = NDArray[np.float64]


def _lengths(line: Floats) -> Floats:
    return np.linalg.norm(np.diff(line, axis=0), axis=1)


def _curve(corners: Floats, closed: bool) -> tuple[Floats, Floats]:
    """Samples of the spline, and its unit tangents."""
    before = corners[-2] if closed else 2 * corners[0] - corners[1]
    after = corners[1] if closed else 2 * corners[-1] - corners[-2]
    padded = np.vstack([before, corners, after])
    knots = np.sqrt(_lengths(padded))[:, None]
    slopes = np.diff(padded, axis=0) / knots
    tangents = (slopes[:-1] * knots[1:] + slopes[1:] * knots[:-1]) / (knots[:-1] + knots[1:])
    start, step = corners[:-1, None], np.diff(corners, axis=0)[:, None]
    leaving, arriving = ((each * knots[1:-1])[:, None] for each in (tangents[:-1], tangents[1:]))
    square, cube = 3 * step - 2 * leaving - arriving, leaving + arriving - 2 * step
    t = np.arange(SAMPLES)[:, None] / SAMPLES
    line = (start + t * (leaving + t * (square + t * cube))).reshape(-1, 3)
    headings = (leaving + t * (2 * square + 3 * t * cube)).reshape(-1, 3)
    headings = np.vstack([headings, tangents[-1]])
    sizes = np.linalg.norm(headings, axis=1, keepdims=True)
    return np.vstack([line, corners[-1]]), headings / np.maximum(sizes, 1e-12)
