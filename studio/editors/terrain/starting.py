"""The layers that a terrain is given in the editor."""

from typing import TYPE_CHECKING, Any

from ....graphs import EditError
from ....runtime.terrain.layers import MAX_LAYERS

if TYPE_CHECKING:
    from ..scene.edits import SceneChanges

TERRAIN, LAYER = "scene.terrain", "scene.terrain_layer"

# These look as a terrain with no layers does.
_PLAIN: dict[str, dict[str, Any]] = {
    "grass": {"color": "#657c3f"},
    "rock": {"color": "#817c76", "flattest": 35},
}
_PAINTS = {
    "dirt": "#8a6b48",
    "sand": "#cbb787",
    "gravel": "#97948c",
    "moss": "#3f5c2c",
    "snow": "#eef1f5",
    "clay": "#a65d3f",
    "ash": "#3d3b3a",
}


def add_layer(changes: "SceneChanges", terrain: str, count: int = 0) -> str:
    """Adds one to paint with, to a terrain that has `count`, and returns its name."""
    if count >= MAX_LAYERS:
        raise EditError(f"A terrain has {MAX_LAYERS} layers at most.")
    for name, keys in () if count else _PLAIN.items():
        changes.add_plain(name, LAYER, terrain, keys)
    name = next((each for each in _PAINTS if each not in changes.scene.boxes), "dirt")
    return changes.add_plain(name, LAYER, terrain, {"color": _PAINTS[name], "paint_only": True})
