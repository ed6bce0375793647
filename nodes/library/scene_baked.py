"""Baked light, as a scene places it."""

from typing import Annotated

from ...runtime.places import Place
from ...runtime.world import GameObject
from .. import Asset, Range, node


@node("scene.lightmap")
def place_lightmap(
    place: Place,
    lightmap: Annotated[str, Asset(".lightmap"), "What a bake graph has saved of this scene."],
    intensity: Annotated[float, Range(0), "Multiplies its light."] = 1.0,
    visible: Annotated[bool, "While it is hidden, its objects are lit live."] = True,
) -> GameObject:
    """Lights the objects that were baked. Put it in their scene, which may be a prefab."""
    from ...runtime.baked.lightmaps_placed import Lightmapping

    thing = place.add(fixture=Lightmapping(lightmap, intensity))
    thing.visible = visible
    return thing
