"""The steps that the `heights` nodes stand for. Each takes a grid, and gives an array on it."""

import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ..assets.files import AssetError
from . import filters, noise
from .grids import Floats, Grid, blended
from .layers import band, eased

if TYPE_CHECKING:
    from .images import Relief

HEIGHT_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".exr", ".tif", ".tiff"),
    *(".r16", ".raw", ".r32", ".hgt", ".asc"),
)

Point = tuple[float, ...]
Values = Literal["shares", "stretched", "metres"]
Outline = Literal["disc", "box"]
Operation = Literal["add", "subtract", "multiply", "highest", "lowest", "replace"]

_OPERATIONS = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "highest": np.maximum,
    "lowest": np.minimum,
    "replace": lambda _, b: b,
}


def level(grid: Grid, height: float) -> float:
    """The same everywhere."""
    return height


def pictured(grid: Grid, relief: "Relief", height: float, base: float, values: Values) -> Floats:
    """An image, from corner to corner."""
    levels, low, high = relief.smooth, float(relief.levels.min()), float(relief.levels.max())
    if values == "shares" and max(-low, high) > 2 * relief.white:
        raise AssetError(
            f"{relief.name}: its values run from {low:g} to {high:g}, and not from 0 to 1. "
            'Read it by a heights.image with `values = "metres"` or "stretched"'
        )
    if values == "stretched":
        levels = (levels - low) * (height / (high - low or 1))
    elif values == "shares":
        levels = levels * (height / relief.white)
    return filters.resampled(levels, grid.shape) + base


def mixed(
    grid: Grid, a: Floats, b: Floats, mask: Floats | None, operation: Operation, amount: float
) -> Floats:
    """From `a` towards its combination with `b`."""
    return _towards(a, _OPERATIONS[operation](a, b), mask, amount)


def _towards(a: Floats, b: Any, mask: Any, amount: float = 1.0) -> Floats:
    share = amount if mask is None else mask.clip(0, 1) * amount
    return a * (1 - share) + b * share


def scaled(grid: Grid, heights: Floats, times: float, plus: float) -> Floats:
    """Stretched, and then lifted."""
    return heights * times + plus


def smoothed(grid: Grid, heights: Floats, mask: Floats | None, radius: float) -> Floats:
    """Blurred."""
    wide, deep = grid.spacing
    return _towards(heights, filters.blurred(heights, radius / deep / 2, radius / wide / 2), mask)


def terraced(
    grid: Grid, heights: Floats, mask: Floats | None, step: float, flatness: float
) -> Floats:
    """In ledges."""
    steps, within = np.divmod(heights / step, 1)
    ledged = eased((within - 0.5) / max(1 - flatness, 0.02) + 0.5)
    return _towards(heights, (steps + ledged) * step, mask, min(4 * flatness, 1))


def warped(grid: Grid, heights: Floats, distance: float, size: float, seed: int) -> Floats:
    """Pushed about sideways. What comes in from past an edge is mirrored."""
    spots = []
    for axis, (count, cell) in enumerate(zip(grid.shape[::-1], grid.spacing, strict=True)):
        push = noise.hills(grid, size, 2 * distance, 3, 0.4, 2 * seed + axis + 104_729) - distance
        own = np.arange(count, dtype=np.float32)[(np.s_[None, :], np.s_[:, None])[axis]]
        spots.append(count - 1 - np.abs(count - 1 - np.abs(own + push / cell)))
    runs = (np.s_[start : start + 128] for start in range(0, grid.rows, 128))  # to spare memory
    return np.concatenate([blended(heights, spots[0][e], spots[1][e]) for e in runs], dtype="f4")


def within_heights(grid: Grid, heights: Floats, low: float, high: float, fade: float) -> Floats:
    """A mask."""
    return band(heights, low, high, fade)


def within_slopes(grid: Grid, heights: Floats, low: float, high: float, fade: float) -> Floats:
    """A mask."""
    return band(grid.slopes(heights), low or -math.inf, high if high < 90 else math.inf, fade)


def outlined(
    grid: Grid, shape: Outline, centre: Point, size: Point, yaw: float, fade: float
) -> Floats:
    """A mask that is 1 within a shape, and dies away round it."""
    cos, sin = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
    x, z = grid.x - centre[0], grid.z - centre[1]
    x, z = np.abs(x * cos - z * sin), np.abs(x * sin + z * cos)
    wide, deep = (max(each / 2, 1e-6) for each in size)
    if shape == "box":
        return _faded(np.hypot(np.maximum(x - wide, 0), np.maximum(z - deep, 0)), fade)
    radii = np.maximum(np.hypot(x / wide, z / deep), 1)
    return _faded(np.hypot(x, z) * (1 - 1 / radii), fade)


def _faded(outside: Floats, fade: float) -> Floats:
    return eased(1 - outside / max(fade, 1e-6))


def flattened(grid: Grid, heights: Floats, site: Floats, height: float | None, by: float) -> Floats:
    """Level where a mask is 1: by default at the mean of the heights there."""
    if height is None:
        weights = site.clip(0, 1).astype(np.float64) ** 8
        height = float((heights * weights).sum() / (weights.sum() or 1))
    return _towards(heights, height + by, site)


def lined(grid: Grid, points: Sequence[Point], width: float, fade: float) -> Floats:
    """A mask along some straight legs."""
    return _faded(_along(grid, points, width / 2 + fade)[0] - width / 2, fade)


def graded(
    grid: Grid, heights: Floats, points: Sequence[Point], width: float, fade: float, depth: float
) -> Floats:
    """With a way that is level from side to side, and climbs evenly from each point to the next."""
    spots = np.array(points) / grid.spacing + (np.array(grid.shape[::-1]) - 1) / 2
    gaps, levels = _along(grid, points, width / 2 + fade, blended(heights, *spots.T))
    return _towards(heights, levels - depth, _faded(gaps - width / 2, fade))


def _along(
    grid: Grid, points: Sequence[Point], reach: float, heights: Any = None
) -> tuple[Floats, Floats]:
    """How far each sample is from a line, if that is within reach, and the line's height there."""
    gaps = np.full(grid.shape, 2 * reach + 1, np.float32)
    sums, weights = np.zeros((2, *grid.shape), np.float32)
    for number, (start, end) in enumerate(itertools.pairwise(np.array(points))):
        low, high = np.minimum(start, end) - reach, np.maximum(start, end) + reach
        columns = slice(*np.searchsorted(grid.x[0], (low[0], high[0])))
        rows = slice(*np.searchsorted(grid.z[:, 0], (low[1], high[1])))
        x, z, way = grid.x[:, columns] - start[0], grid.z[rows] - start[1], end - start
        share = ((x * way[0] + z * way[1]) / max(way @ way, 1e-12)).clip(0, 1)
        gap = np.hypot(x - share * way[0], z - share * way[1])
        gaps[rows, columns] = np.minimum(gaps[rows, columns], gap)
        if heights is not None:  # legs are blended, or there would be a step inside each bend
            weight = np.maximum(1 - gap / max(reach, 1e-6), 0) ** 2 / (
                gap / max(reach, 1e-6) + 0.05
            )
            sums[rows, columns] += weight * np.interp(share, (0, 1), heights[number : number + 2])
            weights[rows, columns] += weight
    return gaps, sums / np.maximum(weights, 1e-30)
