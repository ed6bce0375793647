"""The kernels' vectors: tuples of doubles, since `Vec3` has too few digits for an orbit."""

import math

import numpy as np

from ...triples import Vector, along, dot

V = Vector
# A function whose arrays say their dimensions is compiled into its caller, which is much quicker.
Cells = np.ndarray[tuple[int, int], np.dtype[np.float64]]

ZERO: V = (0.0, 0.0, 0.0)


def get(array: Cells, row: int, column: int) -> V:
    """Three numbers of a row, from a column on."""
    return array[row, column], array[row, column + 1], array[row, column + 2]


def put(array: Cells, row: int, column: int, value: V) -> None:
    """Changes what `get` gives."""
    array[row, column], array[row, column + 1], array[row, column + 2] = value


def minus(a: V, b: V) -> V:
    """The difference."""
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def times(a: V, factor: float) -> V:
    """The multiple."""
    return a[0] * factor, a[1] * factor, a[2] * factor


def length(a: V) -> float:
    """The size."""
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


def response(relative: V, normal: V, push: float, friction: float) -> V:
    """The change in a relative motion: a push along the normal, and Coulomb's friction across."""
    slide = along(relative, normal, -dot(relative, normal))
    speed, grip = length(slide), friction * push
    return along(times(normal, push), slide, -grip / speed if speed > grip else -1.0)
