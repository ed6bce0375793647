"""What each kind of modifier does in a tick, to one object or to many. See `columns`."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..maths import Vec3, from_euler
from .columns import (
    Column,
    Columns,
    Maths,
    angles_of,
    minus,
    plus,
    point_in_world,
    position_of,
    product,
    rotated,
    rotation_of,
    upright,
)
from .parts import Anchor, Follow, LookAt, Orbit, Ride
from .routes import Route

# The columns of a modifier's state. `GOAL` is what it eased towards last, and `ARM` the way from
# an orbit's centre to its object.
DIALS = {"smoothing": 0, "angle": 1, "pitch": 2, "radius": 3, "speed": 4, "progress": 5}
SMOOTHING, ANGLE, PITCH, RADIUS, SPEED, PROGRESS = DIALS.values()
OFFSET, GOAL, ARM, STAGE = slice(6, 9), slice(9, 12), slice(12, 15), 15
WIDTH = 16

# A modifier's stage: it will jump to its place, or it has no last goal, or it is under way.
SNAPPING, STARTING, RUNNING = 0.0, 1.0, 2.0

_RADIAN = math.pi / 180


@dataclass(slots=True)
class Move:
    """All that a motion reads. It changes `state` in place."""

    m: Maths
    dt: float  # 0 when objects are only being put in their places
    state: Any
    own: Sequence[Columns]  # the subject's line
    target: Sequence[Columns]
    is_lens: bool  # cameras and lights point along -Z
    route: Route | None = None
    # Cuts an arm short at whatever is in its way. It takes floats only.
    shorten: Callable[[Columns, Columns], Columns] | None = None
    has_arrived: Column = False


Pose = tuple[Columns | None, Columns | None]  # a position and a rotation, in world space


def follow(part: Follow, move: Move) -> Pose:
    """With `turns`, only the target's heading counts, so a camera behind it doesn't pitch."""
    offset = move.state[OFFSET]
    if part.turns:
        heading, _ = angles_of(move.m, rotated(rotation_of(move.target), (0.0, 0.0, 1.0)))
        offset = rotated(upright(move.m, heading, 0.0), offset)
    return _eased(move, position_of(move.own), plus(position_of(move.target), offset)), None


def look_at(part: LookAt, move: Move) -> Pose:
    """It eases its heading and its rise, so it stays upright on the way."""
    m, state = move.m, move.state
    x, y, z = minus(plus(position_of(move.target), state[OFFSET]), position_of(move.own))
    front = (0.0, 0.0, -1.0 if move.is_lens else 1.0)
    rotation = rotation_of(move.own)
    # The side is level even when the front points straight up or down.
    side = rotated(rotation, (front[2], 0.0, 0.0))
    heading, rise = m.atan2(-side[2], side[0]), angles_of(m, rotated(rotation, front))[1]
    to_heading, to_rise = angles_of(m, (x, y if part.tilts else 0 * y, z))
    level = x * x + z * z
    to_heading = m.where(level > 1e-12, heading + _wrapped(to_heading - heading), heading)
    to_rise = m.where(level + y * y > 1e-12, to_rise, rise)
    state[GOAL.start] = to_heading + _wrapped(state[GOAL.start] - to_heading)
    heading, rise, _ = _eased(move, (heading, rise, 0 * rise), (to_heading, to_rise, 0 * rise))
    return None, _pointing(move, heading, rise)


def orbit(part: Orbit, move: Move) -> Pose:
    """Only the centre is smoothed, so steering is felt at once."""
    m, state = move.m, move.state
    state[ANGLE] = (state[ANGLE] + state[SPEED] * move.dt) % 360
    heading, rise = state[ANGLE] * _RADIAN, state[PITCH] * _RADIAN
    level = state[RADIUS] * m.cos(rise)
    arm: Columns = level * m.sin(heading), state[RADIUS] * m.sin(rise), level * m.cos(heading)
    is_running = state[STAGE] == RUNNING
    last = [m.where(is_running, old, new) for old, new in zip(state[ARM], arm, strict=True)]
    goal = plus(position_of(move.target), state[OFFSET])
    centre = _eased(move, minus(position_of(move.own), last), goal)
    state[ARM] = arm = move.shorten(centre, arm) if move.shorten else arm
    return plus(centre, arm), _pointing(move, heading + math.pi, -rise) if part.faces else None


def ride(part: Ride, move: Move) -> Pose:
    """Progress is a share of the route, so it keeps its place when the route's objects move."""
    m, state, route = move.m, move.state, move.route
    assert route
    before = state[PROGRESS]
    reach = before + state[SPEED] * (move.dt / route.length if route.length else 0.0)
    if part.ends == "loop":
        share, move.has_arrived = reach % 1, (reach >= 1) | (reach < 0)
    else:
        share = m.minimum(m.maximum(reach, 0.0), 1.0)
        move.has_arrived = ((reach >= 1) & (before < 1)) | ((reach <= 0) & (before > 0))
    if part.ends == "back_and_forth":
        lap = reach % 2
        share = 1 - abs(1 - lap)
        is_back = (lap > 1) | ((lap == 1) & (state[SPEED] > 0)) | ((lap == 0) & (state[SPEED] < 0))
        state[SPEED] = m.where(is_back, -state[SPEED], state[SPEED])
    state[PROGRESS] = share
    point, ahead = route.at(share)
    if part.points:
        above = move.own[1:]
        point, tip = point_in_world(above, point), point_in_world(above, plus(point, ahead))
        ahead = minus(tip, point) if above else ahead
    way = m.where(state[SPEED] < 0, -1.0, 1.0)
    angles = angles_of(m, [each * way for each in ahead])
    rotation = _pointing(move, *angles) if part.faces and route.length else None
    return plus(point, state[OFFSET]), rotation


def anchor(part: Anchor, move: Move) -> Pose:
    """The offset is stretched with the target, and the object is not."""
    position = point_in_world(move.target, move.state[OFFSET])
    if not part.turns:
        return position, None
    own = from_euler(Vec3(part.rotation))
    return position, product(rotation_of(move.target), (own.x, own.y, own.z, own.w))


MOTIONS: Mapping[type, Callable[[Any, Move], Pose]] = {
    Follow: follow,
    LookAt: look_at,
    Orbit: orbit,
    Ride: ride,
    Anchor: anchor,
}


def _eased(move: Move, now: Columns, goal: Columns) -> Columns:
    """Solves x' = (goal - x) / smoothing over a tick, for a goal that moves steadily through it.

    Taking the goal to stand still would make the lag behind it depend on the tick rate.
    """
    m, state = move.m, move.state
    last, state[GOAL] = [each + 0.0 for each in state[GOAL]], goal
    if not move.dt:
        return goal
    ticks = m.where(state[STAGE] == SNAPPING, 0.0, state[SMOOTHING] / move.dt)
    kept = m.exp(-1 / m.maximum(ticks, 1e-3))
    lag = m.where(state[STAGE] == RUNNING, ticks * (1 - kept) - kept, 0.0)
    return [g + (x - g) * kept - (g - old) * lag for x, g, old in zip(now, goal, last, strict=True)]


def _pointing(move: Move, heading: Column, rise: Column) -> Columns:
    if move.is_lens:
        return upright(move.m, heading + math.pi, -rise)
    return upright(move.m, heading, rise)


def _wrapped(angle: Column) -> Column:
    return (angle + math.pi) % math.tau - math.pi
