"""How grass and fur are drawn farther away."""

from typing import Annotated

from ...runtime.fur.grass import Grass
from ...runtime.fur.pelts import Fur
from ...runtime.fur.strands import MOST_SHELLS
from ...runtime.render import EVERYTHING, Frame, Objects
from .. import Range, Unit, node


@node("fur.shells")
def shells(
    frame: Frame,
    objects: Objects = EVERYTHING,
    shells: Annotated[
        int, Range(0, MOST_SHELLS), "The most that fur has. Grass has a third as many."
    ] = MOST_SHELLS,
    pixels: Annotated[
        float, Range(0.1), Unit("px"), "Between two shells, and across a far blade."
    ] = 1.5,
    texture: Annotated[
        float,
        Range(0),
        Unit("px"),
        "Grass that is shorter, and fur a quarter as long, are a texture.",
    ] = 4.0,
    fins: Annotated[float, Range(0, 4), "Multiplies how many fins there are."] = 1.0,
    tiers: Annotated[bool, "Whether lower tiers and software renderers draw less."] = True,
) -> Objects:
    """Gives grass and fur fewer shells and fins with distance, and at last a texture alone."""
    if not frame.stage.fixtures(Grass) and not frame.stage.fixtures(Fur):
        return objects
    from ...runtime.fur.fading import Fading

    effort = 1.0 if frame.allows("high") else 0.75 if frame.allows("medium") else 0.45
    effort *= 1.0 if frame.allows("low", "hardware") else 0.7
    step = Fading(shells, max(pixels, 0.1), texture, max(fins, 0), effort if tiers else 1.0)
    return frame.with_step(objects, step)
