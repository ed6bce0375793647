"""Applies import settings to a model as its reader gave it."""

import functools
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np

from .model import Floats, Material, Mesh, Model, Part, TextureMap
from .pixels import from_srgb, to_srgb
from .settings import TEXTURE_KEYS, ColorSpace, Remap, Up
from .tangents import uvs_for_tangents, with_tangents

# Each takes an axis to +Y by the shortest turn. For Z it is what Blender's exporters do.
_TURNS: dict[Up, list[list[int]]] = {
    "y": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "-y": [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    "z": [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
    "-z": [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
    "x": [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
    "-x": [[0, 1, 0], [-1, 0, 0], [0, 0, 1]],
}


def placed(model: Model, scale: float, up: Up) -> Model:
    """Scaled, and stood upright. Only its matrices change, which normals follow.

    Through its own cameras and under its own lights it looks just as it did.
    """
    if scale == 1 and up == "y":
        return model
    turn = np.eye(4, dtype=np.float32)
    turn[:3, :3] = _TURNS[up]
    whole: Any = turn * np.array([scale, scale, scale, 1], np.float32)

    def moved(matrix: Floats) -> Floats:
        return np.column_stack([turn @ matrix[:, :3], whole @ matrix[:, 3]])

    def scaled(part: Any) -> Any:
        return Part(part.mesh, part.material, whole @ part.matrices) if type(part) is Part else part

    model = model.with_each_part(scaled)
    if rig := model.rig:
        rig = replace(rig, skeleton=replace(rig.skeleton, base=whole))
    cameras, lights = [], []
    for camera in model.cameras:
        sizes = {key: getattr(camera.lens, key) * scale for key in ("near", "far", "height")}
        cameras.append(
            camera._replace(lens=replace(camera.lens, **sizes), matrix=moved(camera.matrix))
        )
    for light, matrix in model.lights:
        if light.kind in ("point", "spot"):
            light = replace(light, intensity=light.intensity * scale**2, range=light.range * scale)
        lights.append((light, moved(matrix)))
    return Model(model.parts, tuple(cameras), tuple(lights), rig, model.detail)


def recolored(model: Model, space: ColorSpace, taken_for_srgb: Collection[str]) -> Model:
    """With its file's colours read in a space. Its reader may have decoded some kinds of them."""
    if space == "auto":
        return model
    curve = from_srgb if space == "srgb" else to_srgb
    wrong = {
        each for each in ("vertex", "material") if (each in taken_for_srgb) != (space == "srgb")
    }

    def curved(colors: Any) -> Any:
        result = np.array(colors, np.float32)
        result[..., :3] = curve(np.maximum(result[..., :3], 0))
        return result

    @functools.cache
    def mesh(old: Mesh) -> Mesh:
        is_right = old.colors is None or "vertex" not in wrong
        return old if is_right else replace(old, colors=curved(old.colors))

    @functools.cache
    def material(old: Material) -> Material:
        if "material" not in wrong:
            return old
        strength = max(1.0, *old.emissive)  # a glow over 1 is a colour times a strength
        glow = curved(np.divide(old.emissive, strength)) * strength
        base = *curved(old.base_color[:3]).tolist(), old.base_color[3]
        return replace(old, base_color=base, emissive=tuple(glow.tolist()))

    return model.with_each_part(
        lambda part: replace(part, mesh=mesh(part.mesh), material=material(part.material))
    )


def changed(material: Material, remap: Remap, image_of: Callable[[str], np.ndarray]) -> Material:
    """With a remap's values and maps. `image_of` reads the file that one of its keys names."""
    given = {key: value for key, value in vars(remap).items() if value is not None}
    changes = {
        k: given[k] for k in ("roughness", "metallic", "double_sided", "unlit") if k in given
    }
    maps: dict[Any, TextureMap] = dict(material.maps)
    for key, slot in TEXTURE_KEYS.items():
        if given.get(key):
            like = material.maps.get(slot) or material.maps.get("base_color")  # type: ignore[call-overload]
            maps[slot] = replace(like, pixels=image_of(key)) if like else TextureMap(image_of(key))
        elif key in given:
            maps.pop(slot, None)
    # A map multiplies its factors, so a new one would do nothing beside the zeros of none.
    if remap.emissive_texture and not any(material.emissive):
        changes["emissive"] = 1.0, 1.0, 1.0
    if remap.metallic_roughness_texture and "metallic_roughness" not in material.maps:
        changes = {"metallic": 1.0, "roughness": 1.0} | changes
    if remap.emissive:
        changes["emissive"] = remap.emissive[:3]
    color = remap.color or material.base_color[:3]
    opacity = given.get("opacity", color[3] if len(color) > 3 else None)
    changes["base_color"] = *color[:3], material.base_color[3] if opacity is None else opacity
    if remap.alpha or (opacity is not None and opacity < 1):
        changes["alpha_mode"] = (remap.alpha or "blend").upper()
    return replace(material, maps=maps, **changes)


def dressed(model: Model, material_for: Callable[[Material], Material]) -> Model:
    """In other materials, with the tangents that a new normal map needs."""
    material_for = functools.cache(material_for)

    @functools.cache
    def mesh(old: Mesh, bumps: TextureMap | None) -> Mesh:
        uvs = uvs_for_tangents(old, bumps)
        return old if uvs is None else with_tangents(old, uvs)

    def part(old: Any) -> Any:
        new = material_for(old.material)
        if isinstance(old, Part) or not (old.skin or old.targets):
            return replace(old, mesh=mesh(old.mesh, new.maps.get("normal")), material=new)
        from .deforming import with_made_tangents

        return with_made_tangents(replace(old, material=new))

    return model.with_each_part(part)
