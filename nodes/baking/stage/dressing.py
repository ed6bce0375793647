"""Puts into models' own materials what a scene lays over them as it draws."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ....runtime.assets.model import Material, Mesh, Model, Part, TextureMap
from ....runtime.assets.pixels import AnyPixels, as_linear
from ....runtime.terrain.terrain import Terrain
from ....runtime.world.looks import Overrides

ImageAt = Callable[[str], AnyPixels]


def dressed(
    model: Model, overrides: Overrides, tint: tuple[float, ...], image_at: ImageAt
) -> Model:
    """Its parts and lights alone. A material graph leaves the material that it is drawn over."""
    parts = (
        replace(part, material=_overridden(part.material, overrides, tint, image_at))
        for part in model.parts
    )
    return Model(tuple(parts), lights=model.lights)


def _overridden(
    material: Material, overrides: Overrides, tint: tuple[float, ...], image_at: ImageAt
) -> Material:
    fitting = (each for each in overrides if each.material in ("", material.name))
    given = {k: v for each in fitting for k, v in vars(each).items() if v is not None}
    changes = {key: given[key] for key in ("emissive", "roughness", "metallic") if key in given}
    *rgb, alpha = material.base_color
    color = *given.get("color", rgb), given.get("opacity", alpha)
    if min(given.get("opacity", 1), tint[3]) < 1:
        changes["alpha_mode"] = "BLEND"
    maps = dict(material.maps)
    if "emissive" in given:
        maps.pop("emissive", None)
    if given.get("texture"):
        own, pixels = maps.get("base_color"), image_at(given["texture"])
        maps["base_color"] = replace(own, pixels=pixels) if own else TextureMap(pixels)
    tinted = tuple(a * b for a, b in zip(color, tint, strict=True))
    return replace(material, base_color=tinted, maps=maps, **changes)


def terrain_model(terrain: Terrain, image_at: ImageAt) -> Model:
    """Its full grid, with the mean colours of its layers at the vertices."""
    means = np.ones((len(terrain.layers), 4), np.float32)
    for mean, layer in zip(means, terrain.layers, strict=True):
        mean[:3] = layer.color
        if layer.texture:
            mean[:3] *= as_linear(image_at(layer.texture)).mean(axis=(0, 1), dtype=float)[:3]
    colors = terrain.shares.reshape(len(means), -1).T @ (means / 255)
    grid = terrain.mesh()
    along_z, along_x = np.gradient(terrain.heights, terrain.grid.z[:, 0], terrain.grid.x[0])
    normals = np.stack([-along_x, np.ones_like(along_x), -along_z], -1).reshape(-1, 3)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    mesh = Mesh(grid.indices, grid.positions, normals.astype("f4"), colors.astype("f4"))
    return Model((Part(mesh, Material("terrain")),))
