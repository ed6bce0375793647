"""Real-time optimally adapting meshes, after Duchaineau and others (1997)."""

import contextlib
import math
from collections.abc import Sequence

import numpy as np

from ...crowds.kernels import uncompiled
from ..terrain import Terrain
from .diamonds import Diamonds, diamonds_of
from .mesher import Mesher, Piece, Tolerance
from .roam_kernels import QUEUED, ROW, Ground, leaves, refine

_MOST_PLAIN_SAMPLES = 65 * 65  # with more, it is worth loading numba
_ROOTS = 16  # along the shorter side. Each is a piece


class Roam(Mesher):
    """Each frame changes the last one's mesh: the worst diamonds split, and the best merge.

    A diamond is looked at again only once the eye has gone far enough for it to matter.

    Attributes:
        budget: The most triangles, though never fewer than two for each root square.
        is_full: Whether that has left some error over what is allowed.
    """

    def __init__(self, budget: int = 200_000) -> None:
        self.budget, self.is_full = budget, False
        self._diamonds: Diamonds | None = None

    def pieces(self, terrain: Terrain, tolerance: Tolerance) -> Sequence[Piece]:
        """A piece for each root square."""
        diamonds = diamonds_of(terrain, self._diamonds)
        if diamonds is not self._diamonds:
            self._follow(diamonds)
        is_tiny = diamonds.heights.size <= _MOST_PLAIN_SAMPLES
        with uncompiled() if is_tiny else contextlib.nullcontext():
            self._refine(diamonds, tolerance)
            for row, column in np.argwhere(self._stale).tolist():
                self._pieces[row, column] = self._piece(diamonds, row, column)
        self._stale[:] = False
        return [each for each in self._pieces.values() if len(each.triangles)]

    def forget(self) -> None:
        """It starts again from the roots."""
        if self._diamonds:
            self._plant(self._diamonds)

    def _follow(self, diamonds: Diamonds) -> None:
        former, self._diamonds = self._diamonds, diamonds
        if former and former.grid == diamonds.grid:
            tiles = (len(self._numbers) - 1) // diamonds.tile
            self._stale[*(np.argwhere(diamonds.changed_tiles(former)) // tiles).T] = True
            self._tolerance = None
        else:
            self._plant(diamonds)

    def _plant(self, diamonds: Diamonds) -> None:
        self._tolerance: Tolerance | None = None  # the last, while all the slacks hold
        side = max(diamonds.root // _ROOTS, diamonds.tile)
        rows, columns = (each - 1 for each in diamonds.heights.shape)
        self._flags = np.zeros((2 * rows + 1, 2 * columns + 1), np.uint8)
        self._flags[side :: 2 * side, side :: 2 * side] = QUEUED
        self._stale = np.ones((rows // side, columns // side), np.bool_)
        self._keys = (np.argwhere(self._stale).astype(np.int64) * 2 * side + side) @ [ROW, 1]
        self._slacks = np.zeros(len(self._keys))
        self._triangles = 2 * self._stale.size
        self._pieces: dict[tuple[int, int], Piece] = {}
        self._numbers = np.full((side + 1, side + 1), -1, np.int32)
        self._samples = np.empty((2, self._numbers.size), np.int64)
        self._corners = np.empty(6 * side * side, np.uint32)

    def _refine(self, diamonds: Diamonds, tolerance: Tolerance) -> None:
        last, self._tolerance = self._tolerance, tolerance
        is_due = np.ones(len(self._keys), np.bool_)
        if last and not self.is_full and last[1:] == tolerance[1:]:
            self._slacks -= math.hypot(*np.subtract(tolerance.eye, last.eye) * tolerance.scale)
            is_due = self._slacks <= 0
        (x, y, z), scale, grid = tolerance.eye, tolerance.scale, diamonds.grid
        across, down = (each / 2 for each in grid.spacing)
        eye = (x + grid.width / 2) / across, float(y), (z + grid.depth / 2) / down
        scale = scale[0] * across, float(scale[1]), scale[2] * down
        ground = Ground(diamonds.heights, diamonds.errors, eye, scale, *map(float, tolerance[2:]))
        due, resting = self._keys[is_due], self._keys[~is_due]
        keys, slacks, room, self.is_full = refine(
            self._flags, self._stale, ground, due, resting, self.budget - self._triangles
        )
        self._triangles = self.budget - room
        self._keys = np.concatenate([resting, keys.astype(np.int64)])
        self._slacks = np.concatenate([self._slacks[~is_due], slacks])

    def _piece(self, diamonds: Diamonds, row: int, column: int) -> Piece:
        side = 2 * (len(self._numbers) - 1)
        vertices, triangles = leaves(
            self._flags, row * side, column * side, self._numbers, self._samples, self._corners
        )
        rows, columns = self._samples[:, :vertices]
        return diamonds.piece(rows, columns, self._corners[: 3 * triangles].reshape(-1, 3).copy())
