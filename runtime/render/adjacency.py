"""Finds the triangle across each edge of a mesh, however the mesh was put together."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..assets.model import Indices, Mesh

_WELD = 2.0**-20  # of the mesh's size


def with_neighbours(mesh: Mesh) -> Indices:
    """Six indices for each triangle: a corner, the one across the next edge, and so on.

    Corners in one place are welded, and triangles that this flattens are dropped. Neighbours run
    along their edge in opposite ways, and come in pairs, however many meet there. An edge that is
    left over, as at a hole's rim, has the triangle's own third corner across it.
    """
    triangles = _welded(mesh)[mesh.indices]
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    if not len(triangles):
        return np.zeros((1, 6), np.uint32)  # a buffer can't be empty
    start, end, third = (np.roll(triangles, -i, axis=1).ravel() for i in range(3))
    edge = np.minimum(start, end) * len(mesh.positions) + np.maximum(start, end)
    # The nth use of an edge in one direction is paired with the nth in the other.
    keys = 2 * edge + (start > end)
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    nth = np.arange(len(keys)) - np.searchsorted(keys, keys)
    partner = np.searchsorted(keys, keys ^ 1) + nth
    is_paired = partner < np.searchsorted(keys, keys ^ 1, side="right")
    across = third.copy()
    across[order[is_paired]] = third[order[partner[is_paired]]]
    return np.stack([start, across], axis=1).reshape(-1, 6).astype(np.uint32)


def _welded(mesh: Mesh) -> NDArray[Any]:
    """For each vertex, the first that is in its place."""
    low, high = mesh.box.astype(np.float64)
    cell = _WELD * (high - low).max() or 1.0
    x, y, z = np.rint((mesh.positions - low) / cell).astype(np.int64).T
    _, first, places = np.unique(x << 42 | y << 21 | z, return_index=True, return_inverse=True)
    return first[places].astype(np.int64)
