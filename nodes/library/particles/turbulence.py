"""A field of eddies, for particles and bodies alike."""

import math
from typing import Annotated

from ... import Body, Range, Unit, Vec3, node


@node("field.turbulence")
def turbulence(
    body: Body,
    strength: Annotated[float, Unit("m/s²")] = 2.0,
    size: Annotated[float, Range(0.001), Unit("m"), "Of an eddy."] = 1.0,
    pace: Annotated[float, Unit("Hz"), "How fast the eddies change."] = 0.3,
) -> Vec3:
    """Stirs heavy and light things alike."""
    at, t = body.position * (math.pi / size), body.time * pace * math.tau
    # No component depends on its own axis, so the flow has no sinks for things to gather in.
    x = math.sin(at.y - t + 1.3 * math.sin(0.83 * at.z + 0.37 * t))
    y = math.sin(1.13 * at.z + 0.71 * t + 1.3 * math.sin(0.91 * at.x - 0.53 * t))
    z = math.sin(1.21 * at.y - 0.87 * t + 1.3 * math.sin(1.07 * at.x + 0.43 * t + 2.0))
    return Vec3(x, y, z) * (strength * body.mass)
