"""Vectors and quaternions as tuples, for the kernels. Their types spare numba much time."""

import math

import numpy as np

from ..triples import Vector, along, cross, dot

Quaternion = tuple[float, float, float, float]  # xyzw
Transforms = np.ndarray[tuple[int, int, int], np.dtype[np.float32]]  # a pose's joints


def vector_at(joints: Transforms, row: int, joint: int, first: int) -> Vector:
    return joints[row, joint, first], joints[row, joint, first + 1], joints[row, joint, first + 2]


def rotation_at(joints: Transforms, row: int, joint: int) -> Quaternion:
    x, y, z = vector_at(joints, row, joint, 3)
    return x, y, z, joints[row, joint, 6]


def set_rotation(joints: Transforms, row: int, joint: int, rotation: Quaternion) -> None:
    for axis in range(4):
        joints[row, joint, 3 + axis] = rotation[axis]


def weighed(a: Quaternion, of_a: float, b: Quaternion, of_b: float) -> Quaternion:
    return (
        a[0] * of_a + b[0] * of_b,
        a[1] * of_a + b[1] * of_b,
        a[2] * of_a + b[2] * of_b,
        a[3] * of_a + b[3] * of_b,
    )


def unit(q: Quaternion) -> Quaternion:
    square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]
    if square < 1e-30:
        return 0.0, 0.0, 0.0, 1.0
    scale = 1 / math.sqrt(square)
    return q[0] * scale, q[1] * scale, q[2] * scale, q[3] * scale


def slerp(a: Quaternion, b: Quaternion, share: float) -> Quaternion:
    """At an even speed, the short way."""
    return _arc(a, b, share, likeness(a, b) < 0)


def slerp_by(rest: Quaternion, a: Quaternion, b: Quaternion, share: float) -> Quaternion:
    """The same, but turns that are over a right angle apart meet on the side of their rest.

    The short way changes sides as they pass half a turn apart, which flips a wrist or a paw.
    """
    cosine = likeness(a, b)
    side = cosine if cosine * cosine > 0.5 else likeness(a, rest) * likeness(b, rest)
    return _arc(a, b, share, side < 0)


def likeness(a: Quaternion, b: Quaternion) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]


def _arc(a: Quaternion, b: Quaternion, share: float, negates: bool) -> Quaternion:
    cosine = -likeness(a, b) if negates else likeness(a, b)
    if cosine > 0.9 and 0 <= share <= 1:
        of_a, of_b = _sines(1 - share, cosine - 1), _sines(share, cosine - 1)
    else:
        angle = max(math.acos(min(cosine, 1.0)), 1e-8)
        of_a, of_b = math.sin(angle * (1 - share)), math.sin(angle * share)
    return unit(weighed(a, of_a, b, -of_b if negates else of_b))


def _sines(t: float, d: float) -> float:
    """sin(t x) / sin(x) as a series in d = cos(x) - 1 (Eberly, 2011), as exact as float32."""
    s = t * t
    last = 1 + (s - 9) * d * (1 / 21) * (1 + (s - 16) * d * (1 / 36))
    return t * (1 + (s - 1) * d * (1 / 3) * (1 + (s - 4) * d * 0.1 * last))


def product(a: Quaternion, b: Quaternion) -> Quaternion:
    """The turn `b`, and then `a`."""
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


def inverse(q: Quaternion) -> Quaternion:
    return -q[0], -q[1], -q[2], q[3]


def turned(q: Quaternion, v: Vector) -> Vector:
    axis = q[0], q[1], q[2]
    side = cross(axis, v)
    return along(along(v, side, 2 * q[3]), cross(axis, side), 2.0)


def about(axis: Vector, angle: float) -> Quaternion:
    sine = math.sin(angle / 2)
    return axis[0] * sine, axis[1] * sine, axis[2] * sine, math.cos(angle / 2)


def swing(start: Vector, end: Vector, axis: Vector) -> Quaternion:
    """The least turn from one direction to another. If they are opposite, it is near the axis."""
    start, end = direction(start), direction(end)
    half = along(start, end, 1.0)
    if dot(half, half) < 1e-14 and dot(start, start) > 0:
        return about(across(axis, start), math.pi)
    x, y, z = cross(start, half)
    return unit((x, y, z, dot(half, half) / 2))


def across(v: Vector, axis: Vector) -> Vector:
    """The direction at right angles to a unit axis that is nearest to `v`, or any if all are."""
    side = along(v, axis, -dot(v, axis))
    if dot(side, side) <= 1e-14 * dot(v, v):
        side = cross(axis, (1.0, 0.0, 0.0) if abs(axis[0]) < 0.9 else (0.0, 1.0, 0.0))
    return direction(side)


def direction(v: Vector) -> Vector:
    square = dot(v, v)
    return along((0.0, 0.0, 0.0), v, 1 / math.sqrt(square) if square else 0.0)
