"""What a particle graph's kernels call. It all runs compiled, and as plain Python."""

import math
from typing import NamedTuple

import numpy as np

from ..maths import Color, Vec3, cross, dot, length, lerp, maximum, normalize
from ..physics.graph_kernels import Reach, share_in
from ..physics.graph_nodes import Body

# Attributes have 32 bits, since the widest that a loop reads sets how many it takes at once.
Singles = np.ndarray[tuple[int], np.dtype[np.float32]]
Vectors = tuple[Singles, Singles, Singles]  # all the X, all the Y and all the Z
Numbers = np.ndarray[tuple[int], np.dtype[np.float64]]
Seeds = np.ndarray[tuple[int], np.dtype[np.uint32]]

SEED_MASK = (1 << 32) - 1
SHOWN = 16  # the numbers that `put_shown` writes
LINEAR, SMOOTH, STEP = range(3)


class Step(NamedTuple):
    """One tick. The axes lead from the space of the graph's object to that of the particles."""

    dt: float
    time: float  # since the game began
    elapsed: float  # since the graph was last started
    gravity: Vec3  # in the object's space
    origin: Vec3
    x: Vec3
    y: Vec3
    z: Vec3
    shrink: float  # 1 over the square of the axes' length
    is_turned: bool  # or scaled


class Plane(NamedTuple):
    """In the particles' space. It has been raised by their radius."""

    normal: Vec3
    height: float


def number_at(numbers: Singles, row: int) -> float:
    """One particle's, in double precision as Python would have it."""
    return numbers[row]


def vector_at(vectors: Vectors, row: int) -> Vec3:
    """One particle's."""
    x, y, z = vectors
    return Vec3(x[row], y[row], z[row])


def put_vector(vectors: Vectors, row: int, vector: Vec3) -> None:
    """Sets one particle's."""
    x, y, z = vectors
    x[row], y[row], z[row] = vector.x, vector.y, vector.z


def put_shown(
    shown: Singles,
    row: int,
    position: Vec3,
    velocity: Vec3,
    size: float,
    color: Color,
    angle: float,
    frame: float,
    variation: float,
    progress: float,
) -> None:
    """Writes what there is to draw of one particle, as four texels."""
    at = SHOWN * row
    shown[at], shown[at + 1], shown[at + 2] = position.x, position.y, position.z
    shown[at + 3] = size
    shown[at + 4], shown[at + 5], shown[at + 6], shown[at + 7] = color.x, color.y, color.z, color.w
    shown[at + 8], shown[at + 9], shown[at + 10] = velocity.x, velocity.y, velocity.z
    shown[at + 11] = angle
    shown[at + 12], shown[at + 13], shown[at + 14] = frame, variation, progress


def outward(step: Step, vector: Vec3) -> Vec3:
    """A direction in the space of the graph's object, as the particles have it."""
    if not step.is_turned:
        return vector
    return step.x * vector.x + step.y * vector.y + step.z * vector.z


def body_of(step: Step, position: Vec3, velocity: Vec3, mass: float, radius: float) -> Body:
    """A particle as fields and expressions see it: in the object's space, and weightless."""
    position = position - step.origin
    if step.is_turned:
        x, y, z = step.x * step.shrink, step.y * step.shrink, step.z * step.shrink
        position = Vec3(dot(position, x), dot(position, y), dot(position, z))
        velocity = Vec3(dot(velocity, x), dot(velocity, y), dot(velocity, z))
    return Body(position, velocity, mass, radius, Vec3(0.0), step.time)


def with_gravity(body: Body, gravity: Vec3, share: float) -> Body:
    """Replaces a share of its gravity."""
    mixed = lerp(body.gravity, gravity, share)
    return Body(body.position, body.velocity, body.mass, body.radius, mixed, body.time)


def share_within(reach: Reach, body: Body) -> float:
    """How much of a field it feels, from 0 to 1."""
    return share_in(reach, 0, body)


def steadied(force: Vec3, passing: Vec3, mass: float, dt: float) -> Vec3:
    """A drag as the backward Euler method has it, so that none is too strong for a tick."""
    square = Vec3(dot(passing, passing)) * mass + 1e-30  # as a vector, it keeps to 32 bits
    return force * (square / (square + Vec3(dot(force, passing)) * dt))


def off_plane(
    plane: Plane, position: Vec3, velocity: Vec3, bounce: float, friction: float
) -> tuple[Vec3, Vec3, float]:
    """Its position and velocity in front of a plane, and how fast it has struck that."""
    depth = Vec3(plane.height) - dot(position, plane.normal)
    if depth.x <= 0.0:
        return position, velocity, 0.0
    velocity, blow = rebound(velocity, plane.normal, bounce, friction)
    return position + plane.normal * depth, velocity, blow


