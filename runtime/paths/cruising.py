"""One tick of a walk along a straight leg, which is what most ticks of most walks are.

It does in one go what the moving nodes do by a dozen questions to the world, and leaves it to
those whenever there is more to the tick than that.
"""

import math
from typing import TYPE_CHECKING, Any

from ..maths import Vec3
from ..object_paths import is_within
from ..world.transforms import PLACE, POSE, POSE_SIZE, POSITION
from .trips import SLACK, Trip

if TYPE_CHECKING:
    from ..scene_world import SceneWorld
    from ..world import GameObject

_LEVEL = Vec3(1, 0, 1)
PATIENCE = 1.0  # seconds for which a character can be held up before it is stuck


def cruise(
    world: "SceneWorld",
    thing: "GameObject",
    trip: Trip,
    goal: "Vec3 | GameObject",
    speed: float,
    stop: float,
    turn_rate: float,
    approach: bool,
) -> bool:
    """Takes a stride and turns that way, and says whether it could."""
    ground, row, rate = world._path_map, thing._row, world._clock.rate
    if ground is None or row is None or (thing.parent and thing._placer()):
        return False
    x, y, z, i, j, k, w, _, _, depth = POSE.unpack_from(world._pose_bytes, row * POSE_SIZE)
    bodies: Any = world._systems.loaded.get("bodies")
    legs = bodies.character_of(thing) if bodies else None
    if depth <= 0 or (legs and legs.gait.held_up + 1 >= PATIENCE * rate):
        return False
    if not isinstance(goal, Vec3):
        for path in legs.gait.met if legs else ():
            if is_within(path, goal.path):
                return False
        goal = world.position(goal)
    if legs and legs.part.gravity_scale:
        there = trip.carry_on(ground, Vec3(x, 0, z), goal * _LEVEL, speed / rate, stop, approach)
        place = None if there is None else (there.x, y, there.z)
    else:
        there = trip.carry_on(ground, Vec3(x, y, z), goal, speed / rate, stop, approach)
        place = None if there is None else (there.x, there.y, there.z)
    if place is None:
        return False
    east, south = place[0] - x, place[2] - z
    front_x, front_z = i * k + w * j, 0.5 - i * i - j * j
    aside, ahead = front_z * east - front_x * south, front_x * east + front_z * south
    if abs(aside) <= SLACK * ahead or turn_rate <= 0:
        world.set_pose(row, POSITION, place)
        return True
    wanted, most = math.atan2(aside, ahead), math.radians(turn_rate) / rate
    if abs(wanted) > most + SLACK:
        wanted = math.copysign(most, wanted)
    half = (math.atan2(front_x, front_z) + wanted) / 2
    world.set_pose(row, PLACE, (*place, 0.0, math.sin(half), 0.0, math.cos(half)))
    return True
