"""What a scene's regions and portals hold. Each is a fixture, centred on its object."""

from dataclasses import dataclass
from typing import Literal

Size = tuple[float, float, float]  # from side to side
IndexKind = Literal["list", "octree"]

MARGIN = 0.25  # metres, by which a region's side may miss its wall


@dataclass(frozen=True)
class Region:
    """A room: nothing is seen through its sides, but by portals."""

    size: Size
    index: IndexKind = "list"


@dataclass(frozen=True)
class RegionPart:
    """One more box of the region that its object is under."""

    size: Size


@dataclass(frozen=True)
class Portal:
    """An opening in its object's XY plane. It joins what lies half its depth before and behind."""

    size: Size
    open: bool = True


Zone = Region | RegionPart | Portal
