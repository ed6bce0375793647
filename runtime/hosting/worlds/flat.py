"""The world of a 2D host, which may count in any unit, and have y go down or up."""

from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ...maths import Vec3
from ...plane import Point, to_2d
from .host_world import HostWorld, RayHit
from .walls import Walls, rectangles_of

if TYPE_CHECKING:
    from ...paths import PathMap


class World2D(HostWorld[tuple[float, float]]):
    """A host's objects, at points `(x, y)`, among walls that block sight and are walked round.

    The arguments are those of `set_walls`.
    """

    _AHEAD = Vec3(1, 0, 0)
    _POINT = "two numbers (x, y)"
    _walls: Walls | None = None

    def __init__(
        self, walls: Iterable[Any] = (), area: Point | None = None, *, clearance: float = 0.0
    ) -> None:
        self.set_walls(walls, area, clearance=clearance)

    def set_walls(
        self, walls: Iterable[Any], area: Point | None = None, *, clearance: float = 0.0
    ) -> None:
        """Replaces the walls. Whoever is on their way finds a new one.

        Args:
            walls: Rectangles `(left, top, width, height)`, or objects with one as their `rect`.
            area: The rectangle that is walked in, or just its `(width, height)`. Walls need one.
            clearance: Half a walker's width. Ways keep so far from walls, and take no tighter gap.
        """
        walls = list(walls)
        if walls and area is None:
            raise ValueError("walls need the area that is walked in, such as area=(800, 600)")
        self._walls = None if area is None else Walls(walls, area, clearance)

    def set_grid(
        self,
        rows: Iterable[Iterable[Any]],
        tile: float,
        *,
        solid: Container[Any] = ("#", 1),
        clearance: float = 0.0,
    ) -> None:
        """Replaces the walls with the `solid` ones of some rows of square tiles, from (0, 0)."""
        self._walls = Walls(*rectangles_of(rows, tile, solid), clearance, tile)

    def warm_up(self) -> None:
        """Takes a second to load the quick path finder, for many walkers on a small map."""
        from ...paths.warming import warm_up

        warm_up()

    def first_hit(
        self, start: tuple[float, float], end: tuple[float, float], ignore: Sequence[Any]
    ) -> Point | RayHit | None:
        """By default, the first wall."""
        return self._walls.first_hit(start, end, ignore) if self._walls else None

    def path_map(self, thing: Any, /) -> "PathMap | None":
        """The walls, as ground to find ways over."""
        return self._walls.path_map if self._walls else None

    def to_host(self, value: Any) -> Any:
        """A value from a graph, with each `Vec3` as a `Vec2`."""
        if isinstance(value, list):
            return [self.to_host(each) for each in value]
        return to_2d(value) if isinstance(value, Vec3) else value

    def _outward(self, vector: Vec3) -> tuple[float, float]:
        return vector.x, vector.z

    def to_space(self, point: Any) -> Vec3:
        """A point `(x, y)`, as nodes have it."""
        x, y = point
        return Vec3(x, 0, y)


class SpriteWorld(World2D):
    """pygame's sprites. Each is at its `rect.center`, and is gone once it has been killed."""

    def position_of(self, thing: Any) -> Point:
        """The centre of its `rect`."""
        return thing.rect.center

    def set_position(self, thing: Any, position: tuple[float, float]) -> None:
        """By default nothing collides."""
        self.place(thing, position)

    def place(self, thing: Any, position: tuple[float, float]) -> None:
        """Puts a sprite at a point, whatever is there. A debugger shows the past with this."""
        is_whole = isinstance(thing.rect.x, int)  # a `Rect` would cut the fraction off
        thing.rect.center = tuple(map(round, position)) if is_whole else position

    def is_alive(self, thing: Any) -> bool:
        """Whether it is in a group. An object that is no sprite always is."""
        alive = getattr(thing, "alive", True)
        return bool(alive() if callable(alive) else alive)

    def kill(self, thing: Any) -> None:
        """Takes it out of its groups."""
        if hasattr(thing, "kill"):
            thing.kill()
