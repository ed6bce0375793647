"""What a scene puts in its air. Render passes read these from the stage."""

from dataclasses import dataclass
from typing import Literal

from .components import Rgb


@dataclass(frozen=True)
class Medium:
    """Something that dims what lies behind it, and scatters light towards the eye."""

    density: float = 0.02  # per metre: after 1 / density metres, 1 / e of the light is left
    color: Rgb = (0.5, 0.6, 0.7)  # what things fade to, where no sun or lamp shines on it
    glow: float = 1.0  # how much of the direct light that it stops it scatters
    anisotropy: float = 0.6  # Henyey and Greenstein's g


@dataclass(frozen=True)
class Fog(Medium):
    """Fog with no sides. It is at full density up to its object's height, and thins above."""

    falloff: float = 0.0  # the rise, in metres, that leaves 1 / e of it. With 0 it never thins
    start: float = 0.0  # metres from the eye
    end: float = 10_000.0


@dataclass(frozen=True)
class FogVolume(Medium):
    """Fog in a shape that is centred on its object, and turned and stretched with it."""

    shape: Literal["box", "sphere"] = "box"
    size: tuple[float, float, float] = (2.0, 2.0, 2.0)  # from side to side, also of a sphere
    softness: float = 0.5  # the share of the way from its edge to its middle over which it fades in
