"""Which point masses a ray meets, and which reach into a volume."""

from typing import Literal

import numpy as np
from pyglm import glm

from ...maths import Quat, Vec3
from ..fields import Doubles, Mask
from .table import State


def first_on_ray(
    state: State, chosen: Mask, origin: Vec3, direction: Vec3, reach: float
) -> tuple[int, float] | None:
    """A row, and how far along the ray it is. That is 0 for one that the ray starts in."""
    way = np.array(direction, float)
    if not (size := np.linalg.norm(way)):
        return None
    way /= size
    offsets = state.position - np.array(origin)
    ahead = np.einsum("ij,j", offsets, way)
    room = state.radius**2 - _squares(offsets) + ahead**2
    rows = np.flatnonzero(chosen & (room >= 0))
    half = np.sqrt(room[rows])
    distances = np.where(ahead[rows] + half >= 0, np.maximum(ahead[rows] - half, 0), np.nan)
    if not (distances <= reach).any():
        return None
    first = np.nanargmin(distances)
    return int(rows[first]), float(distances[first])


def reaching_into(
    state: State, shape: Literal["sphere", "box"], size: Vec3, centre: Vec3, rotation: Quat
) -> Mask:
    """`size` is from side to side."""
    offsets = state.position - np.array(centre)
    if shape == "sphere":
        return _squares(offsets) <= (state.radius + size.x / 2) ** 2
    local = np.einsum("ij,kj", offsets, np.array(glm.mat3_cast(rotation).to_list()))
    return _squares(np.maximum(np.abs(local) - np.array(size) / 2, 0)) <= state.radius**2


def _squares(vectors: Doubles) -> Doubles:
    return np.einsum("ij,ij->i", vectors, vectors)
