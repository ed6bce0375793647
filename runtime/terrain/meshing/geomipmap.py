"""Geometrical mipmapping, after de Boer (2000): equal patches, each a grid at one of its levels."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..terrain import Terrain
from .diamonds import Diamonds, diamonds_of
from .mesher import SETTLED, Mesher, Piece, Tolerance
from .triangulating import Whole, triangulated


class Geomipmap(Mesher):
    """Each level has every other row and column of the one before.

    Neighbours are at most a level apart, and the finer leaves out every other vertex on their edge.
    """

    def __init__(self) -> None:
        self._diamonds: Diamonds | None = None

    def pieces(self, terrain: Terrain, tolerance: Tolerance) -> Sequence[Piece]:
        """A piece for each patch."""
        diamonds = diamonds_of(terrain, self._diamonds)
        if diamonds is not self._diamonds:
            self._follow(diamonds)
        allowed = tolerance.within(self._boxes)
        fits = self._errors <= allowed
        coarsest = np.logical_and.accumulate(fits).sum(axis=0)
        settled = np.logical_and.accumulate(self._errors <= SETTLED * allowed).sum(axis=0)
        self._levels = np.clip(self._levels, settled, coarsest)
        forms = _forms(self._levels)
        side, columns = diamonds.tile, forms.shape[1]
        for place in np.flatnonzero((forms != self._forms) & self._is_inside).tolist():
            row, column = divmod(place, columns)
            down, across, triangles = _pattern(side, int(forms[row, column]))
            self._pieces[place] = diamonds.piece(
                down + row * side, across + column * side, triangles
            )
        self._forms = forms
        return list(self._pieces.values())

    def forget(self) -> None:
        """It keeps its patches."""
        if self._diamonds:
            self._levels[:] = 0

    def _follow(self, diamonds: Diamonds) -> None:
        former, self._diamonds = self._diamonds, diamonds
        side, (rows, columns) = diamonds.tile, diamonds.lows.shape
        if former and former.grid == diamonds.grid:
            self._forms[diamonds.changed_tiles(former)] = -1
        else:
            self._pieces: dict[int, Piece] = {}
            self._levels = np.zeros((rows, columns), np.intp)
            self._forms = np.full((rows, columns), -1)
            down, across = np.ogrid[:rows, :columns]
            self._is_inside = (down * side < diamonds.cells[0]) & (
                across * side < diamonds.cells[1]
            )
        steps = [1 << level for level in range(1, side.bit_length() - 1)]  # level 0 has no error
        self._errors = np.empty((len(steps), rows, columns), np.float32)
        self._boxes = np.repeat(diamonds.boxes(side)[:, None], len(steps), axis=1)
        # A level's error covers the triangles that finer neighbours meet it with. So must its box.
        self._boxes[1] = _with_neighbours(np.minimum, diamonds.lows)
        self._boxes[4] = _with_neighbours(np.maximum, diamonds.highs)
        across, down = diamonds.grid.spacing
        for level, step in enumerate(steps):
            cells = diamonds.errors[step // 2 :: step, step // 2 :: step]
            by_row = cells.reshape(rows, side // step, -1).max(axis=1)
            self._errors[level] = by_row.reshape(rows, columns, -1).max(axis=2)
            reach = np.array([-across, 0, -down, across, 0, down]) * step / 2
            self._boxes[:, level] += reach[:, None, None]


def _neighbours(patches: NDArray[Any]) -> list[NDArray[Any]]:
    """Above, below, to the left and to the right. Past the edge it is the patch itself."""
    down = np.concatenate([patches[:1], patches, patches[-1:]])
    across = np.concatenate([patches[:, :1], patches, patches[:, -1:]], axis=1)
    return [down[:-2], down[2:], across[:, :-2], across[:, 2:]]


def _with_neighbours(pick: np.ufunc, patches: NDArray[Any]) -> NDArray[Any]:
    return functools.reduce(pick, _neighbours(patches), patches)


def _forms(levels: Whole) -> Whole:
    """For each patch, 16 times its level, and a bit for each neighbour that is coarser."""
    for _ in range(levels.max()):
        levels = np.minimum(levels, _with_neighbours(np.minimum, levels) + 1)
    return sum(
        ((each > levels) << bit for bit, each in enumerate(_neighbours(levels))), 16 * levels
    )


@functools.cache
def _pattern(side: int, form: int) -> tuple[Whole, Whole, Whole]:
    step, splits = 1 << form // 16, np.zeros((side + 1, side + 1), np.bool_)
    splits[::step, ::step] = True
    for bit, edge in enumerate((splits[0], splits[-1], splits[:, 0], splits[:, -1])):
        if form >> bit & 1:
            edge[step :: 2 * step] = False
    return triangulated(splits, is_falling=True)
