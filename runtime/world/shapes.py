"""What logic knows of a model: its bounds and triangles, read with no images and no GPU."""

import functools

import numpy as np
from numpy.typing import NDArray

from ..assets.following import Following
from ..assets.loading import load_geometry
from ..assets.model import Mesh, Model
from .intersections import Doubles, ray_meets_boxes, ray_meets_triangles
from .transforms import Floats

_TRIANGLES_IN_A_RUN = 64


class Shape:
    """One model, in its own space."""

    def __init__(self, model: Model) -> None:
        self.parts, self.material_names = model.parts, set(model.materials())
        self._runs = functools.cache(_in_runs)
        points = model.corners() if model.parts else np.zeros((1, 3), np.float32)
        self.box: Floats = np.stack([points.min(axis=0), points.max(axis=0)])

    def ray(self, origin: Doubles, direction: Doubles) -> tuple[float, Doubles] | None:
        """How many lengths of `direction` away its nearest triangle is, and that one's normal."""
        nearest = None
        for mesh, inverses in self._places:
            triangles, lows, highs = self._runs(mesh)
            for inverse in inverses:
                start, way = inverse[:3, :3] @ origin + inverse[:3, 3], inverse[:3, :3] @ direction
                if not len(near := triangles[ray_meets_boxes(start, way, lows, highs) < np.inf]):
                    continue
                corners = mesh.positions.take(near.reshape(-1, 3).T, axis=0).transpose(0, 2, 1)
                hit = ray_meets_triangles(start, way, np.ascontiguousarray(corners))
                if hit and (nearest is None or hit[0] < nearest[0]):
                    nearest = hit[0], hit[1] @ inverse[:3, :3]
        return nearest

    @functools.cached_property
    def _places(self) -> list[tuple[Mesh, NDArray[np.floating]]]:
        """Each mesh of triangles, and the matrices into the spaces of its copies."""
        solid = (part for part in self.parts if part.mesh.indices.shape[1] >= 3)
        placed = ((part.mesh, part.matrices.astype(np.float64)) for part in solid)
        return [(mesh, np.linalg.inv(each[np.linalg.det(each) != 0])) for mesh, each in placed]


def _in_runs(mesh: Mesh) -> tuple[NDArray[np.uint32], Floats, Floats]:
    """Its triangles in runs of neighbours, with each run's bounds, so that a ray tests few."""
    cells = (mesh.positions[mesh.indices[:, 0]] - mesh.box[0]) / np.ptp(mesh.box, axis=0).clip(1e-9)
    cells = (cells * 255).astype(np.int64)
    morton = sum(((cells >> bit) & 1) @ (1 << 3 * bit + np.arange(3)) for bit in range(8))
    order = np.pad(np.argsort(morton), (0, -len(cells) % _TRIANGLES_IN_A_RUN), "edge")
    triangles = mesh.indices[order].reshape(-1, 3 * _TRIANGLES_IN_A_RUN)
    corners = mesh.positions[triangles]
    return triangles, corners.min(axis=1), corners.max(axis=1)


# A model file's shape, which is read again only once it has changed. Raises `AssetError`.
shape_of = Following(lambda path: Shape(load_geometry(path)), most=256)
