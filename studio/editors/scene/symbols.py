"""The icon that stands for a node, in the tree and in the view."""

from PySide6.QtGui import QIcon

from ....compiler.units import Unit
from ... import theme
from ...diagram.model import Box
from ...icons import icon, kind_icon
from ..terrain.land_marks import GROWTH, WATER
from .arrangement import Arrangement, is_prefab
from .edits import OBJECT, is_free_standing
from .region_plan import OPEN, PART, PORTAL, REGION, ROOM
from .stock_marks import AREA, CAMERA, FOG, LIGHT, PROBE, SOUND, TRIGGER

_SYMBOLS = {
    "scene.camera": ("camera", CAMERA),
    "scene.sun": ("sun", LIGHT),
    "scene.ambient": ("shader", LIGHT),
    "scene.point_light": ("bulb", LIGHT),
    "scene.spot_light": ("spot", LIGHT),
    "scene.sound": ("speaker", SOUND),
    "scene.listener": ("audio", SOUND),
    "scene.video": ("video", AREA),
    "scene.trigger": ("volume", TRIGGER),
    "scene.probe": ("material", PROBE),
    "scene.fog": ("volume", FOG),
    "scene.fog_volume": ("volume", FOG),
    REGION: ("region", ROOM),
    PART: ("region", ROOM),
    PORTAL: ("portal", OPEN),
    "scene.crowd": ("crowd", AREA),
    "scene.path_map": ("map", AREA),
    "scene.terrain": ("terrain", GROWTH),
    "scene.terrain_layer": ("layers", "#c9a97a"),
    "scene.on_ground": ("ground", GROWTH),
    "scene.vegetation": ("tree", GROWTH),
    "scene.grass": ("grass", GROWTH),
    "scene.fur": ("grass", "#c9a97a"),
    "scene.water": ("water", WATER),
    "scene.river": ("water", WATER),
    "scene.sky": ("cloud", LIGHT),
    "scene.wind": ("wind", FOG),
}


def symbol_of(box: Box) -> QIcon:
    """By the node's type."""
    if box.node_type is None:
        return icon("dot", theme.ERROR)
    if is_prefab(box.node_type):
        return icon("asset", theme.ACCENT)
    if isinstance(unit := box.node_type.definition, Unit):
        return kind_icon(unit.kind)
    if box.subtitle in _SYMBOLS:
        return icon(*_SYMBOLS[box.subtitle])
    if not is_free_standing(box.subtitle):
        return icon("settings", theme.ACTIVE)
    return icon("asset", "#e9b45f") if box.keys.get("model") else icon("empty", theme.TEXT)


def with_icons(scene: Arrangement) -> list[str]:
    """The objects that the view would otherwise show nothing of."""

    def needs_one(name: str) -> bool:
        box = scene.boxes[name]
        has_model = box.subtitle == OBJECT and box.keys.get("model")
        if has_model or name in scene.survey.pieces or name in scene.copies:
            return False
        is_somewhere = "position" in scene.ports(name) or box.subtitle == "scene.sun"
        stands_alone = is_free_standing(box.subtitle) or box.subtitle == PART
        return is_somewhere and scene.is_object(name) and stands_alone

    return [name for name in scene.names if name in scene.shown and needs_one(name)]
