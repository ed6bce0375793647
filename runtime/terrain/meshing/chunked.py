"""Chunked LOD, after Ulrich (2002): a quadtree of simplified meshes, with skirts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..terrain import Terrain
from .diamonds import Diamonds, Window, diamonds_of
from .mesher import SETTLED, Mesher, Piece, Tolerance
from .triangulating import Whole, triangulated

_VERTICES = 0.25  # about how many a chunk has, as a share of those of a leaf's full grid
_LEAST_SKIRT = 0.1  # of a cell, for the gaps that rounding leaves beside a neighbour's vertex
_SPARE = 3  # how many times the chunks in use are kept


class _Chunk(NamedTuple):
    surface: Piece
    rim: Whole  # (n, 2): the edges that it shares with other chunks, anticlockwise
    skirt: float  # how far that hangs
    piece: Piece  # with the skirt


class _Tier:
    """The chunks of one size."""

    def __init__(self, diamonds: Diamonds, side: int) -> None:
        self.side, self.boxes = side, diamonds.boxes(side)
        rows, columns = shape = self.boxes.shape[1:]
        self.errors = np.full(shape, 0.0 if side == diamonds.tile else np.nan)  # found on demand
        self.is_split = np.ones(shape, np.bool_)
        down, across = np.ogrid[:rows, :columns]
        self.is_inside = (down * side < diamonds.cells[0]) & (across * side < diamonds.cells[1])

    def window(self, row: int, column: int) -> Window:
        return Window(*(each * self.side for each in (row, column, row + 1, column + 1)))


class Chunked(Mesher):
    """A chunk has its vertices where the ground needs them, and its four children share its area.

    Each is made when it is first needed, with no regard to its neighbours. A skirt hides the gap.
    """

    def __init__(self) -> None:
        self._diamonds: Diamonds | None = None
        self._tiers: list[_Tier] = []
        self._chunks: dict[tuple[int, int, int], _Chunk] = {}  # the least lately used first

    def pieces(self, terrain: Terrain, tolerance: Tolerance) -> Sequence[Piece]:
        """The largest chunks whose errors are allowed."""
        diamonds = diamonds_of(terrain, self._diamonds)
        if diamonds is not self._diamonds:
            self._follow(diamonds)
        chosen, errors = self._choose(diamonds, tolerance)
        padded = np.pad(errors, 1)
        beside = np.max(
            [padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]], 0
        )
        pieces = []
        for tier, is_chosen in zip(self._tiers[::-1], chosen[::-1], strict=True):  # near first
            if is_chosen.any():
                gaps = tier.errors + _greatest(beside, tier.side // diamonds.tile)
                places = zip(np.argwhere(is_chosen).tolist(), gaps[is_chosen].tolist(), strict=True)
                pieces += [self._piece(diamonds, tier, *place, gap) for place, gap in places]
        for key in list(self._chunks)[: -_SPARE * len(pieces)]:
            del self._chunks[key]
        return pieces

    def forget(self) -> None:
        """It keeps its chunks."""
        for tier in self._tiers:
            tier.is_split[:] = True

    def _follow(self, diamonds: Diamonds) -> None:
        former, self._diamonds, old = self._diamonds, diamonds, self._tiers
        count = (diamonds.root // diamonds.tile).bit_length()
        self._tiers = [_Tier(diamonds, diamonds.root >> depth) for depth in range(count)]
        if not former or former.grid != diamonds.grid:
            self._chunks.clear()
            return
        changed = diamonds.changed_tiles(former)
        for tier, before in zip(self._tiers, old, strict=True):
            is_stale = _greatest(changed, tier.side // diamonds.tile)
            tier.errors, tier.is_split = (
                np.where(is_stale, tier.errors, before.errors),
                before.is_split,
            )
            for row, column in np.argwhere(is_stale).tolist():
                self._chunks.pop((tier.side, row, column), None)

    def _choose(self, diamonds: Diamonds, tolerance: Tolerance) -> tuple[list[Any], Any]:
        """Which of each tier's chunks are drawn, and the error of that which covers each tile."""
        chosen, is_open = [], self._tiers[0].is_inside
        errors = np.zeros(is_open.shape)
        for depth, tier in enumerate(self._tiers):
            if depth:
                is_open, errors = _doubled(is_open) & tier.is_inside, _doubled(errors)
            for row, column in np.argwhere(is_open & np.isnan(tier.errors)).tolist():
                tier.errors[row, column] = _error_for(diamonds, tier.window(row, column))
            allowed = tolerance.within(tier.boxes) * np.where(tier.is_split, SETTLED, 1)
            tier.is_split = ~is_open | (tier.errors > allowed)
            chosen.append(~tier.is_split)
            errors, is_open = np.where(tier.is_split, errors, tier.errors), is_open & tier.is_split
        return chosen, errors

    def _piece(self, diamonds: Diamonds, tier: _Tier, row: int, column: int, gap: float) -> Piece:
        key = tier.side, row, column
        chunk = self._chunks.pop(key, None)
        if chunk is None or chunk.skirt < gap:
            surface, rim = chunk[:2] if chunk else _simplified(diamonds, tier, row, column)
            skirt = 2 * gap + _LEAST_SKIRT * min(diamonds.grid.spacing)  # so that it lasts
            chunk = _Chunk(surface, rim, skirt, _skirted(surface, rim, skirt))
        self._chunks[key] = chunk
        return chunk.piece


