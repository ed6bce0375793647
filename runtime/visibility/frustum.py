"""Tests boxes against planes. What is left is all that could show, and a little more."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..world.indexing import Mask
from ..world.transforms import Floats

# (6, n): the lowest x, y and z of each box, and the highest. So numpy's loops are long runs.
Boxes = Floats
# (k, 4): a point is inside where `ax + by + cz + d >= 0` for all. They need not be unit.
Planes = NDArray[Any]

# Shares by which all is taken to be larger, since the device rounds otherwise than we do.
_ROUNDING, _SIDES = 4e-6, 1e-3
# In one matrix product. OpenBLAS shares a larger one among threads, and where cores are busy
# drawing, waiting for those takes a hundred times as long as the work.
_MOST_PRODUCTS = 200_000
_SIX = np.array(
    [
        *([*way, 1 + _SIDES] for way in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0))),
        *([0, 0, way, 1 + _ROUNDING] for way in (1, -1)),
    ]
)


def planes_of(view_projection: glm.mat4, *, ends: bool = True) -> Planes:
    """The left, right, bottom and top planes of a matrix, and its near and far ones if `ends`."""
    return _SIX[: 6 if ends else 4] @ np.array(view_projection.to_list()).T


def stretched_to(planes: Planes, point: NDArray[Any]) -> Planes:
    """Round the inside of some planes, a point, and all between. With a w of 0 it is a way."""
    sides = planes @ point
    inside, outside = sides >= 0, sides < 0
    # Where a plane that has the point inside meets one that hasn't, a new one goes through it.
    edges = (
        sides[inside, None] * planes[outside, None] - sides[outside, None, None] * planes[inside]
    )
    return np.concatenate([planes[inside], edges.reshape(-1, 4)])


def world_boxes(matrices: Floats, box: Floats, reach: float = 0.0) -> Boxes:
    """Round instances, from a (2, 3) box in their own space, or (n, 2, 3) of one each.

    Each is `reach` larger on all sides, in the world.
    """
    count = len(matrices)
    entries = matrices.reshape(count, 16)[:, :12].T.copy().reshape(3, 4, count)
    low, high = np.ascontiguousarray(box.reshape(-1, 6).T, np.float32).reshape(2, 3, -1)
    middle, half = (low + high) / 2, (high - low) / 2
    x, y, z, origins = entries.swapaxes(0, 1)
    # With no matrix product, a box is the same to the bit whichever others are found with it.
    middles = x * middle[0] + y * middle[1] + z * middle[2] + origins
    np.abs(entries, out=entries)
    half += np.float32(_ROUNDING) * (half + np.abs(middle))
    halves = x * half[0] + y * half[1] + z * half[2] + origins * np.float32(_ROUNDING)
    if reach:
        halves += np.float32(reach)
    boxes = np.empty((6, count), np.float32)
    np.subtract(middles, halves, out=boxes[:3])
    np.add(middles, halves, out=boxes[3:])
    return boxes


class Frustum:
    """The space inside any number of planes."""

    def __init__(self, planes: Planes) -> None:
        planes = np.asarray(planes, np.float32).reshape(-1, 4)
        normals = planes[:, :3]
        # Each plane is tested against the corner of a box that lies farthest inside it.
        self._weights = np.concatenate([np.minimum(normals, 0), np.maximum(normals, 0)], axis=1)
        self._least = -planes[:, 3:]

    def touches(self, boxes: Boxes) -> Mask:
        """False for each box that lies wholly outside one of the planes."""
        most = max(1, _MOST_PRODUCTS // max(1, self._weights.size))
        if (count := boxes.shape[1]) > most:
            runs = (boxes[:, start : start + most] for start in range(0, count, most))
            return np.concatenate([self.touches(each) for each in runs])
        return ~np.logical_or.reduce(self._weights @ boxes < self._least)
