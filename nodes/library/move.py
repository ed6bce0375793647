"""Actions that take a graph's own object somewhere. Only a character is stopped by colliders."""

import math
from typing import Annotated, Literal

from ...runtime.paths.cruising import cruises
from ...runtime.paths.trips import Trip, short_of_walls, swerved
from .. import Context, Range, Unit, Vec3, action, distance, length, normalize
from ..port_types import Spot
from ..reaching import path_map_of
from ..walking import (
    SLACK,
    Metres,
    Point,
    Speed,
    Target,
    TurnRate,
    aim,
    flat,
    go,
    has_met,
    is_stuck,
    levelled,
    standing,
    stride,
    turn,
)

Pause = Annotated[float, Range(0), Unit("s"), "How long it stands at each point."]
Points = Annotated[list[Spot], Unit("m"), "In world space: each [x, y, z], or in 2D [x, y]."]
UseMap = Annotated[bool, "Whether it heeds the scene's path map, if there is one."]


@action("move.to", failures=["lost", "blocked"])
class MoveTo:
    """Goes to an object, which may be moving, or to a point. With neither, it is `lost`.

    On a path map it takes the cheapest way round the walls, and is `blocked` if there is none.
    A character has `arrived` when it walks into its target, and is `blocked` when it is stuck.
    """

    trip: Trip | None = None  # only on a map

    def tick(
        self,
        context: Context,
        target: Target = "",
        point: Point = None,
        speed: Speed = 2.0,
        stop_distance: Annotated[Metres, "How far from the goal it stops."] = 0.0,
        turn_rate: TurnRate = 360.0,
        level: Annotated[bool, "Whether it keeps its own height, and ignores the goal's."] = False,
        use_map: UseMap = True,
        approach: Annotated[
            bool, "Whether it gets as near as it can before it is blocked."
        ] = False,
    ) -> Literal["arrived", "lost", "blocked"] | None:
        may_cruise = use_map and not level
        if may_cruise and cruises(
            context, self, target, point, speed, stop_distance, turn_rate, approach
        ):
            return None
        if (goal := aim(context, target, point)) is None:
            return "lost"
        if has_met(context, target):
            self.trip = None
            return "arrived"
        if is_stuck(context):
            self.trip = None
            return "blocked"
        here, goal = standing(context), levelled(context, goal)
        if level:
            goal = Vec3(goal.x, here.y, goal.z)
        if use_map and (ground := path_map_of(context)) is not None:
            self.trip = self.trip or Trip()
            reach = speed * context.dt
            there, end = self.trip.walk(ground, here, goal, reach, stop_distance, approach)
            go(context, here, there, turn_rate)
            self.trip = None if end else self.trip
            return end
        if distance(here, goal) <= stop_distance:
            return "arrived"
        there, left = stride(
            here, goal + normalize(here - goal) * stop_distance, speed * context.dt
        )
        go(context, here, there, turn_rate)
        return None if left is None else "arrived"


@action("move.follow_path", outputs=["index"], failures=["failed"])
class FollowPath:
    """Goes through some points in order, at an even speed. With none, or stuck, it has `failed`."""

    index: Annotated[int, "The point that it is heading for."] = 0

    def start(self) -> None:
        self.index = 0

    def tick(
        self, context: Context, points: Points, speed: Speed = 2.0, turn_rate: TurnRate = 360.0
    ) -> Literal["arrived", "failed"] | None:
        if not points or is_stuck(context):
            return "failed"
        last = len(points) - 1
        self.index = min(self.index, last)
        here = standing(context)
        there, left = stride(here, levelled(context, points[self.index]), speed * context.dt)
        while left is not None and self.index < last:
            self.index += 1
            there, left = stride(there, levelled(context, points[self.index]), left)
        go(context, here, there, turn_rate)
        return None if left is None else "arrived"


Mode = Literal["loop", "back_and_forth", "once"]
Resume = Annotated[
    Literal["next", "nearest", "first"],
    "The point that it starts for: the one that it was heading for when it was last stopped, "
    "the nearest, or the first.",
]


