"""The loops of two-bone IK and look-at.

`line` is the pose's columns from a root down to the last joint. Level k is the space in which the
transform of `line[k]` is given, and the last level is the last joint's own. Each joint is turned at
its own level, where that is a true rotation however its ancestors are scaled or mirrored.
"""

import math

import numpy as np

from ..assets.transforms import Doubles
from ..triples import Vector, along, cross, dot
from .kernels_maths import (
    Quaternion,
    Transforms,
    about,
    across,
    direction,
    inverse,
    product,
    rotation_at,
    set_rotation,
    slerp,
    swing,
    turned,
    vector_at,
)

Line = np.ndarray[tuple[int], np.dtype[np.int64]]
Limb = tuple[Transforms, int, Line]  # a pose's joints, a row of it, and the line

_POINT, _WAY = 1.0, 0.0
_ZERO, _X, _Y = (0.0, 0.0, 0.0), (1.0, 0.0, 0.0), (0.0, 1.0, 0.0)
_BLIND = math.pi / 4
_STRAIGHT = 1e-8  # the squared sine of a bend too slight to say which way the limb bends


def reach(
    joints: Transforms,
    line: Line,
    upper: int,
    middle: int,
    targets: Doubles,
    poles: Doubles,
    weights: Doubles,
    keeps_end: bool,
) -> None:
    """`upper` and `middle` are levels. `poles` has no rows if there are none."""
    end = len(line) - 1
    for row in range(len(joints)):
        weight, limb = min(weights[row], 1.0), (joints, row, line)
        target = _carried(
            limb, 0, upper, (targets[row, 0], targets[row, 1], targets[row, 2]), _POINT
        )
        if not (weight > 0 and dot(target, target) < math.inf):
            continue
        end_x = _carried(limb, end + 1, upper, _X, _WAY)
        end_y = _carried(limb, end + 1, upper, _Y, _WAY)
        root, elbow = (
            vector_at(joints, row, line[upper], 0),
            vector_at(joints, row, line[middle], 0),
        )
        wanted, pole = along(target, root, -1.0), _ZERO
        if len(poles):
            pole = _carried(limb, 0, upper, (poles[row, 0], poles[row, 1], poles[row, 2]), _POINT)
            pole = along(pole, root, -1.0)

        # The middle joint bends until the end is as far from the root as the target is.
        bone = along(_carried(limb, middle, upper, elbow, _POINT), root, -1.0)
        lower = along(_carried(limb, end + 1, middle, _ZERO, _POINT), elbow, -1.0)
        length, on = (
            math.sqrt(dot(lower, lower)),
            direction(_carried(limb, upper, middle, bone, _WAY)),
        )
        if length == 0 or dot(on, on) == 0:
            continue
        side, bent = lower, cross(on, lower)
        if dot(bent, bent) < _STRAIGHT * length * length:
            away = along(_ZERO, pole, -1.0) if len(poles) else wanted
            side = _carried(limb, upper, middle, away, _WAY)
        side = across(side, on)
        far_on = _carried(limb, middle, upper, along(_ZERO, on, length), _WAY)
        far_side = _carried(limb, middle, upper, along(_ZERO, side, length), _WAY)
        angle = _bend(bone, far_on, far_side, dot(wanted, wanted))
        now = math.atan2(dot(lower, side), dot(lower, on))
        hinge = product(about(cross(on, side), angle - now), swing(lower, _at(on, side, now), side))

        # The upper joint points the end at the target, and rolls the elbow towards the pole.
        span, normal = along(bone, _at(far_on, far_side, angle), 1.0), cross(bone, far_side)
        span = direction(span if dot(span, span) > 1e-16 * dot(bone, bone) else far_side)
        aim = swing(span, wanted, normal)
        axis = turned(aim, span)
        if dot(cross(pole, axis), cross(pole, axis)) > _STRAIGHT * dot(pole, pole):
            aim = product(swing(turned(aim, cross(span, normal)), across(pole, axis), axis), aim)
        _turn(limb, middle, hinge, weight)
        _turn(limb, upper, aim, weight)
        if keeps_end:
            end_x = direction(_carried(limb, upper, end, end_x, _WAY))
            end_y = across(_carried(limb, upper, end, end_y, _WAY), end_x)
            back = swing(_carried(limb, end + 1, end, _X, _WAY), end_x, end_y)
            roll = swing(turned(back, _carried(limb, end + 1, end, _Y, _WAY)), end_y, end_x)
            _turn(limb, end, product(roll, back), 1.0)


