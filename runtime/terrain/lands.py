"""Terrains where they lie in the world, and what they are like at arrays of points."""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyglm import glm

from .grids import Doubles, blended, on_triangles
from .terrain import Terrain

if TYPE_CHECKING:
    from ..world import View, World

_SLACK = 1e-4  # of a cell: a point on the very edge is on the terrain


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
        return cells @ np.linalg.pinv(level)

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


def lands_of(source: "View | World") -> list[Land]:
    """The terrains that show in a view, or all those of a world, in the order of their paths."""
    fixtures: Any = source.fixtures
    if isinstance(fixtures, dict):
        world: Any = source
        things = (world.objects[row] for row, each in fixtures.items() if type(each) is Terrain)
        lands = [Land(each.fixture, each.matrix(), each.path) for each in things]
    else:
        lands = [Land(e.data, e.pose, e.path) for e in fixtures if type(e.data) is Terrain]
    return sorted(lands, key=lambda each: each.path)


def ground_heights(lands: Iterable[Land], points: ArrayLike) -> Doubles:
    """The height of the highest terrain at each point, or NaN where there is none."""
    highest = np.full(np.shape(points)[:-1], np.nan)
    for land in lands:
        highest = np.fmax(highest, np.where(land.holds(points), land.heights(points), np.nan))
    return highest
