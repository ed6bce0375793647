"""Automatic skin weights, by the heat equilibrium of Baran and Popović (2007).

Each vertex is warmed by the nearest bone that lies under it, and heat spreads along the surface.
So weights fade smoothly across a joint, and don't jump the gap between two legs.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from .deforming import skin_of
from .geometry import Numbers, distinct, unit
from .rigs import Skin
from .transforms import Doubles

_WELD = 1e-5  # of the model's size: seams of UVs, normals and materials are one surface
_GRAZING = -0.2  # the least cosine between a normal and the way out from a bone under it
_FARTHEST = 4  # times the nearest bone's distance. One beyond that is in some other limb
_TIE = 1.001
_STRAY_HEAT = 1e-4  # from its nearest bone, for a vertex that has none under it
_FAINTEST = 0.01


def automatic_skin(points: Doubles, triangles: Numbers, heads: Doubles, tails: Doubles) -> Skin:
    """Four weights for each point, among the bones that run from some heads to their tails."""
    low, size = points.min(axis=0), float(np.ptp(points, axis=0).max()) or 1.0
    points, heads, tails = ((each - low) / size for each in (points, heads, tails))
    kept, welded = distinct(*np.rint(points / _WELD).astype(np.intp).T)
    points = points[kept]
    stiffness, areas, normals = _surface(points, welded[triangles])
    pieces = connected_components(stiffness, directed=False)[1]
    heat, sources = _sources(points, normals, pieces, heads, tails)
    heat *= areas
    system = (stiffness + sparse.diags_array(heat)).tocsc()
    factors = splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    shares = heat / sources.sum(axis=1)
    weights = np.zeros((len(points), max(len(heads), 5)), np.float32)
    for bone in range(len(heads)):
        weights[:, bone] = factors.solve(shares * sources[:, bone])
    bones = np.argsort(-weights, axis=1, kind="stable")[:, :5]
    best = np.take_along_axis(weights, bones, axis=1)
    # Taking off the greatest that is dropped leaves no crease where the four change.
    floor = np.maximum(best[:, 4:], _FAINTEST * best[:, :1])
    return skin_of(bones[:, :4], best[:, :4] - floor).picked(welded)


def _surface(points: Doubles, triangles: Numbers) -> tuple[Any, Doubles, Doubles]:
    """The cotangent Laplacian, and each vertex's area and normal."""
    corners, count = points[triangles], len(points)
    ahead, behind = np.roll(corners, -1, axis=1) - corners, np.roll(corners, 1, axis=1) - corners
    faces = np.cross(ahead[:, 0], behind[:, 0])
    twice_areas = np.linalg.norm(faces, axis=1)
    cotangents = (ahead * behind).sum(axis=2) / np.maximum(twice_areas, _WELD**2)[:, None]
    ends = np.roll(triangles, -1, axis=1).ravel(), np.roll(triangles, 1, axis=1).ravel()
    # An obtuse corner would give negative weights, and a sliver would outweigh all else.
    halves: Any = sparse.coo_array((cotangents.clip(1e-3, 1e3).ravel() / 2, ends), (count, count))
    links = (halves + halves.T).tocsr()

    def gathered(values: Doubles) -> Doubles:
        return np.bincount(triangles.ravel(), values.repeat(3), count)

    normals = unit(np.column_stack([gathered(each) for each in faces.T]))
    areas = np.maximum(gathered(twice_areas) / 6, _WELD**2)
    return sparse.diags_array(links.sum(axis=1)) - links, areas, normals


def _sources(
    points: Doubles, normals: Doubles, pieces: Numbers, heads: Doubles, tails: Doubles
) -> tuple[Doubles, NDArray[np.bool_]]:
    """How strongly each vertex is warmed, and (vertices, bones) by which."""
    distances, facing = np.empty((2, len(points), len(heads)), np.float32)
    for bone, (head, span) in enumerate(zip(heads, tails - heads, strict=True)):
        along = ((points - head) @ span / max(span @ span, 1e-30)).clip(0, 1)
        out = points - head - along[:, None] * span
        lengths = distances[:, bone] = np.maximum(np.linalg.norm(out, axis=1), 100 * _WELD)
        facing[:, bone] = np.einsum("ni,ni->n", out, normals) / lengths
    nearest = distances.min(axis=1, keepdims=True)
    # A piece may be wound inside out, or be a sheet with its bones in front.
    votes = np.bincount(pieces, facing[np.arange(len(points)), distances.argmin(axis=1)])
    facing[votes[pieces] < 0] *= -1
    is_under = (facing > _GRAZING) & (distances <= _FARTHEST * nearest)
    has_one = is_under.any(axis=1)
    distances[has_one[:, None] & ~is_under] = np.inf
    nearest = distances.min(axis=1, keepdims=True)
    return np.where(has_one, 1, _STRAY_HEAT) / nearest[:, 0] ** 2, distances <= nearest * _TIE
