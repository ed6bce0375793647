"""A model's triangles, ready for a ray to meet."""

import numpy as np

from ....runtime.terrain import Land, Terrain
from ....runtime.world.intersections import ray_meets_boxes, ray_meets_triangles
from .space import Array

_CORNERS = np.indices((2, 2, 2)).reshape(3, 8).T.astype(bool)
_PAST = 1e-4  # of its size, to get beyond a surface
_MOST_SURFACES = 64
_MOST_GROUND_CELLS = 32  # a side
_RUN = 256  # triangles. A file's own order keeps neighbours together well enough


class Solid:
    """`triangles` is an (n, 3, 3) array. Making one of a large model takes a while."""

    def __init__(self, triangles: Array) -> None:
        self.triangles = triangles
        points = triangles.reshape(-1, 3) if len(triangles) else np.zeros((1, 3))
        starts = np.arange(0, len(points), 3 * _RUN)
        self._lows = np.minimum.reduceat(points, starts)
        self._highs = np.maximum.reduceat(points, starts)
        self.box = np.stack([self._lows.min(axis=0), self._highs.max(axis=0)]).astype(np.float64)
        self.corners = np.where(_CORNERS, self.box[1], self.box[0])

    def distance(self, origin: Array, direction: Array) -> float:
        """To the nearest triangle on a ray, in multiples of its direction."""
        hit = self._hit(origin, direction)
        return hit[0] if hit else np.inf

    def middle(self, origin: Array, direction: Array) -> float:
        """To halfway from where a ray enters to where it is first outside all the pieces again."""
        gap = _PAST * float(np.ptp(self.box, axis=0).max() / np.linalg.norm(direction))
        first, last, depth, start = np.inf, np.inf, 0, 0.0
        for _ in range(_MOST_SURFACES):
            if not (hit := self._hit(origin + start * direction, direction)):
                break
            last = start + hit[0]
            first, start = min(first, last), last + gap
            if not (depth := depth + np.sign(hit[1] @ direction)):
                break
        return (first + last) / 2

    def _hit(self, origin: Array, direction: Array) -> tuple[float, Array] | None:
        met = np.flatnonzero(ray_meets_boxes(origin, direction, self._lows, self._highs) < np.inf)
        rows = (met[:, None] * _RUN + np.arange(_RUN)).ravel()
        if not len(near := self.triangles[rows[rows < len(self.triangles)]]):
            return None
        return ray_meets_triangles(origin, direction, near.transpose(1, 2, 0))


class Ground(Solid):
    """A terrain. Rays meet its own cells, and `triangles` only outline it."""

    def __init__(self, terrain: Terrain) -> None:
        down, across = (max((each - 1) // _MOST_GROUND_CELLS, 1) for each in terrain.heights.shape)
        mesh = Terrain(terrain.heights[::down, ::across], terrain.size).mesh()
        super().__init__(mesh.positions[mesh.indices])
        self.terrain, self.box = terrain, terrain.box.astype(np.float64)
        self.corners = np.where(_CORNERS, self.box[1], self.box[0])

    def _hit(self, origin: Array, direction: Array) -> tuple[float, Array] | None:
        if (far := (land := Land(self.terrain)).ray(origin, direction)) is None:
            return None
        return far, land.normals(origin + far * direction)
