"""A stage's triangles in the world, as flat tables."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....runtime.assets.model import Material, Mesh
from ..stage import Stage
from .sampling import Array, Flags, Floats, Rows, dot, unit


class Hits(NamedTuple):
    """Where rays ended. A point is corner 0 times 1 - u - v, plus corner 1 times u, and 2 times v.

    A miss has the triangle -1, so a table with one spare row at its end needs no mask.
    """

    triangle: Rows
    u: Floats
    v: Floats
    distance: Floats

    def picked(self, rows: Rows | Flags) -> "Hits":
        """Some of them."""
        return Hits(self.triangle[rows], self.u[rows], self.v[rows], self.distance[rows])

    def blend(self, table: Array) -> Floats:
        """The values at the hits, from a (triangles, 3, k) table of those at corners."""
        weights = np.stack([1 - self.u - self.v, self.u, self.v], axis=1)
        return np.einsum("ij,ijk->ik", weights, table.take(self.triangle, axis=0))


class Piece(NamedTuple):
    """One place of one part of one prop. Its triangles and their corners are in its mesh's order.

    Attributes:
        prop: Its number in the stage, as `part` is in the model and `instance` in the part.
        rows: Of its triangles, in the tables.
        matrix: From the mesh to the world.
    """

    prop: int
    part: int
    instance: int
    rows: slice
    mesh: Mesh
    material: Material
    matrix: Floats


class Triangles:
    """Tables with a row for each triangle. Points and lines are left out.

    Attributes:
        corners: (t, 3, 3), as `normals` are.
        faces: (t, 3) unit normals of their fronts, also under a matrix that mirrors.
        gaps: How far off each a ray must start, lest rounding put it behind.
        owners: The number of each one's piece.
    """

    def __init__(self, stage: Stage) -> None:
        self.pieces = list(_pieces(stage))
        self.count = self.pieces[-1].rows.stop if self.pieces else 0
        self.corners: Floats = np.empty((self.count, 3, 3), np.float32)
        self.normals: Floats = np.empty_like(self.corners)
        self.owners = np.empty(self.count, np.int32)
        signs = np.empty(self.count)
        for number, (*_, rows, mesh, _, matrix) in enumerate(self.pieces):
            linear = matrix[:3, :3].astype(np.float64)
            self.corners[rows] = (mesh.positions @ linear.T + matrix[:3, 3])[mesh.indices]
            cofactors = np.cross(linear[[1, 2, 0]], linear[[2, 0, 1]])
            sign = -1 if linear[0] @ cofactors[0] < 0 else 1
            cofactors *= sign / (np.abs(cofactors).max() or 1)
            self.normals[rows] = unit(mesh.normals @ cofactors.T)[mesh.indices]
            self.owners[rows], signs[rows] = number, sign
        a, b, c = self.corners.astype(np.float64).transpose(1, 0, 2)
        crossed = np.cross(b - a, c - a) * signs[:, None]
        lengths = np.sqrt(dot(crossed, crossed))
        self.areas: Floats = (lengths / 2).astype(np.float32)
        self.faces: Floats = (crossed / np.where(lengths, lengths, 1)[:, None]).astype(np.float32)
        # Rounding grows with the coordinates that lie along the normal, and with the size.
        furthest = np.maximum(np.maximum(abs(a), abs(b)), abs(c))
        sizes = np.sqrt(np.maximum(dot(b - a, b - a), dot(c - a, c - a)))
        gaps = 1e-6 * (dot(furthest, abs(self.faces)) + sizes)
        self.gaps: Floats = gaps.astype(np.float32)


def _pieces(stage: Stage) -> Iterator[Piece]:
    first = 0
    for number, prop in enumerate(stage.props):
        for place, part in enumerate(prop.model.parts):
            count, sides = part.mesh.indices.shape
            for instance, matrix in enumerate(part.matrices if count and sides == 3 else ()):
                rows, first = slice(first, first + count), first + count
                placed = prop.matrix @ matrix
                yield Piece(number, place, instance, rows, part.mesh, part.material, placed)
