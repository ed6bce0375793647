"""Where a ray meets a terrain. It looks only at the cells that the ray passes over."""

import math

import numpy as np

from ..world.intersections import ray_meets_boxes
from .grids import Doubles, on_triangles
from .terrain import Terrain

_MARGIN = 1e-3  # metres above and below, so that level ground has a box with some height


def ray_meets(
    terrain: Terrain, pose: Doubles, origin: Doubles, way: Doubles, reach: float
) -> float | None:
    """How many lengths of `way` it is to the first triangle that it meets, from either side."""
    if not np.linalg.det(pose):
        return None
    inverse, grid = np.linalg.inv(pose), terrain.grid
    cell = np.array([grid.spacing[0], 1, grid.spacing[1]])
    low, high = terrain.box.astype(float) + np.array([[0, -_MARGIN, 0], [0, _MARGIN, 0]])
    start, step = inverse[:3, :3] @ origin + inverse[:3, 3], inverse[:3, :3] @ way
    first = ray_meets_boxes(start, step, low[None], high[None])[0]
    moves = np.abs(step) > 1e-100
    last = ((np.where(step > 0, high, low) - start)[moves] / step[moves]).min(initial=reach)
    if not first <= last < math.inf:
        return None
    (column, height, row), (across, up, down) = (start - low * (1, 0, 1)) / cell, step / cell
    # Between one edge of a triangle and the next, the ray's height over the ground is linear.
    times = [np.array([first, last])]
    for at, speed in (column, across), (row, down), (column + row, across + down):
        ends = sorted((at + speed * first, at + speed * last))
        if ends[0] < ends[1]:
            times.append((np.arange(math.ceil(ends[0]), math.floor(ends[1]) + 1) - at) / speed)
    when = np.sort(np.concatenate(times))
    ground, _, _ = on_triangles(terrain.heights, column + across * when, row + down * when)
    gaps = height + up * when - ground
    if not len(crossings := np.flatnonzero(gaps[:-1] * gaps[1:] <= 0)):
        return None
    (before, after), (then, later) = (each[crossings[0] :][:2] for each in (gaps, when))
    return float(then + (later - then) * before / (before - after or 1))
