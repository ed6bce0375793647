"""Geometry on tuples of components, each of which is one float or an array of them.

So a motion is written once. It runs on floats for a camera, where numpy would be ten times as slow,
and on arrays for a thousand drones. Rotations are (x, y, z, w).
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

Column = Any
Columns = Sequence[Column]


class Maths(NamedTuple):
    """The functions that differ between floats and arrays."""

    sin: Callable[[Column], Column]
    cos: Callable[[Column], Column]
    exp: Callable[[Column], Column]
    sqrt: Callable[[Column], Column]
    atan2: Callable[[Column, Column], Column]
    maximum: Callable[[Column, Column], Column]
    minimum: Callable[[Column, Column], Column]
    where: Callable[[Column, Column, Column], Column]


FLOATS = Maths(
    math.sin, math.cos, math.exp, math.sqrt, math.atan2, max, min, lambda c, a, b: a if c else b
)
ARRAYS = Maths(np.sin, np.cos, np.exp, np.sqrt, np.arctan2, np.maximum, np.minimum, np.where)

UNTURNED = (0.0, 0.0, 0.0, 1.0)


def plus(a: Columns, b: Columns) -> Columns:
    """Adds two vectors."""
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def minus(a: Columns, b: Columns) -> Columns:
    """Subtracts one vector from another."""
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def rotated(rotation: Columns, vector: Columns) -> Columns:
    """A vector, turned."""
    (x, y, z, w), (a, b, c) = rotation, vector
    u, v, t = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    return a + w * u + y * t - z * v, b + w * v + z * u - x * t, c + w * t + x * v - y * u


def product(outer: Columns, inner: Columns) -> Columns:
    """The rotation that does `inner`, and then `outer`."""
    (x, y, z, w), (a, b, c, d) = outer, inner
    return (
        w * a + x * d + y * c - z * b,
        w * b - x * c + y * d + z * a,
        w * c + x * b - y * a + z * d,
        w * d - x * a - y * b - z * c,
    )


def inverse(rotation: Columns) -> Columns:
    """The rotation that undoes one."""
    return -rotation[0], -rotation[1], -rotation[2], rotation[3]


def angles_of(m: Maths, direction: Columns) -> tuple[Column, Column]:
    """The heading from +Z towards +X, and the rise, in radians."""
    x, y, z = direction
    return m.atan2(x, z), m.atan2(y, m.sqrt(x * x + z * z))


def upright(m: Maths, heading: Column, rise: Column) -> Columns:
    """The rotation that turns +Z to those angles, with no roll."""
    s, c, t, d = m.sin(heading / 2), m.cos(heading / 2), m.sin(-rise / 2), m.cos(rise / 2)
    return c * t, s * d, -s * t, c * d


# A line is the poses of an object and its ancestors, innermost first. Each has ten components.


def point_in_world(line: Sequence[Columns], point: Columns) -> Columns:
    """A point in the space of a line's first object, in world space."""
    for pose in line:
        stretched = point[0] * pose[7], point[1] * pose[8], point[2] * pose[9]
        point = plus(pose, rotated(pose[3:7], stretched))
    return point


def point_within(m: Maths, line: Sequence[Columns], point: Columns) -> Columns:
    """Undoes `point_in_world`. A scale of 0 has no way back, and counts as 1."""
    for pose in reversed(line):
        turned = rotated(inverse(pose[3:7]), minus(point, pose))
        point = [a / m.where(b == 0, 1.0, b) for a, b in zip(turned, pose[7:], strict=True)]
    return point


def position_of(line: Sequence[Columns]) -> Columns:
    """Where a line's first object is in the world."""
    return point_in_world(line[1:], line[0][:3])


def rotation_of(line: Sequence[Columns]) -> Columns:
    """How a line's first object is turned in the world."""
    rotation = line[0][3:7] if line else UNTURNED
    for pose in line[1:]:
        rotation = product(pose[3:7], rotation)
    return rotation
