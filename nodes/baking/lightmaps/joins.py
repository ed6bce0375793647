"""The edges along which a surface goes smoothly on, so that its light must too."""

import numpy as np

from ....runtime.assets.model import Floats
from ..geometry.joining import welded
from ..tracing.sampling import Rows, dot

_SMOOTH = 0.95  # the cosine of the sharpest crease that light is blended over


def joins(corners: Floats, normals: Floats) -> Rows:
    """(joins, 2 sides, 2 ends) numbers of corners, counted through (triangles, 3, 3) tables."""
    points = welded(corners.reshape(-1, 3))[1].astype(np.int64)
    edges = np.arange(len(points)).reshape(-1, 3)[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2)
    edges = np.where((points[edges[:, 0]] > points[edges[:, 1]])[:, None], edges[:, ::-1], edges)
    keys = points[edges] @ np.array([len(points), 1])
    order = keys.argsort(kind="stable")
    same = np.flatnonzero(np.diff(keys[order]) == 0)
    pairs = edges[np.stack([order[same], order[same + 1]], axis=1)]
    facing = normals.reshape(-1, 3)[pairs]
    return pairs[(dot(facing[:, 0], facing[:, 1]) > _SMOOTH).all(axis=1)]
