"""Which of many boxes a region, a frustum or a ray meets.

An object's box is its model's bounds under its matrix, so it may be turned, stretched and sheared.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .components import Camera
from .indexing import Mask

Doubles = NDArray[np.float64]

# A ray along an edge that two triangles share must not slip between them.
_SLACK = 1e-9
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])  # the axes of a cross product


class Boxes(NamedTuple):
    """Some boxes, in world space."""

    centres: Doubles  # (n, 3)
    axes: Doubles  # (n, 3, 3): each row leads from the centre to the middle of a face

    def reach(self, directions: Doubles) -> Doubles:
        """How far each extends from its centre along some directions: (k, 3), or (n, k, 3)."""
        return np.abs(directions @ self.axes.transpose(0, 2, 1)).sum(axis=2)

    def meet_sphere(self, centre: Doubles, radius: float) -> Mask:
        """It is exact unless a box is sheared."""
        offsets = centre - self.centres
        lengths = np.maximum((self.axes**2).sum(axis=2), 1e-300)
        shares = (np.einsum("nij,nj->ni", self.axes, offsets) / lengths).clip(-1, 1)
        gaps = offsets - np.einsum("ni,nij->nj", shares, self.axes)
        return np.sqrt((gaps**2).sum(axis=1)) <= radius

    def meet_box(self, centre: Doubles, half: Doubles) -> Mask:
        """That box is square to the world. Two meet unless one of 15 directions parts them."""
        own, square = self.axes, np.broadcast_to(np.eye(3), self.axes.shape)
        crossed = np.cross(own[:, :, None], square[:, None]).reshape(-1, 9, 3)
        ways = np.concatenate([square, np.cross(own, np.roll(own, 1, axis=1)), crossed], axis=1)
        gaps = np.abs(np.einsum("nkj,nj->nk", ways, centre - self.centres))
        return (gaps <= self.reach(ways) + np.abs(ways) @ half).all(axis=1)

    def meet_planes(self, planes: Doubles) -> Mask:
        """Which lie wholly behind none of some planes, whose normals point inwards."""
        heights = self.centres @ planes[:, :3].T + planes[:, 3]
        return (heights + self.reach(planes[:, :3])).min(axis=1) >= 0


def planes_of_lens(lens: Camera, aspect: float) -> Doubles:
    """The sides of what a camera sees in a picture of some shape, in the camera's space."""
    taller = max((lens.aspect or 0) / aspect, 1)
    slope, top = math.tan(math.radians(lens.fov / 2)) * taller, 0.0
    if lens.projection == "orthographic":
        slope, top = 0.0, lens.height / 2 * taller
    sides = [(0, sign, -slope, top) for sign in (1, -1)]
    sides += [(sign, 0, -slope * aspect, top * aspect) for sign in (1, -1)]
    ends = [(0, 0, -1, -lens.near), *[(0, 0, 1, lens.far)] * math.isfinite(lens.far)]
    return np.array(sides + ends, np.float64)


def planes_of_matrix(view_projection: Doubles) -> Doubles:
    """The sides of what a matrix takes into OpenGL's clip space."""
    rows, last = view_projection[:3], view_projection[3]
    return np.concatenate([last + rows, last - rows])


def ray_meets_boxes(
    origin: Doubles, direction: Doubles, lows: NDArray[np.floating], highs: NDArray[np.floating]
) -> Doubles:
    """Where a ray enters each of some square boxes: 0 from inside, and infinity for a miss."""
    # A ray along a face counts as inside, and no step is so small that a quotient overflows.
    steps = np.where(np.abs(direction) > 1e-100, direction, 1e-100)[:, None]
    near = np.subtract(lows.T, origin[:, None] + _SLACK, order="C") / steps
    far = np.subtract(highs.T, origin[:, None] - _SLACK, order="C") / steps
    enters = np.minimum(near, far).max(axis=0, initial=0.0)
    enters[enters > np.maximum(near, far).min(axis=0)] = np.inf
    return enters


def ray_meets_triangles(
    origin: Doubles, direction: Doubles, corners: NDArray[np.floating]
) -> tuple[float, Doubles] | None:
    """Where a ray first meets either side of some (3, 3, n) triangles, and that one's normal.

    They are by corner, axis and triangle, so that each of numpy's loops is one long run.
    """
    base = corners[0].astype(np.float64)
    start, first, second = origin[:, None] - base, corners[1] - base, corners[2] - base
    normals = first[_NEXT] * second[_LAST] - first[_LAST] * second[_NEXT]
    swept = start[_NEXT] * direction[_LAST, None] - start[_LAST] * direction[_NEXT, None]
    with np.errstate(all="ignore"):  # one that is edge-on gives NaN or infinity, and so misses
        scale = -1 / (direction @ normals)
        u, v = (second * swept).sum(axis=0) * scale, -(first * swept).sum(axis=0) * scale
        along = (start * normals).sum(axis=0) * scale
        met = (u >= -_SLACK) & (v >= -_SLACK) & (u + v <= 1 + _SLACK) & (along >= 0)
    if not met.any():
        return None
    nearest = np.where(met, along, np.inf).argmin()
    return float(along[nearest]), normals[:, nearest]
