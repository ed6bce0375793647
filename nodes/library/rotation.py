"""Rotations. Angles are degrees, a model's front is +Z, and up is +Y."""

import math
from typing import Annotated, Any, NamedTuple

from pyglm import glm

from ...runtime import maths
from .. import Quat, Range, Unit, Vec3, cross, dot, length, node, normalize
from .vector import FORWARD, ORIGIN, UP

IDENTITY = Quat()

Degrees = Annotated[float, Unit("°")]
Euler = Annotated[Vec3, Unit("°")]

_glm: Any = glm  # its stubs lose the type of a quaternion

_FROM_EULER_IN_GLSL = """
    vec3 s = sin(radians(angles) / 2.0), c = cos(radians(angles) / 2.0);
    vec4 q = vec4(c.y * s.x, s.y * c.x, -s.y * s.x, c.y * c.x);
    return q * c.z + vec4(q.y, -q.x, q.w, -q.z) * s.z;
"""
_FROM_AXIS_ANGLE_IN_GLSL = """
    if (axis == vec3(0.0)) return vec4(0.0, 0.0, 0.0, 1.0);
    return vec4(normalize(axis) * sin(radians(angle) / 2.0), cos(radians(angle) / 2.0));
"""


class AxisAngle(NamedTuple):
    axis: Vec3
    angle: Degrees


class Axes(NamedTuple):
    forward: Vec3
    up: Vec3
    right: Vec3


@node("rotation.from_euler", glsl=_FROM_EULER_IN_GLSL)
def from_euler(angles: Euler = ORIGIN) -> Quat:
    """Rolls about Z, then pitches about X, then turns about Y."""
    return maths.from_euler(angles)


@node("rotation.to_euler")
def to_euler(rotation: Quat = IDENTITY) -> Euler:
    """The pitch (x), turn (y) and roll (z) that give this rotation."""
    w, x, y, z = rotation.w, rotation.x, rotation.y, rotation.z
    front_x, front_y = 2 * (x * z + w * y), 2 * (y * z - w * x)
    front_z = w * w - x * x - y * y + z * z
    level = math.hypot(front_x, front_z)
    if level > 1e-6:
        turn = math.atan2(front_x, front_z)
        roll = math.atan2(2 * (x * y + w * z), w * w - x * x + y * y - z * z)
    else:  # facing straight up or down, turn and roll are the same thing
        turn, roll = math.atan2(2 * (w * y - x * z), w * w + x * x - y * y - z * z), 0.0
    pitch = math.atan2(-front_y, level)
    return Vec3(math.degrees(pitch), math.degrees(turn), math.degrees(roll))


@node("rotation.from_axis_angle", glsl=_FROM_AXIS_ANGLE_IN_GLSL)
def from_axis_angle(axis: Vec3 = UP, angle: Degrees = 0.0) -> Quat:
    """Turns about an axis, anticlockwise when the axis points at you."""
    return _glm.angleAxis(math.radians(angle), normalize(axis)) if length(axis) else Quat()


@node("rotation.to_axis_angle")
def to_axis_angle(rotation: Quat = IDENTITY) -> AxisAngle:
    """The axis that a rotation turns about, and how far: from 0 to 180 degrees."""
    axis = Vec3(rotation.x, rotation.y, rotation.z) * math.copysign(1.0, rotation.w)
    turn = 2 * math.degrees(math.atan2(length(axis), abs(rotation.w)))
    return AxisAngle(normalize(axis) if turn else Vec3(UP), turn)


@node("rotation.facing")
def facing(direction: Vec3 = FORWARD) -> Quat:
    """The upright rotation that turns the front of a model to a direction."""
    return maths.facing(direction)


@node("rotation.between")
def between(a: Vec3 = FORWARD, b: Vec3 = FORWARD) -> Quat:
    """The shortest rotation that takes direction a to direction b."""
    a, b = normalize(a), normalize(b)
    axis = cross(a, b)
    turn = math.degrees(math.atan2(length(axis), dot(a, b)))
    if turn > 179.999:  # any axis at right angles will do, and one near up keeps things upright
        axis = cross(a, cross(UP if abs(a.y) < 0.9 else FORWARD, a))
    return from_axis_angle(axis, turn)


@node("rotation.combine", inline=True)
def combine(first: Quat = IDENTITY, second: Quat = IDENTITY) -> Quat:
    """One rotation and then another, both about the world's axes."""
    return second * first


@node("rotation.invert", glsl="return vec4(-rotation.xyz, rotation.w) / dot(rotation, rotation);")
def invert(rotation: Quat = IDENTITY) -> Quat:
    """The rotation that undoes this one."""
    return _glm.inverse(rotation)


@node("rotation.rotate", inline=True)
def rotate(vector: Vec3 = FORWARD, rotation: Quat = IDENTITY) -> Vec3:
    """A vector, turned by a rotation."""
    return rotation * vector


@node("rotation.axes", inline=True)
def axes(rotation: Quat = IDENTITY) -> Axes:
    """Where a model's front, top and right hand point under this rotation."""
    return Axes(
        rotation * Vec3(0.0, 0.0, 1.0),
        rotation * Vec3(0.0, 1.0, 0.0),
        rotation * Vec3(-1.0, 0.0, 0.0),
    )


@node("rotation.slerp")
def slerp(a: Quat = IDENTITY, b: Quat = IDENTITY, t: float = 0.5) -> Quat:
    """A when t is 0, b when t is 1, and the short way round at an even pace between."""
    return _glm.normalize(_glm.slerp(a, b, t))


@node("rotation.angle_between")
def angle_between(a: Quat = IDENTITY, b: Quat = IDENTITY) -> Degrees:
    """How far apart two rotations are, from 0 to 180 degrees."""
    return to_axis_angle(b * invert(a)).angle


@node("rotation.turn_towards")
def turn_towards(
    rotation: Quat = IDENTITY,
    target: Quat = IDENTITY,
    step: Annotated[float, Range(0), Unit("°")] = 5.0,
) -> Quat:
    """Turns at most one step towards the target, and never past it."""
    axis, gap = to_axis_angle(target * invert(rotation))
    return target if gap <= step else _glm.normalize(from_axis_angle(axis, step) * rotation)
