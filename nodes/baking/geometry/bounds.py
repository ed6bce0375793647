"""The least box or sphere round some points, and a hull with few faces."""

import itertools
from typing import Any, NamedTuple

import numpy as np

from ....runtime.assets.geometry import shaded_flat, unit
from ....runtime.assets.model import Material, Mesh, Model, Part
from ....runtime.assets.transforms import Doubles
from ..work import BakeError, Work
from .parts import placed

_THINNEST = 1e-5  # of its size: what a flat model's bounds are given, since a solid needs some
_ROUNDING = 3e-7  # of the largest coordinate: what 32 bits could take off
_MOST_TURNS = 200  # faces of the hull that an oriented box is tried on
_MOST_PLANES = 600  # past this a hull is the exact one
_SIGNS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))


class Box(NamedTuple):
    """Its axes are the rows of a rotation."""

    center: Doubles
    size: Doubles
    axes: Doubles

    def corners(self) -> Doubles:
        """All eight."""
        return self.center + (_SIGNS * self.size / 2) @ self.axes


def points_of(model: Model) -> Doubles:
    """Of every copy of every part, at rest."""
    each = [placed(p.mesh.positions[np.unique(p.mesh.indices)], p.matrices) for p in model.parts]
    if not each or not np.ptp(points := np.concatenate([e.reshape(-1, 3) for e in each]), 0).any():
        raise BakeError("the model has nothing with a size, so it has no bounds")
    return points


def box_along(points: Doubles, axes: Doubles) -> Box:
    """The least with some axes."""
    local = points @ axes.T
    low, high = local.min(axis=0), local.max(axis=0)
    size = np.maximum(high - low, _THINNEST * (high - low).max()) + 2 * _slack(points)
    return Box((low + high) / 2 @ axes, size, axes)


