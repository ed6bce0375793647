"""Automatic skin weights, by the heat equilibrium of Baran and Popović (2007).

Each vertex is warmed by the nearest bone that lies under it, and heat spreads along the surface.
So weights fade smoothly across a joint, and don't jump the gap between two legs.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from .deforming import skin_of
from .files import Fault
from .geometry import Numbers, distinct, unit
from .model import Mesh
from .rigs import Skin
from .transforms import Doubles

MAX_VERTICES = 500_000
MAX_WEIGHTS = 40_000_000  # vertices times bones

_WELD = 1e-5  # of the model's size: seams of UVs, normals and materials are one surface
_GRAZING = -0.2  # the least cosine between a normal and the way out from a bone under it
_TRIES = 8  # the nearest bones that a vertex looks for under it
_STEPS = np.array([0.25, 0.5, 0.75, 1.0])[:, None, None]  # of the way there, each to be inside
_SAMPLES = 20_000
_CELL = 1 / 256
_GAP = 10.0  # between pieces, along a fourth axis
_TIE = 1.001
_STRAY_HEAT = 1e-4  # from its nearest bone, for a vertex that has none under it
_FAINTEST = 0.01


def require_few(vertices: int, bones: int) -> None:
    """Raises `Fault` if there are too many to weight."""
    if vertices > (most := min(MAX_VERTICES, MAX_WEIGHTS // bones)):
        raise Fault(
            f"it has {vertices:,} vertices, and its [bones] can deform {most:,} at most. "
            "Simplify it, or skin it in a modelling tool"
        )


def skin_along(
    copies: Sequence[tuple[Mesh, Doubles, NDArray[np.bool_]]], heads: Doubles, tails: Doubles
) -> list[Skin]:
    """Weights some meshes as one surface. Each has a matrix, and says which vertices take part."""
    points = [mesh.positions[rows] @ at[:3, :3].T + at[:3, 3] for mesh, at, rows in copies]
    starts = np.cumsum([0, *map(len, points)])
    triangles = [np.zeros((0, 3), np.intp)]
    for (mesh, at, rows), start in zip(copies, starts, strict=False):
        if mesh.indices.shape[1] == 3:
            own = (rows.cumsum() - 1)[mesh.indices[rows[mesh.indices].all(axis=1)]]
            triangles.append(own[:, :: -1 if np.linalg.det(at) < 0 else 1] + start)
    skin = automatic_skin(np.vstack(points), np.vstack(triangles), heads, tails)
    return [skin.picked(slice(start, end)) for start, end in pairwise(starts)]


def automatic_skin(points: Doubles, triangles: Numbers, heads: Doubles, tails: Doubles) -> Skin:
    """Four weights for each point, among the bones that run from some heads to their tails."""
    low, size = points.min(axis=0), float(np.ptp(points, axis=0).max()) or 1.0
    points, heads, tails = ((each - low) / size for each in (points, heads, tails))
    kept, welded = distinct(*np.rint(points / _WELD).astype(np.intp).T)
    points, triangles = points[kept], welded[triangles]
    stiffness, areas, normals = _surface(points, triangles)
    pieces = connected_components(stiffness, directed=False)[1]
    heat, sources = _sources(_Solid(points, triangles, pieces), normals, heads, tails)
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

    def gathered(values: Doubles) -> Any:
        return np.bincount(triangles.ravel(), values.repeat(3), count)

    normals = unit(np.column_stack([gathered(each) for each in faces.T]))
    areas = np.maximum(gathered(twice_areas) / 6, _WELD**2)
    return sparse.diags_array(links.sum(axis=1)) - links, areas, normals


class _Solid:
    """Tells inside from outside by the nearest bit of a piece's surface, closed or not."""

    def __init__(self, points: Doubles, triangles: Numbers, pieces: Numbers) -> None:
        self.points, self.pieces = points, pieces
        a, b, c = points[triangles.T]
        faces = np.cross(b - a, c - a)
        areas = np.linalg.norm(faces, axis=1).cumsum()
        count = _SAMPLES if areas.any() else 0
        owners = areas.searchsorted((np.arange(count) + 0.5) / _SAMPLES * areas.max(initial=0))
        # The R2 sequence, folded into a triangle, covers it evenly.
        u, v = np.outer((0.7548776662, 0.5698402910), np.arange(count))[..., None] % 1
        u, v = np.where(u + v > 1, 1 - u, u), np.where(u + v > 1, 1 - v, v)
        self._samples = a[owners] + u * (b - a)[owners] + v * (c - a)[owners]
        self._normals = unit(faces)[owners]
        self._tree = KDTree(self._apart(self._samples, triangles[owners, 0]), balanced_tree=False)

    def heights(self, places: Doubles, vertices: Numbers) -> Doubles:
        """How far each place is outside the piece of a vertex, by that piece's winding."""
        if not len(self._samples):
            return np.zeros(len(places))
        # A dense mesh asks about each small cell many times.
        cells = np.rint((places - places.min(initial=0)) / _CELL).astype(np.intp)
        kept, alike = distinct(self.pieces[vertices], *cells.T)
        found: Any = self._tree.query(self._apart(places[kept], vertices[kept]), eps=0.25)
        nearest, is_own = found[1][alike], found[0][alike] < _GAP  # a speck may have no sample
        offsets = places - self._samples[nearest]
        return np.einsum("ni,ni->n", offsets, self._normals[nearest]) * is_own

    def _apart(self, places: Doubles, vertices: Numbers) -> Any:
        return np.column_stack([places, self.pieces[vertices] * _GAP])


