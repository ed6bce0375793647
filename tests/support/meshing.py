"""Slow and plain checks of what a terrain algorithm gives."""

import numpy as np
from pyglm import glm

from wirework.runtime.render import Viewer
from wirework.runtime.render.lenses import projection_matrix
from wirework.runtime.terrain import Land, Terrain
from wirework.runtime.world import Camera


def hills(rows, columns, seed=0):
    """Smooth on one side and rough on the other, with a spike and a cliff."""
    random, (z, x) = np.random.default_rng(seed), np.indices((rows, columns))
    heights = 3 * np.sin(x / 9 + seed) * np.cos(z / 13) + 2.0 * (z > 0.8 * rows)
    heights += random.normal(size=x.shape) * 0.3 * (x / columns) ** 3
    heights[rows // 3, columns // 3] += 2
    return Terrain(heights.astype(np.float32), (columns - 1.0, 1.25 * (rows - 1)))


def viewer(eye, target, lens=None, size=(160, 90)):
    eye, lens = glm.vec3(*eye), lens or Camera(60, 0.05, 4000)
    view = glm.lookAt(eye, glm.vec3(*target), glm.vec3(0, 1, 0))
    forward = glm.normalize(glm.vec3(*target) - eye)
    return Viewer(eye, forward, lens, size, view, projection_matrix(lens, size[0] / size[1]), 0, 0)


def wanderings(land, count, seed=0):
    """Eyes above the ground or beside it, and the points on it that they look at."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        own = random.uniform(-0.5, 0.5, (2, 2)) * land.terrain.size * [[1.3], [1]]
        points = (np.insert(own, [1, 2], [0, 1], axis=1) @ land.matrix.T)[:, :3]
        points[:, 1] = land.heights(points)
        points[0, 1] += max(land.terrain.size) * random.uniform(0.15, 0.7) ** 2
        yield points.tolist()


def corners_of(pieces):
    """(n, 3, 3)."""
    return np.concatenate([each.positions[each.triangles] for each in pieces]).astype(float)


def spots_of(terrain, corners):
    """Their columns and rows."""
    return np.rint(np.stack(Land(terrain).spots(corners), -1)).astype(int)


def areas_of(spots):
    """In cells, from above. A wall has none, and one that faces down has less."""
    (ax, az), (bx, bz) = (spots[:, 1] - spots[:, 0]).T, (spots[:, 2] - spots[:, 0]).T
    return (az * bx - ax * bz) / 2


def open_edges(terrain, corners):
    """(n, 2, 3): those within the terrain that no other triangle has the other way round."""
    edges = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2, 3)
    keys = spots_of(terrain, edges) @ [1, 1 << 14]
    is_shared = np.isin(keys @ [1, 1 << 28], keys @ [1 << 28, 1])
    spots, last = spots_of(terrain, edges), np.array(terrain.heights.shape[::-1]) - 1
    is_outer = ((spots == 0).all(axis=1) | (spots == last).all(axis=1)).any(axis=1)
    return edges[~is_shared & ~is_outer]


def surface_of(terrain, corners):
    """The lowest and highest that some triangles are, at each half cell."""
    spots = 2 * spots_of(terrain, corners)
    spots, heights = (each[areas_of(spots) != 0] for each in (spots, corners[..., 1]))
    shape = 2 * np.array(terrain.heights.shape) - 1
    low, high = np.full(shape, np.inf), np.full(shape, -np.inf)
    sides = np.ptp(spots, axis=1).max(axis=1)
    for side in np.unique(sides):
        own, tops = spots[sides == side], heights[sides == side]
        points = own.min(axis=1)[:, None] + np.indices((side + 1, side + 1)).reshape(2, -1).T
        x, z = np.moveaxis(own[:, None] - points[:, :, None], -1, 0)
        weights = np.roll(z, -1, 2) * np.roll(x, -2, 2) - np.roll(x, -1, 2) * np.roll(z, -2, 2)
        is_within = (weights >= 0).all(axis=2)
        found = ((weights * tops[:, None]).sum(axis=2) / weights.sum(axis=2))[is_within]
        np.minimum.at(low, tuple(points[is_within].T[::-1]), found)
        np.maximum.at(high, tuple(points[is_within].T[::-1]), found)
    return low, high


def cracks_in(terrain, pieces):
    """How many points lie on a gap that no wall covers, on a T-junction, or on no triangle."""
    corners = corners_of(pieces)
    areas, (rows, columns) = areas_of(spots_of(terrain, corners)), terrain.heights.shape
    assert (areas >= 0).all()
    low, high = surface_of(terrain, corners)
    if areas.sum() != (rows - 1) * (columns - 1) or np.isinf(low).any():
        return max(np.isinf(low).sum(), 1)
    walls = {}
    for wall in corners[areas == 0]:
        for start, end in zip(wall, np.roll(wall, -1, axis=0), strict=True):
            walls[*end, *start] = np.ptp(wall[:, 1][(wall[:, ::2] == start[::2]).all(axis=1)]) or (
                np.ptp(wall[:, 1][(wall[:, ::2] == end[::2]).all(axis=1)])
            )
    count, edges = 0, open_edges(terrain, corners[areas > 0])
    for edge, (start, end) in zip(edges, 2 * spots_of(terrain, edges), strict=True):
        steps = np.abs(end - start).max() + 1
        column, row = np.rint(np.linspace(start, end, steps)).astype(int).T
        hem = np.linspace(*edge[:, 1], steps) - walls.get(tuple(edge.ravel()), -np.inf)
        count += (hem >= low[row, column]).sum()
    return count + (0 if walls else (high - low > 1e-4).sum())


def pixels_off(land, pieces, camera):
    """The farthest on screen that a point in view is from where the full grid has it."""
    terrain, worst = land.terrain, 0.0
    row, column = np.indices(2 * np.array(terrain.heights.shape) - 1).reshape(2, -1)
    (across, down), (width, depth) = terrain.grid.spacing, terrain.size
    points = np.stack([(column * across - width) / 2, 0 * row, (row * down - depth) / 2, row**0], 1)
    to_clip = np.array(camera.view_projection.to_list()).T @ land.matrix

    def on_screen(heights):
        points[:, 1] = heights.ravel()
        clip = points @ to_clip.T
        return clip[:, :2] / clip[:, 3:] * camera.size / 2, (np.abs(clip) <= clip[:, 3:]).all(1)

    true, is_seen = on_screen(Land(terrain).heights(points[:, :3]))
    for heights in surface_of(terrain, corners_of(pieces)):
        drawn, is_drawn = on_screen(heights)
        worst = np.hypot(*(drawn - true)[is_seen & is_drawn].T).max(initial=worst)
    return worst
