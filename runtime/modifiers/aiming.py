"""A look-at with no smoothing, as on every sign and health bar, for a tenth of the general cost."""

import struct
from collections.abc import Iterable
from math import atan2, cos, hypot, sin
from typing import Any, NamedTuple, Self

from ..world import GameObject, World
from ..world.transforms import AT_REST, POSE, POSE_SIZE, ROTATION
from .motions import GOAL, OFFSET, RUNNING, STAGE, WIDTH

# Of a modifier's state: its smoothing, which comes first, its offset and its stage.
_read_dials = struct.Struct(
    f"d{8 * (OFFSET.start - 1)}x3d{8 * (STAGE - OFFSET.stop)}xd"
).unpack_from
_read_position = struct.Struct("3f").unpack_from
_write_goal = struct.Struct("3d").pack_into
_write_rotation = struct.Struct("4f").pack_into
_GOAL_AT, _ROTATION_AT = 8 * GOAL.start, 4 * ROTATION.start


class Sight(NamedTuple):
    """Where one look-at's numbers are, in bytes, until an object comes or goes."""

    number: int  # among those that are aimed together
    target: GameObject
    row: int
    pose: int
    ancestors: list[int]
    state: int

    @classmethod
    def of(cls, number: int, thing: GameObject, target: GameObject, slot: int) -> Self:
        """`slot` is its row of the modifiers' table."""
        row = thing.index
        return cls(number, target, row, row * POSE_SIZE, thing._poses_above(), slot * 8 * WIDTH)


def aim_all(world: World, sights: Iterable[Sight], table: Any, tilts: bool) -> list[int]:
    """Points each object's +Z at its target, and gives the numbers of those that need `look_at`."""
    poses, states, left, last = world._pose_bytes, table.data, [], None
    moved, stale, reshaped = world._moved_rows.add, world._stale_rows.add, world._reshaped_view
    goal_x = goal_y = goal_z = 0.0
    for number, target, row, pose, ancestors, state in sights:
        smoothing, east, up, south, stage = _read_dials(states, state)
        if target is not last:
            goal_x, goal_y, goal_z = world.position(last := target)
        x, y, z = _read_position(poses, pose)
        half_yaw, is_plain = 0.0, not smoothing and stage == RUNNING
        for above in ancestors:
            if not poses.startswith(AT_REST, above):
                at_x, at_y, at_z, i, j, k, w, a, b, c = POSE.unpack_from(poses, above)
                if i or k:  # it isn't upright
                    is_plain = False
                if x or z:
                    sine, cosine = 2 * j * w, w * w - j * j
                    x, z = cosine * a * x + sine * c * z, cosine * c * z - sine * a * x
                x, y, z, half_yaw = at_x + x, at_y + b * y, at_z + z, half_yaw + atan2(j, w)
        x, z = goal_x + east - x, goal_z + south - z
        if not is_plain or (level := hypot(x, z)) < 1e-3:
            left.append(number)
            continue
        heading, rise = atan2(x, z), atan2(goal_y + up - y, level) if tilts else 0.0
        _write_goal(states, state + _GOAL_AT, heading, rise, 0.0)
        half_yaw = heading / 2 - half_yaw
        j, w, i, level = sin(half_yaw), cos(half_yaw), sin(rise / -2), cos(rise / 2)
        _write_rotation(poses, pose + _ROTATION_AT, w * i, j * level, -j * i, w * level)
        moved(row)
        stale(row)
        reshaped[row] = True
    return left
