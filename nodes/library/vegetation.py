"""How plants are drawn far away."""

from typing import Annotated

from ...runtime.render import EVERYTHING, Frame, Objects
from ...runtime.vegetation.forms import Forms
from .. import Range, Unit, node


@node("vegetation.forms")
def forms(
    frame: Frame,
    objects: Objects = EVERYTHING,
    cards: Annotated[
        float, Range(0), Unit("px"), "A tree that spans less is branches with leaf cards."
    ] = 280.0,
    planes: Annotated[float, Range(0), Unit("px"), "Below this, crossed planes."] = 120.0,
    billboard: Annotated[float, Range(0), Unit("px"), "Below this, one billboard."] = 48.0,
    gone: Annotated[float, Range(0), Unit("px"), "Below this, it isn't drawn."] = 1.5,
    fade: Annotated[float, Range(0, 10), Unit("s"), "From one form to the next."] = 0.4,
) -> Objects:
    """Draws each plant of a `scene.vegetation` in a simpler form as it shrinks on the screen.

    The forms are made from its model. One whose size is 0 is never used.
    """
    return frame.with_step(objects, Forms(cards, planes, billboard, gone, fade))
