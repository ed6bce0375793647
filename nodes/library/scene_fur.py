"""Grass on a terrain, and fur on a model."""

import math
from typing import Annotated

from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.fur.grass import Grass
from ...runtime.fur.pelts import Fur
from ...runtime.maths import triple
from ...runtime.places import Place
from ...runtime.vegetation.scatter import Clearing
from ...runtime.world import GameObject
from .. import Asset, Color, Range, Unit, Vec3, node
from .scene import NO_TAGS, WHITE

NO_CLEARINGS: list[Clearing] = []
STRAW, DAISY, UNCOMBED = Color(1.25, 1.15, 0.8, 1), Color(0.9, 0.88, 0.75, 1), Vec3(0)

Share = Annotated[float, Range(0, 1)]
Bend = Annotated[float, Range(0, 4), "How far the scene's wind bends it."]
Tips = Annotated[Color, "Multiplies the colour towards the tips."]


@node("scene.grass")
def place_grass(
    place: Place,
    layers: Annotated[list[str], "The terrain's layers that it grows on. Empty: all."] = NO_TAGS,
    lowest: Annotated[float | None, Unit("m"), "The lowest ground, such as a shore."] = None,
    highest: Annotated[float | None, Unit("m"), "The highest ground."] = None,
    steepest: Annotated[float, Range(0, 90), Unit("°"), "The steepest ground."] = 40.0,
    clearings: Annotated[list[Clearing], "Discs and lanes where none grows."] = NO_CLEARINGS,
    height: Annotated[float, Range(0.01, 3), Unit("m")] = 0.3,
    density: Annotated[float, Range(1, 4000), Unit("1/m²"), "Of blades, near by."] = 500.0,
    thickness: Annotated[float, Range(0.001, 0.2), Unit("m"), "A blade's width."] = 0.014,
    patchiness: Annotated[Share, "How much its height and colour vary."] = 0.5,
    color: Annotated[Color, "Multiplies the ground's colour, which it takes."] = WHITE,
    tips: Tips = STRAW,
    flowers: Annotated[Share, "The share of blades that flower. 0.01 is a meadow."] = 0.0,
    petals: Annotated[Color, "The flowers' colour."] = DAISY,
    bend: Bend = 1.0,
    reach: Annotated[float, Range(1, 150), Unit("m"), "Beyond this it is a texture."] = 50.0,
    visible: bool = True,
    tags: Annotated[list[str], "Words by which passes pick its blades out."] = NO_TAGS,
) -> GameObject:
    """Grass on the terrain whose child it is: blades round the camera, and a texture beyond."""
    span = -math.inf if lowest is None else lowest, math.inf if highest is None else highest
    if not span[0] < span[1]:
        raise ValueError(f"`lowest` is {lowest}, and must be below `highest`, which is {highest}")
    grass = Grass(
        *(tuple(layers), *span, steepest, tuple(clearings), height, density, thickness),
        *(patchiness, triple(color), triple(tips), flowers, triple(petals), bend, reach),
    )
    return _laid(place, place.add(fixture=grass, tags=tags), visible)


@node("scene.fur")
def place_fur(
    place: Place,
    length: Annotated[float, Range(0.0001, 10), Unit("m"), "Its parent's scale scales it."] = 0.04,
    density: Annotated[float, Range(1, 1e7), Unit("1/m²"), "Of hairs."] = 60_000.0,
    thickness: Annotated[Share, "From sparse bristles to a plush."] = 0.6,
    droop: Annotated[Share, "How far it hangs under its weight."] = 0.3,
    comb: Annotated[Vec3, "The way that it lies, in the model's space. 1 long is 45°."] = UNCOMBED,
    tufts: Annotated[Share, "How much it gathers into uneven locks."] = 0.5,
    mask: Annotated[
        str, Asset(*IMAGE_SUFFIXES, form="image"), "By the model's UVs. Darker is shorter."
    ] = "",
    materials: Annotated[list[str], "Those that grow it. Empty: all but blended."] = NO_TAGS,
    color: Annotated[Color, "Multiplies the model's colour, which it takes."] = WHITE,
    tips: Tips = WHITE,
    bend: Bend = 1.0,
    visible: bool = True,
) -> GameObject:
    """Fur on its parent's model. It follows that model's poses, morphs, colours and materials."""
    fur = Fur(
        *(length, density, thickness, droop, (comb.x, comb.y, comb.z), tufts, mask),
        *(tuple(materials), triple(color), triple(tips), bend),
    )
    return _laid(place, place.add(fixture=fur), visible)


def _laid(place: Place, thing: GameObject, visible: bool) -> GameObject:
    place._blueprint.stands.append(thing)
    thing.visible = visible
    return thing
