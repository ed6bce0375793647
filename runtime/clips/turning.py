"""Rotations, as xyzw components that are each a number, or each an array."""

import math
from typing import Any

_HALF_DEGREE = math.pi / 360


def quaternion(degrees: Any, maths: Any = math) -> tuple[Any, ...]:
    """As `from_euler`: about Z, then X, then Y. `maths` may be numpy."""
    x, y, z = [each * _HALF_DEGREE for each in degrees]
    sin, cos = maths.sin, maths.cos
    sx, cx, sy, cy, sz, cz = sin(x), cos(x), sin(y), cos(y), sin(z), cos(z)
    i, j, k, w = cy * sx, sy * cx, -sy * sx, cy * cx
    return i * cz + j * sz, j * cz - i * sz, k * cz + w * sz, w * cz - k * sz


def product(first: Any, second: Any) -> tuple[Any, ...]:
    """The rotation by `second` and then by `first`."""
    (a, b, c, d), (x, y, z, w) = first, second
    return (
        d * x + a * w + b * z - c * y,
        d * y + b * w + c * x - a * z,
        d * z + c * w + a * y - b * x,
        d * w - a * x - b * y - c * z,
    )


def rotated(rotation: Any, vector: Any) -> tuple[Any, ...]:
    """A vector, turned."""
    (a, b, c, w), (x, y, z) = rotation, vector
    i, j, k = 2 * (b * z - c * y), 2 * (c * x - a * z), 2 * (a * y - b * x)
    return x + w * i + b * k - c * j, y + w * j + c * i - a * k, z + w * k + a * j - b * i
