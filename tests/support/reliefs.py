"""Pairs of coarse and detailed meshes whose shapes have formulas."""

import numpy as np

from support.material_probes import unit
from wirework.runtime.assets.model import Material, Mesh, Model, Part


def sheet(shape, columns, rows=None, uv=lambda u, v: (u, v)):
    """`shape(u, v)` gives x, y and z over a grid. Seen from the front, u goes right and v down."""
    rows = rows or columns
    v, u = np.indices((rows + 1, columns + 1)).reshape(2, -1) / [[rows], [columns]]

    def at(u, v):
        return np.stack(np.broadcast_arrays(*shape(u, v)), axis=1)

    across, up = at(u + 1e-5, v) - at(u - 1e-5, v), at(u, v - 1e-5) - at(u, v + 1e-5)
    first = np.arange(len(u)).reshape(rows + 1, -1)[:-1, :-1].reshape(-1, 1)
    indices = (first + np.array([0, columns + 1, columns + 2, 0, columns + 2, 1])).reshape(-1, 3)
    normals, uvs = unit(np.cross(across, up)).astype("f4"), np.stack(uv(u, v), axis=1).astype("f4")
    return Mesh(indices.astype("u4"), at(u, v).astype("f4"), normals, uvs={0: uvs})


def field(height, columns, rows=None, **options):
    """`height(x, y)` over the square from -1 to 1, facing +Z."""
    return sheet(
        lambda u, v: (2 * u - 1, 1 - 2 * v, height(2 * u - 1, 1 - 2 * v)), columns, rows, **options
    )


def model_of(*meshes, matrix=None, **material):
    placed = np.float32([np.eye(4) if matrix is None else matrix])
    shared = Material(**material)
    return Model(tuple(Part(each, shared, placed) for each in meshes))


FLAT = model_of(field(lambda x, y: 0, 1))