def _doubled(chunks: NDArray[Any]) -> NDArray[Any]:
    return chunks.repeat(2, axis=0).repeat(2, axis=1)


def _greatest(tiles: NDArray[Any], count: int) -> NDArray[Any]:
    """In each square of so many a side."""
    rows = tiles.reshape(-1, count, tiles.shape[1]).max(axis=1)
    return rows.reshape(len(rows), -1, count).max(axis=2)


def _error_for(diamonds: Diamonds, window: Window) -> float:
    """The error that leaves a chunk about its share of vertices."""
    step = max((window.bottom - window.top) // (4 * diamonds.tile), 1)
    errors = window.of(diamonds.errors)[::step, ::step]
    errors = errors[np.isfinite(errors)]
    rank = max(len(errors) - 1 - int(_VERTICES * diamonds.tile**2), 0)
    return float(np.partition(errors, rank)[rank]) if len(errors) else 0.0


def _simplified(diamonds: Diamonds, tier: _Tier, row: int, column: int) -> tuple[Piece, Whole]:
    window = tier.window(row, column)
    splits = window.of(diamonds.errors) > np.float32(tier.errors[row, column])
    rows, columns, triangles = triangulated(splits, is_falling=(row + column) % 2 == 0)
    rows, columns = rows + window.top, columns + window.left
    surface = diamonds.piece(rows, columns, triangles)
    starts, ends = surface.triangles.ravel(), surface.triangles[:, [1, 2, 0]].ravel()
    sides = np.zeros(len(rows), np.uint8)  # a bit for each that a vertex is on
    for bit, line in enumerate(window):
        if 0 < line < diamonds.cells[bit % 2]:
            sides[(columns if bit % 2 else rows) == line] |= 1 << bit
    is_rim = sides[starts] & sides[ends] > 0
    return surface, np.stack([starts[is_rim], ends[is_rim]], axis=1).astype(np.intp)


def _skirted(surface: Piece, rim: Whole, depth: float) -> Piece:
    """With a wall that faces outwards under each edge of its rim."""
    tops, lower = np.unique(rim, return_inverse=True)
    hem = surface.positions[tops] - np.array([0, depth, 0], np.float32)
    walls = np.hstack([rim, lower.reshape(-1, 2) + len(surface.positions)])[:, [1, 0, 2, 1, 2, 3]]
    triangles = np.concatenate([surface.triangles, walls.reshape(-1, 3)])
    return Piece(np.concatenate([surface.positions, hem]), triangles)
