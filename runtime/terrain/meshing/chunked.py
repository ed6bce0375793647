"""Chunked LOD, after Ulrich (2002): a quadtree of simplified meshes, with skirts."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..terrain import Terrain
from .diamonds import Diamonds, Window, diamonds_of
from .mesher import SETTLED, Mesher, Piece, Tolerance
from .triangulating import Whole, triangulated

_SIDES_AWAY = 2.0  # about how many of its own sides from the eye a chunk is first allowed
_LEAST_SKIRT = 0.1  # of a cell, for the gaps that rounding leaves beside a neighbour's vertex
_SPARE, _KEPT = 3, 64  # a tier keeps so many times the chunks in use, and at least so many


class _Chunk(NamedTuple):
    surface: Piece
    rim: Whole  # (n, 2): the edges that it shares with other chunks, anticlockwise
    skirt: float  # how far that hangs
    piece: Piece  # with the skirt


class _Tier:
    """The chunks of one size, simplified as far as one error allows."""

    def __init__(self, diamonds: Diamonds, side: int, error: float) -> None:
        self.side, self.error, self.boxes = side, np.float32(error), diamonds.boxes(side)
        self.errors = np.minimum(diamonds.errors[side // 2 :: side, side // 2 :: side], self.error)
        rows, columns = self.errors.shape
        self.is_split = np.ones((rows, columns), np.bool_)
        self.chunks: dict[tuple[int, int], _Chunk] = {}  # the least lately used first
        down, across = np.ogrid[:rows, :columns]
        self.is_inside = (down * side < diamonds.cells[0]) & (across * side < diamonds.cells[1])

    def window(self, row: int, column: int) -> Window:
        return Window(*(each * self.side for each in (row, column, row + 1, column + 1)))


class Chunked(Mesher):
    """A chunk has vertices only where the ground needs them. Its four children have half its error.

    Each is made when it is first needed, with no regard to its neighbours. A skirt hides the gap.
    """

    def __init__(self) -> None:
        self._diamonds: Diamonds | None = None
        self._tiers: list[_Tier] = []  # the smallest chunks have several, down to no error
        self._power: int | None = None  # of two: the error of the first of those

    def pieces(self, terrain: Terrain, tolerance: Tolerance) -> Sequence[Piece]:
        """The largest chunks whose errors are allowed, smallest first."""
        diamonds, power = diamonds_of(terrain, self._diamonds), self._power
        wanted = _power_for(diamonds, tolerance)
        if power is None or abs(power - wanted) > 1:
            power = round(wanted)
        if diamonds is not self._diamonds or power != self._power:
            self._follow(diamonds, power)
        chosen, errors = self._choose(tolerance)
        around = np.pad(errors, 1)
        beside = np.max(
            [around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]], 0
        )
        pieces = []
        for tier, is_chosen in zip(self._tiers[::-1], chosen[::-1], strict=True):
            if is_chosen.any():
                gaps = tier.errors + _greatest(beside, tier.side // diamonds.tile)
                places = zip(np.argwhere(is_chosen).tolist(), gaps[is_chosen].tolist(), strict=True)
                pieces += [_piece(diamonds, tier, row, col, gap) for (row, col), gap in places]
            for place in list(tier.chunks)[: -max(_SPARE * int(is_chosen.sum()), _KEPT)]:
                del tier.chunks[place]
        return pieces

    def forget(self) -> None:
        """It keeps its chunks."""
        self._power = None
        for tier in self._tiers:
            tier.is_split[:] = True

    def _follow(self, diamonds: Diamonds, power: int) -> None:
        former, old, tile = self._diamonds, self._tiers, diamonds.tile
        counts = range((diamonds.root // tile).bit_length())[::-1]
        self._diamonds, self._power = diamonds, power
        self._tiers = [_Tier(diamonds, tile << each, 2.0 ** (power + each)) for each in counts]
        self._tiers += [_Tier(diamonds, tile, 2.0**power * share) for share in (0.5, 0.2, 0)]
        if former and former.grid == diamonds.grid and old[0].error == self._tiers[0].error:
            changed = diamonds.changed_tiles(former)
            for tier, before in zip(self._tiers, old, strict=True):
                is_stale = _greatest(changed, tier.side // tile)
                tier.is_split = before.is_split
                tier.chunks = {
                    key: each for key, each in before.chunks.items() if not is_stale[key]
                }

    def _choose(self, tolerance: Tolerance) -> tuple[list[Any], Any]:
        """Which of each tier's chunks are drawn, and the error of that which covers each tile."""
        chosen, is_open = [], self._tiers[0].is_inside
        errors = np.zeros(is_open.shape)
        for tier in self._tiers:
            if is_open.shape != tier.errors.shape:
                is_open, errors = _doubled(is_open) & tier.is_inside, _doubled(errors)
            allowed = tolerance.within(tier.boxes) * np.where(tier.is_split, SETTLED, 1)
            tier.is_split = ~is_open | (tier.errors > allowed)
            chosen.append(~tier.is_split)
            errors, is_open = np.where(tier.is_split, errors, tier.errors), is_open & tier.is_split
        return chosen, errors


def _power_for(diamonds: Diamonds, tolerance: Tolerance) -> float:
    """Of two: the error that suits the smallest chunks."""
    side = diamonds.tile * math.sqrt(math.prod([*diamonds.grid.spacing, *tolerance.scale[::2]]))
    return math.log2(max(tolerance.least / 8 + tolerance.growth * _SIDES_AWAY * side, 1e-9))


def _piece(diamonds: Diamonds, tier: _Tier, row: int, column: int, gap: float) -> Piece:
    chunk = tier.chunks.pop((row, column), None)
    if chunk is None or chunk.skirt < gap:
        surface, rim = chunk[:2] if chunk else _simplified(diamonds, tier, row, column)
        skirt = 2 * gap + _LEAST_SKIRT * min(diamonds.grid.spacing)  # so that it lasts
        chunk = _Chunk(surface, rim, skirt, _skirted(surface, rim, skirt))
    tier.chunks[row, column] = chunk
    return chunk.piece


def _doubled(chunks: NDArray[Any]) -> NDArray[Any]:
    return chunks.repeat(2, axis=0).repeat(2, axis=1)


def _greatest(tiles: NDArray[Any], count: int) -> NDArray[Any]:
    """In each square of so many a side."""
    rows = tiles.reshape(-1, count, tiles.shape[1]).max(axis=1)
    return rows.reshape(len(rows), -1, count).max(axis=2)


def _simplified(diamonds: Diamonds, tier: _Tier, row: int, column: int) -> tuple[Piece, Whole]:
    window = tier.window(row, column)
    splits = window.of(diamonds.errors) > tier.error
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
