"""The project's own node types. Every module in this folder is found."""

import math
from typing import Annotated

from wirework.nodes import Context, Unit, Vec3, action


@action("game.spin")
def spin(context: Context, speed: Annotated[float, Unit("°/s")] = 90.0) -> None:
    """Turns the object about its upright axis, by one tick's worth."""
    forward = context.world.forward(context.object)
    heading = math.atan2(forward.x, forward.z) + math.radians(speed) * context.dt
    context.world.face(context.object, Vec3(math.sin(heading), 0, math.cos(heading)))
