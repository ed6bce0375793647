"""Tangents for a mesh that has a normal map and none of its own.

They follow MikkTSpace, which glTF names and which bakers assume. Round each vertex, triangles that
share an edge and lay the texture the same way round form a fan. A fan's tangent is the mean of its
triangles' directions of increasing U, each weighted by its angle at the vertex.
"""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .geometry import BATCH, Numbers, distinct, unit
from .model import Floats, Mesh, TextureMap

Doubles = NDArray[np.float64]

_NEXT, _LAST = [1, 2, 0], [2, 0, 1]
_MIXERS = np.random.default_rng(0).integers(1 << 62, size=8) | 1


def uvs_for_tangents(mesh: Mesh, bumps: TextureMap | None) -> Floats | None:
    """Those of a normal map, if the mesh needs tangents made for it."""
    if not bumps or mesh.tangents is not None or bumps.uv_set not in mesh.uvs:
        return None
    return (
        mesh.uvs[bumps.uv_set] @ bumps.transform[:2, :2].T if mesh.indices.shape[1] == 3 else None
    )


def with_tangents(mesh: Mesh, uvs: Floats) -> Mesh:
    """A mesh of triangles, with a vertex split wherever fans meet at it."""
    return Fans(mesh, uvs).mesh


class Fans:
    """The fans of a mesh of triangles. Vertices that differ in `apart` never share one.

    Attributes:
        mesh: With its tangents.
        sources: For each of that one's vertices, the given vertex that it is from.
    """

    def __init__(self, mesh: Mesh, uvs: Floats, apart: Numbers | None = None) -> None:
        # Adding zero makes -0.0 and 0.0 the same bits.
        rows = np.hstack([mesh.positions, mesh.normals, uvs], dtype=np.float32) + np.float32(0)
        self._rows, self._triangles = rows, mesh.indices.astype(np.intp)
        shares, sides = _all_shares(rows, self._triangles)
        corners, sides = self._triangles.ravel(), sides.repeat(3)
        welded = _welded(rows) if apart is None else distinct(_welded(rows), apart)[1]
        fans = self._fans = _fans(welded[corners], sides)
        kept, indices = distinct(corners, fans)
        owners = self._owners = fans[kept]
        sums = [np.bincount(fans, each.ravel())[owners] for each in shares]
        self._sums, self.sources = np.stack(sums, axis=1), corners[kept]
        tangents = np.empty((len(kept), 4), np.float32)
        tangents[:, :3] = unit(self._sums)
        tangents[:, 3] = np.where(sides[owners] < 0, -1, 1)
        split = mesh.picked(self.sources, indices.reshape(-1, 3))
        self.mesh = dataclasses.replace(split, tangents=tangents)

    def change(self, positions: Floats, normals: Floats) -> Floats:
        """What is added to each tangent, when these are added to the given mesh's own."""
        added = np.zeros_like(self._rows)
        added[:, :3], added[:, 3:6] = positions, normals
        is_moved: Any = added.any(axis=1)
        touched = is_moved[self._triangles].any(axis=1)
        triangles, fans = self._triangles[touched], self._fans[touched.repeat(3)]
        after, before = (
            _all_shares(each, triangles)[0] for each in (self._rows + added, self._rows)
        )
        gains = [np.bincount(fans, each.ravel(), len(self._fans)) for each in after - before]
        sums = self._sums + np.stack([each[self._owners] for each in gains], axis=1)
        return (unit(sums) - unit(self._sums)).astype(np.float32)


def _all_shares(rows: Floats, triangles: Numbers) -> tuple[Doubles, NDArray[np.int8]]:
    """`_shares` in batches, by axis, then by triangle, then by corner."""
    shares, sides = np.empty((3, len(triangles), 3)), np.empty(len(triangles), np.int8)
    for start in range(0, len(triangles), BATCH):
        some = slice(start, start + BATCH)
        values = rows.take(triangles[some], axis=0).T.astype(np.float64, order="C")
        share, sides[some] = _shares(values[:3], values[3:6], values[6:])
        shares[:, some] = share.transpose(0, 2, 1)
    return shares, sides


def _shares(points: Doubles, normals: Doubles, uvs: Doubles) -> tuple[Doubles, Doubles]:
    """What each corner adds to its fan, and each triangle's handedness: zero if it has no area.

    Arrays go by axis, then by corner, then by triangle.
    """
    edges = points[:, _NEXT] - points
    (u1, u2), (v1, v2) = uvs[:, 1:] - uvs[:, :1]
    # V runs down the image and the bitangent up it, so an unmirrored triangle has negative area.
    sides = np.sign(v1 * u2 - u1 * v2) * edges.any(axis=0).all(axis=0)
    along_u = (edges[:, 2] * v1 + edges[:, 0] * v2) * -sides
    normals = _unit(normals)
    ahead, before, along_u = (
        _unit(each - normals * _dot(each, normals))
        for each in (edges, edges[:, _LAST], along_u[:, None])
    )
    return along_u * np.arccos(-_dot(ahead, before).clip(-1, 1)), sides


def _dot(a: Doubles, b: Doubles) -> Doubles:
    return (a * b).sum(axis=0)


def _unit(vectors: Doubles) -> Doubles:
    return vectors * (1 / np.sqrt(_dot(vectors, vectors) + 1e-300))


def _welded(rows: Floats) -> Numbers:
    """For each row, one of those that equal it. Hashes sort much faster than rows do."""
    bits = rows.view(np.uint32)
    kept, kinds = distinct((bits ^ bits >> 16) @ _MIXERS)
    alike = kept[kinds]
    if (differ := rows.take(alike, axis=0) != rows).any():
        return np.where(differ.any(axis=1), np.arange(len(rows)), alike)
    return alike


def _fans(welded: Numbers, sides: NDArray[Any]) -> Numbers:
    """For each corner, the first corner of its fan."""
    fans = np.arange(len(welded))
    following = fans.reshape(-1, 3)[:, _NEXT].ravel()
    start, end = welded, welded[following]
    # An edge's number is even, and that of the same edge the other way round is one more.
    edges = (np.minimum(start, end) << 30 | np.maximum(start, end)) << 2
    edges += (sides < 0) * np.int8(2) + (start > end)
    edges[sides == 0] = -2
    order = edges.argsort(kind="stable")
    ordered = edges[order]
    twins = np.flatnonzero(ordered[:-1] ^ ordered[1:] == 1)
    one, other = order[twins], order[twins + 1]
    here, there = np.append(one, other), following[np.append(other, one)]

    while len(here):
        np.minimum.at(fans, np.maximum(here, there), np.minimum(here, there))
        while ((shorter := fans[fans]) != fans).any():
            fans = shorter
        here, there = fans[here], fans[there]
        apart = np.flatnonzero(here != there)
        here, there = here[apart], there[apart]

    if sides.all():
        return fans
    # A triangle with no area has no direction, and borrows one from a fan at the same vertex.
    lenders = np.full(welded.max() + 1, -1)
    lenders[welded[sides != 0]] = fans[sides != 0]
    return np.where((sides == 0) & (lenders[welded] >= 0), lenders[welded], fans)
