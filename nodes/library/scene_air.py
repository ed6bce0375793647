"""A scene's fog. Logic changes it as it would any object: by moving, hiding or tinting it."""

from typing import Annotated, Literal

from ...runtime.maths import from_euler
from ...runtime.places import Place
from ...runtime.world import GameObject
from .. import Color, Range, Unit, Vec3, node
from .render.fog_layers import Fog
from .render.fog_volumes import FogVolume

HAZE, ORIGIN, ROOM = Color(0.5, 0.6, 0.7, 1), Vec3(0), Vec3(4)

Density = Annotated[float, Range(0), Unit("1/m"), "Things are all but hidden at 3 / this metres."]
Shade = Annotated[Color, "What things fade to where no sun or lamp shines on the fog."]
Glow = Annotated[float, Range(0), "How brightly the sun and lamps light it. 1 is as white mist."]
Anisotropy = Annotated[
    float, Range(-0.95, 0.95), "How tightly the glow gathers round a light. With 0 it is even."
]


@node("scene.fog")
def place_fog(
    place: Place,
    density: Density = 0.02,
    color: Shade = HAZE,
    height: Annotated[float, Unit("m"), "Up to here it has its full density."] = 0.0,
    falloff: Annotated[
        float, Range(0), Unit("m"), "Each such rise leaves 37% of it. With 0 it never thins."
    ] = 0.0,
    start: Annotated[float, Range(0), Unit("m"), "The air this near the eye is clear."] = 0.0,
    end: Annotated[float, Range(0), Unit("m"), "So is the air beyond, up to the sky."] = 10_000.0,
    glow: Glow = 1.0,
    anisotropy: Anisotropy = 0.6,
) -> GameObject:
    """Fog all round, which may thin with height. The pipeline's `render.fog` draws it."""
    if end <= start:
        raise ValueError(f"`end` ({end}) must be beyond `start` ({start})")
    rgb = color.x, color.y, color.z
    thing = place.add(fixture=Fog(density, rgb, glow, anisotropy, falloff, start, end))
    thing.position = Vec3(0, height, 0)
    return thing


@node("scene.fog_volume")
def place_fog_volume(
    place: Place,
    shape: Literal["box", "sphere"] = "box",
    position: Annotated[Vec3, Unit("m")] = ORIGIN,
    rotation: Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."] = ORIGIN,
    size: Annotated[Vec3, Unit("m"), "From side to side, also of a sphere."] = ROOM,
    density: Density = 0.3,
    color: Shade = HAZE,
    softness: Annotated[
        float, Range(0, 1), "How much of the way from its edge to its middle it takes to fade in."
    ] = 0.5,
    glow: Glow = 1.0,
    anisotropy: Anisotropy = 0.6,
) -> GameObject:
    """A box or a ball of fog, with a soft edge. The pipeline's `render.fog` draws it."""
    rgb, sides = (color.x, color.y, color.z), (size.x, size.y, size.z)
    thing = place.add(fixture=FogVolume(density, rgb, glow, anisotropy, shape, sides, softness))
    thing.position, thing.rotation = position, from_euler(rotation)
    return thing
