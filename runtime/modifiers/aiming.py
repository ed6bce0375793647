"""A look-at with no smoothing, as on every sign and health bar, for a fifth of the general cost."""

import math
import struct
from typing import Any

from pyglm import glm

from ..maths import Quat, Vec3
from ..world import GameObject
from ..world.transforms import POSE, POSE_SIZE, ROTATION
from .motions import GOAL, OFFSET, RUNNING, SMOOTHING, STAGE, WIDTH

_ROW = struct.Struct(f"{WIDTH}d")
_write_goal = struct.Struct("3d").pack_into
_GOAL_AT = 8 * GOAL.start
_UNTURNED = Quat()


def aims(thing: GameObject, target: Vec3, table: Any, slot: int, tilts: bool) -> bool:
    """Points an object's +Z at a place. It says no, and does nothing, where `look_at` is needed."""
    state = _ROW.unpack_from(table, slot * _ROW.size)
    if state[SMOOTHING] or state[STAGE] != RUNNING:
        return False
    world, row = thing._world, thing.index
    here, outer, above = thing.position, _UNTURNED, thing
    while above := above._placer():
        x, y, z, i, j, k, w, a, b, c = POSE.unpack_from(world._pose_bytes, above.index * POSE_SIZE)
        turn = Quat(w, i, j, k)
        here, outer = Vec3(x, y, z) + turn * (here * Vec3(a, b, c)), turn * outer
    x, y, z = target + state[OFFSET] - here
    if (level := math.hypot(x, z)) < 1e-3:
        return False
    heading, rise = math.atan2(x, z), math.atan2(y, level) if tilts else 0.0
    _write_goal(table, slot * _ROW.size + _GOAL_AT, heading, rise, 0.0)
    rotation = glm.normalize(glm.conjugate(outer) * Quat(Vec3(-rise, heading, 0)))
    world.set_pose(row, ROTATION, (rotation.x, rotation.y, rotation.z, rotation.w))
    return True
