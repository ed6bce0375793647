"""What a scene says of each modifier, and which poses that makes it read and write."""

from dataclasses import dataclass
from typing import ClassVar, Literal

Point = tuple[float, float, float]
Aspect = Literal["position", "rotation"]
Ends = Literal["loop", "back_and_forth", "stop"]

PLACE: tuple[Aspect, ...] = ("position",)
TURN: tuple[Aspect, ...] = ("rotation",)
POSE = PLACE + TURN


@dataclass(frozen=True, kw_only=True)
class Modifier:
    """Moves or turns its parent. Paths are as a graph on that parent would write them."""

    SYSTEM: ClassVar[str] = "modifiers"
    # The numbers that graphs can change, besides the offset.
    DIALS: ClassVar[tuple[str, ...]] = ("smoothing",)

    rank: int = 0  # among its parent's children
    targets: tuple[str, ...] = ()
    joint: str = ""  # of the target's model, in place of the target's origin
    on: bool = True
    offset: Point = (0.0, 0.0, 0.0)
    smoothing: float = 0.0

    @property
    def writes(self) -> tuple[Aspect, ...]:
        """What it changes of its parent."""
        return PLACE

    @property
    def reads(self) -> tuple[Aspect, ...]:
        """What it needs of its targets."""
        return PLACE

    @property
    def manner(self) -> tuple[object, ...]:
        """Modifiers of one class that agree in this run the same code, and so run together."""
        return ()


@dataclass(frozen=True, kw_only=True)
class Follow(Modifier):
    """Keeps at an offset from a target."""

    turns: bool = False

    @property
    def reads(self) -> tuple[Aspect, ...]:
        return POSE if self.turns else PLACE

    @property
    def manner(self) -> tuple[object, ...]:
        return (self.turns,)


@dataclass(frozen=True, kw_only=True)
class LookAt(Modifier):
    """Points at a target."""

    tilts: bool = True

    @property
    def writes(self) -> tuple[Aspect, ...]:
        return TURN

    @property
    def manner(self) -> tuple[object, ...]:
        return (self.tilts,)


@dataclass(frozen=True, kw_only=True)
class Orbit(Modifier):
    """Keeps on a sphere round a target."""

    DIALS = ("smoothing", "angle", "pitch", "radius", "speed")

    angle: float = 0.0
    pitch: float = 0.0
    radius: float = 5.0
    speed: float = 0.0
    pitch_limits: tuple[float, float] = (-85.0, 85.0)
    radius_limits: tuple[float, float] = (0.0, 1000.0)
    faces: bool = False
    clearance: float | None = None
    layers: tuple[str, ...] = ()

    @property
    def writes(self) -> tuple[Aspect, ...]:
        return POSE if self.faces else PLACE

    @property
    def manner(self) -> tuple[object, ...]:
        return self.faces, self.clearance, self.layers


@dataclass(frozen=True, kw_only=True)
class Ride(Modifier):
    """Goes along a path through points, or through its targets."""

    DIALS = ("speed", "progress")

    points: tuple[Point, ...] = ()
    smooth: bool = True
    ends: Ends = "loop"
    speed: float = 1.0
    progress: float = 0.0
    faces: bool = True

    @property
    def writes(self) -> tuple[Aspect, ...]:
        return POSE if self.faces else PLACE

    @property
    def manner(self) -> tuple[object, ...]:
        return self.points, self.smooth, self.ends, self.faces


@dataclass(frozen=True, kw_only=True)
class Anchor(Modifier):
    """Moves and turns as a child of the target would."""

    DIALS = ()

    rotation: Point = (0.0, 0.0, 0.0)
    turns: bool = True
    drawn: bool = False  # on its joint, even while it is off

    @property
    def writes(self) -> tuple[Aspect, ...]:
        return POSE if self.turns else PLACE

    @property
    def reads(self) -> tuple[Aspect, ...]:
        return POSE

    @property
    def manner(self) -> tuple[object, ...]:
        return self.rotation, self.turns
