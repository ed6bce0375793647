"""Chance. Each node draws from its own stream, so a game with one seed always goes the same way."""

import bisect
import itertools
import math
from typing import Annotated, TypeVar

from .. import Context, Range, Unit, Vec3, node
from .vector import ORIGIN

T = TypeVar("T")
Radius = Annotated[float, Range(0), Unit("m")]


@node("random.number")
def number(context: Context, low: float = 0.0, high: float = 1.0) -> float:
    """Any number from low up to high, all equally likely."""
    return low + (high - low) * context.random()


@node("random.integer")
def integer(context: Context, low: int = 1, high: int = 6) -> int:
    """A whole number from low to high, both included, like the roll of a die."""
    return min(low, high) + int((abs(high - low) + 1) * context.random())


@node("random.chance")
def chance(context: Context, probability: Annotated[float, Range(0, 1)] = 0.5) -> bool:
    """True with this probability: never at 0, and always at 1."""
    return context.random() < probability


@node("random.normal")
def normal(
    context: Context, mean: float = 0.0, deviation: Annotated[float, Range(0)] = 1.0
) -> float:
    """A number from a bell curve: about two in three are within one deviation of the mean."""
    radius = math.sqrt(-2 * math.log(1 - context.random()))
    return mean + deviation * radius * math.cos(math.tau * context.random())


@node("random.choice")
def choice(context: Context, options: list[T]) -> T:
    """One of the options, all equally likely."""
    if not options:
        raise ValueError("there are no options to choose from")
    return options[integer(context, 0, len(options) - 1)]


@node("random.weighted")
def weighted(
    context: Context,
    options: list[T],
    weights: Annotated[list[float], "One for each option. They need not add up to 1."],
) -> T:
    """One of the options, each as likely as its weight."""
    if len(weights) != len(options):
        raise ValueError(f"{len(options)} options need as many weights, not {len(weights)}")
    if not all(0 <= weight < math.inf for weight in weights) or not any(weights):
        raise ValueError("weights must be 0 or more, and at least one must be above 0")
    totals = list(itertools.accumulate(weights))
    return options[bisect.bisect(totals, context.random() * totals[-1], hi=len(totals) - 1)]


@node("random.shuffle")
def shuffle(context: Context, items: list[T]) -> list[T]:
    """The same items in a random order."""
    return sorted(items, key=lambda _: context.random())


@node("random.direction")
def direction(context: Context) -> Vec3:
    """A vector of length 1 that points anywhere."""
    y, turn = number(context, -1, 1), number(context, 0, math.tau)
    level = math.sqrt(1 - y * y)
    return Vec3(level * math.cos(turn), y, level * math.sin(turn))


@node("random.point_in_sphere")
def point_in_sphere(context: Context, center: Vec3 = ORIGIN, radius: Radius = 1.0) -> Vec3:
    """A point anywhere inside a ball."""
    return center + direction(context) * (radius * math.cbrt(context.random()))


@node("random.point_in_disc")
def point_in_disc(context: Context, center: Vec3 = ORIGIN, radius: Radius = 1.0) -> Vec3:
    """A point anywhere on a level disc, such as a place on the ground to wander to."""
    reach, turn = radius * math.sqrt(context.random()), number(context, 0, math.tau)
    return center + Vec3(reach * math.cos(turn), 0, reach * math.sin(turn))


_UNIT_BOX = Vec3(1, 1, 1)


@node("random.point_in_box")
def point_in_box(context: Context, center: Vec3 = ORIGIN, size: Vec3 = _UNIT_BOX) -> Vec3:
    """A point anywhere inside a box."""
    return center + size * (Vec3(context.random(), context.random(), context.random()) - 0.5)
