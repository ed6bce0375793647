"""A modifier in a running game, and what a snapshot holds of it."""

from dataclasses import dataclass

from ..world import GameObject
from .links import Link
from .parts import Point


@dataclass(eq=False)
class Tie(Link):
    """Its numbers are a row of the system's table."""

    thing: GameObject  # the subject
    slot: int


@dataclass
class SavedTie:
    """`dials` are by name. `memory` is what its smoothing remembers."""

    on: bool
    targets: tuple[str, ...]
    offset: Point
    dials: dict[str, float]
    memory: tuple[float, float, float, float, float, float, float]
    joint: str = ""
