"""What the nodes that move their own object share: their ports, and one tick's stride and turn."""

import math
from typing import Annotated

from ..runtime.paths.cruising import PATIENCE
from . import Context, Range, Refers, Unit, Vec3, distance, normalize
from .port_types import Spot
from .reaching import locate

Speed = Annotated[float, Range(0), Unit("m/s")]
TurnRate = Annotated[float, Range(0), Unit("°/s"), "How fast it turns about Y. At 0 it doesn't."]
Metres = Annotated[float, Range(0), Unit("m")]
Target = Annotated[str, Refers("object"), "An object's path. It is followed as it moves."]
Point = Annotated[Spot | None, Unit("m"), "With no target, a place: [x, y, z], or in 2D [x, y]."]

# Positions are float32, so a walk of a whole number of strides may fall short by this much.
SLACK = 1e-4


def is_on_foot(context: Context) -> bool:
    """Whether the graph's object is a character, whose height is the ground's."""
    ask = getattr(context.world, "is_on_foot", None)
    return bool(ask and ask(context.object))


def is_stuck(context: Context) -> bool:
    """Whether it is a character that has got nowhere for a while. It says so once."""
    ask = getattr(context.world, "gives_up", None)
    return bool(ask and ask(context.object, context.ticks(PATIENCE)))


def has_met(context: Context, target: str) -> bool:
    """Whether it is a character that has walked into an object."""
    ask = getattr(context.world, "has_met", None) if target else None
    return bool(ask and (other := locate(context, target)) and ask(context.object, other))


def levelled(context: Context, point: Vec3) -> Vec3:
    """A character finds its way as if all were at one height."""
    return flat(point) if is_on_foot(context) else point


def standing(context: Context) -> Vec3:
    return levelled(context, context.world.position(context.object))


def aim(context: Context, target: str, point: Vec3 | None) -> Vec3 | None:
    if not target:
        return point
    thing = locate(context, target)
    return None if thing is None else context.world.position(thing)


def flat(vector: Vec3) -> Vec3:
    return Vec3(vector.x, 0, vector.z)


def turn(context: Context, direction: Vec3, turn_rate: float) -> bool:
    """Turns for one tick, and says whether that was enough."""
    if math.hypot(direction.x, direction.z) < SLACK:
        return True
    forward = context.world.forward(context.object)
    heading = math.atan2(forward.x, forward.z)
    wanted = math.remainder(math.atan2(direction.x, direction.z) - heading, math.tau)
    most = math.radians(turn_rate) * context.dt
    is_enough = abs(wanted) <= most + SLACK
    if most > 0 and abs(wanted) > SLACK:
        heading += wanted if is_enough else math.copysign(most, wanted)
        context.world.face(context.object, Vec3(math.sin(heading), 0, math.cos(heading)))
    return is_enough


def stride(here: Vec3, goal: Vec3, reach: float) -> tuple[Vec3, float | None]:
    """Where a stride ends and, if that is the goal, how much of it is left."""
    gap = distance(here, goal)
    if gap <= reach + SLACK:
        return goal, max(0.0, reach - gap)
    return here + (goal - here) * (reach / gap), None


def go(context: Context, here: Vec3, there: Vec3, turn_rate: float) -> None:
    turn(context, normalize(there - here), turn_rate)
    if is_on_foot(context):
        there = Vec3(there.x, context.world.position(context.object).y, there.z)
    context.world.move(context.object, there)
