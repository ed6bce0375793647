"""Arrows of what a running graph's fields would do to a test body, at the points of a lattice."""

import sys
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from pyglm import glm

from ...runtime import Vec3
from ...runtime.physics.fields import Matter, radius_of
from ...runtime.physics.graph_nodes import Region
from .projecting import Array

if TYPE_CHECKING:
    from ...runtime.physics.graph_fields import ActiveFields

_ARROWS = 80  # in a volume, about
_OPEN = Region("box", Vec3(0), Vec3(12, 4, 12), glm.quat(), 0.0)  # for fields that have no volume
_RADIUS = radius_of(0.001)  # of a kilogram of water


class _TestBody(NamedTuple):
    path: str
    tags: tuple[str, ...]


def force_arrows(fields: "ActiveFields", gravity: Vec3) -> Array:
    """The body is a kilogram at rest, with every tag. Its weight shows only where a field sets it.

    The graph's strongest arrow spans a cell, and the others go by the square root of their share.
    """
    sources = [each for each in fields.sources if each.kernel]  # none until its first tick
    if not sources:
        return np.empty((0, 2, 3))
    limits = [limit for source in sources for limit in source.limits]
    regions = [*fields.regions(), *[_OPEN] * any(each.within is None for each in limits)]
    origin, rotation = fields.frame()
    lattices = [_lattice(region) for region in regions]
    points = np.concatenate([each for each, _ in lattices]) @ _axes(rotation) + origin.to_list()
    cells = np.concatenate([np.full((len(each), 1), cell) for each, cell in lattices])
    matter = Matter([_TestBody("", tuple({each.tag for each in limits}))], [len(points)])
    matter.most_uncompiled = sys.maxsize
    matter.position[:], matter.radius[:], matter.gravity[:] = points, _RADIUS, gravity.to_list()
    for source in sources:
        source.apply_fields(matter)
    is_replaced = (matter.gravity != gravity.to_list()).any(axis=1, keepdims=True)
    forces = matter.force + matter.gravity * is_replaced
    sizes = np.linalg.norm(forces, axis=1, keepdims=True)
    felt = sizes[:, 0] > 1e-4 * sizes.max(initial=0)
    ways = forces[felt] / np.sqrt(sizes[felt] * sizes.max(initial=0)) * cells[felt] * 0.8
    return _arrows(points[felt] - ways / 2, ways)


def _axes(rotation: glm.quat) -> Array:
    """As rows."""
    return np.array(glm.mat3_cast(rotation).to_list())


def _lattice(region: Region) -> tuple[Array, float]:
    """Points inside a volume, in its object's space, and the gap between them."""
    size = np.array(region.size.to_list())
    if not (np.isfinite(size).all() and size.min() > 0):
        return np.empty((0, 3)), 0.0
    cell = float((size.prod() / _ARROWS) ** (1 / 3))
    counts = (size / cell).round().clip(1, 8).astype(int)
    shares = (np.indices(counts.tolist()).reshape(3, -1).T + 0.5) / counts - 0.5
    if region.shape == "sphere":
        shares = shares[np.linalg.norm(shares, axis=1) < 0.5]
    gap = float(np.median(size / counts))
    return shares * size @ _axes(region.rotation) + region.center.to_list(), gap


def _arrows(starts: Array, ways: Array) -> Array:
    """Each has four barbs, so that its head shows from any side."""
    lengths, tips = np.linalg.norm(ways, axis=1, keepdims=True), starts + ways
    side = np.cross(ways, np.eye(3)[np.abs(ways).argmin(axis=1)])
    side /= np.linalg.norm(side, axis=1, keepdims=True)
    barbs = side * lengths, np.cross(ways, side)
    tails = [starts, *(tips - 0.25 * ways + way * barb for barb in barbs for way in (0.08, -0.08))]
    return np.stack([np.stack([tail, tips], axis=1) for tail in tails], axis=1).reshape(-1, 2, 3)
