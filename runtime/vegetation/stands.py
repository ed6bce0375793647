"""What a scene says of some vegetation, and the plants that come of it."""

import functools
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..assets import load_image
from ..assets.following import Following
from ..assets.pixels import as_numbers
from ..maths import Vec2
from ..node_packs import asset_path
from ..world import GameObject
from .scatter import KIND, Clearing, Floats, Plants, Rules, Span, Weight, flat, planted, scatter
from .sowing import Reals, chance
from .sway import Give

if TYPE_CHECKING:
    from ..terrain.terrain import Terrain

FLAT_AREA = 50.0, 50.0


@dataclass(frozen=True)
class Stand:
    """Plants by one set of rules. All is in the space of the terrain above it, or else its own."""

    models: tuple[tuple[str, float], ...]  # each with its weight
    rules: Rules
    center: Span = (0.0, 0.0)
    area: Span | None = None  # None is the whole terrain
    shape: Literal["box", "disc"] = "box"
    edge: float = 0.0
    layers: tuple[str, ...] = ()
    mask: str = ""
    patches: float = 0.0
    patch_size: float = 40.0
    clearings: tuple[Clearing, ...] = ()
    spots: tuple[Span, ...] = ()
    # These are left out of comparisons, since they move no plant.
    give: Give = field(default=Give(), compare=False)
    has_forms: bool = field(default=True, compare=False)

    def lay(self, thing: GameObject, folder: Path) -> None:
        """Grows it at once, so that a fault shows as the scene loads. Raises `WireworkError`."""
        from .showing import Growth

        thing.fixture = growth = Growth(self, folder)
        growth.plants(thing)

    def ground(self, thing: GameObject, folder: Path) -> "tuple[Terrain | None, _Mask | None]":
        """All else that its plants depend on."""
        return terrain_above(thing), _masks(asset_path(folder, self.mask)) if self.mask else None


def terrain_above(thing: GameObject) -> "Terrain | None":
    """That of the nearest ancestor that is one."""
    from ..terrain.terrain import Terrain

    while thing.parent:
        if isinstance(terrain := (thing := thing.parent).fixture, Terrain):
            return terrain
    return None


@dataclass(frozen=True, eq=False)
class _Mask:
    greys: Floats

    @classmethod
    def load(cls, path: Path) -> "_Mask":
        pixels = as_numbers(load_image(path))
        return cls((pixels[..., :3].mean(axis=2) * pixels[..., 3]).clip(0, 1))

    def at(self, shares: Reals) -> Reals:
        """At shares of the way across and down."""
        from scipy.ndimage import map_coordinates

        spots = (shares[:, ::-1] * self.greys.shape - 0.5).T
        return map_coordinates(self.greys, spots, float, order=1, mode="nearest")


_masks = Following(_Mask.load, most=32)


@functools.lru_cache(maxsize=16)  # a hot reload, and each test, starts the same scene again
def grown(stand: Stand, terrain: "Terrain | None", mask: _Mask | None) -> dict[str, Plants]:
    """By model. Raises `ValueError`."""
    if not stand.models:
        return {}
    half = np.array(stand.area or (terrain.size if terrain else FLAT_AREA)) / 2
    low, high = stand.center - half, stand.center + half
    ground, weights = flat, [*stand.clearings, *_weights(stand, half, mask)]
    if terrain:
        from ..terrain.lands import Land

        land, edge = Land(terrain), np.array(terrain.size) / 2
        low, high = np.clip(low, -edge, edge), np.clip(high, -edge, edge)
        if stand.layers:
            wanted = _layers(stand, terrain)
            weights.append(lambda points: land.shares(points)[:, wanted].sum(axis=1))

        def ground(points: Reals) -> tuple[Reals, Reals]:
            return land.heights(points), land.normals(points)

    elif stand.layers:
        raise ValueError("it has `layers`, and no terrain. List it in a terrain's `children`")
    room = [Clearing(Vec2(each), stand.rules.spacing) for each in stand.spots]
    plants = scatter(stand.rules, (*low,), (*high,), ground, [*weights, *room])
    if stand.spots:
        plants = planted(stand.rules, np.array(stand.spots), ground).joined(plants)
    return _by_model(stand, plants)


def _weights(stand: Stand, half: Reals, mask: _Mask | None) -> Iterator[Weight]:
    def inside(points: Reals) -> Reals:
        offsets = np.abs(points - stand.center)
        depth = (half - offsets).min(axis=1)
        if stand.shape == "disc":
            depth = (1 - np.hypot(*(offsets / half).T)) * half.min()
        return np.clip(depth / max(stand.edge, 1e-9), 0, 1)

    def patchy(points: Reals) -> Reals:
        noise = _noise(points / stand.patch_size, stand.rules.seed)
        return np.clip((noise - stand.patches) * 5 + 1 - stand.patches, 0, 1)

    yield inside
    if stand.patches:
        yield patchy
    if mask:
        yield lambda points: mask.at((points - stand.center) / (2 * half) + 0.5)


def _noise(points: Reals, seed: int) -> Reals:
    """Smooth, and about evenly spread from 0 to 1."""
    cells, total = np.floor(points).astype(np.int64), np.zeros(len(points))
    ease = (part := points - cells) ** 2 * (3 - 2 * part)
    for corner in np.array([[0, 0], [0, 1], [1, 0], [1, 1]]):
        names = ((cells + corner) @ (1 << 32, 1)).view(np.uint64)
        total += chance(names, seed) * np.where(corner, ease, 1 - ease).prod(axis=1)
    return 0.5 + 0.5 * np.tanh(3.4 * (total - 0.5))  # mixing has drawn it towards a half


def _layers(stand: Stand, terrain: "Terrain") -> list[bool]:
    names = [each.name for each in terrain.layers]
    if unknown := [each for each in stand.layers if each not in names]:
        raise ValueError(f"its terrain has no layer {unknown[0]!r}. It has {', '.join(names)}")
    return [each in stand.layers for each in names]


def _by_model(stand: Stand, plants: Plants) -> dict[str, Plants]:
    """The models race for each plant, so a new one takes some places, and the rest stay as is."""
    waits = [
        -np.log1p(-chance(plants.names, KIND + zlib.crc32(Path(model).name.encode()))) / weight
        for model, weight in stand.models
    ]
    winners = np.argmin(waits, axis=0)
    found = {model: plants.picked(winners == n) for n, (model, _) in enumerate(stand.models)}
    return {model: each for model, each in found.items() if len(each.names)}