@action("move.patrol", outputs=["index", "paused"], failures=["failed"])
class Patrol:
    """Walks a route, and can stand at each point. Only the mode `once` is ever `done`.

    On a path map it goes round the walls, and as near as it can to a point that is shut off.
    A character that is stuck gives up its point for the next.
    """

    index: Annotated[int, "The point that it is heading for, or will after its pause."] = 0
    paused: bool = False
    backwards: bool = False
    rests_until: int = 0
    trip: Trip | None = None  # only on a map

    def start(self, context: Context, points: Points, resume: Resume = "next") -> None:
        self.paused = False
        if resume == "first" or self.index >= len(points):
            self.index, self.backwards = 0, False
        if resume == "nearest" and points:
            here = context.world.position(context.object)
            self.index = min(range(len(points)), key=lambda index: distance(here, points[index]))

    def tick(
        self,
        context: Context,
        points: Points,
        mode: Mode = "loop",
        speed: Speed = 2.0,
        pause: Pause = 0.0,
        turn_rate: TurnRate = 360.0,
        use_map: UseMap = True,
    ) -> Literal["done", "failed"] | None:
        if not points:
            return "failed"
        if self.paused and context.tick < self.rests_until:
            return None
        self.paused = False
        if self.index >= len(points):
            self.index = len(points) - 1
        if use_map and cruises(context, self, "", points[self.index], speed, 0.0, turn_rate, True):
            return None
        here = there = standing(context)
        left: float | None = speed * context.dt
        for _ in points:  # at most a lap, since the points may all be in one place
            goal = levelled(context, points[self.index])
            if is_stuck(context):
                self.trip = None
            elif use_map and (ground := path_map_of(context)) is not None:
                self.trip = self.trip or Trip()
                there, end = self.trip.walk(ground, there, goal, left, 0.0, approach=True)
                left, self.trip = (self.trip.spare, None) if end else (None, self.trip)
            else:
                there, left = stride(there, goal, left)
            if left is None:
                break
            if not self._advance(len(points), mode):
                go(context, here, there, turn_rate)
                return "done"
            if pause > 0:
                self.paused, self.rests_until = True, context.tick + context.ticks(pause) + 1
                context.sleep(until=self.rests_until)
                break
        go(context, here, there, turn_rate)
        return None

    def cancel(self) -> None:
        self.paused = False

    def _advance(self, count: int, mode: Mode) -> bool:
        """Picks the next point, and says whether the route goes on."""
        if mode == "back_and_forth" and count > 1:
            self.backwards = self.index == count - 1 or (self.backwards and self.index > 0)
            self.index += -1 if self.backwards else 1
            return True
        self.index = (self.index + 1) % count
        return mode != "once" or self.index > 0


@action("move.wander", outputs=["goal"])
class Wander:
    """Strolls between random points round its home, at its own height, and short of walls."""

    goal: Annotated[Vec3, "The point that it is heading for, or standing at."] = Vec3()
    origin: Vec3 | None = None
    visited: int = 0
    rests_until: int | None = None  # None while it has a goal to reach

    def start(self, context: Context) -> None:
        if self.origin is None:
            self.origin = context.world.position(context.object)
        self.visited, self.rests_until = 0, context.tick

    def tick(
        self,
        context: Context,
        radius: Metres = 5.0,
        home: Annotated[Spot | None, Unit("m"), "By default, where it first set out."] = None,
        speed: Speed = 2.0,
        pause: Pause = 1.0,
        stops: Annotated[int, Range(0), "It is `done` at this many points. 0 is for ever."] = 0,
        turn_rate: TurnRate = 360.0,
        use_map: UseMap = True,
    ) -> Literal["done"] | None:
        here = context.world.position(context.object)
        if self.rests_until is not None:
            if context.tick < self.rests_until:
                return None
            centre = next(each for each in (home, self.origin, here) if each is not None)
            # The root spreads the points evenly over the disc, and not thickest at its centre.
            angle, reach = math.tau * context.random(), radius * math.sqrt(context.random())
            x, z = centre.x + reach * math.sin(angle), centre.z + reach * math.cos(angle)
            self.goal, self.rests_until = Vec3(x, here.y, z), None
            if use_map and (ground := path_map_of(context)) is not None:
                self.goal = short_of_walls(ground, here, self.goal)
        here = levelled(context, here)
        there, left = stride(here, levelled(context, self.goal), speed * context.dt)
        go(context, here, there, turn_rate)
        if left is not None or is_stuck(context):
            self.visited += 1
            if 0 < stops <= self.visited:
                return "done"
            self.rests_until = context.tick + context.ticks(pause) + 1
            context.sleep(until=self.rests_until)
        return None


@action("move.flee", failures=["lost"])
class Flee:
    """Runs straight away from an object or a point, at its own height, until it is `safe`.

    On a path map it runs along the walls that it meets, and may be cornered.
    """

    def tick(
        self,
        context: Context,
        target: Target = "",
        point: Point = None,
        speed: Speed = 4.0,
        safe_distance: Metres = 10.0,
        turn_rate: TurnRate = 360.0,
        use_map: UseMap = True,
    ) -> Literal["safe", "lost"] | None:
        if (threat := aim(context, target, point)) is None:
            return "lost"
        here = context.world.position(context.object)
        if distance(here, threat) < safe_distance - SLACK:
            ways = here - threat, -context.world.forward(context.object), Vec3(0, 0, -1)
            away = next(normalize(way) for way in map(flat, ways) if length(way) > SLACK)
            if use_map and (ground := path_map_of(context)) is not None:
                forward = context.world.forward(context.object)
                away = swerved(ground, here, away, forward, speed * context.dt)
            there = here + away * (speed * context.dt)
            go(context, here, there, turn_rate)
            here = there
        return "safe" if distance(here, threat) >= safe_distance - SLACK else None


@action("move.face", failures=["lost"])
class Face:
    """Turns about Y, the short way, until its front is towards an object or a point."""

    def tick(
        self,
        context: Context,
        target: Target = "",
        point: Point = None,
        turn_rate: TurnRate = 360.0,
    ) -> Literal["done", "lost"] | None:
        if (goal := aim(context, target, point)) is None:
            return "lost"
        here = context.world.position(context.object)
        return "done" if turn(context, goal - here, turn_rate) else None
