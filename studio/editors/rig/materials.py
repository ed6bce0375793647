"""What a material's track starts from, where the scene leaves that to the model."""

import contextlib
from pathlib import Path
from typing import Any

from ....compiler.places import path_of
from ....runtime.assets import AssetError
from ....runtime.assets.loading import quietly_load_model
from ....runtime.assets.model import Material
from ....runtime.object_paths import is_within
from ..clip.addresses import Address
from ..scene.arrangement import Arrangement


def models_own(scene: Arrangement, root: Path, address: Address) -> Any:
    """The value of the materials that a track would override. None unless they all agree."""
    if address.type == "track.texture":
        return ""
    if address.type != "track.material":
        return None
    models = scene.survey.rigging.models.items()
    found = set()
    with contextlib.suppress(AssetError):
        for model in {model for path, model in models if is_within(path, address.object)}:
            materials = (p.material for p in quietly_load_model(path_of(model, root)).parts)
            named = (each for each in materials if address.material in ("", each.name))
            found |= {_value(each, address.property) for each in named}
    return found.pop() if len(found) == 1 else None


def _value(material: Material, name: str) -> Any:
    own = {"color": material.base_color[:3], "opacity": material.base_color[3]}
    value = own[name] if name in own else getattr(material, name)
    return tuple(round(each, 6) for each in value) if isinstance(value, tuple) else round(value, 6)
