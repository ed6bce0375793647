"""Rivers and rockfall, on whole arrays.

Rain follows the steepest way down, and cuts by the stream power law: by the slope, times the root
of the area that drains through a place. What it cuts settles downstream. Coarse grids come first,
which makes the main valleys, and each finer one adds their branches.
"""

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .filters import blurred, resampled
from .grids import Floats, Grid
from .noise import chances
from .shaping import warped

Cells = NDArray[np.intp]

_AROUND = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
_STAGES = (8, 14), (4, 14), (2, 14), (1, 16)  # how many times as coarse a grid, and its showers
_CUTTING = 0.02  # of the drop to the next cell, in one shower, by one cell's rain
_CREEP = 0.03  # how far each shower rounds the land off
_MARGIN = 16  # cells of land that are added all round, so that streams run off the edges


def rained_on(grid: Grid, heights: Floats, strength: float, deposit: float, seed: int) -> Floats:
    """(3, rows, columns): the change in height, and masks of the streams and of the sediment."""
    (wide, deep), heights = grid.spacing, np.pad(heights, _MARGIN, "reflect", reflect_type="odd")
    grid = Grid(
        grid.width + 2 * _MARGIN * wide, grid.depth + 2 * _MARGIN * deep, *heights.shape[::-1]
    )
    change = np.zeros((2, 2), np.float32)
    wetness = settled = np.zeros(grid.shape, np.float32)
    for coarseness, showers in _STAGES:
        rows, columns = ((each - 1) // coarseness + 1 for each in grid.shape)
        own = grid._replace(rows=rows, columns=columns)
        plain = resampled(heights, own.shape)
        land = plain + resampled(change, own.shape)
        wetness, settled = np.zeros((2, *own.shape), np.float32)
        for shower in range(showers):
            dice = chances(seed, coarseness, shower, np.arange(land.size)).reshape(own.shape)
            land, area, gain = _shower(own, land, strength, deposit, dice)
            wetness += area / showers
            settled += gain
        # Streams that still run along the grid are bent.
        cell = min(own.spacing)
        bent = functools.partial(
            warped, own, distance=2.2 * cell, size=17 * cell, seed=seed + coarseness
        )
        change = bent(land) - plain
        if coarseness == 1:
            wetness = bent(wetness)
    streams = (np.sqrt(np.sqrt(wetness)) - 1.6) / 3
    sediment = blurred(settled, 1, 1) / (0.1 * min(grid.spacing))
    results = np.stack([change, streams.clip(0, 1), sediment.clip(0, 1)])
    return results[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]


def _shower(
    grid: Grid, land: Floats, strength: float, deposit: float, dice: Floats
) -> tuple[Floats, Floats, Floats]:
    """The new land, how many cells drain through each, and how much each has risen."""
    leaps = list(_leaps(_outlets(grid, land, dice)))
    area = _gathered(np.ones(land.size), leaps)
    # Each cell goes some way to where the next one ends up, so that none is cut below it.
    force = np.sqrt(area) * (_CUTTING * strength)
    share, draining = np.zeros(land.size), leaps[0][0]
    share[draining] = (force / (1 + force))[draining]
    cut = land.ravel() * (1 - share)
    for cells, ends in leaps:
        cut[cells] += share[cells] * cut[ends]
        share[cells] *= share[ends]
    load = _gathered(land.ravel() - cut, leaps) / area
    after = (cut + deposit * load).astype(np.float32).reshape(grid.shape)
    after += (blurred(after, 1, 1) - after) * (_CREEP * min(strength, 4))
    return after, area.astype(np.float32).reshape(grid.shape), np.maximum(after - land, 0)


def _outlets(grid: Grid, land: Floats, dice: Floats) -> Cells:
    """The neighbour that each cell drains to, or itself. Dice keep streams off the grid's axes."""
    (rows, columns), (wide, deep) = grid.shape, grid.spacing
    beside = np.pad(land, 1, constant_values=np.inf)
    steepest, steps = np.zeros_like(land), np.zeros(grid.shape, np.intp)
    for number, (down, across) in enumerate(_AROUND):
        drop = land - beside[1 + down :, 1 + across :][:rows, :columns]
        drop *= (np.roll(dice, 7 * number) * 0.6 + 1) / math.hypot(down * deep, across * wide)
        np.copyto(steps, down * columns + across, where=drop > steepest)
        np.maximum(steepest, drop, out=steepest)
    return np.arange(land.size) + steps.ravel()


def _leaps(outlets: Cells) -> Iterator[tuple[Cells, Cells]]:
    """The cells that have another 1, 2, 4… steps downstream, and those others."""
    ends = np.where(outlets == np.arange(len(outlets)), -1, outlets)
    cells = np.flatnonzero(ends >= 0)
    while True:
        yield cells, (reached := ends[cells])
        ends[cells] = further = ends[reached]
        if not len(cells := cells[further >= 0]):
            return


def _gathered(amounts: Any, leaps: list[tuple[Cells, Cells]]) -> Any:
    """Each cell's own amount, and those of all the cells upstream."""
    for cells, ends in leaps:
        amounts = amounts + np.bincount(ends, amounts[cells], len(amounts))
    return amounts


def crumbled(grid: Grid, heights: Floats, angle: float, reach: float) -> Floats:
    """(2, rows, columns): the change as steep ground slides down, and a mask of the scree."""
    land, (wide, deep) = heights.copy(), grid.spacing
    rows, columns = grid.shape
    for _ in range(min(math.ceil(2 * (reach / min(wide, deep)) ** 2), 400)):
        moved = np.zeros_like(land)
        for down, across in _AROUND[4:]:
            here = np.s_[: rows - down, max(-across, 0) : columns - max(across, 0)]
            there = np.s_[down:, max(across, 0) : columns - max(-across, 0)]
            drop = land[here] - land[there]
            most = math.tan(math.radians(angle)) * math.hypot(down * deep, across * wide)
            slide = (drop - drop.clip(-most, most)) * 0.12
            moved[here] -= slide
            moved[there] += slide
        if not moved.any():
            break
        land += moved
    change = land - heights
    return np.stack([change, (change / (0.25 * min(wide, deep))).clip(0, 1)])


def changed(grid: Grid, heights: Floats, results: Floats, mask: Floats | None) -> Floats:
    """Heights with the change that one of those found, on whatever grid it ran."""
    change = resampled(results[0], grid.shape)
    return heights + (change if mask is None else change * mask.clip(0, 1))


def traces(grid: Grid, results: Floats, number: int, mask: Floats | None) -> Floats:
    """One of its masks."""
    found = resampled(results[number], grid.shape)
    return found if mask is None else found * mask.clip(0, 1)
