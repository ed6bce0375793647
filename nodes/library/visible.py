"""Leaves out of a query what can't be seen. The picture stays the same."""

import functools
from typing import Annotated, Literal

from ...runtime.render import EVERYTHING, Frame, Objects
from ...runtime.render.visibility.frustum import in_frustum
from ...runtime.render.visibility.occlusion import Occlusion
from .. import Range, node


@node("visible.frustum")
def frustum(
    frame: Frame,
    objects: Objects = EVERYTHING,
    index: Annotated[
        Literal["octree", "list"], "A list tests every object; an octree, those near the view."
    ] = "octree",
) -> Objects:
    """Leaves out what is outside the view of each camera, mirror and shadow map."""
    return frame.with_step(objects, functools.partial(in_frustum, index), culls=True)


@node("visible.occlusion")
def occlusion(
    frame: Frame,
    objects: Objects = EVERYTHING,
    queries: Annotated[int, Range(1, 1024), "About the most boxes tested for one draw."] = 48,
    triangles: Annotated[int, Range(1, 10_000_000), "The fewest that are worth a test."] = 2000,
    occluders: Annotated[
        float, Range(0, 1), "How large a thing must look to hide others: a share of the height."
    ] = 0.15,
) -> Objects:
    """Has the graphics device skip what is hidden behind other things. Wire it last."""
    step = Occlusion(frame.name, max(1, queries), max(1, triangles), occluders)
    return frame.with_step(objects, step, culls=True)
