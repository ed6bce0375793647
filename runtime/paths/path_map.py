"""A grey image as ground to find ways over."""

import dataclasses
import math
import operator
import os
import pathlib
import struct
import threading
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..maths import Vec2, Vec3
from . import painting
from .flow_field import FlowField
from .grid import Grid, Pixel, Spot, pixel_at
from .images import MAX_SIDE, load_pixels
from .lines import weight
from .placement import Placement
from .search import WALL, Greys
from .trips import Trip

_ORIGIN = Vec3(0)
_PLACEMENT = struct.Struct("<5d")
_WHOLE = slice(None), slice(None)


@dataclass(frozen=True)
class Path:
    """A way over the image. On black, its cost is its length in pixels."""

    points: list[Pixel]  # (x, y), from the start to the goal
    cost: float


@dataclass(frozen=True)
class Route:
    """A smoothed way through the world. On black, its cost is its level length in metres."""

    points: list[Vec3]  # from the start, and climbing evenly to the goal's height
    cost: float
    is_complete: bool = True  # or it ends short of the goal


class PathMap:
    """Black is the cheapest ground, greyer costs more, and white is a wall.

    `pixels` is a uint8 array indexed `[y, x]`, which is copied. It lies flat in the world about
    `center`, is `width` metres from left to right, by default one a pixel, and is turned about Y by
    `yaw` degrees. Any thread may use it: a search sees the map as it was when it began.
    """

    def __init__(
        self, pixels: Greys, *, center: Vec3 = _ORIGIN, width: float | None = None, yaw: float = 0.0
    ) -> None:
        _check_pixels(pixels)
        across: float = len(pixels[0]) if width is None else width
        self._place = Placement.of(pixels.shape, center, across, yaw)
        self._grid = self._image = Grid.of(pixels)
        self._brush = threading.Lock()
        self._revision: tuple[Grid | None, int] = None, 0
        self._saved: tuple[Grid, painting.Paint] | None = None
        self._walked: list[Trip] | None = None  # if the studio puts a list, each stride joins it

    @classmethod
    def load(
        cls,
        file: str | os.PathLike[str],
        *,
        center: Vec3 = _ORIGIN,
        width: float | None = None,
        yaw: float = 0.0,
    ) -> "PathMap":
        """The map in a PNG, BMP or TGA file. Raises `WireworkError` if that can't be read."""
        return cls(load_pixels(pathlib.Path(file)), center=center, width=width, yaw=yaw)

    @property
    def pixels(self) -> Greys:
        """As they are now. The array is read-only, and later paint doesn't reach it."""
        return self._grid.pixels

    @property
    def revision(self) -> int:
        """A checksum of the pixels and their place, which tells that a route is out of date."""
        if (known := self._revision)[0] is not (grid := self._grid):
            known = self._revision = grid, zlib.crc32(_PLACEMENT.pack(*self._place), grid.checksum)
        return known[1]

    # On the image.

    def find(self, start: Pixel, goal: Pixel) -> Path | None:
        """A cheapest way between two pixels, each `(x, y)`, or None if there is none."""
        found = self._grid.find(self._pixel(start, "start"), self._pixel(goal, "goal"))
        return found and Path(_pairs(found[0]), found[1])

    def smooth(self, path: Path) -> Path:
        """The path with straight lines wherever one touches no wall and costs no more."""
        points = [self._pixel(point, "path's point") for point in path.points]
        if not points:
            raise ValueError("the path has no points")
        kept, cost = self._grid.straightened(points)
        if not math.isfinite(cost):
            raise ValueError("the path goes through a wall. If the map has changed, find it again")
        # The two sums round differently.
        return Path(_pairs(kept), path.cost if math.isclose(cost, path.cost) else cost)

    def paint(self, where: Any, grey: int | Greys | None) -> None:
        """Does `pixels[where] = grey`, as in `paint(np.s_[2:5, 7], 255)`. None takes paint off."""
        with self._brush:
            pixels = self.pixels.copy()
            pixels[where] = self._image.pixels[where] if grey is None else _checked_grey(grey)
            self._grid = self._grid.with_patch(_WHOLE, pixels)

    # In the world.

    def to_world(self, pixel: Spot) -> Vec3:
        """The centre of a pixel, at the map's height."""
        x, z = self._place.ground(*pixel)
        return Vec3(x, self._place.y, z)

    def to_pixel(self, position: Vec3) -> Pixel | None:
        """The pixel above or below a position, or None if that is off the map."""
        (x, y), (height, width) = pixel_at(self._place.spot(position)), self.pixels.shape
        return (x, y) if 0 <= x < width and 0 <= y < height else None

    def weight(self, position: Vec3) -> float:
        """What a metre costs there: 1 on black, and infinity in a wall or off the map."""
        return weight(self._grid.grey_at(self._place.spot(position)))

    def is_clear(self, start: Vec3, goal: Vec3) -> bool:
        """Whether a straight line stays on the map, and touches no wall."""
        return self._grid.is_clear(*self._ends(start, goal))

    def reaches(self, start: Vec3, goal: Vec3) -> bool:
        """Whether `route` would find one. It needs no search."""
        grid, (here, there) = self._grid, self._ends(start, goal)
        first = grid.open_pixel(here) if grid.grey_at(there) != WALL else None
        return first is not None and grid.reaches(first, pixel_at(there))

    def route(self, start: Vec3, goal: Vec3, *, within: float = 0.0) -> Route | None:
        """The smoothed way, or None. From inside a wall, it first goes to the nearest open pixel.

        If the goal can't be reached, the route ends as near as it can, if that is `within` metres.
        """
        grid, scale, (here, there) = self._grid, self._place.scale, self._ends(start, goal)
        start, goal = Vec3(start), Vec3(goal)
        if grid.is_darkest(here, there):
            return Route([start, goal], math.dist(here, there) * weight(grid.least) * scale)
        direct = grid.line_cost(here, there)
        if direct < math.inf and direct <= math.dist(here, there) * weight(grid.least) + 1e-9:
            return Route([start, goal], direct * scale)
        if (first := grid.open_pixel(here)) is None:
            return None
        found = grid.find(first, pixel_at(there)) if grid.grey_at(there) != WALL else None
        if not (is_complete := found is not None) and within > 0:
            last = grid.nearest(there, within / scale, first)
            found = last and grid.find(first, last)
        if found is None:
            return None
        is_walled_in = grid.grey_at(here) == WALL
        spots = [here] * (not is_walled_in), found[0], [there] * is_complete
        kept, cost = grid.straightened(np.vstack([each for each in spots if len(each)]))
        if is_walled_in:
            kept, cost = np.vstack([here, kept]), cost + math.dist(here, first)
        points = self._climbing(kept, start.y, goal.y)
        points[0], points[-1] = start, goal if is_complete else points[-1]
        return Route(points, cost * scale, is_complete)

    def flow_field(self, goal: Vec3) -> FlowField:
        """The way to a goal from everywhere. One in a wall moves to the nearest open pixel.

        Fields are kept until the map changes, so ask again on every tick.
        """
        grid, spot = self._grid, self._place.spot(goal, "the goal")
        pixel = grid.open_pixel(spot)
        is_moved = pixel is not None and pixel != pixel_at(spot)
        end = self._place.ground(*pixel) if pixel and is_moved else (goal[0], goal[2])
        return FlowField(*grid.field(pixel), np.array([*self._place[:4], *end], np.float64))

    def paint_circle(self, center: Vec3, radius: float, grey: int | None) -> None:
        """Paints each pixel that a circle touches. None takes paint off."""
        middle = self._place.spot(center, "the centre")
        self._cover(painting.circle(self.pixels.shape, middle, *self._in_pixels([radius])), grey)

    def paint_box(self, center: Vec3, size: Vec2, grey: int | None, *, yaw: float = 0.0) -> None:
        """Likewise for a box of a size along X and Z, which is then turned by `yaw` degrees."""
        place, (x, z) = self._place, self._in_pixels(size)
        turn = -math.radians(yaw) - math.atan2(place.right_z, place.right_x)
        middle, way = place.spot(center, "the centre"), (math.cos(turn), math.sin(turn))
        self._cover(painting.box(self.pixels.shape, middle, (x, z), way), grey)

    # Saving.

    def snapshot(self) -> dict[str, Any]:
        """The paint, as data that `json` can write. It doesn't hold the image."""
        grid, saved = self._grid, self._saved
        if saved is None or saved[0] is not grid:
            saved = self._saved = grid, painting.Paint.between(self._image.pixels, grid.pixels)
        return dataclasses.asdict(saved[1]) | {"size": list(saved[1].size)}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Goes back to a snapshot, or raises `SnapshotError` and changes nothing."""
        self._plan_restore(snapshot)()

    def _plan_restore(self, snapshot: Mapping[str, Any] | None) -> Callable[[], None]:
        from ..plain_data import from_plain

        pixels = self._image.pixels
        if snapshot is not None:
            pixels = from_plain(snapshot, painting.Paint, "the map's paint").over(pixels)

        def restore() -> None:
            with self._brush:
                is_bare = pixels is self._image.pixels
                self._grid = self._image if is_bare else self._grid.with_patch(_WHOLE, pixels)

        return restore

    def __getstate__(self) -> tuple[Placement, Greys, Greys]:
        """For a copy, or another process. Locks and what searches have cached stay behind."""
        return self._place, self._image.pixels, self.pixels

    def __setstate__(self, state: tuple[Placement, Greys, Greys]) -> None:
        place, image, painted = state
        PathMap.__init__(self, image)
        self._place = place
        self.paint(_WHOLE, painted)

    def _unpainted(self) -> "PathMap":
        other = object.__new__(type(self))
        vars(other).update(vars(self), _grid=self._image)
        return other

    def _cover(self, cover: painting.Cover, grey: int | None) -> None:
        window, is_covered = cover
        new = self._image.pixels[window] if grey is None else _checked_grey(grey)
        with self._brush:
            patch = np.where(is_covered, new, self.pixels[window])
            self._grid = self._grid.with_patch(window, patch)

    def _climbing(self, spots: np.ndarray, low: float, high: float) -> list[Vec3]:
        legs = np.hypot(*np.diff(spots, axis=0, prepend=spots[:1]).T)
        heights = low + (high - low) * np.cumsum(legs) / (legs.sum() or 1)
        grounds = (self._place.ground(*spot) for spot in spots.tolist())
        return [Vec3(x, y, z) for (x, z), y in zip(grounds, heights.tolist(), strict=True)]

    def _ends(self, start: Vec3, goal: Vec3) -> tuple[Spot, Spot]:
        return self._place.spot(start, "the start"), self._place.spot(goal, "the goal")

    def _in_pixels(self, lengths: Iterable[float]) -> list[float]:
        if not all(0 <= each < math.inf for each in lengths):
            raise ValueError(f"a shape's size must be finite and not negative: {tuple(lengths)}")
        return [each / self._place.scale for each in lengths]

    def _pixel(self, point: Pixel, what: str) -> Pixel:
        try:
            x, y = map(operator.index, point)
        except (TypeError, ValueError):
            raise TypeError(
                f"the {what} must be a pixel, two whole numbers (x, y), and is {point!r}. "
                "For places in the world, use `route` or `to_pixel`"
            ) from None
        height, width = self.pixels.shape
        if not (0 <= x < width and 0 <= y < height):
            raise ValueError(
                f"the {what} {(x, y)} is outside the map, "
                f"where x is from 0 to {width - 1} and y from 0 to {height - 1}"
            )
        return x, y


def _pairs(points: np.ndarray) -> list[Pixel]:
    return list(zip(*points.T.astype(np.int64).tolist(), strict=True))


def _check_pixels(pixels: object) -> None:
    if not isinstance(pixels, np.ndarray) or pixels.dtype != np.uint8:
        given = getattr(pixels, "dtype", None) if isinstance(pixels, np.ndarray) else None
        raise TypeError(
            f"a map's pixels are a numpy array of uint8, not {given or type(pixels).__name__}: "
            "0 for open ground, and 255 for a wall. For an image file, use `PathMap.load`"
        )
    if pixels.ndim != 2 or not pixels.size:
        advice = " For colours, use `PathMap.load` or pick a channel" * (pixels.ndim == 3)
        raise ValueError(
            f"a map's pixels are indexed [y, x], but have the shape {pixels.shape}.{advice}"
        )
    if max(pixels.shape) > MAX_SIDE:
        size = "{1} by {0}".format(*pixels.shape)
        raise ValueError(f"the map is {size} pixels, over the limit of {MAX_SIDE} a side")


def _checked_grey(grey: int | Greys) -> Greys:
    values = np.asarray(grey)
    if values.dtype.kind not in "iu" or ((values < 0) | (values > WALL)).any():
        raise ValueError(f"a grey is a whole number from 0 to {WALL}, and not {grey!r}")
    return values.astype(np.uint8)
