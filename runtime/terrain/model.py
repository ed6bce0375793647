"""A terrain as a made model, which every pass draws."""

import dataclasses
import functools
import weakref
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pyglm import glm

from ..assets.model import Material, Mesh, Model, Part
from ..assets.versions import version_of
from ..node_packs import asset_path
from ..world.looks import SHADOW, Look
from ..world.made import Made, PartShader, with_instances
from .lands import Land
from .layers import MAX_LAYERS
from .terrain import Terrain
from .textures import PLAIN, PLAIN_BRIGHTNESS, Source, images_of, maps_of

if TYPE_CHECKING:
    from ..world import View, World
    from ..world.fixtures import Fixture

_MATERIAL = Material("terrain")
_CASTS_SHADOW = Look(effects=(SHADOW,))


def key_of(land: Land) -> str:
    """What a view's `models` and `made` have it under."""
    return f"terrain:{land.path}"


def model_of(mesh: Mesh) -> Model:
    """Any triangles of a terrain, to be drawn with its `shader_of`."""
    return Model((Part(mesh, _MATERIAL),))


def shader_of(land: Land) -> PartShader:
    """It has no vertex stage, and goes by each pixel's place in the world. Raises `AssetError`."""
    shader = made_of(land).shader
    assert isinstance(shader, PartShader)
    return shader


def made_of(land: Land) -> Made:
    """The full grid, which is built only if it is drawn. It is the same until the land moves."""
    if (dress := _dresses.get(land.terrain)) is None:
        dress = _dresses[land.terrain] = _Dress(land.terrain)
    return dress.made(land.pose.to_bytes())


def with_land(
    view: "View", land: Land, look: Look = _CASTS_SHADOW, tint: tuple[float, ...] = (1, 1, 1, 1)
) -> "View":
    """A view that draws a terrain. `view_of` does this for those of a world."""
    colors = None if tint == (1, 1, 1, 1) else np.array([tint], np.float32)
    matrices = land.matrix[None].astype(np.float32)
    return with_instances(view, key_of(land), look, matrices, colors, made=made_of(land))


def with_fixture(view: "View", fixture: "Fixture[Terrain]", world: "World") -> "View":
    """With its object's tags, effects, materials and their inputs."""
    land, thing = Land(fixture.data, fixture.pose, fixture.path), world._by_path[fixture.path]
    row = thing.index
    look = Look(thing.tags, thing.effects, world._finish_list[world._finishes[row]])
    view = with_land(view, land, look, fixture.tint)
    if not any(each.graph for each in look.overrides):
        return view
    columns = world._input_keys.items()
    inputs = {key: world._inherited(column, np.array([row])) for key, column in columns}
    return dataclasses.replace(view, material_inputs={**view.material_inputs, key_of(land): inputs})


class _Dress:
    """It must not keep its terrain alive."""

    def __init__(self, terrain: Terrain) -> None:
        self._box, self._uniforms = terrain.box, _layer_uniforms(terrain)
        (rows, columns), (wide, deep) = terrain.heights.shape, terrain.grid.spacing
        self._uniforms["ww_land_to_map"] = 1 / (columns * wide), 1 / (rows * deep), 0.5, 0.5
        self._uniforms["ww_land_maps"] = maps_of(terrain)
        if any(each.texture or each.normal_map for each in terrain.layers):
            self._manner = "IMAGES"
        else:
            self._manner = "MOTTLED" if any(each.bump for each in terrain.layers) else "SMOOTH"
        bare = Terrain(terrain.heights, terrain.size)
        self._full = functools.cache(lambda: model_of(bare.mesh()))
        self._made: dict[bytes, Made] = {}

    def made(self, pose: bytes) -> Made:
        if pose not in self._made:
            if len(self._made) > 64:  # it is being moved
                self._made.clear()
            placed = {"ww_land_from_world": glm.inverse(glm.mat4.from_bytes(pose))}
            shader = PartShader(surface=_surface(self._manner), uniforms=self._uniforms | placed)
            self._made[pose] = Made(self._full, shader, self._box)
        return self._made[pose]


_dresses: weakref.WeakKeyDictionary[Terrain, _Dress] = weakref.WeakKeyDictionary()


@functools.cache
def _surface(manner: str) -> str:
    text = Path(__file__).with_name("surface.glsl").read_text(encoding="utf-8")
    return f"#define WW_LAND_{manner}\n{text}"


def _layer_uniforms(terrain: Terrain) -> dict[str, Any]:
    def source(path: str, is_color: bool) -> Source | None:
        file = path and asset_path(terrain.folder, path)
        return (file, version_of(file), is_color) if file else None

    pairs = [(source(e.texture, True), source(e.normal_map, False)) for e in terrain.layers]
    images = images_of(tuple(dict.fromkeys(each for pair in pairs for each in pair if each)))
    tints, uses, looks = np.zeros((3, MAX_LAYERS, 4), np.float32)
    for number, (layer, (color, normals)) in enumerate(zip(terrain.layers, pairs, strict=True)):
        first = images.slices[color] if color else PLAIN
        second = images.slices[normals] if normals else first
        tints[number] = *np.divide(layer.color, 1 if color else PLAIN_BRIGHTNESS), layer.roughness
        uses[number] = first, second, 1 / layer.tile, layer.bump if normals or not color else 0
        looks[number, :2] = layer.variation, images.brightness[first]
    return {
        "ww_land_images": images.texture,
        "ww_land_count": len(terrain.layers),
        "ww_land_tints": tints,
        "ww_land_uses": uses,
        "ww_land_looks": looks,
    }
