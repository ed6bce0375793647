"""Points and directions in two and three dimensions, and steering."""

import math
from typing import Annotated, Any, NamedTuple

from .. import Range, Unit, Vec2, Vec3, Vector, cross, distance, dot, length, node, normalize

ORIGIN = Vec3(0, 0, 0)
ORIGIN_2D = Vec2(0, 0)
UP = Vec3(0, 1, 0)
FORWARD = Vec3(0, 0, 1)
_ZERO: Any = 0.0  # the compiler widens it to whichever vector the node works on

Length = Annotated[float, Range(0)]
Speed = Annotated[float, Range(0), Unit("m/s")]


class XY(NamedTuple):
    x: float
    y: float


class XYZ(NamedTuple):
    x: float
    y: float
    z: float


@node("vector.make", inline=True)
def make(x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Vec3:
    """A 3D vector from three numbers."""
    return Vec3(x, y, z)


@node("vector.split", inline=True)
def split(vector: Vec3 = ORIGIN) -> XYZ:
    """The three numbers of a 3D vector."""
    return XYZ(vector.x, vector.y, vector.z)


@node("vector.make_2d", inline=True)
def make_2d(x: float = 0.0, y: float = 0.0) -> Vec2:
    """A 2D vector from two numbers."""
    return Vec2(x, y)


@node("vector.from_2d", inline=True)
def from_2d(point: Vec2 = ORIGIN_2D) -> Vec3:
    """The place in the world of a 2D game's point."""
    return Vec3(point.x, 0.0, point.y)


@node("vector.to_2d", inline=True)
def to_2d(place: Vec3 = ORIGIN) -> Vec2:
    """A place in the world, such as `object.position` gives, as a 2D game's point."""
    return Vec2(place.x, place.z)


@node("vector.split_2d", inline=True)
def split_2d(vector: Vec2 = ORIGIN_2D) -> XY:
    """The two numbers of a 2D vector."""
    return XY(vector.x, vector.y)


@node("vector.length", inline=True)
def length_(vector: Vector = _ZERO) -> float:
    """How long a vector is."""
    return length(vector)


@node("vector.distance", inline=True)
def distance_(a: Vector = _ZERO, b: Vector = _ZERO) -> float:
    """How far apart two points are."""
    return distance(a, b)


@node("vector.normalize", inline=True)
def normalize_(vector: Vector = _ZERO) -> Vector:
    """The same direction at length 1. Zero stays zero."""
    return normalize(vector)


@node("vector.direction", inline=True)
def direction(position: Vector = _ZERO, target: Vector = _ZERO) -> Vector:
    """The way from a position to a target, at length 1."""
    return normalize(target - position)


@node("vector.dot", inline=True)
def dot_(a: Vector = _ZERO, b: Vector = _ZERO) -> float:
    """For directions of length 1: 1 if they agree, 0 at right angles, -1 if they are opposed."""
    return dot(a, b)


@node("vector.cross", inline=True)
def cross_(a: Vec3 = UP, b: Vec3 = FORWARD) -> Vec3:
    """A vector at right angles to both, by the right-hand rule."""
    return cross(a, b)


@node("vector.project", inline=True)
def project(vector: Vector = _ZERO, onto: Vector = _ZERO) -> Vector:
    """The part of a vector that lies along a direction."""
    return normalize(onto) * dot(vector, normalize(onto))


@node("vector.slide", inline=True)
def slide(vector: Vector = _ZERO, normal: Vector = _ZERO) -> Vector:
    """The part of a vector that lies along a surface with this normal."""
    return vector - normalize(normal) * dot(vector, normalize(normal))


@node("vector.reflect", inline=True)
def reflect(vector: Vector = _ZERO, normal: Vector = _ZERO) -> Vector:
    """The vector after it bounces off a surface with this normal."""
    return vector - normalize(normal) * (2.0 * dot(vector, normalize(normal)))


@node("vector.angle", inline=True)
def angle(a: Vector = _ZERO, b: Vector = _ZERO) -> Annotated[float, Unit("°")]:
    """The angle between two directions, from 0 to 180 degrees."""
    # Unlike the arc cosine of the dot product, this is accurate for nearly parallel vectors.
    return 2.0 * math.degrees(
        math.atan2(length(normalize(a) - normalize(b)), length(normalize(a) + normalize(b)))
    )


@node("vector.signed_angle", inline=True)
def signed_angle(
    a: Vec3 = FORWARD, b: Vec3 = FORWARD, axis: Vec3 = UP
) -> Annotated[float, Unit("°")]:
    """How far a must turn about an axis to line up with b, from -180 to 180 degrees."""
    return math.degrees(
        math.atan2(
            dot(cross(a, b), normalize(axis)),
            dot(cross(a, normalize(axis)), cross(b, normalize(axis))),
        )
    )


@node("vector.limit_length", inline=True)
def limit_length(vector: Vector = _ZERO, limit: Length = 1.0) -> Vector:
    """The same direction, shortened if it is longer than the limit."""
    return normalize(vector) * limit if length(vector) > limit else vector


@node("vector.move_towards", inline=True)
def move_towards(position: Vector = _ZERO, target: Vector = _ZERO, step: Length = 1.0) -> Vector:
    """Goes at most one step straight towards the target, and never past it."""
    return (
        position + normalize(target - position) * step
        if distance(position, target) > step
        else target
    )


@node("steer.seek", inline=True)
def seek(position: Vec3 = ORIGIN, target: Vec3 = ORIGIN, speed: Speed = 3.0) -> Vec3:
    """Velocity that heads straight for the target."""
    return normalize(target - position) * speed


@node("steer.flee", inline=True)
def flee(position: Vec3 = ORIGIN, threat: Vec3 = ORIGIN, speed: Speed = 3.0) -> Vec3:
    """Velocity that heads straight away from the threat."""
    return normalize(position - threat) * speed


@node("steer.arrive", inline=True)
def arrive(
    position: Vec3 = ORIGIN,
    target: Vec3 = ORIGIN,
    speed: Speed = 3.0,
    radius: Annotated[float, Range(0), Unit("m"), "How far out it starts to slow."] = 1.0,
) -> Vec3:
    """Velocity that heads for the target, and slows to a stop there."""
    return (
        (target - position) * (speed / radius)
        if distance(position, target) < radius
        else normalize(target - position) * speed
    )
