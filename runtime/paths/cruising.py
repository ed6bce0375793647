"""One tick of a walk along a straight leg, which is what most ticks of most walks are.

It does in one go what the moving nodes do by a dozen questions to the world, and gives up, having
changed nothing, whenever there is more to the tick than that.
"""

import math
from typing import TYPE_CHECKING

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
) -> bool:
    """Takes a stride and turns that way, and says whether it could."""
    ground, row, rate = world._path_map, thing._row, world._clock.rate
    if ground is None or row is None or (thing.parent and thing._placer()):
        return False
    x, y, z, i, j, k, w, _, _, depth = POSE.unpack_from(world._pose_bytes, row * POSE_SIZE)
    bodies = world._rigid()
    legs = bodies.character_of(thing) if bodies else None
    if depth <= 0 or (legs and legs.gait.held_up + 1 >= PATIENCE * rate):
        return False
    if not isinstance(goal, Vec3):
        for path in legs.gait.met if legs else ():
            if is_within(path, goal.path):
                return False
        goal = world.position(goal)
    is_on_foot = legs is not None and legs.part.gravity_scale != 0
    here, goal = (Vec3(x, 0, z), goal * _LEVEL) if is_on_foot else (Vec3(x, y, z), goal)
    if (there := trip.carry_on(ground, here, goal, speed / rate, stop)) is None:
        return False
    east, south = there.x - x, there.z - z
    place = there.x, y if is_on_foot else there.y, there.z
    heading = math.atan2(i * k + w * j, 0.5 - i * i - j * j)
    wanted = math.remainder(math.atan2(east, south) - heading, math.tau)
    if -SLACK <= wanted <= SLACK or turn_rate <= 0 or not (east or south):
        world.set_pose(row, POSITION, place)
        return True
    most = math.radians(turn_rate) / rate
    half = (heading + (wanted if abs(wanted) <= most + SLACK else math.copysign(most, wanted))) / 2
    world.set_pose(row, PLACE, (*place, 0.0, math.sin(half), 0.0, math.cos(half)))
    return True
