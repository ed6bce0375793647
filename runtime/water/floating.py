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
_SWIMMER = 800.0  # kg/m³, the least that a character has: its head stays out, and it can wade


@dataclass(frozen=True)
class Buoyant:
    """The part of a water that moves things."""

    SYSTEM: ClassVar[str] = "water"


class Floating(System):
    """One source of fields for all the waters, for as long as there is any."""

    field_name, is_known, only_gravity, reads_velocity = "/water", True, False, True

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self._count = 0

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
        """A character counts as an upright swimmer, and all else as a sphere of its volume."""
        clock, waters = self.world._clock, waters_among(fixtures_in(self.world))
        top = max((each.boxes[:, 1, 1].max() for each in waters), default=-math.inf)
        halves = np.where(matter.height > 0, matter.height / 2, matter.radius)
        rows = (matter.position[:, 1] - halves < top).nonzero()[0]
        if not len(rows):
            return
        points, radii, halves = matter.position[rows], matter.radius[rows], halves[rows]
        level = level_at(waters, points, clock.tick / clock.rate)
        sunk = np.fmax(level.heights - points[:, 1] + halves, 0).clip(max=2 * halves)
        volumes = math.pi * sunk**2 * (radii - sunk / 3)
        if (up := matter.height[rows].nonzero()[0]).size:
            whole = np.minimum(4 / 3 * math.pi * radii[up] ** 3, matter.mass[rows[up]] / _SWIMMER)
            volumes[up] = whole * sunk[up] / (2 * halves[up])
        # A drag on a character's own pace would build up until it couldn't move.
        passing = level.flows - matter.velocity[rows] + matter.pace[rows]
        pull = passing * _DAMPING - matter.gravity[rows]
        matter.force[rows] += pull * (level.densities * volumes)[:, None]
