"""Changing how models look, in the scene and while the game runs."""

from typing import Annotated

from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.places import Place
from ...runtime.protocols import Looks
from ...runtime.world import GameObject, MaterialOverride
from .. import Asset, Color, Context, Range, action, node
from ..reaching import Path, locate, world_with

Named = Annotated[str, "The name of one of the models' materials. Empty means all."]
Base = Annotated[Color | None, "The base colour."]
Opacity = Annotated[float | None, Range(0, 1), "Below 1, it is drawn with the blended parts."]
Glow = Annotated[Color | None, "The light that it gives off, which may be over 1."]
Share = Annotated[float | None, Range(0, 1)]
Texture = Annotated[
    str, Asset(*IMAGE_SUFFIXES, _form="image"), "Multiplies the base colour, by the mesh's UVs."
]


@node("scene.material")
def place_material(
    place: Place,
    material: Named = "",
    color: Base = None,
    opacity: Opacity = None,
    emissive: Glow = None,
    roughness: Share = None,
    metallic: Share = None,
    texture: Texture = "",
) -> GameObject:
    """Overrides the materials of its parent's model, and of all those below that parent.

    A port with no value changes nothing.
    """
    if place.parent is None:
        raise ValueError("it changes nothing. List it in an object's `children`")
    override = _override(material, color, opacity, emissive, roughness, metallic, texture)
    place.parent.materials += (override,)
    return place.add()


@action("object.set_material")
def set_material(
    context: Context,
    material: Named = "",
    color: Base = None,
    opacity: Opacity = None,
    emissive: Glow = None,
    roughness: Share = None,
    metallic: Share = None,
    texture: Texture = "",
    object: Path = ".",
) -> None:
    """Overrides the materials of an object and its descendants. It keeps what has no value here."""
    if (thing := locate(context, object)) is not None:
        override = _override(material, color, opacity, emissive, roughness, metallic, texture)
        world_with(context, Looks).override_material(thing, override)


@action("object.reset_material")
def reset_material(context: Context, object: Path = ".") -> None:
    """Undoes every `object.set_material` on an object. What its scene gave it stays."""
    if (thing := locate(context, object)) is not None:
        world_with(context, Looks).override_material(thing, None)


def _override(
    material: str,
    color: Color | None,
    opacity: float | None,
    emissive: Color | None,
    roughness: float | None,
    metallic: float | None,
    texture: str,
) -> MaterialOverride:
    base, glow = (None if each is None else (each.x, each.y, each.z) for each in (color, emissive))
    return MaterialOverride(material, base, opacity, glow, roughness, metallic, texture or None)
