"""Terrains where they lie in the world, and what they are like at arrays of points."""

import functools
import math
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyglm import glm

from ..assets.model import placed_corners
from ..world import GameObject, View, World
from .grids import Doubles, blended, on_triangles
from .rays import ray_meets
from .terrain import Terrain

_SLACK = 1e-4  # of a cell: a point on the very edge is on the terrain
_PROBES = 65

_lying: WeakKeyDictionary[GameObject, "Land"] = WeakKeyDictionary()


class Foothold(NamedTuple):
    """The terrain above or below one point."""

    height: float
    rise_x: float  # for a metre along the world's X
    rise_z: float
    row: int  # of the nearest sample
    column: int
    terrain: Terrain


class Land:
    """A terrain that is moved, turned about Y and scaled, but never tilted.

    Points are in world space: (..., 3), whose Y is ignored, or (..., 2) of X and Z. Past the edge,
    each answer is that of the nearest point on it.
    """

    def __init__(self, terrain: Terrain, pose: glm.mat4 | None = None, path: str = "") -> None:
        self.terrain, self.path = terrain, path
        self.pose = glm.mat4() if pose is None else pose

    @functools.cached_property
    def matrix(self) -> Doubles:
        """`pose`, for column vectors."""
        return np.array(self.pose.to_list()).T

    @functools.cached_property
    def _to_grid(self) -> Doubles:
        """(2, 3): from the world's X, Z and 1 to a column and a row."""
        grid, level = self.terrain.grid, self.matrix[np.ix_((0, 2, 3), (0, 2, 3))]
        across, down = grid.spacing
        cells = [[1 / across, 0, (grid.columns - 1) / 2], [0, 1 / down, (grid.rows - 1) / 2]]
        return cells @ np.linalg.pinv(level).astype(np.float64)

    def spots(self, points: ArrayLike) -> tuple[Doubles, Doubles]:
        """The column and the row of each point, with fractions."""
        given = np.asarray(points, np.float64)
        x, z = given[..., 0], given[..., -1]
        columns, rows = (a * x + b * z + c for a, b, c in self._to_grid)
        return np.nan_to_num(columns, nan=-1.0), np.nan_to_num(rows, nan=-1.0)

    def holds(self, points: ArrayLike) -> NDArray[np.bool_]:
        """Which are above or below it."""
        (columns, rows), grid = self.spots(points), self.terrain.grid
        is_within = (columns <= grid.columns - 1 + _SLACK) & (rows <= grid.rows - 1 + _SLACK)
        return is_within & (np.minimum(columns, rows) >= -_SLACK)

    def heights(self, points: ArrayLike) -> Doubles:
        """The world's Y on the very triangles of the full grid, which are the collider's."""
        own, _, _ = on_triangles(self.terrain.heights, *self.spots(points))
        return own * self.matrix[1, 1] + self.matrix[1, 3]

    def normals(self, points: ArrayLike) -> Doubles:
        """(..., 3): those triangles' unit normals."""
        _, *rises = on_triangles(self.terrain.heights, *self.spots(points))
        falls = np.stack(rises, axis=-1) @ self._to_grid[:, :2] * -self.matrix[1, 1]
        normals = np.insert(falls, 1, 1.0, axis=-1)
        return normals / np.linalg.norm(normals, axis=-1, keepdims=True)

    def slopes(self, points: ArrayLike) -> Doubles:
        """In degrees from level."""
        return np.degrees(np.arccos(self.normals(points)[..., 1].clip(max=1)))

    def shares(self, points: ArrayLike) -> Doubles:
        """(..., layers): how much of each of `terrain.layers` shows, by its rules and paint."""
        return np.moveaxis(blended(self.terrain.shares, *self.spots(points)), 0, -1) / 255

    def _under(self, x: float, z: float) -> "Foothold | None":
        """The same for one point, twenty times as fast, or None if that is off it."""
        (a, b, c, d, e, f, stretch, lift), heights = self._numbers, self.terrain.heights
        column, row, (rows, columns) = a * x + b * z + c, d * x + e * z + f, heights.shape
        if not (-_SLACK <= column <= columns - 1 + _SLACK and -_SLACK <= row <= rows - 1 + _SLACK):
            return None
        left, top = min(int(column), columns - 2), min(int(row), rows - 2)
        across, down = column - left, row - top
        right, below = heights.item(top, left + 1), heights.item(top + 1, left)
        if across + down > 1:
            corner = heights.item(top + 1, left + 1)
            by_column, by_row, across, down = corner - below, corner - right, across - 1, down - 1
        else:
            corner = heights.item(top, left)
            by_column, by_row = right - corner, below - corner
        height = (corner + by_column * across + by_row * down) * stretch + lift
        rises = (by_column * a + by_row * d) * stretch, (by_column * b + by_row * e) * stretch
        return Foothold(height, *rises, round(row), round(column), self.terrain)

    @functools.cached_property
    def _numbers(self) -> list[float]:
        return [*self._to_grid.ravel().tolist(), *self.matrix[1, 1::2].tolist()]

    def ray(self, origin: ArrayLike, direction: ArrayLike, reach: float = math.inf) -> float | None:
        """How many lengths of `direction` it is to where a ray first meets it, from either side."""
        start, way = np.asarray(origin, np.float64), np.asarray(direction, np.float64)
        return ray_meets(self.terrain, self.matrix, start, way, reach)

    def _is_within(self, planes: Doubles) -> bool:
        """Whether its box is wholly behind none of some planes."""
        return bool((self.corners() @ planes[:, :3].T + planes[:, 3]).max(axis=0).min() >= 0)

    def _reaches(self, middle: Doubles, half: Doubles, is_round: bool) -> bool:
        """Whether a ball, or a box that is square to the world, touches it or lies under it.

        It is exact straight under the middle, and elsewhere goes by up to `_PROBES` samples a side.
        """
        half, grid = half.clip(max=1e30), self.terrain.grid
        spots = self.spots(middle + half * [[-1, 0, -1], [-1, 0, 1], [1, 0, -1], [1, 0, 1]])
        lines = []
        for ends, count in zip(spots, (grid.columns, grid.rows), strict=True):
            each = ends.clip(0, count - 1)
            first, last = math.floor(each.min()), math.ceil(each.max())
            lines.append(np.linspace(first, last, min(last - first + 1, _PROBES), dtype=np.intp))
        samples = self.terrain.positions(lines[1][:, None], lines[0])
        gaps = samples @ self.matrix[:3, :3].T + self.matrix[:3, 3] - middle
        if under := self._under(middle[0], middle[2]):
            gaps = np.vstack([gaps, [0, under.height - middle[1], 0]])
        gaps[:, 1] = gaps[:, 1].clip(max=0)
        if is_round:
            return bool(np.linalg.norm(gaps, axis=1).min() <= half[0])
        return bool((np.abs(gaps) <= half).all(axis=1).any())

    def corners(self) -> Doubles:
        """(8, 3): those of the box round it."""
        return placed_corners(self.terrain.box, self.matrix[None].astype(np.float32)).astype(float)


def lands_of(source: View | World) -> list[Land]:
    """The terrains that show in a view, or all those of a world, in the order of their paths."""
    if isinstance(source, World):
        return source.lands()
    lands = [Land(e.data, e.pose, e.path) for e in source.fixtures if type(e.data) is Terrain]
    return sorted(lands, key=lambda each: each.path)


def land_at(terrain: Terrain, thing: GameObject) -> Land:
    """It is the same one for as long as its object stays where it is."""
    land, pose = _lying.get(thing), thing.matrix()
    if land is None or land.terrain is not terrain or land.pose != pose:
        land = _lying[thing] = Land(terrain, pose, thing.path)
    return land


def foothold(lands: Iterable[Land], x: float, z: float) -> Foothold | None:
    """That on the highest terrain, if any is there."""
    highest = None
    for land in lands:
        if (found := land._under(x, z)) and (highest is None or found.height > highest.height):
            highest = found
    return highest


def ground_heights(lands: Iterable[Land], points: ArrayLike) -> Doubles:
    """The height of the highest terrain at each point, or NaN where there is none."""
    highest = np.full(np.shape(points)[:-1], np.nan)
    for land in lands:
        highest = np.fmax(highest, np.where(land.holds(points), land.heights(points), np.nan))
    return highest
