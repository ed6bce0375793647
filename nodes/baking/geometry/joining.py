"""Which vertices are one, and which triangles hang together."""

from typing import Any

import numpy as np

from ....runtime.assets.geometry import Numbers, distinct
from ....runtime.assets.model import Floats
from ....runtime.assets.transforms import Doubles


def island_numbers(indices: Any, vertices: int) -> tuple[int, Numbers]:
    """How many groups of vertices triangles join, and each vertex's."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = indices[:, :2].ravel(), indices[:, 1:].ravel()
    links = coo_array((np.ones(len(ends[0]), bool), ends), (vertices, vertices))
    return connected_components(links, directed=False)


def signed_areas(uvs: Floats, indices: Any) -> Doubles:
    """Of each triangle in UV. V runs down, and one that isn't mirrored has more than zero."""
    a, b, c = uvs.astype(np.float64)[indices.T]
    return ((b - a)[:, 1] * (c - a)[:, 0] - (b - a)[:, 0] * (c - a)[:, 1]) / 2


def welded(*columns: Any) -> tuple[Numbers, Numbers]:
    """One row of each kind in some arrays side by side, and which kind each row is."""
    rows = np.hstack(columns, dtype=np.float32) + np.float32(0)  # which makes -0.0 into 0.0
    return distinct(*rows.view(np.uint32).T.astype(np.intp))
