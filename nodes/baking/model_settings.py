"""Writes what GLB has no place for into a saved model's import settings."""

from pathlib import Path
from typing import Annotated, Any

import tomlrt

from ...runtime.assets.model import Model
from ...runtime.assets.settings import FORMAT, Collider, settings_path

ColliderPort = Annotated[Collider, "What it collides as, wherever it is placed."]
JpegPort = Annotated[bool, "Opaque colour textures are JPEG, which is smaller and not exact."]


def write_settings(model: Model, file: Path, collider: Collider) -> None:
    """With nothing to say it writes none, and the author may keep their own there."""
    settings: dict[str, Any] = {} if collider == "none" else {"collider": collider}
    if model.detail and model.detail.stops is not None:
        settings["continuous_detail"] = True
    maps = (each for part in model.parts for each in part.material.maps.values())
    if any(each.stored.ndim == 1 for each in maps):
        settings["compress"] = "auto"
    for name, clip in model.rig.clips.items() if model.rig else ():
        for seconds, mark in clip.marks:
            table = settings.setdefault("clips", {}).setdefault(name, {"marks": {}})
            table["marks"].setdefault(mark, []).append(float(seconds))
    if settings:
        settings_path(file).write_bytes(tomlrt.dumps({"format": FORMAT, **settings}).encode())
