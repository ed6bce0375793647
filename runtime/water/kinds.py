"""What `scene.water` and `scene.river` hang on their objects."""

from dataclasses import dataclass

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Liquid:
    """What the water itself is like. Colours are linear, and lengths in metres."""

    shallow: Triple
    deep: Triple
    clarity: float
    foam: float
    ripples: float
    reflects: bool
    wade: float
    density: float


@dataclass(frozen=True)
class Lake:
    """A level rectangle about its object, or with no size a sea."""

    liquid: Liquid
    size: tuple[float, float]
    depth: float
    wave_height: float
    wavelength: float
    heading: float  # in degrees from +Z towards +X


@dataclass(frozen=True)
class River:
    """A ribbon along some points of its object's space."""

    liquid: Liquid
    points: tuple[Triple, ...]
    width: float
    depth: float
    speed: float
