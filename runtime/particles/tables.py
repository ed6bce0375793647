"""What a generated class says of its emitters, and of how their particles look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Moment = Literal["birth", "death", "collision", "trail"]
Shape = Literal["disc", "puff", "flame", "spark", "ring", "square"]
Facing = Literal["camera", "upright", "flat"]

DEFAULT_REACH = 10.0  # metres


@dataclass(frozen=True)
class Emitter:
    """One emitter or sub-emitter."""

    step: Callable[..., None]
    attributes: Sequence[str]  # the arrays that its particles have
    is_local: bool = False
    parent: str = ""
    at: Moment | None = None
    on: Sequence[str] = ()  # the events that fire its burst
    tags: Sequence[str] = ()


@dataclass(frozen=True)
class Sprites:
    """Those that have the same pictures share a draw."""

    show: Callable[..., None]
    emitter: str
    texture: str = ""
    columns: int = 1
    rows: int = 1
    cells: int = 0
    has_frame: bool = False  # or else its pictures play once in each life
    shape: Shape = "disc"
    lit: bool = False
    additive: float = 0.0
    softness: float = 0.25
    stretch: float = 0.0
    facing: Facing = "camera"


@dataclass(frozen=True)
class Meshes:
    """A model for each particle."""

    show: Callable[..., None]
    emitter: str
    model: str = ""
    material: str = ""
    turn: Literal["tumble", "upright", "ahead"] = "tumble"
    casts_shadow: bool = True
