"""Directions and choices, from random numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Random = np.random.Generator
Rows = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Array = NDArray[Any]


def dot(a: Array, b: Array) -> Floats:
    """Row by row."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def unit(vectors: Array) -> Floats:
    """Each at length 1. Zero stays zero."""
    return vectors / np.sqrt(np.maximum(dot(vectors, vectors), 1e-36))[..., None]


def brightness(colors: Array) -> Floats:
    """The mean of each colour's channels."""
    return (colors[..., 0] + colors[..., 1] + colors[..., 2]) / 3


def squares(random: Random, count: int) -> Floats:
    """(count, 2) even points in the unit square."""
    return random.random((2, count), np.float32).T


def sphere_directions(points: Floats) -> Floats:
    """Even over the sphere, from (n, 2) points in the unit square."""
    y, angle = 1 - 2 * points[:, 0], 2 * np.pi * points[:, 1]
    radius = np.sqrt(np.maximum(1 - y * y, 0))
    return np.stack([radius * np.cos(angle), y, radius * np.sin(angle)], axis=1)


def cosine_directions(normals: Floats, points: Floats) -> Floats:
    """Dense as the cosine round unit normals, so that the mean of what they see is the light."""
    return around(normals, np.sqrt(1 - points[:, 0]), points[:, 1])


def around(axes: Array, cosines: Array, turns: Array) -> Floats:
    """Unit vectors at given cosines from unit axes, by the frame of Duff and others (2017)."""
    x, y, z = np.ascontiguousarray(axes.T)
    sines, angles = np.sqrt(np.maximum(1 - cosines * cosines, 0)), 2 * np.pi * turns
    sign = np.copysign(np.float32(1), z)
    a, b = sines * np.cos(angles), sines * np.sin(angles)
    along = a * x + b * y
    shared = cosines - along / (1 + z * sign)
    found = np.empty((len(shared), 3), np.float32)
    found[:, 0], found[:, 1] = a + x * shared, b + y * shared
    found[:, 2] = z * cosines - along * sign
    return found


class Choices:
    """Picks rows in proportion to their weights, of which one at least is above 0."""

    def __init__(self, weights: Array) -> None:
        self.chances: NDArray[np.float64] = weights / weights.sum(dtype=np.float64)
        self._ends = np.cumsum(self.chances, dtype=np.float64)

    def pick(self, random: Random, count: int) -> Rows:
        """Some rows."""
        return self.at(random.random(count))

    def at(self, shares: Array) -> Rows:
        """The rows for some numbers from 0 up to 1."""
        return self._ends.searchsorted(shares * self._ends[-1], side="right")
