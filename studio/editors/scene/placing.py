"""What a dropped asset does to a scene."""

import re
from pathlib import PurePosixPath

from ....compiler.units import Unit
from ....graphs import EditError
from ....nodes.library.scene_materials import place_material
from ....nodes.node_types import node_type_of
from ...diagram.offers import Offer
from .edits import SceneChanges, refuse_copies
from .ports import Values
from .space import AXES, Array

MATERIAL, SOUND, VIDEO = "scene.material", "scene.sound", "scene.video"
_GAP = 2.0  # metres between models that come together. Their sizes aren't known yet


def add_models(
    changes: SceneChanges,
    offer: Offer,
    models: list[str],
    parent: str | None,
    at: Array | None,
    port: str = "model",
) -> list[str]:
    """A node for each file, in a row."""
    names = []
    for index, model in enumerate(models):
        named = offer._replace(name=re.sub(r"\W+", "_", PurePosixPath(model).stem))
        place = None if at is None else at + AXES[0] * _GAP * index
        names.append(changes.add(named, parent, place, {port: model}))
    return names


def add_video(changes: SceneChanges, name: str | None, video: str) -> str:
    """Plays it on an object, in place of the one that did."""
    scene = changes.scene
    if name is None or not scene.is_object(name) or scene.boxes[name].subtitle == SOUND:
        raise EditError("Drop a video on an object, to play it on that one's model.")
    refuse_copies(scene, [name])
    near = name, *scene.graph.children_of(name)
    if former := next((n for n in near if scene.graph.nodes[n].type == VIDEO), None):
        changes.write({former: {"file": video}})
        return former
    return changes.add_plain(
        re.sub(r"\W+", "_", PurePosixPath(video).stem), VIDEO, name, {"file": video}
    )


def set_texture(changes: SceneChanges, name: str | None, image: str) -> str:
    """Gives an object an image as its base colour."""
    refusal = "Drop an image on an object, to make it that one's texture."
    return _override(changes, name, {"texture": image}, refusal)


def set_material(changes: SceneChanges, name: str | None, graph: Unit) -> str:
    """Gives an object a material graph. The values that only its last graph had a use for go."""
    refusal = "Drop a material on an object, to give it that."
    node = _override(changes, name, {"graph": graph.source}, refusal)
    if former := changes.scene.graph.nodes.get(node):
        known = {*node_type_of(place_material).inputs, *graph.interface.inputs}
        changes.write({node: dict.fromkeys(former.keys.keys() - known)})
    return node


def _override(changes: SceneChanges, name: str | None, keys: Values, refusal: str) -> str:
    """Through the override of all the object's materials, which is added if it has none."""
    scene = changes.scene
    if name is None or not scene.is_object(name):
        raise EditError(refusal)
    refuse_copies(scene, [name])
    nodes = scene.graph.nodes
    plain = (n for n in scene.graph.children_of(name) if not nodes[n].keys.get("material"))
    if former := next((n for n in (name, *plain) if nodes[n].type == MATERIAL), None):
        changes.write({former: keys})
        return former
    return changes.add_plain(f"{name}_material", MATERIAL, name, keys)
