"""Draws what is small on screen with fewer triangles. A model's import settings say how."""

import functools
from typing import Annotated

from ...runtime.render import EVERYTHING, Frame, Objects
from ...runtime.render.detail.steps import by_collapses, by_levels
from .. import Range, Unit, node

_Error = Annotated[float, Range(0, 64), Unit("px"), "How far a surface may seem to stray."]
_Fade = Annotated[float, Range(0, 5), Unit("s"), "How long one level dissolves into the next."]


@node("detail.levels")
def levels(
    frame: Frame, objects: Objects = EVERYTHING, error: _Error = 1.0, fade: _Fade = 0.25
) -> Objects:
    """Gives each object the coarsest of its model's levels that is within an error on screen."""
    return frame.with_step(objects, functools.partial(by_levels, error, fade))


@node("detail.continuous")
def continuous(
    frame: Frame,
    objects: Objects = EVERYTHING,
    error: _Error = 1.0,
    meshes: Annotated[
        int, Range(1, 256), "When a model has more objects than this, they share so many meshes."
    ] = 16,
    fade: Annotated[float, Range(0, 5), Unit("s"), "Between two meshes that are shared."] = 0.25,
) -> Objects:
    """Collapses a model's edges a few at a time, for as long as the error on screen allows."""
    return frame.with_step(objects, functools.partial(by_collapses, error, max(1, meshes), fade))
