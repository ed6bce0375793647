"""What the UV view needs of a model. It is worked out in the child."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....nodes.baking import Image
from ....nodes.baking.geometry.islands import Island, islands_of
from ....nodes.baking.geometry.joining import signed_areas, welded
from ....nodes.baking.geometry.parts import drawn_parts
from ....runtime.assets.geometry import Numbers, distinct
from ....runtime.assets.model import Floats, Material, Model
from ....runtime.assets.transforms import Doubles

_MOST_PIXELS = 1024  # along a side of a texture


class Texture(NamedTuple):
    """A material's image, as it is shown."""

    pixels: NDArray[np.uint8]  # RGBA
    transform: Floats


@dataclass(frozen=True, eq=False)
class Survey:
    """A model's islands, before any move."""

    islands: list[Island]  # without their triangles and vertices
    points: Doubles
    owners: Numbers  # the island of each point
    edges: Numbers  # pairs of points
    # Each edge's triangles on one side less those on the other: 0 inside an island.
    windings: Numbers
    textures: dict[str, Texture]  # by material


def surveyed(model: Model, uv_set: int) -> Survey | None:
    """None if no triangle has UVs in that set."""
    islands, parts = islands_of(model, uv_set), drawn_parts(model)
    if not islands:
        return None
    meshes = [(each, parts[each.part].mesh) for each in islands]
    uvs = np.concatenate(
        [mesh.uvs[uv_set][mesh.indices[e.triangles].ravel()] for e, mesh in meshes]
    )
    places = np.concatenate(
        [mesh.positions[mesh.indices[e.triangles].ravel()] for e, mesh in meshes]
    )
    owners = np.repeat(np.arange(len(islands)), [3 * len(each.triangles) for each in islands])
    firsts, corners = welded(uvs, places, owners[:, None])
    none = np.zeros(0, np.intp)
    textures = {each.material.name: _texture(each.material, uv_set) for each in parts}
    return Survey(
        [each._replace(triangles=none, vertices=none) for each in islands],
        uvs[firsts].astype(np.float64),
        owners[firsts],
        *_edges(uvs[firsts], corners.reshape(-1, 3)),
        {name: each for name, each in textures.items() if each},
    )


def _edges(points: Floats, triangles: Numbers) -> tuple[Numbers, Numbers]:
    """A face that a file has twice, once for each side, counts once."""
    triangles = np.sort(triangles, axis=1)
    triangles = triangles[distinct(*triangles.T)[0]]
    sides = np.sign(signed_areas(points, triangles))[:, None] * [1, 1, -1]
    edges = triangles[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2)
    firsts, kinds = distinct(*edges.T)
    return edges[firsts], np.bincount(kinds, sides.ravel()).astype(np.intp)


def _texture(material: Material, uv_set: int) -> Texture | None:
    maps = {slot: each for slot, each in material.maps.items() if each.uv_set == uv_set}
    if not maps:
        return None
    chosen = maps.get("base_color") or next(iter(maps.values()))
    step = -(-max(chosen.pixels.shape[:2]) // _MOST_PIXELS)
    pixels: Any = chosen.pixels[::step, ::step]
    return Texture(Image.of(pixels, True).encoded(), chosen.transform)
