"""What a scene says of some grass, and where on its terrain that grows."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..errors import WireworkError
from ..vegetation.scatter import Clearing
from ..vegetation.stands import terrain_above
from ..world import Fixture, GameObject, View, World
from .strands import smoothstep

if TYPE_CHECKING:
    from ..terrain.terrain import Terrain

MOST_GRASSES = 2  # on one terrain, as each takes a texture unit there


@dataclass(frozen=True)
class Grass:
    """The fixture of a `scene.grass`. Places and heights of ground are in its terrain's space."""

    layers: tuple[str, ...] = ()
    lowest: float = -math.inf
    highest: float = math.inf
    steepest: float = 40.0
    clearings: tuple[Clearing, ...] = ()
    height: float = 0.3
    density: float = 500.0
    thickness: float = 0.014
    patchiness: float = 0.5
    color: tuple[float, ...] = (1.0, 1.0, 1.0)
    tips: tuple[float, ...] = (1.0, 1.0, 1.0)
    flowers: float = 0.0
    petals: tuple[float, ...] = (1.0, 1.0, 1.0)
    bend: float = 1.0
    reach: float = 50.0

    def lay(self, thing: GameObject, folder: Path) -> None:
        """Raises `WireworkError`, so that a fault shows as the scene loads."""
        terrain, problem = terrain_above(thing), ""
        names = [each.name for each in terrain.layers] if terrain else []
        if not thing.parent or terrain is None or thing.parent.fixture is not terrain:
            problem = "it has no terrain. List it in a terrain's `children`"
        elif unknown := [each for each in self.layers if each not in names]:
            problem = f"its terrain has no layer {unknown[0]!r}. It has {', '.join(names)}"
        elif sum(isinstance(e.fixture, Grass) for e in thing.parent.children) > MOST_GRASSES:
            problem = f"a terrain can have {MOST_GRASSES} grasses at most"
        if problem:
            raise WireworkError(f"the grass {thing.path!r}: {problem}")

    def cover(self, terrain: "Terrain") -> NDArray[np.uint8]:
        """How much of it grows at each of a terrain's samples, out of 255."""
        grid, heights = terrain.grid, terrain.heights
        slopes = np.degrees(np.arctan(np.hypot(*np.gradient(heights, *grid.spacing[::-1]))))
        cover = 1 - smoothstep(self.steepest * 0.85, self.steepest, slopes)
        cover *= np.clip(np.minimum(heights - self.lowest, self.highest - heights) * 2, 0, 1)
        if self.layers:
            wanted = [each.name in self.layers for each in terrain.layers]
            cover *= smoothstep(90, 220, terrain.shares[wanted].sum(axis=0, dtype=np.float32))
        for each in self.clearings:
            ends = np.array([tuple(each.at), tuple(each.at if each.to is None else each.to)])
            room = np.array([-1, 1]) * (each.radius + each.fade)
            spans = np.sort(ends, axis=0).T + room
            columns, rows = (
                slice(*line.ravel().searchsorted(span))
                for line, span in zip((grid.x, grid.z), spans, strict=True)
            )
            points = np.stack(np.broadcast_arrays(grid.x[:, columns], grid.z[rows]), axis=-1)
            cover[rows, columns] *= each(points.reshape(-1, 2)).reshape(points.shape[:2])
        return (cover * 255 + 0.5).astype(np.uint8)

    def _add_to(self, view: View, fixture: Fixture["Grass"], world: World) -> View:
        from .swards import with_grass

        return with_grass(view, fixture, world)
