"""Triangles, drawn where their UVs put them. UV (0, 0) is the top left of the image."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]
Doubles = NDArray[np.float64]

_BATCH = 1 << 16  # texels or rows worked on at once
_NEXT = [1, 2, 0]
_ON_EDGE = 1e-9  # of a barycentric weight


@dataclass(frozen=True, eq=False)
class Texels:
    """The texels that some triangles cover, each once, in reading order."""

    width: int
    height: int
    places: Numbers  # row * width + column
    triangles: Numbers
    weights: NDArray[np.float32]  # (n, 3), of the triangle's corners; never outside it
    inside: NDArray[np.bool_]  # false where the point is only the nearest to the texel's centre
    overlaps: int  # how many lie well inside more than one triangle; the first has them

    def __len__(self) -> int:
        return len(self.places)

    def blend(self, values: NDArray[Any], indices: NDArray[Any]) -> NDArray[Any]:
        """Values given for each vertex, at each texel."""
        return np.einsum("nk,nk...->n...", self.weights, values[indices[self.triangles]])

    def image(self, values: NDArray[Any]) -> NDArray[Any]:
        """Values given for each texel, as (height, width, ...), with zero elsewhere."""
        found = np.zeros((self.height * self.width, *values.shape[1:]), values.dtype)
        found[self.places] = values
        return found.reshape(self.height, self.width, *values.shape[1:])

    def covered(self) -> NDArray[np.bool_]:
        return self.image(np.ones(len(self), np.bool_))


def rasterized(
    uvs: NDArray[Any],
    indices: NDArray[Any],
    width: int,
    height: int,
    *,
    reach: float = 0.5,
    offset: tuple[float, float] = (0.0, 0.0),
    rows: range | None = None,
) -> Texels:
    """The texels of triangles. Whatever lies outside the unit square, or has no area, is left out.

    Args:
        uvs: For each vertex.
        indices: The three vertices of each triangle.
        width: Of the image.
        height: Of the image.
        reach: A texel belongs to the nearest triangle within so many texels of its centre, along
            each axis: 0 for centres alone, 0.5 for all that a triangle touches, and 1 for all
            that bilinear filtering reads.
        offset: Moves the centre of every texel, in texels, right and down.
        rows: Only these, so that a large image can be made in bands.
    """
    rows = range(height) if rows is None else rows
    # In these units the centres of texels are whole numbers.
    corners = (uvs.astype(np.float64) * (width, height) - 0.5 - np.array(offset))[indices]
    count = len(rows) * width
    gaps, owners = np.full(count, np.inf), np.zeros(count, np.intp)
    weights, claims = np.zeros((count, 3), np.float32), np.zeros(count, np.int32)
    for triangles, x, y in _candidates(corners, width, rows, reach + 1e-7):
        shares, gap = _nearest(corners[triangles], np.stack([x, y], axis=1))
        places = (y - rows.start) * width + x
        np.add.at(claims, places[(shares[:, 0] * shares[:, 1] * shares[:, 2]) > 1e-6], np.int32(1))
        before = gaps[places]
        np.minimum.at(gaps, places, gap)
        # Of those assigned to one place the last stays, which is then the first triangle.
        won = np.flatnonzero((gap < before) & (gap == gaps[places]))[::-1]
        owners[places[won]], weights[places[won]] = triangles[won], shares[won]
    kept = np.flatnonzero(gaps < np.inf)
    places, overlaps = kept + rows.start * width, int((claims > 1).sum())
    return Texels(width, height, places, owners[kept], weights[kept], gaps[kept] == 0, overlaps)


def _candidates(
    corners: Doubles, width: int, rows: range, reach: float
) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
    """Batches of triangles, with the column and row of each texel in their reach."""
    areas = _cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    drawn = np.flatnonzero(np.isfinite(areas) & (np.abs(areas) > 1e-12))
    down = corners[drawn, :, 1].T
    for some, y in _between(down.min(axis=0) - reach, down.max(axis=0) + reach, rows):
        triangles = drawn[some]
        left, right = _spans(corners[triangles], y - reach, y + reach)
        for spans, x in _between(left - reach, right + reach, range(width)):
            yield triangles[spans], x, y[spans]


def _between(lows: Doubles, highs: Doubles, limits: range) -> Iterator[tuple[Numbers, Numbers]]:
    """Batches of the whole numbers in some intervals, each with its interval's index."""
    firsts = np.ceil(lows.clip(limits.start, limits.stop)).astype(np.intp)
    lasts = np.floor(highs.clip(limits.start - 1, limits.stop - 1)).astype(np.intp)
    ends = np.maximum(lasts - firsts + 1, 0).cumsum()
    total = int(ends[-1]) if len(ends) else 0
    for start in range(0, total, _BATCH):
        numbers = np.arange(start, min(start + _BATCH, total))
        owners = ends.searchsorted(numbers, side="right")
        yield owners, lasts[owners] - (ends[owners] - 1 - numbers)


def _spans(corners: Doubles, tops: NDArray[Any], bottoms: NDArray[Any]) -> tuple[Doubles, Doubles]:
    """How far left and right each triangle goes, between two heights."""
    x, y = corners.T
    rise = y[_NEXT] - y
    slope = (x[_NEXT] - x) / np.where(rise == 0, np.inf, rise)
    low, high = np.minimum(y, y[_NEXT]), np.maximum(y, y[_NEXT])
    ends = np.stack([x + (each.clip(low, high) - y) * slope for each in (tops, bottoms)])
    meets = (low <= bottoms) & (high >= tops)
    return (
        np.where(meets, ends, np.inf).min(axis=(0, 1)),
        np.where(meets, ends, -np.inf).max(axis=(0, 1)),
    )


def _nearest(corners: Doubles, points: NDArray[Any]) -> tuple[Doubles, Doubles]:
    """The weights of each triangle's point nearest to a point, and the squared distance to it."""
    spokes = corners - points[:, None]
    weights = _cross(spokes[:, _NEXT], spokes[:, [2, 0, 1]])
    weights /= (weights @ np.ones(3))[:, None]
    gaps = np.zeros(len(points))
    outside = np.flatnonzero((weights < -_ON_EDGE) @ np.ones(3, np.bool_))
    spokes, each = spokes[outside], np.arange(len(outside))
    edges = spokes[:, _NEXT] - spokes
    along = (-_dot(spokes, edges) / _dot(edges, edges)).clip(0, 1)
    ways = spokes + edges * along[..., None]
    squares = _dot(ways, ways)
    edge = squares.argmin(axis=1)
    weights[outside] = 0
    weights[outside, edge] = 1 - along[each, edge]
    weights[outside, (edge + 1) % 3] = along[each, edge]
    gaps[outside] = squares[each, edge]
    return weights.clip(0, 1), gaps


def _cross(a: Doubles, b: Doubles) -> Doubles:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _dot(a: Doubles, b: Doubles) -> Doubles:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]
