"""Lists. Items are counted from 0, and a node gives a new list rather than change its input."""

import functools
from typing import Annotated, Any, NamedTuple, TypeVar

from .. import Blendable, Number, Range, Vec3, distance, node
from .vector import ORIGIN

T = TypeVar("T")
Ordered = TypeVar("Ordered", int, float, str)
Index = Annotated[int, "0 is the first item, and -1 is the last."]

MAX_ITEMS = 1_000_000
Count = Annotated[int, Range(0, MAX_ITEMS)]

_EMPTY: list[Any] = []


class Nearest(NamedTuple):
    point: Vec3
    index: int  # pyright: ignore[reportIncompatibleMethodOverride]
    distance: float


def _filled(items: list[T]) -> list[T]:
    if not items:
        raise ValueError("the list is empty")
    return items


def _bounded(count: int) -> int:
    if count > MAX_ITEMS:
        raise ValueError(f"{count:,} items are too many. The limit is {MAX_ITEMS:,}")
    return count


@node("list.make", inline=True)
def make(items: list[T] = _EMPTY) -> list[T]:
    """A list of values and wires, to use in several places."""
    return items


@node("list.sequence")
def sequence(count: Count = 10, start: Number = 0, step: Number = 1) -> list[Number]:
    """Evenly spaced numbers or points."""
    return [start + step * index for index in range(_bounded(count))]


@node("list.repeat")
def repeat(item: T = 0, count: Count = 10) -> list[T]:
    """One item, many times."""
    return [item] * _bounded(count)


@node("list.length", inline=True)
def length(items: list[T] = _EMPTY) -> int:
    """How many items there are."""
    return len(items)


@node("list.is_empty", inline=True)
def is_empty(items: list[T] = _EMPTY) -> bool:
    """Whether there are no items."""
    return len(items) == 0


@node("list.get", inline=True)
def get(items: list[T], index: Index = 0) -> T:
    """The item at an index. It is an error if there is none."""
    return items[index]


@node("list.try_get")
def try_get(items: list[T] = _EMPTY, index: Index = 0) -> T | None:
    """The item at an index, or nothing if the list is too short."""
    return items[index] if -len(items) <= index < len(items) else None


@node("list.cycle", inline=True)
def cycle(items: list[T], index: int = 0) -> T:
    """The item at an index that starts again after the last, as a patrol does."""
    return items[index % len(items)]


@node("list.contains", inline=True)
def contains(items: list[T] = _EMPTY, item: T = 0) -> bool:
    """Whether an item is in the list."""
    return item in items


@node("list.find")
def find(items: list[T] = _EMPTY, item: T = 0) -> int | None:
    """The index at which an item first comes, or nothing if it isn't there."""
    return items.index(item) if item in items else None


@node("list.concatenate", inline=True)
def concatenate(a: list[T] = _EMPTY, b: list[T] = _EMPTY) -> list[T]:
    """One list followed by another."""
    return a + b


@node("list.append")
def append(items: list[T] = _EMPTY, item: T = 0) -> list[T]:
    """The list with one more item at its end."""
    return [*items, item]


@node("list.insert")
def insert(items: list[T] = _EMPTY, index: Index = 0, item: T = 0) -> list[T]:
    """The list with one more item, before the one at an index."""
    return [*items[:index], item, *items[index:]]


@node("list.replace")
def replace(items: list[T], index: Index = 0, item: T = 0) -> list[T]:
    """The list with another item at an index."""
    changed = items.copy()
    changed[index] = item
    return changed


@node("list.remove")
def remove(items: list[T] = _EMPTY, item: T = 0) -> list[T]:
    """The list without any copy of an item."""
    return [each for each in items if each != item]


@node("list.remove_at")
def remove_at(items: list[T], index: Index = 0) -> list[T]:
    """The list without the item at an index."""
    changed = items.copy()
    del changed[index]
    return changed


@node("list.take")
def take(items: list[T] = _EMPTY, count: Count = 1, start: Index = 0) -> list[T]:
    """A run of items, or as many of them as there are."""
    return items[start:][: max(count, 0)]


@node("list.reverse")
def reverse(items: list[T] = _EMPTY) -> list[T]:
    """The items from last to first."""
    return items[::-1]


@node("list.unique")
def unique(items: list[T] = _EMPTY) -> list[T]:
    """The first of each item that repeats, in order."""
    try:
        return list(dict.fromkeys(items))
    except TypeError:  # lists and most dataclasses have no hash
        return [item for index, item in enumerate(items) if items.index(item) == index]


@node("list.sort")
def sort(items: list[Ordered] = _EMPTY, descending: bool = False) -> list[Ordered]:
    """Numbers or texts in order."""
    return sorted(items, reverse=descending)


@node("list.sort_by")
def sort_by(
    items: list[T] = _EMPTY,
    scores: Annotated[list[float], "One for each item."] = _EMPTY,
    descending: bool = False,
) -> list[T]:
    """Items in the order of their scores. Those that tie keep their order."""
    if len(scores) != len(items):
        raise ValueError(f"{len(items)} items need as many scores, not {len(scores)}")
    order = sorted(range(len(items)), key=scores.__getitem__, reverse=descending)
    return [items[index] for index in order]


@node("list.total")
def total(items: list[Number] = _EMPTY, start: Number = 0) -> Number:
    """The sum of numbers, vectors or colours."""
    return functools.reduce(lambda a, b: a + b, items, start)


@node("list.average")
def average(items: list[Blendable]) -> Blendable:
    """The mean of numbers or colours, or the centre of points."""
    return functools.reduce(lambda a, b: a + b, _filled(items)) / len(items)


@node("list.smallest")
def smallest(items: list[Ordered]) -> Ordered:
    """The lowest number, or the first text in order."""
    return min(_filled(items))


@node("list.largest")
def largest(items: list[Ordered]) -> Ordered:
    """The highest number, or the last text in order."""
    return max(_filled(items))


@node("list.nearest")
def nearest(points: list[Vec3], position: Vec3 = ORIGIN) -> Nearest:
    """Which of the points is closest to a position."""
    gap, index = min((distance(each, position), at) for at, each in enumerate(_filled(points)))
    return Nearest(points[index], index, gap)
