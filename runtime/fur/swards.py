"""Grass as a made model: one tile of fins and shells, laid again and again round the eye."""

import dataclasses
import functools
import math
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..assets.model import Floats, Indices, Material, Mesh, Model, Part
from ..terrain.grids import triangles_of
from ..terrain.lands import Land, land_at
from ..terrain.model import key_of, shader_of
from ..terrain.terrain import Terrain
from ..vegetation.wind import Air, air_of
from ..world import Fixture, View, World
from ..world.looks import Look
from ..world.made import Made, MadeTexture, PartShader, with_instances
from .grass import Grass
from .strands import CELLS, MOST_SHELLS, glsl, mean_height, pattern, shell_heights, wind_glsl

TILE = 2.0  # metres
FINS, SHELLS = 0, 1  # the tile's parts
SHELL_CELLS = 3  # each way
_RUNGS = 0.0, 0.4, 0.76  # a fin has two vertices at each of these heights, and one at its tip
FINE = (0, 1, 2), (2, 1, 3), (2, 3, 4), (4, 3, 5), (4, 5, 6)
COARSE = (0, 1, 4), (4, 1, 5), (4, 5, 6)


@dataclass(frozen=True)
class Sward(Made):
    """With no step, every tile within its reach has all its fins and shells."""

    grass: Grass = dataclasses.field(default_factory=Grass)
    land: Any = None
    cover: Any = None
    prefix: str = ""  # of its names in its terrain's shader


def with_grass(view: View, fixture: Fixture[Grass], world: World) -> View:
    """A view with its blades, and with their texture on the terrain."""
    thing = world._by_path[fixture.path]
    if not thing.parent or not isinstance(terrain := thing.parent.fixture, Terrain):
        return view
    if (ground := view.made.get(key_of(land := land_at(terrain, thing.parent)))) is None:
        return view
    known = _swards.setdefault(terrain, {})
    key = fixture, air_of(view.fixtures), land.pose.to_bytes(), id(ground)
    if fixture.path not in known or known[fixture.path][0] != key:
        known[fixture.path] = key, ground, *_made(fixture, land, ground, key[1])
    sward, ground, matrices = known[fixture.path][2:]
    view = dataclasses.replace(view, made={**view.made, key_of(land): ground})
    look = Look(thing.tags, effects=())
    sward = dataclasses.replace(sward, land=land)
    return with_instances(view, f"grass:{fixture.path}", look, matrices, made=sward)


# Nothing in these may refer to its terrain, which would then never be freed.
_swards: WeakKeyDictionary[Terrain, dict[str, tuple[Any, ...]]] = WeakKeyDictionary()
_covers: WeakKeyDictionary[Terrain, dict[Grass, MadeTexture]] = WeakKeyDictionary()
_heights: WeakKeyDictionary[Terrain, MadeTexture] = WeakKeyDictionary()


def _made(
    fixture: Fixture[Grass], land: Land, ground: Made, air: Air
) -> tuple[Sward, Made, Floats]:
    grass, terrain, below = fixture.data, land.terrain, ground.shader
    assert isinstance(below, PartShader)
    covers = _covers.setdefault(terrain, {})
    if grass not in covers:
        if len(covers) > 8:  # it is being tuned
            covers.clear()
        covers[grass] = MadeTexture(grass.cover(terrain))
    own = _uniforms(grass, fixture.tint) | {"ww_grass_cover": covers[grass]}

    prefix = f"ww_grass{below.surface.count('#undef ww_made_surface')}"
    text = glsl("grass", "grass_ground").replace("ww_grass", prefix)
    earlier = below.surface.replace("void ww_made_surface", f"void {prefix}_below")
    if "ww_wind_at" not in earlier:
        earlier = wind_glsl(air) + earlier
    renamed = {name.replace("ww_grass", prefix): each for name, each in own.items()}
    dressed = dataclasses.replace(
        below,
        surface=f"{earlier}#undef ww_made_surface\n{text}",
        uniforms={**below.uniforms, **air.uniforms, **renamed},
    )

    uniforms = {**shader_of(land).uniforms, **air.uniforms, **own}
    uniforms["ww_grass_heights"] = _heights.setdefault(terrain, MadeTexture(terrain.heights))
    uniforms["ww_grass_lift"] = *land.matrix[1, 1::2].tolist(), float(fins_in_tile(grass))
    vertex = wind_glsl(air) + glsl("grass_land", "grass")
    shaders = {
        part: PartShader(vertex + glsl(f"{name}_vertex"), glsl(f"{name}_surface"), uniforms)
        for part, name in ((FINS, "grass_fins"), (SHELLS, "grass_shells"))
    }
    values = np.zeros((len(tiles := tiles_within(grass.reach)), 1, 4), np.float32)
    values[:, 0, :2], values[:, 0, 2] = tiles, 1  # they count from the eye's
    matrices = np.tile(land.matrix.astype(np.float32), (len(tiles), 1, 1))
    matrices.flags.writeable = False
    model = functools.partial(tile_of, fins_in_tile(grass))
    sward = Sward(
        *(model, shaders, terrain.box, 2.5 * grass.height),
        values=values,
        grass=grass,
        cover=covers[grass].pixels,
        prefix=prefix,
    )
    return sward, dataclasses.replace(ground, shader=dressed), matrices


