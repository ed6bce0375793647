"""Asks the scene's map for ways and costs, and paints it. With no map, all is open and black."""

import math
from typing import Annotated, Literal, NamedTuple

from ...runtime.paths import flow_advance, flow_cost, flow_direction
from .. import Context, Range, Unit, Vec2, Vec3, action, distance, node, normalize
from ..port_types import Spot
from ..reaching import path_map_of
from ..walking import SLACK, Metres, Point, Speed, Target, TurnRate, aim, flat, go, stride

Start = Annotated[Spot | None, Unit("m"), "In world space. By default, where its object is."]
Cost = Annotated[float, "The way's level length in metres, with grey ground counting for more."]
Shape = Literal["circle", "box"]
Radius = Annotated[Metres, "Of a circle."]
Size = Annotated[Vec2, Unit("m"), "Of a box, along X and Z."]
Yaw = Annotated[float, Unit("°"), "How far a box is turned about Y."]

TWO = Vec2(2)


def _or_own(context: Context, position: Vec3 | None) -> Vec3:
    return context.world.position(context.object) if position is None else position


def _gap(start: Vec3, goal: Vec3) -> float:
    return distance(flat(start), flat(goal))


@action("path.find", outputs=["points", "cost"], failures=["none"])
class Find:
    """Finds the way to an object or a point. Its `points` suit `move.follow_path`."""

    points: Annotated[list[Vec3], Unit("m"), "From the start to the goal. Empty if none."] = []  # noqa: RUF012
    cost: Annotated[Cost, "Of the last way that was found."] = 0.0

    def start(
        self, context: Context, target: Target = "", point: Point = None, origin: Start = None
    ) -> Literal["found", "none"]:
        here, goal, self.points = _or_own(context, origin), aim(context, target, point), []
        if goal is None:
            return "none"
        if (ground := path_map_of(context)) is None:
            self.points, self.cost = [Vec3(here), Vec3(goal)], _gap(here, goal)
        elif route := ground.route(here, goal):
            self.points, self.cost = route.points, route.cost
        return "found" if self.points else "none"


@node("path.cost")
def cost_of(
    context: Context, target: Target = "", point: Point = None, origin: Start = None
) -> Cost:
    """What the way to an object or a point costs, or infinity. It searches whenever it is read."""
    if (goal := aim(context, target, point)) is None:
        return math.inf
    if (ground := path_map_of(context)) is None:
        return _gap(_or_own(context, origin), goal)
    route = ground.route(_or_own(context, origin), goal)
    return route.cost if route else math.inf


@node("path.reachable")
def is_reachable(
    context: Context, target: Target = "", point: Point = None, origin: Start = None
) -> bool:
    """Whether there is a way to an object or a point. It needs no search."""
    if (goal := aim(context, target, point)) is None:
        return False
    ground = path_map_of(context)
    return ground is None or ground.reaches(_or_own(context, origin), goal)


@node("path.is_clear")
def is_clear(
    context: Context, target: Target = "", point: Point = None, origin: Start = None
) -> bool:
    """Whether the straight line to an object or a point touches no wall."""
    if (goal := aim(context, target, point)) is None:
        return False
    ground = path_map_of(context)
    return ground is None or ground.is_clear(_or_own(context, origin), goal)


@node("path.weight")
def weight_at(context: Context, position: Start = None) -> float:
    """What a metre costs at a place: 1 on black, up to 9 on grey, and infinity in a wall."""
    ground = path_map_of(context)
    return 1.0 if ground is None else ground.weight(_or_own(context, position))


class Flow(NamedTuple):
    """A flow field at one place."""

    direction: Annotated[Vec3, "Level, and of length 1. Zero at the goal, or with no way."]
    cost: Annotated[Cost, "From pixel to pixel. Infinite in a wall, or with no way."]


@node("path.flow")
def flow_at(
    context: Context, target: Target = "", point: Point = None, origin: Start = None
) -> Flow:
    """Which way to go to an object or a point. All who have that goal share one search."""
    if (goal := aim(context, target, point)) is None:
        return Flow(Vec3(), math.inf)
    here = _or_own(context, origin)
    if (ground := path_map_of(context)) is None:
        return Flow(normalize(flat(goal - here)), _gap(here, goal))
    field = ground.flow_field(goal)
    x, z = flow_direction(field.steps, field.frame, here.x, here.z)
    return Flow(Vec3(x, 0, z), flow_cost(field.costs, field.frame, here.x, here.z))


@action("path.follow_flow", failures=["lost", "blocked"])
class FollowFlow:
    """Goes to an object or a point at its own height. All who have that goal share one search."""

    def tick(
        self,
        context: Context,
        target: Target = "",
        point: Point = None,
        speed: Speed = 2.0,
        stop_distance: Annotated[Metres, "How near to the goal is near enough."] = 0.0,
        turn_rate: TurnRate = 360.0,
    ) -> Literal["arrived", "lost", "blocked"] | None:
        if (goal := aim(context, target, point)) is None:
            return "lost"
        here = context.world.position(context.object)
        goal, reach = Vec3(goal.x, here.y, goal.z), speed * context.dt
        is_near = distance(here, goal) <= stop_distance + SLACK
        if (ground := path_map_of(context)) is None:
            if is_near:
                return "arrived"
            there, _ = stride(here, goal, reach)
        else:
            if is_near and (ground.is_clear(here, goal) or not ground.reaches(here, goal)):
                return "arrived"
            field = ground.flow_field(goal)
            if flow_direction(field.steps, field.frame, here.x, here.z) == (0, 0):
                return "blocked"
            x, z = flow_advance(field.steps, field.frame, here.x, here.z, reach)
            there = Vec3(x, here.y, z)
        go(context, here, there, turn_rate)
        return "arrived" if there == goal else None


@action("path.paint")
def paint(
    context: Context,
    grey: Annotated[int, Range(0, 255), "0 is the cheapest ground, and 255 a wall."] = 255,
    position: Start = None,
    shape: Shape = "circle",
    radius: Radius = 1.0,
    size: Size = TWO,
    yaw: Yaw = 0.0,
) -> None:
    """Paints each pixel of the map that a shape touches, by default as a wall."""
    _cover(context, grey, position, shape, radius, size, yaw)


@action("path.erase")
def erase(
    context: Context,
    position: Start = None,
    shape: Shape = "circle",
    radius: Radius = 1.0,
    size: Size = TWO,
    yaw: Yaw = 0.0,
) -> None:
    """Takes the paint off a shape, so that the map there is as its image has it."""
    _cover(context, None, position, shape, radius, size, yaw)


def _cover(
    context: Context,
    grey: int | None,
    position: Vec3 | None,
    shape: Shape,
    radius: float,
    size: Vec2,
    yaw: float,
) -> None:
    if (ground := path_map_of(context)) is None:
        return
    if shape == "box":
        ground.paint_box(_or_own(context, position), size, grey, yaw=yaw)
    else:
        ground.paint_circle(_or_own(context, position), radius, grey)
