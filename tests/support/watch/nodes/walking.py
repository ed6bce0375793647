"""How the outpost's people get about."""

import math
from typing import Annotated, Literal

from wirework.nodes import Context, Range, Unit, Vec3, action, length, normalize

Speed = Annotated[float, Range(0), Unit("m/s")]
TurnRate = Annotated[float, Range(0), Unit("°/s")]


def _turn_towards(context: Context, direction: Vec3, degrees: float) -> None:
    forward = context.world.forward(context.object)
    heading = math.atan2(forward.x, forward.z)
    wanted = math.remainder(math.atan2(direction.x, direction.z) - heading, math.tau)
    most = math.radians(degrees)
    heading += max(-most, min(most, wanted))
    context.world.face(context.object, Vec3(math.sin(heading), 0, math.cos(heading)))


@action("outpost.walk_route")
class WalkRoute:
    """Walks to the next point of a route, which starts over after its last."""

    next_point: int = 0

    def tick(
        self, context: Context, route: list[Vec3], speed: Speed = 1.5, turn_rate: TurnRate = 360.0
    ) -> Literal["arrived"] | None:
        if not route:
            raise ValueError("the route has no points")
        here = context.world.position(context.object)
        goal = route[self.next_point % len(route)]
        stride = speed * context.dt
        if length(goal - here) <= stride:
            context.world.move(context.object, goal)
            self.next_point = (self.next_point + 1) % len(route)
            return "arrived"
        _turn_towards(context, goal - here, turn_rate * context.dt)
        context.world.move(context.object, here + normalize(goal - here) * stride)
        return None
