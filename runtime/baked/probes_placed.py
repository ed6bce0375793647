"""A grid of light probes in a world, wherever its scene has been placed."""

import logging
import weakref
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..assets import AssetError
from ..assets.following import Following
from ..assets.model import Floats
from ..node_packs import asset_path
from ..world import Fixture, GameObject, View, World
from .probes import ProbeGrid, read_grid
from .whereabouts import reading_in, space_of, with_baked_light

_grids = Following(read_grid, most=64)


@dataclass(frozen=True, eq=False)
class PlacedGrid:
    """What a view has in place of a `LightProbes`."""

    grid: ProbeGrid
    intensity: float
    fade: float
    _space: Floats  # from the baked scene's to the fixture's

    def to_world(self, fixture: Fixture["PlacedGrid"]) -> Floats:
        """From the baked scene's space."""
        return np.array(fixture.pose.to_list(), np.float32).T @ self._space


class _Known(NamedTuple):
    era: object
    placed: PlacedGrid | None


@dataclass(frozen=True)
class LightProbes:
    """The fixture of a `scene.light_probes`. Its file is read only when there is a picture."""

    file: str
    intensity: float = 1.0
    fade: float = 1.0
    _known: "weakref.WeakKeyDictionary[GameObject, _Known]" = field(
        default_factory=weakref.WeakKeyDictionary, init=False, compare=False, repr=False
    )

    def _add_to(self, view: View, fixture: Fixture["LightProbes"], world: World) -> View:
        own = world._by_path[fixture.path]
        era, placed = self._known.get(own, (None, None))
        try:
            grid = _grids(asset_path(world._folder, self.file))
        except AssetError as error:
            if own not in self._known:
                logging.getLogger("wirework").warning("%s. Until then its light is live", error)
            self._known[own] = _Known(world._era, None)
            return view
        if placed is None or era is not world._era or placed.grid is not grid:
            placed = PlacedGrid(grid, self.intensity, self.fade, _space(grid, own, world))
            self._known[own] = _Known(world._era, placed)
        return with_baked_light(view, fixture, placed)


def _space(grid: ProbeGrid, own: GameObject, world: World) -> Floats:
    """With none of its objects in sight, as when it was baked of one model, it goes by its node."""
    reading = reading_in(world, list(grid.anchors), own)
    if not any(reading.paths):
        return np.eye(4, dtype=np.float32)
    return space_of(world, reading, list(grid.anchors.values()), own)
