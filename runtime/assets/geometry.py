"""Makes what a file leaves out of a mesh: normals, and the triangles of polygons."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .files import Fault
from .model import Floats, Mesh

MAX_CONCAVE_CORNERS = 2000
BATCH = 1 << 13  # so many triangles at a time stay in the processor's cache

Numbers = NDArray[np.intp]


def shaded_flat(mesh: Mesh) -> Mesh:
    """A mesh of triangles in which each corner is a vertex, with the normal of its face."""
    apart = mesh.picked(mesh.indices.ravel(), np.arange(mesh.indices.size).reshape(-1, 3))
    normals = face_normals(apart.positions.reshape(-1, 3, 3)).repeat(3, axis=0)
    return dataclasses.replace(apart, normals=normals)


def face_normals(triangles: Floats) -> Floats:
    """The unit normal of each of (n, 3, 3) triangles, or zero if it has no area."""
    normals = np.empty((len(triangles), 3), np.float32)
    for start in range(0, len(triangles), BATCH):
        a, b, c = triangles[start : start + BATCH].transpose(1, 2, 0).astype(np.float64, order="C")
        (x, y, z), (u, v, w) = b - a, c - a
        across = y * w - z * v, z * u - x * w, x * v - y * u
        lengths = np.maximum(np.sqrt(sum(each * each for each in across)), 1e-300)
        for axis, each in enumerate(across):
            normals[start : start + BATCH, axis] = each / lengths
    return normals


def smooth_normals(triangles: Floats, shared: Numbers) -> Floats:
    """One normal for all the corners that share a number: their faces' mean, weighted by angle."""
    edges = np.roll(triangles, -1, axis=1).astype(np.float64) - triangles
    edges = unit(edges.reshape(-1, 3)).reshape(-1, 3, 3)
    angles = np.arccos(-np.einsum("nki,nki->nk", edges, np.roll(edges, 1, axis=1)).clip(-1, 1))
    shares = ((angles * each[:, None]).ravel() for each in face_normals(triangles).T)
    return unit(np.column_stack([np.bincount(shared, each) for each in shares])).astype(np.float32)


def unit(vectors: NDArray[Any]) -> NDArray[Any]:
    """Each row at a length of one, or zero if it has none."""
    lengths = np.sqrt(np.einsum("ni,ni->n", vectors, vectors))[:, None]
    return vectors / np.where(lengths > 0, lengths, 1)


def distinct(*columns: Numbers) -> tuple[Numbers, Numbers]:
    """One row of each kind in some columns of numbers from 0 up, and which kind each row is."""
    keys, most = columns[0], int(columns[0].max(initial=0)) + 1
    for column in columns[1:]:
        span = int(column.max(initial=0)) + 1
        if most * span >= 2**63:
            keys, most = distinct(keys)[1], len(keys)
        keys, most = keys * span + column, most * span
    order = keys.argsort()
    ordered, is_new = keys[order], np.ones(len(keys), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    kinds = np.empty_like(order)
    kinds[order] = is_new.cumsum() - 1
    return order[is_new], kinds


def fan(count: int) -> Numbers:
    """The triangles that join the first of so many corners to each later edge."""
    second = np.arange(1, max(count - 1, 1))
    return np.stack([np.zeros_like(second), second, second + 1], axis=1)


def triangulate_faces(
    positions: Floats, vertices: Numbers, counts: Numbers
) -> tuple[Numbers, Numbers]:
    """The corners of the triangles that fill some faces, and the face that each is from.

    `vertices` has the corners of all the faces end to end, and `counts` how many each has.
    """
    if (counts == 3).all():
        return np.arange(len(vertices)).reshape(-1, 3), np.arange(len(counts))
    starts, made = counts.cumsum() - counts, np.maximum(counts - 2, 0)
    corners, firsts = np.empty((made.sum(), 3), np.intp), made.cumsum() - made
    for count in np.flatnonzero(np.bincount(counts[counts >= 3])):
        faces = np.flatnonzero(counts == count)
        polygons = positions.take(vertices[starts[faces, None] + np.arange(count)], axis=0)
        rows = firsts[faces, None] + np.arange(count - 2)
        corners[rows] = starts[faces, None, None] + _triangulate(polygons)
    return corners, np.arange(len(counts)).repeat(made)


def _triangulate(polygons: Floats) -> Numbers:
    """The (n, k - 2, 3) corner numbers of the triangles that fill (n, k, 3) polygons."""
    triangles = np.tile(fan(polygons.shape[1]), (len(polygons), 1, 1))
    if polygons.shape[1] > 3:
        points = (polygons - polygons[:, :1]).astype(np.float64)
        wedges = np.cross(points[:, 1:-1], points[:, 2:])
        normals = wedges.sum(axis=1)
        # A fan fits exactly when none of its triangles is flipped.
        concave = np.flatnonzero((np.einsum("nki,ni->nk", wedges, normals) < 0).any(axis=1))
        if polygons.shape[1] == 4:  # the other diagonal lies inside
            triangles[concave] = (fan(4) + 1) % 4
        else:
            for row in concave:
                triangles[row] = _clip_ears(points[row], normals[row])
    return triangles


def _clip_ears(points: NDArray[np.float64], normal: NDArray[np.float64]) -> list[list[int]]:
    if len(points) > MAX_CONCAVE_CORNERS:
        raise Fault(f"a concave face has over {MAX_CONCAVE_CORNERS} corners. Export triangles")
    axis = int(np.abs(normal).argmax())
    flat = points[:, (axis + 1) % 3] + 1j * np.sign(normal[axis]) * points[:, (axis + 2) % 3]
    left, triangles, misses = list(range(len(points))), [], 0
    while len(left) > 3:
        ring = flat[left]
        a, b, c = ring[:3]
        others = ring[(ring != a) & (ring != b) & (ring != c)]
        sides = [((others - p) * np.conj(q - p)).imag >= 0 for p, q in ((a, b), (b, c), (c, a))]
        if ((c - b) * np.conj(b - a)).imag >= 0 and not np.all(sides, axis=0).any():
            triangles.append(left[:3])
            del left[1]
            misses = 0
        elif (misses := misses + 1) > len(left):  # it crosses itself, and has no right answer
            break
        left.append(left.pop(0))
    return triangles + np.array(left)[fan(len(left))].tolist()
