"""One tick of a walk along a straight leg, which is what most ticks of most walks are.

It does in one go what the moving nodes do by a dozen questions to the world, and leaves it to
those whenever there is more to the tick than that.
"""

import math
import struct
from typing import TYPE_CHECKING, Any

from pyglm.glm import distance, dot

from ..maths import Vec3
from ..object_paths import is_within, whole_path
from ..scene_world import SceneWorld
from ..world.transforms import AT_REST, POSE, POSE_SIZE
from .trips import SLACK, Trip

if TYPE_CHECKING:
    from ..context import Context
    from ..world import GameObject

PATIENCE = 1.0  # seconds for which a character can be held up before it is stuck
_GLANCE = 0.1  # seconds between a jostled character's reviews of its route
_LEVEL = Vec3(1, 0, 1)
_write_position, _write_place = struct.Struct("3f").pack_into, struct.Struct("7f").pack_into


def cruises(
    context: "Context",
    node: Any,
    target: str,
    point: Vec3 | None,
    speed: float,
    stop: float,
    turn_rate: float,
    approach: bool,
) -> bool:
    """Takes a stride in mid leg of a node's `trip`, in a game's own world. Says whether it did."""
    walker, trip = context._agent.walker, node.trip
    if walker is None or walker.trip is not trip or walker.roster != walker.world._roster:
        agent = context._agent
        if trip is None or not isinstance(agent.world, SceneWorld) or agent.object._row is None:
            return False
        walker = agent.walker = Walker(agent.world, agent.object, trip)
    for above in walker.ancestors:
        if not walker.poses.startswith(AT_REST, above):
            return False
    if not target and walker.keeps_on(point, speed, stop):
        return True
    return walker.strides(target, point, speed, stop, turn_rate, approach)


class Walker:
    """An object on one trip, until any object comes or goes. A new one would walk just the same."""

    __slots__ = (
        *("_clock", "_front", "_given", "_goal", "_height", "_is_on_foot", "_legs", "_margin"),
        *("_patience", "_pose", "_reach", "_row", "_side", "_start", "_thing", "_tick"),
        *("ancestors", "poses", "roster", "trip", "world"),
    )

    def __init__(self, world: SceneWorld, thing: "GameObject", trip: Trip) -> None:
        self.world, self.trip, self.roster = world, trip, world._roster
        self.poses, self.ancestors = world._pose_bytes, thing._poses_above()
        self._thing, self._row, self._start = thing, thing.index, thing.index * POSE_SIZE
        self._clock = world._clock
        bodies: Any = world._systems.loaded.get("bodies")
        self._legs = legs = bodies.character_of(thing) if bodies else None
        self._is_on_foot = bool(legs and legs.part.gravity_scale) or world._keeps_to_ground(thing)
        # Only a character can afford to be late in seeing a wall, since it can't go through one.
        self._patience = self._clock.ticks(_GLANCE) if legs else 0
        self._tick = -1  # for which the rest is known, after a stride that was straight ahead

    def keeps_on(self, point: Vec3 | None, speed: float, stop: float) -> bool:
        """What `strides` would do, if nothing has changed since a stride straight ahead."""
        if self._tick != self._clock.tick:
            return False
        world, poses, start, trip = self.world, self.poses, self._start, self.trip
        ground, here = world._path_map, trip.last
        if ground is None or self._given != (point, speed, stop, ground, ground._grid):
            return False
        if not poses.startswith(self._pose, start) or ground._walked is not None:
            return False
        gap, way = distance(here, corner := trip.ahead[0]), corner - here
        if gap <= self._margin or distance(here, self._goal) <= self._margin:
            return False
        if abs(dot(self._side, way)) > SLACK * dot(self._front, way):
            return False
        trip.last = there = here + way * (self._reach / gap)
        _write_position(
            poses, start, there.x, self._height if self._is_on_foot else there.y, there.z
        )
        world._moved_rows.add(self._row)
        world._stale_rows.add(self._row)
        self._pose = poses[start : start + POSE_SIZE]
        self._tick += 1
        return True

    def strides(
        self,
        target: str,
        point: Vec3 | None,
        speed: float,
        stop: float,
        turn_rate: float,
        approach: bool,
    ) -> bool:
        """Takes a stride and turns that way, and says whether it could."""
        world, trip, legs, rate = self.world, self.trip, self._legs, self._clock.rate
        ground, goal, self._tick = world._path_map, self._place_of(target) if target else point, -1
        if ground is None or goal is None or (legs and legs.gait.held_up + 1 >= PATIENCE * rate):
            return False
        x, y, z, i, j, k, w, _, _, depth = POSE.unpack_from(self.poses, self._start)
        if depth <= 0 or not 0 < speed < math.inf:
            return False
        here, goal = (Vec3(x, 0, z), goal * _LEVEL) if self._is_on_foot else (Vec3(x, y, z), goal)
        there = trip.carry_on(ground, here, goal, speed / rate, stop, approach, self._patience)
        if there is None:
            return False
        x, y, z = there.x, y if self._is_on_foot else there.y, there.z
        front_x, front_z, way = i * k + w * j, 0.5 - i * i - j * j, trip.ahead[0] - here
        front, side = Vec3(front_x, 0, front_z), Vec3(front_z, 0, -front_x)
        aside, ahead = dot(side, way), dot(front, way)
        world._moved_rows.add(self._row)
        world._stale_rows.add(self._row)
        if abs(aside) > SLACK * ahead and turn_rate > 0:
            wanted, most = math.atan2(aside, ahead), math.radians(turn_rate) / rate
            if abs(wanted) > most + SLACK:
                wanted = math.copysign(most, wanted)
            half = (math.atan2(front_x, front_z) + wanted) / 2
            _write_place(self.poses, self._start, x, y, z, 0, math.sin(half), 0, math.cos(half))
            world._reshaped_view[self._row] = True
            return True
        _write_position(self.poses, self._start, x, y, z)
        is_settled = not (target or trip.doubted) and goal == trip.goal
        if is_settled and point is not None and not (self._is_on_foot and there.y):
            self._given = Vec3(point), speed, stop, ground, ground._grid
            self._goal, self._front, self._side, self._height = trip.goal, front, side, y
            self._reach, self._margin = speed / rate, speed / rate + stop + 2 * SLACK
            self._pose = self.poses[self._start : self._start + POSE_SIZE]
            self._tick = self._clock.tick + 1
        return True

    def _place_of(self, target: str) -> Vec3 | None:
        """None if the target is gone, or if it has been walked into."""
        world = self.world
        other = world._by_path.get(target) or world.find(whole_path(self._thing.path, target))
        if other is None:
            return None
        for path in self._legs.gait.met if self._legs else ():
            if path.startswith(other.path) and is_within(path, other.path):
                return None
        return world.position(other)
