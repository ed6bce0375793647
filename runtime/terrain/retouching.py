"""A terrain with one rectangle changed, at a cost that goes by the rectangle. For brushes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .grids import Floats, Grid
from .layers import Layer
from .terrain import Terrain
from .textures import retouch_maps

Window = tuple[slice, slice]  # rows and columns, each with its start and its stop


def widened(window: Window, margin: int, shape: tuple[int, ...]) -> Window:
    """By so many samples each way, as far as an array of that shape goes."""
    rows, columns = (
        slice(max(each.start - margin, 0), min(each.stop + margin, side))
        for each, side in zip(window, shape, strict=True)
    )
    return rows, columns


def within(inner: Window, outer: Window) -> Window:
    """Where one window is in another's part of an array."""
    rows, columns = (
        slice(own.start - other.start, own.stop - other.start)
        for own, other in zip(inner, outer, strict=True)
    )
    return rows, columns


def retouched(
    terrain: Terrain, window: Window, heights: Floats | None, paints: Mapping[str, Floats]
) -> Terrain:
    """With other heights in a window, or other paint for some layers, by their names.

    It is as one that is made afresh, except that its hollows are as dark as they were.
    """
    shape = terrain.heights.shape

    def patched(whole: Floats | None, patch: Floats | None) -> Floats | None:
        if patch is not None:
            whole = np.zeros(shape, np.float32) if whole is None else whole.copy()
            whole[window] = patch
        return whole

    layers = tuple(replace(e, paint=patched(e.paint, paints.get(e.name))) for e in terrain.layers)
    new = replace(terrain, heights=patched(terrain.heights, heights), layers=layers)
    # A slope depends on a sample's neighbours, and so those of the rim on theirs.
    changed, around = widened(window, 1, shape), widened(window, 2, shape)
    piece, inner = _piece_of(new, around), within(changed, around)
    shares = vars(new)["shares"] = terrain.shares.copy()
    shares[:, *changed] = piece.shares[:, *inner]
    retouch_maps(terrain, new, changed, piece, inner)
    return new


def _piece_of(terrain: Terrain, window: Window) -> Terrain:
    def cut(layer: Layer) -> Layer:
        mask, paint = (None if e is None else e[window] for e in (layer.mask, layer.paint))
        return replace(layer, mask=mask, paint=paint)

    heights = terrain.heights[window]
    (rows, columns), (wide, deep) = heights.shape, terrain.grid.spacing
    grid = Grid(wide * (columns - 1), deep * (rows - 1), columns, rows)
    return Terrain(heights, (grid.width, grid.depth), tuple(map(cut, terrain.layers)))
