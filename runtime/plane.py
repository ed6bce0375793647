"""Points of a 2D game. Its plane is the ground of the 3D world: its x is X, and its y is Z."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from .maths import Vec2, Vec3


class Point(Protocol):
    """Some numbers in order, as a tuple, a pygame `Vector2` and a `Vec2` all are."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Any]: ...

    def __getitem__(self, index: int, /) -> Any: ...


def from_2d(point: Point) -> Vec3:
    """The place in the world of a point `(x, y)`."""
    return Vec3(point[0], 0.0, point[1])


def all_from_2d(points: Sequence[Point]) -> list[Vec3]:
    """The same for each of some."""
    return [from_2d(point) for point in points]


def to_2d(place: Vec3) -> Vec2:
    """The point `(x, y)` of a place in the world."""
    return Vec2(place.x, place.z)


def as_vec2(point: Point) -> Vec2:
    """A copy of a host's point, for a graph to keep."""
    given: Any = point
    if point is None:  # a restore is about to fill it in
        return given
    try:
        x, y = given
        return Vec2(x, y)
    except (TypeError, ValueError):
        raise TypeError(f"a vec2 is two numbers, (x, y), and not {point!r:.60}") from None


def as_vec2s(points: Sequence[Point]) -> list[Vec2]:
    """The same for each of some."""
    return points if points is None else [as_vec2(point) for point in points]
