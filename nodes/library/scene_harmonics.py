"""Radiance transfer and grids of light probes, as a scene places them."""

from typing import Annotated

from ...runtime.baked.probes_placed import LightProbes
from ...runtime.baked.transfer import Transferring
from ...runtime.places import Place
from ...runtime.world import GameObject
from .. import Asset, Range, Unit, node

Intensity = Annotated[float, Range(0), "Multiplies its light."]


@node("scene.transfer")
def place_transfer(
    place: Place,
    transfer: Annotated[str, Asset(".transfer"), "What a bake graph has saved of that model."],
    intensity: Intensity = 1.0,
    sun_bounce: Annotated[float, Range(0), "Multiplies the suns' light that bounces in it."] = 1.0,
    glow: Annotated[float, Range(0), "Multiplies the light of the model's glowing parts."] = 1.0,
    visible: Annotated[bool, "While it is hidden, its parent is lit live."] = True,
) -> GameObject:
    """Has its parent's model shade and light itself, however it or the environment turns."""
    if place.parent is None or place.parent.model is None:
        raise ValueError("it changes nothing. List it in the `children` of an object with a model")
    thing = place.add(fixture=Transferring(transfer, intensity, sun_bounce, glow))
    thing.visible = visible
    return thing


@node("scene.light_probes")
def place_light_probes(
    place: Place,
    probes: Annotated[str, Asset(".probes"), "What a bake graph has saved of this scene."],
    intensity: Intensity = 1.0,
    fade: Annotated[float, Range(0), Unit("m"), "How far outside its box it dies away."] = 1.0,
    visible: Annotated[bool, "While it is hidden, ambient light is live."] = True,
) -> GameObject:
    """Gives baked light to all in its box that has no lightmap or transfer, such as what moves."""
    thing = place.add(fixture=LightProbes(probes, intensity, fade))
    thing.visible = visible
    return thing
