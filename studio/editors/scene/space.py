"""Points, directions and matrices, in doubles. Matrices act on column vectors."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Numbers = Any  # an array, or what makes one

AXES: Array = np.eye(3)
AXES.flags.writeable = False
_TINY = 1e-9


class Ray(NamedTuple):
    """A half line, whose direction has length 1."""

    origin: Array
    direction: Array

    def at(self, distance: float) -> Array:
        """A point on it."""
        return self.origin + distance * self.direction

    def on_plane(self, point: Array, normal: Array) -> Array | None:
        """Where it meets a plane, unless that is behind it or it only grazes."""
        slope = float(self.direction @ normal)
        distance = float((point - self.origin) @ normal) / slope if abs(slope) > 1e-4 else -1
        return self.at(distance) if distance >= 0 else None


def vector(values: Numbers) -> Array:
    """An array of doubles."""
    return np.array(values, np.float64)


def size_of(direction: Array) -> float:
    """A vector's length."""
    return math.hypot(*direction)


def unit(direction: Array) -> Array:
    """The same direction at length 1. Zero stays zero."""
    return direction / size if (size := size_of(direction)) > _TINY else direction * 0


def placed(matrix: Array, points: Array) -> Array:
    """Points of any shape that ends in 3, after a (4, 4) matrix."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def is_flat(matrix: Array) -> bool:
    """Whether a matrix scales something to nothing, and so has no inverse."""
    return abs(float(np.linalg.det(matrix[:3, :3]))) < 1e-18


def turn_of(matrix: Array) -> Array:
    """The (3, 3) axes at right angles that are nearest to a matrix's. They mirror if it does."""
    left, _, right = np.linalg.svd(matrix[:3, :3])
    return left @ right


def about(axis: Array, degrees: float) -> Array:
    """The (3, 3) rotation about a unit axis, anticlockwise as seen from its tip."""
    angle, crossing = math.radians(degrees), np.cross(AXES, axis)
    return AXES + math.sin(angle) * crossing + (1 - math.cos(angle)) * crossing @ crossing


def across(direction: Array) -> tuple[Array, Array]:
    """Two unit vectors that make right-handed axes with a unit direction as the third."""
    first = unit(np.cross(AXES[int(np.abs(direction).argmin())], direction))
    return first, np.cross(direction, first)


def from_angles(degrees: Numbers) -> Array:
    """The (3, 3) rotation that a `rotation` port means: roll about Z, pitch about X, yaw."""
    x, y, z = np.radians(degrees).tolist()
    sx, cx, sy, cy, sz, cz = (f(angle) for angle in (x, y, z) for f in (math.sin, math.cos))
    return vector(
        [
            [cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx],
            [cx * sz, cx * cz, -sx],
            [cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx],
        ]
    )


def angles_of(turn: Array, near: Array) -> Array:
    """The inverse of `from_angles`. Of the two answers, it gives the one nearer to `near`."""
    level = math.hypot(turn[1, 0], turn[1, 1])
    pitch = math.degrees(math.atan2(-turn[1, 2], level))
    if level < 1e-6:  # looking straight up or down, yaw can do all that roll does
        rest = turn @ from_angles([pitch, 0, near[2]]).T
        return vector([pitch, math.degrees(math.atan2(rest[0, 2], rest[0, 0])), near[2]])
    yaw = math.degrees(math.atan2(turn[0, 2], turn[2, 2]))
    roll = math.degrees(math.atan2(turn[1, 0], turn[1, 1]))
    both = wrapped(vector([[pitch, yaw, roll], [180 - pitch, yaw + 180, roll + 180]]))
    return min(both, key=lambda angles: float(np.abs(wrapped(angles - near)).sum()))


def wrapped(degrees: Any) -> Any:
    """Angles, from above -180 up to 180."""
    return 180 - np.round(180 - degrees, 9) % 360


def aimed(direction: Array) -> Array:
    """The upright (3, 3) rotation that points -Z, as a camera or a light does, in a direction."""
    x, y, z = (-direction).tolist()
    level = math.hypot(x, z)
    return from_angles(np.degrees([-math.atan2(y, level), math.atan2(x, z) if level else 0, 0]))


def snapped(value: Any, step: float) -> Any:
    """The nearest multiple of a step, or with no step the value."""
    return np.round(value / step) * step if step else value
