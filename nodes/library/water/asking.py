"""What logic can ask of water."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from ....runtime.water.waters import fixtures_in, level_at, waters_among
from ... import Context, Unit, Vec3, node
from ...reaching import world_time


class Afloat(NamedTuple):
    height: Annotated[float, Unit("m"), "In world space. With no water, the point's own."]
    point: Annotated[Vec3, Unit("m"), "The point, moved up or down on to the surface."]
    depth: Annotated[float, Unit("m"), "How far the point is under it. Below 0 in the air."]
    normal: Vec3
    flow: Annotated[Vec3, Unit("m/s"), "Of the water there: a current, or the waves' sway."]
    found: Annotated[bool, "Whether there is water above or below the point."]


@node("water.surface")
def surface(
    context: Context,
    point: Annotated[Vec3 | None, Unit("m"), "By default, where its object is."] = None,
) -> Afloat:
    """The water above or below a point, with the waves that are drawn. The highest counts."""
    at = context.world.position(context.object) if point is None else point
    waters = waters_among(fixtures_in(context.world))
    level = level_at(waters, np.array([at.to_list()]), world_time(context))
    if math.isnan(height := float(level.heights[0])):
        return Afloat(at.y, at, 0.0, Vec3(0, 1, 0), Vec3(0), False)
    normal, flow = Vec3(*level.normals[0].tolist()), Vec3(*level.flows[0].tolist())
    return Afloat(height, Vec3(at.x, height, at.z), height - at.y, normal, flow, True)
