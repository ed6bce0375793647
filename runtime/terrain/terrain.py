"""One terrain's frozen data, in its own space."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from ..assets.model import Mesh
from .grids import Floats, Grid, triangles_of
from .layers import Layer, shares_of

if TYPE_CHECKING:
    from ..world import GameObject, View, World
    from ..world.fixtures import Fixture
    from .lands import Land

PLAIN_LAYERS = (
    Layer("grass", (0.13, 0.2, 0.05)),
    Layer("rock", (0.22, 0.2, 0.18), flattest=35.0),
)


@dataclass(frozen=True, eq=False)
class Terrain:
    """Heights over a rectangle about the origin. A change makes another, so caches go by identity.

    Attributes:
        heights: `[row, column]`, in metres. Rows run along +Z, and columns along +X. A scene's
            terrain has a power of two of cells each way, though maybe not the same one.
        size: From edge to edge, along X and Z.
        folder: What the paths of its layers' images are relative to.
        unsculpted: Its heights without its `sculpt`, if it has one.
    """

    heights: Floats
    size: tuple[float, float]
    layers: tuple[Layer, ...] = PLAIN_LAYERS
    folder: Path = Path()
    unsculpted: Floats | None = None

    @functools.cached_property
    def grid(self) -> Grid:
        """Where its samples are."""
        return Grid(*self.size, *self.heights.shape[::-1])

    @functools.cached_property
    def box(self) -> Floats:
        """Its lowest and highest corner."""
        (x, z), low, high = self.size, self.heights.min(), self.heights.max()
        return np.array([[-x / 2, low, -z / 2], [x / 2, high, z / 2]], np.float32)

    @functools.cached_property
    def checksum(self) -> str:
        """Stands for its shape, whatever its layers."""
        total = xxhash.xxh3_64(repr(self.grid).encode())
        total.update(np.ascontiguousarray(self.heights).data)
        return total.hexdigest()

    @functools.cached_property
    def shares(self) -> NDArray[np.uint8]:
        """(layers, rows, columns): how much of each layer shows, out of 255."""
        return shares_of(self.layers, self.grid, self.heights)

    def positions(self, rows: Any, columns: Any) -> Floats:
        """(n, 3): the samples at some whole rows and columns, which broadcast."""
        x, z = self.grid.x[0, columns], self.grid.z[rows, 0]
        return np.stack(np.broadcast_arrays(x, self.heights[rows, columns], z), -1).reshape(-1, 3)

    def mesh(self, positions: Floats | None = None, indices: NDArray[Any] | None = None) -> Mesh:
        """The full grid, whose vertex `row * columns + column` is that sample, or other triangles.

        Its normals all point up, since shading takes them from the heights, by position.
        """
        rows, columns = self.heights.shape
        if positions is None:
            positions = self.positions(np.arange(rows)[:, None], np.arange(columns))
        triangles = triangles_of(rows, columns) if indices is None else indices
        up = np.broadcast_to(np.array([0, 1, 0], np.float32), positions.shape)
        return Mesh(triangles.astype(np.uint32, copy=False), positions, up)

    def _lying_at(self, thing: "GameObject") -> "Land":
        from .lands import land_at

        return land_at(self, thing)

    def _add_to(self, view: "View", fixture: "Fixture[Terrain]", world: "World") -> "View":
        from .model import with_fixture

        return with_fixture(view, fixture, world)
