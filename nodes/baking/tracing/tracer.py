"""Casts rays with Embree, which frees Python's lock: threads may share one tracer."""

from typing import Any

import numpy as np

from ....runtime.assets.model import Model
from ..stage import Stage, stage_of_model
from ..work import extra
from .sampling import Array, Flags, Floats, dot
from .surfaces import Materials, Surface
from .triangles import Hits, Triangles

FAR = 1e37  # the distance of a miss that had no reach
_MOST_HOLES = 64  # that one ray goes through. The next stops it
_MOUNTED = 0.05  # of a panel's width: the most room behind one that is mounted

Reach = Floats | float | None


class Tracer:
    """Rays through a stage or a model. They pass through holes in masks, and hit both sides.

    Glass stops no ray, unless `solid_glass`. Directions are of length 1.

    Attributes:
        size: The diagonal of the bounds, whose middle is `center`.
    """

    def __init__(self, subject: Stage | Model, *, solid_glass: bool = False) -> None:
        self.stage = stage = subject if isinstance(subject, Stage) else stage_of_model(subject)
        self.triangles = triangles = Triangles(stage)
        self.materials = Materials(triangles)
        self.pieces = pieces = triangles.pieces
        axes = triangles.corners.reshape(-1, 3).T.copy() if pieces else np.zeros((3, 1), "f4")
        low, high = axes.min(axis=1), axes.max(axis=1)
        self.center: Floats = (low + high) / 2
        self.size = float(np.linalg.norm(high - low)) or 1.0
        is_solid = [solid_glass or each.material.name not in stage.glass for each in pieces]
        casts = [stage.props[each.prop].casts_shadow for each in pieces]
        solid, casting = (np.array(each, bool)[triangles.owners] for each in (is_solid, casts))
        self._all = _scene(triangles.corners, solid)
        self._casters = self._all if all(casts) else _scene(triangles.corners, solid & casting)
        self._has_holes = bool(self.materials.is_cut.any())
        self.materials.glows_behind[self._mounted_panels()] = False

    def hits(
        self, origins: Floats, directions: Floats, reach: Reach = None, *, shadows: bool = False
    ) -> Hits:
        """What each ray meets first. With `shadows`, only what casts a shadow counts."""
        scene = self._casters if shadows else self._all
        return self._hits(scene, _rays(origins), _rays(directions), reach)

    def blocked(
        self, origins: Floats, directions: Floats, reach: Reach = None, *, shadows: bool = False
    ) -> Flags:
        """Whether each ray meets anything."""
        scene = self._casters if shadows else self._all
        origins, directions = _rays(origins), _rays(directions)
        if self._has_holes:
            return self._hits(scene, origins, directions, reach).triangle >= 0
        reaches = _reaches(reach, len(origins))
        return scene.run(origins, directions, dists=reaches, query="OCCLUDED") >= 0

    def surface(self, hits: Hits, directions: Floats, *, bumps: bool = False) -> Surface:
        """All about hits, of which none is a miss. `materials` has quicker ways to part of it."""
        return self.materials.surface(hits, directions, bumps)

    def lifted(self, points: Floats, faces: Floats, triangles: Array | None = None) -> Floats:
        """Points on surfaces, moved along flat normals just so far that rays can start there."""
        if triangles is None:
            gaps = 2e-6 * (dot(abs(points), abs(faces)) + self.size)
        else:
            gaps = 2 * self.triangles.gaps[triangles]
        return (points + faces * gaps[:, None]).astype(np.float32, copy=False)

    def _mounted_panels(self) -> Array:
        """Glowing triangles close in front of something. Their backs would only make sparks."""
        triangles, materials = self.triangles, self.materials
        rows = np.flatnonzero(materials.two_sided & materials.glows.any(axis=1))
        widths = np.sqrt(np.bincount(triangles.owners, triangles.areas))
        reach, back = _MOUNTED * widths[triangles.owners[rows]], -triangles.faces[rows]
        corners, is_mounted = triangles.corners[rows], np.ones(len(rows), bool)
        middle = corners.mean(axis=1)
        for point in middle, *(0.9 * corners + 0.1 * middle[:, None]).swapaxes(0, 1):
            is_mounted &= self.blocked(self.lifted(point, back, rows), back, reach)
        return rows[is_mounted]

    def _hits(self, scene: Any, origins: Floats, directions: Floats, reach: Reach) -> Hits:
        hits = _cast(scene, origins, directions, reach)
        if not self._has_holes:
            return hits
        rows, last = np.arange(len(origins)), hits
        reaches = np.broadcast_to(np.float32(FAR) if reach is None else reach, len(origins))
        for _ in range(_MOST_HOLES):
            cut = np.flatnonzero(self.materials.is_cut[last.triangle])
            through = cut[self.materials.is_hole(last.picked(cut))]
            if not len(through):
                break
            rows, last = rows[through], last.picked(through)
            ways, faces = directions[rows], self.triangles.faces[last.triangle]
            beyond = np.copysign(self.triangles.gaps[last.triangle], dot(faces, ways))
            starts = last.blend(self.triangles.corners) + faces * beyond[:, None]
            gone = hits.distance[rows]
            last = _cast(scene, starts, ways, np.maximum(reaches[rows] - gone, 0))
            hits.triangle[rows], hits.u[rows], hits.v[rows] = last.triangle, last.u, last.v
            hits.distance[rows] = gone + last.distance
        return hits


def _cast(scene: Any, origins: Floats, directions: Floats, reach: Reach) -> Hits:
    found = scene.run(origins, directions, dists=_reaches(reach, len(origins)), output=True)
    return Hits(found["primID"], found["u"], found["v"], found["tfar"])


def _rays(vectors: Array) -> Floats:
    return np.ascontiguousarray(vectors, np.float32)


def _reaches(reach: Reach, count: int) -> Floats | None:
    """A new array, since embreex writes in the one that it is given."""
    return None if reach is None else np.full(count, np.minimum(reach, FAR), np.float32)


def _scene(corners: Floats, kept: Flags) -> Any:
    # Unless it is robust, rays slip between triangles.
    scene = extra("embreex.rtcore_scene").EmbreeScene(robust=True)
    if len(corners):
        # One that is left out shrinks to a point, so that the others keep their numbers.
        shown = np.where(kept[:, None, None], corners, corners[:, :1])
        extra("embreex.mesh_construction").TriangleMesh(scene, shown)
    ray = np.ones((1, 3), np.float32)
    scene.run(ray, ray)  # the first call builds the tree, which threads must not race to do
    return scene
