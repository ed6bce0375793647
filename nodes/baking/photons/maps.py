"""Turns photons back into light, by how densely they lie."""

from typing import Any

import numpy as np

from ..tracing.sampling import Floats, dot
from .flying import Landed

NEIGHBOURS = 64
_BATCH = 4096


def _tree(points: Floats) -> Any:
    from scipy.spatial import KDTree

    return KDTree(points, balanced_tree=False, compact_nodes=False)


class PhotonMap:
    """Photons that can be looked for round a point, no further off than `reach`."""

    def __init__(self, photons: Landed, reach: float) -> None:
        self.photons, self._reach, self._tree = photons, reach, _tree(photons.position)

    def light(self, points: Floats, faces: Floats) -> Floats:
        """(n, 3). Photons on the far side of a wall don't count."""
        found, last = np.zeros((len(points), 3), np.float32), len(self.photons.power) - 1
        for first in range(0, len(points) if last >= 0 else 0, _BATCH):
            rows = slice(first, first + _BATCH)
            far, near = self._tree.query(points[rows], NEIGHBOURS, distance_upper_bound=self._reach)
            square = np.clip(far, 1e-6 * self._reach, self._reach).astype(np.float32) ** 2
            near, widest = np.minimum(near, last), square[:, -1:]
            # Distances are as if corners were unfolded flat, or those would be too bright.
            own = self.photons.face.take(near, axis=0)
            offsets = self.photons.position.take(near, axis=0) - points[rows, None]
            folds = 2 * abs(dot(offsets, own) * dot(offsets, faces[rows, None]))
            # Epanechnikov's kernel, which keeps a caustic's edge, and gives the last one nothing.
            weights = np.maximum(1 - (square + folds) / widest, 0) * (2 / np.pi / widest)
            weights *= (dot(own, faces[rows, None]) > -0.3) & (far > 0)  # not a site's own photon
            found[rows] = (weights[:, None] @ self.photons.power.take(near, axis=0))[:, 0]
        return found


class LightCache:
    """Light that has been worked out at some sites. A point takes its nearest's (Christensen)."""

    def __init__(self, sites: Landed, light: Floats, reach: float) -> None:
        self._reach, self._light = reach, np.vstack([light, np.zeros((1, 3), np.float32)])
        self._tree = _tree(self._keys(sites.position, sites.face))
        self._sites = np.vstack([sites.position, np.zeros((1, 3), np.float32)])
        self._usual = np.quantile(self._light, 0.25, axis=0).astype(np.float32)

    def light(self, points: Floats, faces: Floats) -> Floats:
        """(n, 3). It is 0 where no site that faces the same way is in reach."""
        keys = self._keys(points, faces)
        far, near = self._tree.query(keys, eps=0.5, distance_upper_bound=self._reach)
        light = self._light.take(near, axis=0)
        # A site behind the surface is on another, maybe far brighter: the ceiling above a lamp.
        hidden = dot(points - self._sites.take(near, axis=0), faces) > 0.2 * far
        light[hidden] = np.minimum(light[hidden], self._usual)
        return light

    def _keys(self, points: Floats, faces: Floats) -> Floats:
        return np.hstack([points, faces * self._reach])