def _sources(
    solid: _Solid, normals: Doubles, heads: Doubles, tails: Doubles
) -> tuple[Doubles, NDArray[np.bool_]]:
    """How strongly each vertex is warmed, and (vertices, bones) by which."""
    points, every = solid.points, np.arange(len(solid.points))
    distances, facing = np.empty((2, len(points), len(heads)), np.float32)
    for bone, (head, tail) in enumerate(zip(heads, tails, strict=True)):
        out = way_out(points, head, tail)
        lengths = distances[:, bone] = np.maximum(np.linalg.norm(out, axis=1), 100 * _WELD)
        facing[:, bone] = np.einsum("ni,ni->n", out, normals) / lengths
    # A piece may be wound inside out, or be a sheet with its bones in front.
    votes = np.bincount(solid.pieces, facing[every, distances.argmin(axis=1)])
    sides = np.where(votes[solid.pieces] < 0, -1, 1).astype(np.float32)
    untried = np.where(facing * sides[:, None] > _GRAZING, distances, np.inf)
    sources, reach = np.zeros(distances.shape, bool), np.full(len(points), np.finfo(np.float32).max)
    for _ in range(_TRIES):
        bones = untried.argmin(axis=1)
        rows = np.flatnonzero(untried[every, bones] <= reach)
        bones = bones[rows]
        untried[rows, bones], far = np.inf, distances[rows, bones]
        steps = points[rows] - _STEPS * way_out(points[rows], heads[bones], tails[bones])
        heights = solid.heights(steps.reshape(-1, 3), np.tile(rows, len(_STEPS)))
        is_under = (heights.reshape(len(_STEPS), -1) * sides[rows] < -_GRAZING * far).all(axis=0)
        rows, bones = rows[is_under], bones[is_under]
        sources[rows, bones], reach[rows] = True, np.minimum(reach[rows], far[is_under] * _TIE)
    nearest = distances <= distances.min(axis=1, keepdims=True) * _TIE
    # A bone that misses the mesh still takes the vertices that it is nearest to.
    missed = nearest[:, ~sources.any(axis=0)].any(axis=1)
    is_stray = ~sources.any(axis=1) & ~missed
    sources[missed | is_stray] = nearest[missed | is_stray]
    heat = np.where(is_stray, _STRAY_HEAT, 1) / distances[every, sources.argmax(axis=1)] ** 2
    return heat, sources


def way_out(points: Doubles, heads: Doubles, tails: Doubles) -> Doubles:
    """To each point, from the nearest point of its bone."""
    spans, offsets = tails - heads, points - heads
    along = (offsets * spans).sum(axis=-1) / np.maximum((spans * spans).sum(axis=-1), 1e-30)
    return offsets - along.clip(0, 1)[:, None] * spans
