"""What the kernel of a physics graph's fields calls. It all runs compiled, and as plain Python."""

from typing import Any, NamedTuple

from ..maths import Vec3, dot, length, lerp, smoothstep
from .graph_nodes import Body

EVERYWHERE, SPHERE, BOX = range(3)


class Space(NamedTuple):
    """An origin and three axes, which are worth using only if they are turned."""

    origin: Vec3
    x: Vec3
    y: Vec3
    z: Vec3
    is_turned: bool


class Bodies(NamedTuple):
    """The arrays of a `Matter`, and the rows of those that some field may reach."""

    rows: Any
    position: Any
    velocity: Any
    mass: Any
    radius: Any
    gravity: Any
    force: Any
    space: Space  # of the graph's object
    time: float


class Reach(NamedTuple):
    """The rows that one field's tag picks, and its volume."""

    mask: Any
    shape: int
    space: Space
    half: Vec3
    soft: float


def _along(space: Space, vector: Vec3) -> Vec3:
    if not space.is_turned:
        return vector
    return Vec3(dot(vector, space.x), dot(vector, space.y), dot(vector, space.z))


def _back(space: Space, vector: Vec3) -> Vec3:
    if not space.is_turned:
        return vector
    return space.x * vector.x + space.y * vector.y + space.z * vector.z


def body_at(bodies: Bodies, row: int) -> Body:
    """One row, as the graph's object sees it."""
    space, p, v, g = bodies.space, bodies.position, bodies.velocity, bodies.gravity
    position = Vec3(p[row, 0], p[row, 1], p[row, 2]) - space.origin
    velocity = Vec3(v[row, 0], v[row, 1], v[row, 2])
    gravity = Vec3(g[row, 0], g[row, 1], g[row, 2])
    if space.is_turned:
        position = _along(space, position)
        velocity, gravity = _along(space, velocity), _along(space, gravity)
    return Body(position, velocity, bodies.mass[row], bodies.radius[row], gravity, bodies.time)


def share_in(reach: Reach, row: int, body: Body) -> float:
    """How much of a field a body feels, from 0 to 1."""
    if not reach.mask[row]:
        return 0.0
    if reach.shape == EVERYWHERE:
        return 1.0
    offset = body.position - reach.space.origin
    if reach.shape == SPHERE:
        depth = reach.half.x - length(offset)
    else:
        room = reach.half - abs(_along(reach.space, offset))
        depth = min(room.x, room.y, room.z)
    if depth < 0.0:
        return 0.0
    return smoothstep(0.0, reach.soft, depth) if depth < reach.soft else 1.0


def push(bodies: Bodies, row: int, force: Vec3) -> None:
    """Adds a force that is in the space of the graph's object."""
    total, turned = bodies.force, _back(bodies.space, force)
    total[row, 0] += turned.x
    total[row, 1] += turned.y
    total[row, 2] += turned.z


def set_gravity(bodies: Bodies, row: int, gravity: Vec3, share: float) -> None:
    """Replaces a share of a body's gravity."""
    g = bodies.gravity
    mixed = lerp(Vec3(g[row, 0], g[row, 1], g[row, 2]), _back(bodies.space, gravity), share)
    g[row, 0], g[row, 1], g[row, 2] = mixed.x, mixed.y, mixed.z