def look(
    joints: Transforms,
    line: Line,
    levels: Line,
    targets: Doubles,
    weights: Doubles,
    gaze: Vector,
    up: Vector,
    most_yaw: float,
    most_pitch: float,
) -> None:
    """`gaze` is in the last joint's space, and `up` at level 0. Each of `levels` takes a share."""
    last = len(line)
    for row in range(len(joints)):
        weight, limb = min(weights[row], 1.0), (joints, row, line)
        target = targets[row, 0], targets[row, 1], targets[row, 2]
        if not (weight > 0 and dot(target, target) < math.inf):
            continue
        was = direction(_carried(limb, last, 0, gaze, _WAY))
        ahead = across(was, up)
        left, was_pitch = cross(up, ahead), math.atan2(dot(was, up), dot(was, ahead))
        yaw, pitch = 0.0, was_pitch
        for step in range(len(levels)):
            wanted = along(target, _carried(limb, last, 0, _ZERO, _POINT), -1.0)
            on, aside = dot(wanted, ahead), dot(wanted, left)
            bearing = math.atan2(aside, on)
            height = math.atan2(dot(wanted, up), math.sqrt(on * on + aside * aside))
            rise = min(max(height - was_pitch, -most_pitch), most_pitch)
            heed = _heed(math.pi - abs(bearing), math.pi - most_yaw)
            heed *= _heed(math.pi / 2 - abs(height), math.pi / 2 - abs(was_pitch + rise))
            wanted_yaw = weight * heed * min(max(bearing, -most_yaw), most_yaw)
            wanted_pitch = was_pitch + weight * rise
            level, share = levels[step], 1 / (len(levels) - step)
            own_ahead = _carried(limb, 0, level, ahead, _WAY)
            own_left = _carried(limb, 0, level, left, _WAY)
            axis, flat = _carried(limb, 0, level, up, _WAY), _at(own_ahead, own_left, yaw)
            start = _at(flat, axis, pitch)
            yaw, pitch = yaw + (wanted_yaw - yaw) * share, pitch + (wanted_pitch - pitch) * share
            next_flat = _at(own_ahead, own_left, yaw)
            # By way of the horizon, since the shortest turn would tilt the head to one side.
            for onward in (flat, next_flat, _at(next_flat, axis, pitch)):
                _turn(limb, level, swing(start, onward, axis), 1.0)
                start = onward


def _heed(gap: float, beyond_limit: float) -> float:
    """Falls to 0 as a target out of reach nears the back or the zenith, to change sides."""
    zone = min(beyond_limit, _BLIND)
    return gap / zone if gap < zone else 1.0


def _carried(limb: Limb, start: int, end: int, v: Vector, is_point: float) -> Vector:
    """A point or a direction of one level, at another."""
    joints, row, line = limb
    for level in range(start - 1, end - 1, -1):
        x, y, z = vector_at(joints, row, line[level], 7)
        v = turned(rotation_at(joints, row, line[level]), (v[0] * x, v[1] * y, v[2] * z))
        v = along(v, vector_at(joints, row, line[level], 0), is_point)
    for level in range(start, end):
        x, y, z = vector_at(joints, row, line[level], 7)
        v = along(v, vector_at(joints, row, line[level], 0), -is_point)
        v = turned(inverse(rotation_at(joints, row, line[level])), v)
        v = v[0] / x if x else 0.0, v[1] / y if y else 0.0, v[2] / z if z else 0.0
    return v


def _turn(limb: Limb, level: int, turn: Quaternion, share: float) -> None:
    joints, row, line = limb
    own = rotation_at(joints, row, line[level])
    whole = product(turn, own)
    set_rotation(joints, row, line[level], slerp(own, whole, share) if share < 1 else whole)


def _at(on: Vector, side: Vector, angle: float) -> Vector:
    return along(along(_ZERO, on, math.cos(angle)), side, math.sin(angle))


def _bend(bone: Vector, on: Vector, side: Vector, square: float) -> float:
    """The angle at which a limb spans a squared distance, from 0 when straight to pi when folded.

    The law of cosines gives it, unless uneven scale has skewed the limb. Then it is searched for.
    """
    straight, folded = along(bone, on, 1.0), along(bone, on, -1.0)
    most, least = dot(straight, straight), dot(folded, folded)
    if square >= most or square <= least:
        return 0.0 if square >= most else math.pi
    low, high, angle = 0.0, math.pi, 2 * math.acos(math.sqrt((square - least) / (most - least)))
    for _ in range(40):
        span = along(bone, _at(on, side, angle), 1.0)
        miss = dot(span, span) - square
        if miss * miss <= 1e-15 * most * square:
            break
        low, high = (angle, high) if miss > 0 else (low, angle)
        angle = (low + high) / 2
    return angle
