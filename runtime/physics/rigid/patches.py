"""A wide mesh or height field as many small boxes, since its own bounds hold much that is clear."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ...maths import Vec3
from .conversions import pose_numbers
from .forms import Form, rounded
from .records import Solid

_NARROWEST = 16.0  # metres. For less than this, one box will do
_TILE = 4.0  # a mesh's triangles share a box by cubes of this side, in its own space
_FEWEST_CELLS, _MOST_BLOCKS = 4, 128  # along a block of a height field, and along the field

Floats = NDArray[np.floating[Any]]


def patches_of(solid: Solid) -> tuple[Floats, Floats] | None:
    """The centres and half sizes of boxes that hold it, along the world's axes, if it is such."""
    if not solid.is_fixed or solid.form.shape not in ("mesh", "height_field"):
        return None
    if 2 * max(solid.collider.compute_aabb().half_extents.to_tuple()) < _NARROWEST:
        return None
    return _placed(solid.form, (*pose_numbers(solid.collider.position),), (*solid.frame.scale,))


@functools.lru_cache(maxsize=32)
def _placed(form: Form, pose: tuple[float, ...], scale: tuple[float, ...]) -> tuple[Floats, Floats]:
    if form.heights is not None:
        low, high = _blocks(form.heights, form.size)
    else:
        assert form.surface
        low, high = _tiles(form.surface.points[form.surface.triangles])
    turn = glm.mat3_cast(glm.quat(pose[6], *pose[3:6]))
    axes = np.array(turn.to_list()) * np.array(rounded(Vec3(*scale)))[:, None]
    return (low + high) / 2 @ axes + pose[:3], (high - low) / 2 @ np.abs(axes)


def _blocks(heights: Floats, size: Vec3) -> tuple[Floats, Floats]:
    least, most, edges = heights, heights, []
    for axis, count in enumerate(heights.shape):
        starts = np.arange(0, count - 1, max(_FEWEST_CELLS, count // _MOST_BLOCKS))
        ends = np.append(starts[1:], count - 1)  # neighbours share these samples
        least = np.minimum(np.minimum.reduceat(least, starts, axis), least.take(ends, axis))
        most = np.maximum(np.maximum.reduceat(most, starts, axis), most.take(ends, axis))
        edges.append(np.stack([starts, ends]) / (count - 1) - 0.5)
    z, x = edges
    corners = np.broadcast_arrays(x[:, None, :], np.stack([least, most]), z[:, :, None])
    low, high = np.stack(corners, axis=-1).reshape(2, -1, 3) * np.abs(size.to_list())
    return low, high


def _tiles(triangles: Floats) -> tuple[Floats, Floats]:
    tiles, owners = np.unique(triangles.mean(axis=1) // _TILE, axis=0, return_inverse=True)
    low, high = np.full(tiles.shape, np.inf), np.full(tiles.shape, -np.inf)
    np.minimum.at(low, owners.ravel(), triangles.min(axis=1))
    np.maximum.at(high, owners.ravel(), triangles.max(axis=1))
    return low, high
