"""Picking objects out by tag, distance and volume, on whole arrays."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..maths import Vec3
from .components import Volume
from .transforms import Floats

Rows = NDArray[np.intp]

ANY_TAG = ""


class TaggedRows:
    """The rows of the objects that have each tag."""

    def __init__(self) -> None:
        self._sets: dict[str, set[int]] = {}
        self._arrays: dict[str, Rows] = {}

    def add(self, row: int, tags: Sequence[str]) -> None:
        """Lists a row under some tags."""
        for tag in (*tags, ANY_TAG) if tags else ():
            self._sets.setdefault(tag, set()).add(row)
            self._arrays.pop(tag, None)

    def discard(self, row: int, tags: Sequence[str]) -> bool:
        """Undoes `add`, and says whether there was anything to undo."""
        if row not in self._sets.get(ANY_TAG, ()):
            return False
        for tag in (*tags, ANY_TAG):
            self._sets[tag].discard(row)
            self._arrays.pop(tag, None)
        return True

    def rows(self, tag: str) -> Rows:
        """Those under one tag, in no particular order."""
        if tag not in self._arrays:
            self._arrays[tag] = np.fromiter(self._sets.get(tag, ()), np.intp)
        return self._arrays[tag]


def nearest_of(points: Floats, centre: Vec3, radius: float) -> NDArray[np.bool_]:
    """Which points tie for the nearest, of those within a radius."""
    offsets = points - np.array(centre.to_list())
    distances = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    return distances <= distances.min(initial=radius)


def within(points: Floats, volume: Volume, matrix: glm.mat4) -> NDArray[np.bool_]:
    """Which points are in or on a volume that a matrix places. A flat one holds none."""
    if not glm.determinant(matrix) or min(volume.size) <= 0:
        return np.zeros(len(points), np.bool_)
    columns = np.array(glm.inverse(matrix).to_list())[:, :3]
    local = (points[:, :, None] * columns[:3]).sum(axis=1) + columns[3]
    local /= np.array(volume.size) / 2
    return (np.abs(local).max(axis=1) if volume.shape == "box" else (local**2).sum(axis=1)) <= 1


def holder(volume: Volume, matrix: glm.mat4) -> Callable[[Vec3], bool]:
    """`within`, for one point at a time."""
    if not glm.determinant(matrix) or min(volume.size) <= 0:
        return lambda _: False
    inverse, half = glm.dmat4(glm.inverse(matrix)), glm.dvec3(volume.size) / 2

    def holds(point: Vec3) -> bool:
        x, y, z = inverse * glm.dvec3(point) / half
        return (
            max(abs(x), abs(y), abs(z)) if volume.shape == "box" else x * x + y * y + z * z
        ) <= 1

    return holds
