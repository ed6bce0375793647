"""A model's triangles, ready for a ray to meet."""

import numpy as np

from ....runtime.world.intersections import ray_meets_boxes, ray_meets_triangles
from .space import Array

_CORNERS = np.indices((2, 2, 2)).reshape(3, 8).T.astype(bool)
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
        met = np.flatnonzero(ray_meets_boxes(origin, direction, self._lows, self._highs) < np.inf)
        rows = (met[:, None] * _RUN + np.arange(_RUN)).ravel()
        if not len(near := self.triangles[rows[rows < len(self.triangles)]]):
            return np.inf
        hit = ray_meets_triangles(origin, direction, near.transpose(1, 2, 0))
        return hit[0] if hit else np.inf
