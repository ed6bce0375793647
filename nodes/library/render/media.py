"""What fog layers and fog volumes have in common."""

import logging
from dataclasses import dataclass
from typing import Any

from pyglm import glm

from ....runtime.render import Frame
from ....runtime.world import Fixture

Entry = dict[str, Any]  # one medium's element of each uniform array, by the array's name


@dataclass(frozen=True)
class Medium:
    """Something that dims what lies behind it, and scatters light towards the eye."""

    density: float = 0.02  # per metre: after 1 / density metres, 1 / e of the light is left
    color: tuple[float, float, float] = (0.5, 0.6, 0.7)  # what things fade to, with no sun or lamp
    glow: float = 1.0  # how much of the direct light that it stops it scatters
    anisotropy: float = 0.6  # Henyey and Greenstein's g


def entry_of(placed: Fixture[Any]) -> Entry:
    """What air.glsl reads of any medium."""
    medium: Medium = placed.data
    tinted = glm.vec4(*medium.color, medium.density) * glm.vec4(*placed.tint)
    anisotropy = glm.clamp(medium.anisotropy, -0.95, 0.95)
    return {"colors": glm.clamp(tinted, 0, 65000), "optics": (medium.glow, anisotropy)}


def check_count(frame: Frame, count: int, most: int, what: str, which: str) -> None:
    """Warns once, and again only after a spell within the limit."""
    if count > most:
        message = f"{count} of {what}, and only the {which} {most} are drawn."
        frame.keep(("too much fog", what), lambda: logging.getLogger("wirework").warning(message))
