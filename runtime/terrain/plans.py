"""A terrain as a scene describes it, and its making once the project's folder is known."""

import weakref
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..assets.files import AssetError
from ..assets.versions import version_of
from ..errors import WireworkError
from ..node_packs import asset_path
from ..physics.rigid.parts import ColliderPart
from .grids import MAX_RESOLUTION, Grid
from .lands import Land
from .layers import Layer
from .recipes import Baking, Heights, Picture
from .terrain import PLAIN_LAYERS, Terrain

if TYPE_CHECKING:
    from ..world import GameObject

COLLIDER = "terrain.collider"  # no node's name has a dot, so this one is free
USUAL_RESOLUTION = 513

# An edit elsewhere in a scene keeps the same terrain, and so all that was made from it.
_laid: weakref.WeakValueDictionary[str, Terrain] = weakref.WeakValueDictionary()


class LayerPlan(NamedTuple):
    """A layer, whose mask and paint have yet to be worked out."""

    layer: Layer
    mask: Heights | None
    paint: Heights | None


@dataclass(frozen=True)
class TerrainPlan:
    """It is its object's fixture until `lay` has put the terrain there."""

    heights: Heights
    width: float
    depth: float | None
    resolution: int | None
    collider: ColliderPart | None  # which has yet to be given the terrain
    layers: tuple[LayerPlan, ...] = ()
    unsculpted: Heights | None = None  # if it has strokes

    def grid(self, baking: Baking) -> Grid:
        """What it leaves unsaid follows the image that it starts from, if there is one."""
        rows = columns = USUAL_RESOLUTION
        if picture := self.heights._source():
            rows, columns = baking.relief(picture).levels.shape
        resolution = self.resolution or min(max(rows, columns), MAX_RESOLUTION)
        # An image of 2ⁿ + 1 pixels is counted by its cells, and any other by its pixels.
        is_of_corners = (max(rows, columns) - 1).bit_count() == 1
        depth = self.depth or self.width * (rows - is_of_corners) / (columns - is_of_corners)
        return Grid.fitting(self.width, depth, resolution)

    def lay(self, thing: "GameObject", folder: Path) -> None:
        """Raises `WireworkError`."""
        try:
            thing.fixture = terrain = self._terrain(folder)
        except AssetError:
            raise
        except WireworkError as error:
            raise WireworkError(f"the terrain {thing.path!r}: {error}") from None
        thing._world._roster += 1  # or its world might remember that it has no terrain
        matrix = Land(terrain, thing.matrix()).matrix[:3, :3]
        if not abs(matrix[(0, 1, 1, 2), (1, 0, 2, 1)]).max() < 1e-4 * matrix[1, 1]:
            raise WireworkError(
                f"the terrain {thing.path!r} is tilted or overturned by an object above it. "
                "Turn that only about Y, and keep its scale above 0"
            )
        if solid := self.collider:
            part = replace(solid, geometry=replace(solid.geometry, terrain=terrain))
            thing._world.add(COLLIDER, thing, part=part)

    def _terrain(self, folder: Path) -> Terrain:
        grid = self.grid(baking := Baking(folder))

        def each_of(plan: LayerPlan, ask: Any) -> list[Any]:
            return [step and ask(step, grid) for step in (plan.mask, plan.paint)]

        images = (path for e in self.layers for path in (e.layer.texture, e.layer.normal_map))
        versions = [version_of(asset_path(folder, path)) for path in images if path]
        covers = [(each.layer, each_of(each, baking.digest)) for each in self.layers]
        key = repr((folder.absolute(), baking.digest(self.heights, grid), covers, versions))
        if (terrain := _laid.get(key)) is None:
            heights, layers = baking.array(self.heights, grid), list[Layer]()
            if not abs(heights).max() < 1e7:
                raise WireworkError("some of its heights are past 10,000 km, or are no numbers")
            for plan in self.layers:
                mask, paint = each_of(plan, baking.array)
                layers.append(replace(plan.layer, mask=mask, paint=paint))
            size = grid.width, grid.depth
            bare = baking.array(self.unsculpted, grid) if self.unsculpted else None
            terrain = _laid[key] = Terrain(heights, size, (*layers,) or PLAIN_LAYERS, folder, bare)
        return terrain


def sculpted(heights: Heights, image: str, reach: float) -> Heights:
    """With a brush's strokes laid over them."""
    from . import shaping, strokes

    offsets = Heights(strokes.sculpted, Picture(image), reach)
    return Heights(shaping.mixed, heights, offsets, None, "add", 1.0)


def painted(image: str) -> Heights:
    """A layer's paint."""
    from . import strokes

    return Heights(strokes.painted, Picture(image))