def oriented_box(points: Doubles) -> Box:
    """The least of those that lie on one of the hull's larger faces, or along the axes."""
    from scipy.spatial import ConvexHull

    hull = _hull(points)
    a, b, c = hull.points[hull.simplices.T]
    _, firsts, faces = np.unique(hull.equations[:, :3].round(4), True, True, axis=0)
    areas = np.bincount(faces.ravel(), np.linalg.norm(np.cross(b - a, c - a), axis=1))
    normals = hull.equations[firsts[np.argsort(-areas)[:_MOST_TURNS]], :3]
    outer = hull.points[hull.vertices]
    principal = np.linalg.eigh(np.cov(outer.T))[1].T
    best = box_along(outer, np.eye(3))
    for normal in np.concatenate([np.eye(3), principal, normals]):
        plane = np.linalg.svd(normal[None])[2][1:]
        flat = outer @ plane.T
        ring = flat[ConvexHull(flat).vertices]
        edges = unit(np.roll(ring, 1, axis=0) - ring)[:: -(-len(ring) // _MOST_TURNS)]
        sides = np.ptp(ring @ edges.T, axis=0) * np.ptp(ring @ (edges[:, ::-1] * (1, -1)).T, axis=0)
        along = edges[sides.argmin()] @ plane
        box = box_along(outer, np.array([along, np.cross(normal, along), normal]))
        if box.size.prod() < best.size.prod() * (1 - 1e-6):
            best = box
    return box_along(points, best.axes)


def least_sphere(points: Doubles) -> tuple[Doubles, float]:
    """Its center and radius. It rests on four points at most, which the farthest joins in turn."""
    support, center, radius = points[:1], points[0], 0.0
    while True:
        distances = np.linalg.norm(points - center, axis=1)
        if distances.max() <= radius * (1 + 1e-9):
            break
        newest = points[distances.argmax()]
        groups = (c for n in (1, 2, 3) for c in itertools.combinations(support, n))
        tried = [(np.array([newest, *c]), _middle(newest, np.array(c))) for c in groups]
        all_of = np.vstack([support, newest])
        radii = [float(np.linalg.norm(all_of - each, axis=1).max()) for _, each in tried]
        if min(radii) <= radius:  # only rounding is left
            break
        (support, center), radius = tried[np.argmin(radii)], min(radii)
    return center, float(distances.max()) + _slack(points)


def _middle(first: Doubles, others: Doubles) -> Doubles:
    """The nearest place that is as far from each."""
    spokes = others - first
    return first + np.linalg.lstsq(spokes, (spokes * spokes).sum(axis=1) / 2)[0]


def sphere_corners(center: Doubles, radius: float, tolerance: float) -> Doubles:
    """Those of a solid that holds a sphere, and stands off it by a share of the radius at most."""
    from scipy.spatial import ConvexHull

    golden = (1 + 5**0.5) / 2
    plate = [(0, a, b * golden) for a in (-1, 1) for b in (-1, 1)]
    corners = unit(np.concatenate([np.roll(plate, n, axis=1) for n in range(3)]))
    while (inner := -(hull := ConvexHull(corners)).equations[:, 3].max()) * (1 + tolerance) < 1:
        edges = np.unique(np.sort(hull.simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
        corners = np.concatenate([corners, unit(corners[edges].sum(axis=1))])
    return center + corners * (radius / inner)


def hull_within(work: Work, points: Doubles, tolerance: float) -> tuple[Doubles, float]:
    """The corners of a convex solid that holds all the points, and how far it is off their hull.

    It starts as the oriented box, and the corner that stands off most is cut away until none is
    past the tolerance. Each cut touches the exact hull.
    """
    from scipy.spatial import HalfspaceIntersection

    exact = _hull(points)
    outer = exact.points[exact.vertices]
    inside, size = outer.mean(axis=0), float(np.ptp(outer, axis=0).max())
    local, slack = (outer - inside) / size, _slack(points) / size
    axes = oriented_box(outer).axes
    local = np.asfortranarray(local)  # for quick products
    planes = [np.append(each, -(local @ each).max() - slack) for each in (*axes, *-axes)]
    known: dict[bytes, Doubles] = {}
    while tolerance > 0 and len(planes) < _MOST_PLANES:
        corners = HalfspaceIntersection(np.array(planes), np.zeros(3)).intersections
        corners = corners[np.unique(corners.round(7), True, axis=0)[1]]
        if len(corners) >= len(outer):
            break
        keys = [each.tobytes() for each in corners.round(9)]
        known |= {
            k: _from_hull(local, e) for k, e in zip(keys, corners, strict=True) if k not in known
        }
        gaps = np.linalg.norm([known[key] for key in keys], axis=1)
        if (gap := gaps.max()) * size <= tolerance:
            return inside + corners * size, float(gap * size)
        work.progress(max(tolerance / (gap * size), len(planes) / _MOST_PLANES))
        worst = int(gaps.argmax())
        heights = exact.equations @ np.append(inside + corners[worst] * size, 1)
        # One of the hull's own faces keeps flat sides flat, if it cuts nearly as deep.
        is_face = heights.max() > 0.9 * gap * size
        normal = exact.equations[heights.argmax(), :3] if is_face else known[keys[worst]] / gap
        planes.append(np.append(normal, -(local @ normal).max() - slack))
    return outer, 0.0


def _from_hull(points: Doubles, place: Doubles) -> Doubles:
    """The shortest way from the points' hull to a place (Lawson and Hanson's least distance)."""
    from scipy.optimize import nnls

    way = place  # their middle is the origin
    near = np.zeros(0, np.intp)
    while True:  # on a few points, joined each time by the one that reaches furthest towards it
        heights = points @ way
        if len(near) and (heights.argmax() in near or heights.max() <= (place - way) @ way + 1e-14):
            return way
        near = np.append(near, heights.argmax())
        spokes = (place - points[near]).T
        shares = nnls(np.vstack([spokes, np.ones(len(near))]), np.array([0.0, 0, 0, 1]))[0]
        way = spokes @ shares / shares.sum()


def _slack(points: Doubles) -> float:
    return _ROUNDING * float(np.abs(points).max())


def _hull(points: Doubles) -> Any:
    from scipy.spatial import ConvexHull

    axes = np.linalg.eigh(np.cov(points.T))[1].T
    spans = np.ptp(points @ axes.T, axis=0)
    thinnest = _THINNEST * spans.max() + 2 * _slack(points)
    for axis in axes[spans < thinnest / 2]:
        points = np.concatenate([points - axis * thinnest / 2, points + axis * thinnest / 2])
    return ConvexHull(points)


def solid_of(corners: Doubles) -> Model:
    """The closed, convex model that has some corners."""
    hull = _hull(corners)
    a, b, c = hull.points[hull.simplices.T]
    is_inward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) < 0
    indices = np.where(is_inward[:, None], hull.simplices[:, ::-1], hull.simplices)
    positions = hull.points.astype(np.float32)
    mesh = shaded_flat(Mesh(indices.astype(np.uint32), positions, np.zeros_like(positions)))
    return Model((Part(mesh, Material("bounds", (0.8, 0.8, 0.8, 1.0))),))