def _uniforms(grass: Grass, tint: tuple[float, ...]) -> dict[str, Any]:
    strands, spacing = pattern(0.3, 1.7), 1 / math.sqrt(grass.density)
    return {
        "ww_grass_size": (grass.height, grass.thickness, grass.density, grass.patchiness),
        "ww_grass_color": (*np.multiply(grass.color, tint[:3]).tolist(), grass.bend),
        "ww_grass_tips": (*grass.tips, mean_height(strands)),
        "ww_grass_petals": (*grass.petals, grass.flowers),
        "ww_grass_strands": strands,
        "ww_grass_repeat": (1 / (0.7 * spacing * CELLS), TILE),
        "ww_grass_fade": (1e6, grass.reach, 1e6, float(MOST_SHELLS)),
    }


def fins_in_tile(grass: Grass) -> int:
    """At the most."""
    return max(1, round(grass.density * TILE * TILE))


@functools.lru_cache(maxsize=16)
def tiles_within(reach: float) -> Floats:
    """(n, 2): those that may be so near an eye in the tile at zero, nearest first."""
    most = math.ceil(reach / TILE)
    tiles = np.indices((2 * most + 1,) * 2, np.float32).reshape(2, -1).T - most
    tiles = tiles[np.hypot(*(abs(tiles) - 1).clip(0).T) * TILE < reach]
    return tiles[np.hypot(*tiles.T).argsort(kind="stable")]


@functools.lru_cache(maxsize=8)
def fin_triangles(count: int, shape: tuple[tuple[int, ...], ...]) -> Indices:
    """Those of a tile's fins, one fin after another."""
    return (np.arange(count)[:, None, None] * 7 + shape).reshape(-1, 3).astype(np.uint32)


@functools.lru_cache(maxsize=4)
def tile_of(count: int) -> Model:
    """A position is a place in the tile, with a share of the height. `uvs[0]` has side and rank."""
    ranks = np.arange(count)
    # Any first few of this sequence are spread evenly, and a shake hides its lattice.
    shake = np.random.default_rng(3).normal(size=(count, 2)) * 0.3 / np.sqrt(ranks + 1.0)[:, None]
    spots = (np.outer(ranks, (0.7548776662, 0.5698402910)) + shake) % 1
    fins = np.zeros((count, 7, 5), np.float32)
    fins[..., 0:3:2], fins[..., 1] = spots[:, None], [*np.repeat(_RUNGS, 2), 1]
    fins[..., 3], fins[..., 4] = [-1, 1, -1, 1, -1, 1, 0], ranks[:, None]

    side = SHELL_CELLS + 1
    shells = np.zeros((MOST_SHELLS, side * side, 5), np.float32)
    shells[..., 2], shells[..., 0] = np.indices((side, side)).reshape(2, -1) / SHELL_CELLS
    shells[..., 1] = 0.1 + 0.8 * np.roll(shell_heights(), -1)[:, None]
    shells[..., 4] = np.arange(MOST_SHELLS)[:, None]
    sheets = np.arange(MOST_SHELLS)[:, None, None] * side * side + triangles_of(side, side)

    def part(vertices: Floats, triangles: Any, material: Material) -> Part:
        rows = vertices.reshape(-1, 5)
        up = np.broadcast_to(np.float32([0, 1, 0]), (len(rows), 3))  # pyright: ignore
        indices = triangles.reshape(-1, 3).astype(np.uint32)
        return Part(Mesh(indices, rows[:, :3], up, uvs={0: rows[:, 3:]}), material)

    blades = part(fins, fin_triangles(count, FINE), Material("grass", double_sided=True))
    return Model((blades, part(shells, sheets, Material("grass", alpha_mode="MASK"))))