def rebound(velocity: Vec3, normal: Vec3, bounce: float, friction: float) -> tuple[Vec3, float]:
    """The velocity after a blow, with Coulomb's friction, and how fast the blow was."""
    blow = maximum(-Vec3(dot(velocity, normal)), Vec3(0.0))
    sliding = velocity + normal * blow
    lost = blow * (friction * (1.0 + bounce)) / (Vec3(length(sliding)) + 1e-9)
    return sliding * maximum(1.0 - lost, Vec3(0.0)) + normal * bounce * blow, blow.x


def chance(seed: int, salt: int) -> float:
    """A particle's own number from 0 up to 1. Each salt gives another. No product overflows."""
    key = (seed + salt * 0x3779B1) & SEED_MASK
    key = (key ^ key >> 16) * 0x21F0AAAD & SEED_MASK
    key = (key ^ key >> 15) * 0x735A2D97 & SEED_MASK
    return (key ^ key >> 15) / 4294967296.0


def chances(seed: int, salt: int) -> Vec3:
    """Three of those, which use up the two salts after this one too."""
    return Vec3(chance(seed, salt), chance(seed, salt + 1), chance(seed, salt + 2))


def speed_of(seed: int, speed: float, spread: float) -> float:
    """Up to a share more or less."""
    return speed * (1.0 + spread * (2.0 * chance(seed, 1) - 1.0))


def life_of(seed: int, life: float, spread: float) -> float:
    """Up to a share more or less."""
    return max(life * (1.0 + spread * (2.0 * chance(seed, 2) - 1.0)), 1e-6)


def in_cone(seed: int, direction: Vec3, spread: float) -> Vec3:
    """A unit vector within some degrees of a direction. All are as likely."""
    along = normalize(direction)
    helper = Vec3(1.0, 0.0, 0.0) if abs(along.x) < 0.7 else Vec3(0.0, 1.0, 0.0)
    across = normalize(cross(along, helper))
    cosine = 1.0 - chance(seed, 3) * (1.0 - math.cos(math.radians(spread)))
    sine, turn = math.sqrt(max(1.0 - cosine * cosine, 0.0)), math.tau * chance(seed, 4)
    aside = across * math.cos(turn) + cross(along, across) * math.sin(turn)
    return along * cosine + aside * sine


def in_box(seed: int, size: Vec3) -> Vec3:
    """A point in one about the origin."""
    return (chances(seed, 5) - 0.5) * size


def in_sphere(seed: int, radius: float, hollow: float) -> Vec3:
    """A point in one about the origin, outside a share of its radius."""
    height, turn = 2.0 * chance(seed, 5) - 1.0, math.tau * chance(seed, 6)
    level, empty = math.sqrt(1.0 - height * height), hollow * hollow * hollow
    away = radius * math.pow(empty + (1.0 - empty) * chance(seed, 7), 1.0 / 3.0)
    return Vec3(level * math.cos(turn), height, level * math.sin(turn)) * away


def in_disc(seed: int, radius: float, hollow: float) -> Vec3:
    """A point in a level one about the origin, outside a share of its radius."""
    turn, empty = math.tau * chance(seed, 6), hollow * hollow
    away = radius * math.sqrt(empty + (1.0 - empty) * chance(seed, 7))
    return Vec3(math.cos(turn) * away, 0.0, math.sin(turn) * away)


def curve_at(keys: Numbers, at: float) -> float:
    """What `curve.keyed` gives, from a `curve_table`."""
    key = 0
    while key + 3 < len(keys) and keys[key + 3] <= at:
        key += 3
    if key + 3 == len(keys) or at < keys[key] or keys[key + 2] == STEP:
        return keys[key + 1]
    t = (at - keys[key]) / (keys[key + 3] - keys[key])
    if keys[key + 2] == SMOOTH:
        t = t * t * (3.0 - 2.0 * t)
    return keys[key + 1] * (1.0 - t) + keys[key + 4] * t


def gradient_at(stops: Numbers, at: float) -> Color:
    """What `color.gradient` gives, from a `gradient_table`."""
    stop = 0
    while stop + 5 < len(stops) and stops[stop + 5] <= at:
        stop += 5
    color = Color(stops[stop + 1], stops[stop + 2], stops[stop + 3], stops[stop + 4])
    if stop + 5 == len(stops) or at < stops[stop]:
        return color
    t = (at - stops[stop]) / (stops[stop + 5] - stops[stop])
    after = Color(stops[stop + 6], stops[stop + 7], stops[stop + 8], stops[stop + 9])
    return color * (1.0 - t) + after * t


def brightened(color: Color, factor: float) -> Color:
    """With the same alpha."""
    return color * Color(factor, factor, factor, 1.0)
