"""The error of each triangle in a terrain's binary triangle tree, which all three algorithms use.

A square is two right triangles, and each splits in two at the middle of its long side. The two
that share a long side are a *diamond*, named by that middle: the centre of a square, or the middle
of a square's side. Diagonals alternate like a chessboard, at every size of square.
"""

import functools
import weakref
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..grids import Floats
from ..terrain import Terrain
from .mesher import Piece

_MEASURED = 32  # cells: a larger square's error is a bound, summed from those within it
_BAND = 128  # rows that are measured at once, which stay in the processor's cache


class Window(NamedTuple):
    """A rectangle of samples, with its last row and column."""

    top: int
    left: int
    bottom: int
    right: int

    def of(self, samples: NDArray[Any]) -> NDArray[Any]:
        """Its part of an array."""
        return samples[self.top : self.bottom + 1, self.left : self.right + 1]


class Diamonds:
    """A terrain, padded to a whole number of squares.

    Attributes:
        root: The side of the largest squares, in cells.
        tile: That of the smallest pieces.
        heights: The terrain's, with the last row and column repeated.
        errors: At each diamond's middle, the farthest that the full grid lies above or below its
            triangles. It is never less than that of a diamond that depends on it, so splitting
            all those over some error leaves no crack.
        lows: The least height in each tile.
        highs: The greatest.
    """

    def __init__(self, terrain: Terrain, former: "Diamonds | None" = None) -> None:
        self.grid = terrain.grid
        self.cells = self.grid.rows - 1, self.grid.columns - 1
        self.root = max(2, 1 << (min(self.cells) - 1).bit_length())
        self.tile = min(max(self.root // 8, 4), 32, self.root)
        heights = np.ascontiguousarray(terrain.heights, np.float32)
        padding = [(0, -each % self.root) for each in self.cells]
        self.heights = np.pad(heights, padding, "edge") if np.any(padding) else heights.view()
        self.heights.flags.writeable = False  # or numba would compile for both sorts
        rows, columns = (each - 1 for each in self.heights.shape)
        self._x = np.pad(self.grid.x[0], padding[1], "edge")
        self._z = np.pad(self.grid.z[:, 0], padding[0], "edge")
        if former and former.grid == self.grid:
            self.errors: Floats = former.errors.copy()
            self.lows, self.highs = former.lows.copy(), former.highs.copy()
            changed = _round(self.heights != former.heights)
        else:
            self.errors = np.zeros_like(self.heights)
            self.lows, self.highs = np.empty((2, rows // self.tile, columns // self.tile), "f4")
            changed = Window(0, 0, rows, columns)
        if changed:
            self._bound(changed)
            for power in range(1, self.root.bit_length()):
                self._measure(changed, 1 << power)

    def changed_tiles(self, former: "Diamonds") -> NDArray[np.bool_]:
        """Which tiles have a height that another of the same grid doesn't."""
        tiles, differs = np.zeros(self.lows.shape, np.bool_), self.heights != former.heights
        if changed := _round(differs):
            window = self._widened(changed, self.tile, 1)
            self._tiles(tiles, window)[:] = _fold(np.maximum, window.of(differs), self.tile)
        return tiles

    def boxes(self, side: int) -> Floats:
        """(6, rows, columns): round each square of a side, which is a tile's or more."""
        count, x, z = side // self.tile, self._x[::side], self._z[::side, None]
        blocks = len(z) - 1, count, len(x) - 1, count
        low, high = self.lows.reshape(blocks).min((1, 3)), self.highs.reshape(blocks).max((1, 3))
        return np.stack(np.broadcast_arrays(x[:-1], low, z[:-1], x[1:], high, z[1:]))

    def positions(self, rows: Any, columns: Any) -> Floats:
        """(n, 3). Samples in the padding lie on the terrain's edge."""
        positions = np.empty((len(rows), 3), np.float32)
        positions[:, 0], positions[:, 2] = self._x[columns], self._z[rows]
        positions[:, 1] = self.heights[rows, columns]
        return positions

    def piece(self, rows: Any, columns: Any, triangles: NDArray[Any]) -> Piece:
        """Of some samples, less the triangles that lie in the padding."""
        if self.heights.shape != self.grid.shape:
            is_inside = rows[triangles].min(axis=1) < self.cells[0]
            triangles = triangles[is_inside & (columns[triangles].min(axis=1) < self.cells[1])]
        return Piece(self.positions(rows, columns), triangles)

    def _widened(self, window: Window, side: int, margin: int) -> Window:
        """To whole squares."""
        top, left = (max(each - margin, 0) // side * side for each in window[:2])
        ends = zip(window[2:], self.heights.shape, strict=True)
        return Window(top, left, *(-(-min(end + margin, n - 1) // side) * side for end, n in ends))

    def _tiles(self, tiles: NDArray[Any], window: Window) -> NDArray[Any]:
        top, left, bottom, right = (each // self.tile for each in window)
        return tiles[top:bottom, left:right]

    def _bound(self, changed: Window) -> None:
        window = self._widened(changed, self.tile, 1)
        self._tiles(self.lows, window)[:] = _fold(np.minimum, window.of(self.heights), self.tile)
        self._tiles(self.highs, window)[:] = _fold(np.maximum, window.of(self.heights), self.tile)

    def _measure(self, changed: Window, side: int) -> None:
        """Finds the errors of the diamonds in squares of a side, from those of smaller ones."""
        window, half = self._widened(changed, side, 2 * side), side // 2
        heights, errors = window.of(self.heights), window.of(self.errors)
        rows, columns = ((each - 1) // side for each in heights.shape)
        is_falling = np.add.outer(np.arange(rows), np.arange(columns)) % 2 == (
            (window.top + window.left) // side % 2
        )
        inner = _twists(heights) if side == 2 else errors[half // 2 :: half, half // 2 :: half]
        a, b, c, d = inner[::2, ::2], inner[::2, 1::2], inner[1::2, 1::2], inner[1::2, ::2]
        below = np.stack([np.maximum(*pair) for pair in ((a, b), (b, c), (c, d), (d, a))])
        if side <= _MEASURED:
            count = _BAND // side
            bands = [
                _measured(heights[i * side : (i + count) * side + 1], side, is_falling[i:][:count])
                for i in range(0, rows, count)
            ]
            own = np.concatenate(bands, axis=1)
        else:
            own = _bounded(heights[::half, ::half], below, is_falling)
        top, right, bottom, left = np.maximum(own[:4], below)
        across, down = errors[::side, half::side], errors[half::side, ::side]
        ends = self.heights.shape
        _join(across, top, bottom, window.top == 0, window.bottom == ends[0] - 1)
        _join(down.T, left.T, right.T, window.left == 0, window.right == ends[1] - 1)
        centres = errors[half::side, half::side]
        centres[:] = own[4]
        self._force_edges(side)
        for each in (across[:-1], across[1:], down[:, :-1], down[:, 1:]):
            np.maximum(centres, each, out=centres)

    def _force_edges(self, side: int) -> None:
        """A diamond that lies across the terrain's edge must always split."""
        half, (rows, columns) = side // 2, self.cells
        if rows % side == half:
            self.errors[rows, ::half] = np.inf
        if columns % side == half:
            self.errors[::half, columns] = np.inf


_known: "weakref.WeakKeyDictionary[Terrain, Diamonds]" = weakref.WeakKeyDictionary()


def diamonds_of(terrain: Terrain, former: Diamonds | None = None) -> Diamonds:
    """Those that all cameras share. Only where it differs from `former` is it measured."""
    if terrain not in _known:
        _known[terrain] = Diamonds(terrain, former)
    return _known[terrain]


def _fold(pick: np.ufunc, samples: NDArray[Any], side: int) -> NDArray[Any]:
    """The least or greatest sample in each square, with all four of its sides."""
    for _ in range(2):
        inner = pick.reduce(samples[:-1].reshape(-1, side, samples.shape[1]), axis=1)
        samples = pick(inner, samples[side::side]).T
    return samples


def _round(mask: NDArray[np.bool_]) -> Window | None:
    rows, columns = (np.flatnonzero(mask.any(axis=axis)).tolist() for axis in (1, 0))
    return Window(rows[0], columns[0], rows[-1], columns[-1]) if rows else None


def _join(edges: Floats, before: Floats, after: Floats, is_first: bool, is_last: bool) -> None:
    """A side's error is the greater of its two squares'. At a window's border it is unchanged."""
    edges[1:-1] = np.maximum(before[1:], after[:-1])
    if is_first:
        edges[0] = before[0]
    if is_last:
        edges[-1] = after[-1]


def _twists(heights: Floats) -> Floats:
    """The error of each cell whose diagonal in the tree crosses that of the full grid."""
    twists = np.abs(heights[:-1, :-1] + heights[1:, 1:] - heights[1:, :-1] - heights[:-1, 1:]) / 2
    twists[::2, 1::2] = twists[1::2, ::2] = 0
    return twists


def _bulges(corners: list[Floats], centre: Floats, is_falling: Any) -> Floats:
    """How far each square's centre is above its diagonal."""
    return centre - np.where(is_falling, corners[0] + corners[2], corners[1] + corners[3]) / 2


def _bounded(heights: Floats, below: Floats, is_falling: Any) -> Floats:
    """As `_measured`, from three by three samples of each square and the errors within it."""
    corners = [
        heights[:-1:2, :-1:2],
        heights[:-1:2, 2::2],
        heights[2::2, 2::2],
        heights[2::2, :-1:2],
    ]
    middles = [heights[:-1:2, 1::2], heights[1::2, 2::2], heights[2::2, 1::2], heights[1::2, :-1:2]]
    ends = np.stack(corners)
    quarters = below + np.abs(np.stack(middles) - (ends + np.roll(ends, -1, axis=0)) / 2)
    whole = quarters.max(axis=0) + np.abs(_bulges(corners, heights[1::2, 1::2], is_falling))
    return np.concatenate([quarters, whole[None]])


def _measured(heights: Floats, side: int, is_falling: Any) -> Floats:
    """(5, rows, columns): the errors of squares' top, right, bottom and left quarters, and own.

    Two surfaces of flat triangles are farthest apart at a vertex, or where two edges cross.
    """
    squares = sliding_window_view(heights, (side + 1, side + 1))[::side, ::side]
    samples = np.ascontiguousarray(squares.transpose(2, 3, 0, 1)).reshape(side + 1, side + 1, -1)
    steps = np.arange(side)
    crossings = (samples[steps + 1, steps] + samples[steps, steps + 1]) / 2
    points = np.concatenate([samples.reshape((side + 1) ** 2, -1), crossings])
    corners = [samples[0, 0], samples[0, -1], samples[-1, -1], samples[-1, 0]]
    centre = samples[side // 2, side // 2]
    bulges = _bulges(corners, centre, is_falling.ravel())
    errors = np.zeros((5, len(centre)), np.float32)
    for number, (within, weights) in enumerate(_quarters(side)):
        gaps = points[within]
        for weight, height in zip(
            weights, (corners[number], corners[number - 3], centre), strict=True
        ):
            gaps -= weight * height
        errors[number] = np.abs(gaps).max(axis=0)
        gaps += weights[2] * bulges
        np.maximum(errors[4], np.abs(gaps).max(axis=0), out=errors[4])
    return errors.reshape(5, *is_falling.shape)


@functools.cache
def _quarters(side: int) -> list[tuple[NDArray[np.intp], Floats]]:
    """The points of `_measured` in each quarter, and the weights of its corners and the centre."""
    crossings = np.tile(np.arange(side) + 0.5, (2, 1))
    y, x = np.hstack([np.indices((side + 1, side + 1)).reshape(2, -1), crossings]) / side
    quarters = []
    for along, inward in ((x, y), (y, 1 - x), (1 - x, 1 - y), (1 - y, x)):
        weights = np.stack([1 - along - inward, along - inward, 2 * inward])
        within = np.flatnonzero((weights.min(axis=0) >= 0) & (weights.max(axis=0) <= 1))
        quarters.append((within, weights[:, within, None].astype(np.float32)))
    return quarters
