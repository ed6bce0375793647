"""Changing how models look, in the scene and while the game runs."""

from collections.abc import Mapping
from typing import Annotated, Any

from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.materials import MaterialGraph
from ...runtime.places import Place
from ...runtime.protocols import Looks, MaterialGraphs
from ...runtime.world import GameObject, MaterialOverride
from .. import Asset, Color, Context, Range, action, node
from ..reaching import Path, locate, world_with
from .material_inputs import Named, with_materials

Base = Annotated[Color | None, "The base colour."]
Opacity = Annotated[float | None, Range(0, 1), "Below 1, it is drawn with the blended parts."]
Glow = Annotated[Color | None, "The light that it gives off, which may be over 1."]
Share = Annotated[float | None, Range(0, 1)]
Texture = Annotated[
    str, Asset(*IMAGE_SUFFIXES, form="image"), "Multiplies the base colour, by the mesh's UVs."
]
Graph = Annotated[
    str,
    Asset(".graph.toml", form="material"),
    "A material graph to draw with. Its inputs are then ports of this node.",
]
_VALUES = "color", "opacity", "emissive", "roughness", "metallic", "texture"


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
    graph: Graph = "",
    **inputs: Any,
) -> GameObject:
    """Overrides the materials of its parent's model, and of all those below that parent.

    A port with no value changes nothing.
    """
    if place.parent is None:
        raise ValueError("it changes nothing. List it in an object's `children`")
    world = place._blueprint.world
    worn = world.material_graph(graph) if graph else None
    values = color, opacity, emissive, roughness, metallic, texture
    override, numbers = _override(material, worn, values, inputs)
    place.parent.materials += (override,)
    world._give_inputs(place.parent, override, numbers)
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
    graph: Graph = "",
    **inputs: Any,
) -> None:
    """Overrides the materials of an object and its descendants. It keeps what has no value here."""
    if (thing := locate(context, object)) is not None:
        world = with_materials(context) if graph else None
        if graph and world is None:
            return
        values = color, opacity, emissive, roughness, metallic, texture
        worn = world.material_graph(graph) if world else None
        override, numbers = _override(material, worn, values, inputs)
        world_with(context, Looks).override_material(thing, override)
        for name, value in numbers.items():
            world_with(context, MaterialGraphs).set_material_input(thing, name, value, material)


@action("object.reset_material")
def reset_material(context: Context, object: Path = ".") -> None:
    """Undoes what logic has done to an object's materials. What its scene gave it stays."""
    if (thing := locate(context, object)) is not None:
        world_with(context, Looks).override_material(thing, None)


def _override(
    material: str,
    graph: type[MaterialGraph] | None,
    values: tuple[Any, ...],
    inputs: Mapping[str, Any],
) -> tuple[MaterialOverride, dict[str, Any]]:
    """With the graph's numbers. One of its inputs takes the place of a port of the same name."""
    ports = dict(zip(_VALUES, values, strict=True)) | dict(inputs)
    given = {name: value for name, value in ports.items() if value is not None and value != ""}
    declared = graph.inputs if graph else {}
    numbers = {name: given.pop(name) for name in declared if name in given}
    textures = [(n, numbers.pop(n)) for n in list(numbers) if declared[n].type == "texture"]
    own = {name: given[name] for name in _VALUES if name in given}
    own |= {name: tuple(own[name])[:3] for name in ("color", "emissive") if name in own}
    return MaterialOverride(material, **own, graph=graph, textures=tuple(textures)), numbers
