"""Makes a tree's simpler forms from its model, and keeps them in the asset cache."""

import dataclasses
import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash

from ..assets.cache import remembered
from ..assets.model import Material, Mesh, Model, Part, TextureMap
from .cards import cards_of, leaves_of
from .portraits import Figure, billboard, crossed_planes, portraits_of
from .rasters import Sheet
from .soup import Soup, flattened

_WOOD_TRIANGLES = 320  # that the cards' branches are simplified to


class Baked(NamedTuple):
    """The pictures of the last part of each model are beside it."""

    figure: Figure
    cards: Model | None  # None if they would save too little over the mesh
    leaves: Sheet | None  # None if all of it is wood
    planes: Model
    billboard: Model
    portraits: Sheet


def baked(model: Model) -> Baked | None:
    """None if it has no surface."""
    parts = [flattened(each) for each in model.parts if each.mesh.indices.shape[1] == 3]
    if not (parts := [each for each in parts if len(each.mesh.indices)]):
        return None
    figure = Figure.round(np.concatenate([each.mesh.positions for each in parts]))
    *near, far = remembered(_digest_of(parts), lambda: _bake(parts, figure)).parts
    leaves, (planes, portraits) = None, _unpacked(far)
    if near and near[-1].material.alpha_mode == "MASK":
        near[-1], leaves = _unpacked(near[-1])
    flat = Model((Part(billboard(figure), planes.material),))
    cards = Model(tuple(near)) if near else None
    return Baked(figure, cards, leaves, Model((planes,)), flat, portraits)


def _bake(parts: list[Part], figure: Figure) -> Model:
    """The branches, the cards and the planes, as one model for the cache to store."""
    from ..assets.detail import simplified

    soup, masks = Soup(parts), [leaves_of(each, figure.size) for each in parts]
    areas = np.linalg.norm(soup.faces, axis=1)
    weights = np.bincount(soup.owners, areas, len(parts)) + 1e-30
    material = _typical([each.material for each in parts], weights)
    near = [
        _some_of(part, ~mask) for part, mask in zip(parts, masks, strict=True) if not mask.all()
    ]
    if (count := _count(near)) > _WOOD_TRIANGLES:
        near = list(simplified(near, _WOOD_TRIANGLES / count)[0])
    if len(leaves := np.flatnonzero(np.concatenate(masks) & (areas > 0))):
        near.append(_packed(*cards_of(soup, leaves, figure.size), material))
    both_sides = dataclasses.replace(material, double_sided=True)
    far = _packed(crossed_planes(figure), portraits_of(soup, figure), both_sides)
    return Model((*near, far) if _count(near) <= _count(parts) / 2 else (far,))


def _typical(materials: list[Material], weights: np.ndarray) -> Material:
    """What the pictures don't hold is the same all over them."""
    roughness = float(np.average([each.roughness for each in materials], weights=weights))
    most = materials[int(weights.argmax())]
    # With a map, the factor is usually 1 and says nothing.
    metallic = 0.0 if "metallic_roughness" in most.maps else most.metallic
    return Material(metallic=metallic, roughness=roughness, alpha_mode="MASK", unlit=most.unlit)


def _count(parts: list[Part]) -> int:
    return sum(len(each.mesh.indices) for each in parts)


def _some_of(part: Part, triangles: np.ndarray) -> Part:
    vertices, indices = np.unique(part.mesh.indices[triangles], return_inverse=True)
    return Part(part.mesh.picked(vertices, indices.reshape(-1, 3)), part.material)


def _packed(mesh: Mesh, sheet: Sheet, material: Material) -> Part:
    maps = {"base_color": TextureMap(sheet.color), "normal": TextureMap(sheet.shape)}
    return Part(mesh, dataclasses.replace(material, maps=maps))


def _unpacked(part: Part) -> tuple[Part, Sheet]:
    maps, bare = part.material.maps, dataclasses.replace(part.material, maps={})
    return Part(part.mesh, bare), Sheet(maps["base_color"].pixels, maps["normal"].pixels)


def _digest_of(parts: list[Part]) -> str:
    total = xxhash.xxh3_128(_code())
    for part in parts:
        mesh, maps = part.mesh, part.material.maps
        reading = [(slot, e.wrap, e.filter, e.uv_set) for slot, e in maps.items()]
        total.update(repr((vars(part.material) | {"maps": reading}, list(mesh.uvs))).encode())
        arrays = [mesh.indices, mesh.positions, mesh.normals, mesh.colors, mesh.tangents]
        arrays += [*mesh.uvs.values(), *(a for e in maps.values() for a in (e.pixels, e.transform))]
        for array in arrays:
            total.update(b"none" if array is None else repr(array.shape).encode() + array.tobytes())
    return total.hexdigest()


@functools.cache
def _code() -> bytes:
    names = "baking", "cards", "portraits", "rasters", "soup"
    return b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in names)
