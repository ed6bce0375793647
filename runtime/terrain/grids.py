"""The lattice that heights are sampled on, and how it is cut into triangles."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]  # of float32, which numpy's stubs lose track of in arithmetic
Doubles = NDArray[np.float64]

MAX_RESOLUTION = 4097


class Grid(NamedTuple):
    """Samples from edge to edge of a rectangle about the origin. Arrays on it are `[row, column]`.

    Columns run along +X and rows along +Z, as in an image that is seen from above.
    """

    width: float  # along X, in metres
    depth: float  # along Z
    columns: int
    rows: int

    @classmethod
    def fitting(cls, width: float, depth: float, resolution: int) -> "Grid":
        """Each side has a power of two of cells, which are as near square as that allows."""
        cells = 1 << math.ceil(math.log2(max(resolution - 1, 2)))
        shares = (math.log2(each / max(width, depth)) for each in (width, depth))
        columns, rows = (max(cells >> round(-each), 2) + 1 for each in shares)
        return cls(width, depth, columns, rows)

    @property
    def shape(self) -> tuple[int, int]:
        """That of an array on it."""
        return self.rows, self.columns

    @property
    def spacing(self) -> tuple[float, float]:
        """A cell's sides along X and Z."""
        return self.width / (self.columns - 1), self.depth / (self.rows - 1)

    @property
    def x(self) -> Floats:
        """(1, columns), in metres."""
        return np.linspace(-self.width / 2, self.width / 2, self.columns).astype("f4")[None]

    @property
    def z(self) -> Floats:
        """(rows, 1), in metres."""
        return np.linspace(-self.depth / 2, self.depth / 2, self.rows).astype("f4")[:, None]

    def slopes(self, heights: Floats) -> Floats:
        """In degrees, at each sample."""
        along_z, along_x = np.gradient(heights, *self.spacing[::-1])
        return np.degrees(np.arctan(np.hypot(along_x, along_z)))


def triangles_of(rows: int, columns: int) -> NDArray[np.uint32]:
    """Two for each cell, parted from its `[row + 1, column]` to its `[row, column + 1]`.

    That is how rapier parts a height field. Their fronts face up.
    """
    firsts = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)[:-1, :-1]
    corners = np.array([0, columns, 1, columns, columns + 1, 1], np.uint32)
    return (firsts[..., None] + corners).reshape(-1, 3)


def cells_at(shape: tuple[int, ...], columns: Any, rows: Any) -> tuple[Any, Any, Any, Any]:
    """The row and column of the cell at each spot, and how far across and down it that is."""
    columns, rows = np.clip(columns, 0, shape[1] - 1), np.clip(rows, 0, shape[0] - 1)
    left = np.minimum(columns.astype(np.intp), shape[1] - 2)
    top = np.minimum(rows.astype(np.intp), shape[0] - 2)
    return top, left, columns - left, rows - top


def on_triangles(heights: Floats, columns: Any, rows: Any) -> tuple[Doubles, Doubles, Doubles]:
    """The height at each spot, and its triangle's rise for a column and for a row."""
    top, left, across, down = cells_at(heights.shape, columns, rows)
    far = (across + down > 1).astype(np.intp)
    corner = heights[top + far, left + far].astype(np.float64)
    right, below, sign = heights[top, left + 1], heights[top + 1, left], 1 - 2 * far
    by_column = (np.where(far, below, right) - corner) * sign
    by_row = (np.where(far, right, below) - corner) * sign
    return corner + by_column * (across - far) + by_row * (down - far), by_column, by_row


def blended(values: NDArray[Any], columns: Any, rows: Any) -> NDArray[Any]:
    """Bilinearly, from an array whose last two axes are rows and columns."""
    top, left, across, down = cells_at(values.shape[-2:], columns, rows)
    upper, lower = (
        values[..., row, left] * (1 - across) + values[..., row, left + 1] * across
        for row in (top, top + 1)
    )
    return upper * (1 - down) + lower * down
