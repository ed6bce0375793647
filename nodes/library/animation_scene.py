"""Animating an object with no graph."""

import math
from typing import Annotated

from ...runtime.places import Place
from ...runtime.world import GameObject
from .. import Range, Refers, Unit, node


@node("scene.animation")
def place_animation(
    place: Place,
    clip: Annotated[str, Refers("clip"), "One of the model's own. With none, its first."] = "",
    speed: Annotated[float, "Below 0 it plays backwards, and at 0 it waits."] = 1.0,
    loop: Annotated[bool, "Whether it starts again at the end, or holds the last pose."] = True,
    start: Annotated[float, Range(0), Unit("s"), "How far into the clip it begins."] = 0.0,
) -> GameObject:
    """Plays a clip of its parent's model. `animation.play` can name the model's other clips."""
    if not math.isfinite(speed + start):
        raise ValueError("`speed` and `start` must be finite")
    return place._add_animator(None, {"clip": clip, "speed": speed, "loop": loop, "start": start})
