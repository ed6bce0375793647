"""Hands the forces of the game's fields to rapier's bodies, and to characters."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np
import rapier3d as rapier

from ...maths import Vec3
from ..fields import Fields, Matter, radius_of
from .characters import Character
from .conversions import vector_rows
from .records import BARE_RADIUS, Body

# m/s². A smaller change leaves a body asleep, or the drag that ends as it stops would wake it.
_WAKING = 0.05
# rapier holds a force through the substeps of a tick. Only if that is the force so far into the
# tick is its step a leapfrog, in which springs and orbits gain no energy.
_SUBSTEPS = rapier.IntegrationParameters().num_solver_iterations
_LEAD = (_SUBSTEPS - 1) / (2 * _SUBSTEPS)


class Forces:
    """For some dynamic bodies and characters, until they or their masses change."""

    def __init__(self, bodies: Sequence[Body], characters: Sequence[Character]) -> None:
        everyone = [*bodies, *characters]
        self._rigids, self._characters = [each.rigid for each in bodies], characters
        self._matter = matter = Matter([each.owner for each in everyone])
        matter.mass[:] = [each.mass for each in self._rigids] + [e.part.mass for e in characters]
        volumes = (sum(solid.collider.volume for solid in each.solids) for each in everyone)
        matter.radius[:] = [radius_of(each) or BARE_RADIUS for each in volumes]
        self._gravity_scales = np.array([each.part.gravity_scale for each in everyone])[:, None]
        self._applied = vector_rows(map(attrgetter("user_force"), self._rigids)).copy()

    def apply(self, fields: Fields, gravity: Vec3, seconds: float) -> list[Vec3]:
        """rapier adds `gravity` itself. Gives the whole acceleration of each character."""
        matter, count = self._matter, len(self._rigids)
        if not matter.count:
            return []
        centres = map(attrgetter("center_of_mass"), self._rigids)
        matter.velocity[:count] = velocities = vector_rows(map(attrgetter("linvel"), self._rigids))
        matter.position[:count] = vector_rows(centres, rapier.Point3)
        matter.position[:count] += velocities * (_LEAD * seconds)
        for row, each in enumerate(self._characters, count):
            matter.position[row] = (each.centre + each.gait.thrown * (seconds / 2)).to_list()
            matter.velocity[row] = each.gait.velocity.to_list()
            matter.pace[row] = (each.gait.velocity - each.gait.thrown).to_list()
            matter.height[row] = each.part.height * abs(each.scale.y)
        fields.apply(matter)
        mass, uniform = matter.mass[:, None], np.array(gravity.to_list())
        with np.errstate(all="ignore"):
            extra = matter.force + (matter.gravity - uniform) * self._gravity_scales * mass
            extra = extra.astype(np.float32)
        if (broken := np.flatnonzero(~np.isfinite(extra).all(axis=1))).size:
            path = matter._things[broken[0]].path
            raise ValueError(f"the fields put a force on {path!r} that isn't finite")
        self._hand_over(extra[:count])
        pulls = extra[count:] / mass[count:] + uniform * self._gravity_scales[count:]
        return [Vec3(each) for each in pulls.tolist()]

    def release(self) -> None:
        """Takes all the forces off."""
        self._hand_over(np.zeros_like(self._applied), waking=0.0)

    def _hand_over(self, forces: np.ndarray, waking: float = _WAKING) -> None:
        changes = np.abs(forces - self._applied).max(axis=1, initial=0)
        rows = np.flatnonzero(changes)
        wakes = (changes[rows] > waking * self._matter.mass[rows]).tolist()
        done: list[int] = []
        for row, force, wake in zip(rows.tolist(), forces[rows].tolist(), wakes, strict=True):
            if wake or not self._rigids[row].is_sleeping:
                self._rigids[row].reset_forces(False)
                self._rigids[row].add_force(force, wake)
                done.append(row)
        self._applied[done] = forces[done]
