"""The functions of expressions, for a whole cast. A number is (n,), and a vector is (n, size).

Generated code writes a number as (n, 1) where it meets a vector. As in any crowd, nothing raises
outside a function's domain.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def clamp(value: Any, low: Any, high: Any) -> Any:
    """The value, held between two bounds."""
    return np.minimum(np.maximum(value, low), high)


def lerp(a: Any, b: Any, t: Any) -> Any:
    """`a` at 0 and `b` at 1, and onward in a straight line."""
    return a * (1.0 - t) + b * t


def smoothstep(low: Any, high: Any, value: Any) -> Any:
    """0 up to `low`, 1 from `high`, and an S-curve between."""
    t = clamp((value - low) / (high - low), 0.0, 1.0)
    return t * t * (3.0 - 2.0 * t)


def fract(value: Any) -> Any:
    """What lies above the floor."""
    return value - np.floor(value)


def dot(a: Any, b: Any) -> Any:
    """The dot product."""
    return np.add.reduce(a * b, axis=-1)


def length(vector: Any) -> Any:
    """How long a vector is."""
    return np.sqrt(dot(vector, vector))


def distance(a: Any, b: Any) -> Any:
    """How far apart two points are."""
    return length(a - b)


def normalize(vector: Any) -> Any:
    """The same direction at length 1. Zero stays zero."""
    size = length(vector)[..., None]
    return vector / np.where(size, size, 1.0)


def finite(values: Any) -> Any:
    """Zero in place of what is infinite or no number, which would spoil a pose and a save."""
    are_finite = np.isfinite(values)
    return np.where(are_finite, values, 0.0) if 0 in are_finite.tobytes() else values


def is_blank(values: Array) -> bool:
    """Whether every bit is zero, which is told in far less time than by `any`."""
    return values.tobytes() == bytes(values.nbytes)


def vector(*components: Any) -> Any:
    """Vectors, from their components."""
    return np.stack(np.broadcast_arrays(*components), axis=-1, dtype=float)
