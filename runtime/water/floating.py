"""Water as a field: it bears up rigid bodies and point masses, and carries them along.

The surface is a function of the place and the time, so there is no state to save.
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ..systems import System
from .waters import fixtures_in, level_at, waters_among

if TYPE_CHECKING:
    from ..physics.fields import Matter
    from ..scene_world import SceneWorld
    from ..world import GameObject

_DAMPING = 2.0  # a second, as `field.buoyancy` has by default


@dataclass(frozen=True)
class Buoyant:
    """The part of a water that moves things."""

    SYSTEM: ClassVar[str] = "water"


class Floating(System):
    """One source of fields for all the waters, for as long as there is any."""

    field_name, only_gravity, reads_velocity = "/water", False, True
    is_known = True  # particles ask each source's `_owner`, since a graph's needs a tick first

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self._count, self._owner = 0, self

    def enter(self, thing: "GameObject") -> None:
        """See `System`."""
        self._count += 1
        self.world._systems["fields"].add(self)

    def leave(self, thing: "GameObject") -> None:
        """See `System`."""
        self._count -= 1
        if not self._count:
            self.world._systems["fields"].remove(self)

    def world_gravity(self) -> None:
        """See `FieldSource`."""

    def apply_fields(self, matter: "Matter") -> None:
        """Each thing counts as a sphere of its volume."""
        clock, waters = self.world._clock, waters_among(fixtures_in(self.world))
        top = max((each.boxes[:, 1, 1].max() for each in waters), default=-math.inf)
        rows = (matter.position[:, 1] - matter.radius < top).nonzero()[0]
        if not len(rows):
            return
        points, radii = matter.position[rows], matter.radius[rows]
        level = level_at(waters, points, clock.tick / clock.rate)
        sunk = np.nan_to_num(level.heights - points[:, 1] + radii).clip(0, 2 * radii)
        displaced = level.densities * math.pi * sunk**2 * (radii - sunk / 3)
        passing = level.flows - matter.velocity[rows]
        matter.force[rows] += (passing * _DAMPING - matter.gravity[rows]) * displaced[:, None]
