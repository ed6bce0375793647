"""Draws triangles into small pictures on the processor, so that a bake needs no device."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..assets.model import Floats, Pixels
from ..assets.pixels import to_srgb
from .soup import Rows, Soup

SAMPLES = 2  # along each side of a texel
LEVELS = 6  # of mipmaps that have a cutoff
_AT_ONCE = 1 << 16  # samples


class Sheet(NamedTuple):
    """Pictures in a grid. All else is multiplied by the cover, so that plain mipmaps are right."""

    color: Pixels  # in sRGB, and the cover
    shape: Pixels  # the normal in the model's space, and the depth. Each is from -1 to 1


def picture(soup: Soup, triangles: Rows, corners: Floats, side: int) -> Floats:
    """(side, side, 8) as a `Sheet` has them, of (n, 3, 3) corners from -1 to 1. Z is nearness."""
    fine = side * SAMPLES
    a, b, c = corners.transpose(1, 2, 0)
    areas = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    shown = (areas > 1e-12) | ((areas < -1e-12) & soup.is_double[triangles])
    triangles, corners, signs = triangles[shown], corners[shown], np.sign(areas[shown, None])
    values, nearest = np.zeros((fine * fine, 8), np.float32), np.full(fine * fine, -np.inf, "f4")
    heights = corners[..., 2].T.copy()
    for owners, spots, weights in _fragments((corners[..., :2] + 1) * (fine / 2) - 0.5, fine):
        solid = np.flatnonzero(soup.is_solid(triangles[owners], weights))
        owners, spots, weights = owners[solid], spots[solid], weights.take(solid, axis=1)
        depths = (weights * heights.take(owners, axis=1)).sum(axis=0)
        np.maximum.at(nearest, spots, depths)
        won = np.flatnonzero(depths == nearest[spots])
        points = triangles[owners[won]], weights.take(won, axis=1)
        shape = np.column_stack([soup.normals(*points) * signs[owners[won]], depths[won]]) / 2 + 0.5
        values[spots[won]] = np.column_stack([soup.colors(*points), np.ones(len(won), "f4"), shape])
    return _shrunk(values.reshape(fine, fine, 8), SAMPLES)


def sheet_of(pictures: list[Floats], columns: int) -> Sheet:
    """In rows, from the first row of texels."""
    rows, side = -(-len(pictures) // columns), len(pictures[0])
    grid = np.zeros((rows * columns, side, side, 8), np.float32)
    grid[: len(pictures)] = pictures
    grid = grid.reshape(rows, columns, side, side, 8).swapaxes(1, 2).reshape(rows * side, -1, 8)
    grid[..., :3] = to_srgb(grid[..., :3].clip(0, 1))
    pixels = (grid.clip(0, 1) * 255 + 0.5).astype(np.uint8)
    return Sheet(pixels[..., :4].copy(), pixels[..., 4:].copy())


def cutoffs_of(color: Pixels) -> list[float]:
    """For each mipmap, the least cover to draw, so that as much is drawn as is truly covered."""
    cover = color[..., 3].astype(np.float32) / 255
    covered, cutoffs = float(cover.mean()), list[float]()
    while len(cutoffs) < LEVELS:
        # It is read between its texels too.
        between = (cover[1:, 1:] + cover[:-1, 1:] + cover[1:, :-1] + cover[:-1, :-1]) / 4
        read = np.concatenate(
            [cover.ravel(), between.ravel(), (cover[1:] + cover[:-1]).ravel() / 2]
        )
        cutoffs.append(float(np.clip(np.quantile(read, 1 - covered), 0.02, 0.6)))
        if not (cover.shape[0] % 2 or cover.shape[1] % 2):
            cover = _shrunk(cover, 2)
    return cutoffs


def _shrunk(values: NDArray[Any], by: int) -> Floats:
    shifted = [values[y::by, x::by] for y in range(by) for x in range(by)]
    return np.asarray(np.mean(shifted, axis=0), np.float32)


def _fragments(corners: Floats, side: int) -> Iterator[tuple[Rows, Rows, Floats]]:
    """The whole points within triangles: whose each is, its place, and its corners' weights."""
    x, y = corners.astype(np.float64).transpose(2, 1, 0)
    after, before = [1, 2, 0], [2, 0, 1]
    areas = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0])
    across, down = (y[after] - y[before]) / areas, (x[before] - x[after]) / areas
    offsets = (x[after] * y[before] - x[before] * y[after]) / areas
    owners, rows = _runs(*_span(y.min(axis=0), y.max(axis=0), side))
    slopes, starts = across[:, owners], offsets[:, owners] + down[:, owners] * rows
    zeros = -starts / np.where(slopes == 0, 1, slopes)
    left, right = np.where(slopes > 0, zeros, -1), np.where(slopes < 0, zeros, side)
    firsts, counts = _span(left.max(axis=0), right.min(axis=0), side)
    starts, slopes = (starts + slopes * firsts).astype(np.float32), slopes.astype(np.float32)
    ends = np.cumsum(counts)
    cuts = ends.searchsorted(np.arange(_AT_ONCE, counts.sum(), _AT_ONCE))
    for chunk in np.split(np.arange(len(counts)), cuts):
        lines, columns = _runs(firsts[chunk], counts[chunk])
        lines = chunk[lines]
        steps = (columns - firsts[lines]).astype(np.float32)
        weights = starts.take(lines, axis=1) + slopes.take(lines, axis=1) * steps
        yield owners[lines], rows[lines] * side + columns, weights


def _span(low: NDArray[Any], high: NDArray[Any], side: int) -> tuple[Rows, Rows]:
    first = np.ceil(low - 1e-6).clip(0, side).astype(np.intp)
    return first, (np.floor(high + 1e-6).clip(-1, side - 1).astype(np.intp) - first + 1).clip(0)


def _runs(firsts: Rows, counts: Rows) -> tuple[Rows, Rows]:
    """Runs of whole numbers, end to end, and which run each is of."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (firsts - np.cumsum(counts) + counts)[owners]
