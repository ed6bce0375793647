"""Puts baked maps on a model's materials."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ....runtime.assets.importing import dressed
from ....runtime.assets.model import REPEAT, Material, Model, Slot, TextureMap
from ..values import Image
from .pairs import chosen_materials, require_uvs

_CLAMP = 33071
# What a map is multiplied by, which must now leave it as it is.
_FACTORS: dict[Slot, dict[str, Any]] = {
    "normal": {"normal_scale": 1.0},
    "occlusion": {"occlusion_strength": 1.0},
    "emissive": {"emissive": (1.0, 1.0, 1.0)},
    "metallic_roughness": {"metallic": 1.0, "roughness": 1.0},
}


def with_maps(model: Model, images: Mapping[Slot, Image], uv_set: int, material: str) -> Model:
    """Each takes the place of what the material had there. A normal map brings tangents."""
    chosen = chosen_materials(model, material)
    uvs = require_uvs(model, chosen, uv_set)
    # Unless it must repeat, one edge of the image isn't to bleed into the other.
    wrap = _CLAMP if all(((each >= 0) & (each <= 1)).all() for each in uvs) else REPEAT
    maps: dict[Slot, TextureMap] = {}
    for slot, image in images.items():
        pixels = Image(image.pixels, slot in ("base_color", "emissive")).encoded()
        maps[slot] = TextureMap(pixels, (wrap, wrap), uv_set=uv_set)
    factors = {key: value for slot in maps for key, value in _FACTORS.get(slot, {}).items()}

    def changed(old: Material) -> Material:
        if old.name not in chosen:
            return old
        color = (1.0, 1.0, 1.0, old.base_color[3]) if "base_color" in maps else old.base_color
        return replace(old, base_color=color, maps={**old.maps, **maps}, **factors)

    def unpainted(part: Any) -> Any:
        if part.mesh.colors is None or part.material.name not in chosen:
            return part
        return replace(part, mesh=replace(part.mesh, colors=None))

    return dressed(model.with_each_part(unpainted) if "base_color" in maps else model, changed)
