"""What particles feel of a game's world. They only read it, so a picture changes no game."""

import copy
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..maths import Vec3
from ..physics.fields import EARTH_GRAVITY, Fields, Matter
from ..world import World
from ..world.fixtures import fixtures_of
from .batch import MOST_UNCOMPILED, Batch

if TYPE_CHECKING:
    from ..scene_world import SceneWorld
    from .obstacles import Obstacles

Blows = NDArray[np.float64] | None  # how fast each has struck, if any has


class _Tagged(NamedTuple):
    path: str
    tags: tuple[str, ...]


class Outside:
    """The world at one tick. With none there is only the Earth's gravity.

    Attributes:
        is_live: Whether someone is playing, so that no picture should wait for numba.
    """

    def __init__(self, world: "SceneWorld | None") -> None:
        self._world, self.is_live = world, bool(world and world._jobs.threaded)

    @functools.cached_property
    def gravity(self) -> Vec3:
        """What it is wherever no limited gravity reaches."""
        return self._fields.gravity() if self._fields else EARTH_GRAVITY

    def last_move(self, thing: Any) -> Vec3:
        """How far an object has gone in the last tick."""
        if self._world is None or thing is None or not thing.exists:
            return Vec3()
        before, now = (self._world.matrices(share)[thing.index, :3, 3].tolist() for share in (0, 1))
        return Vec3(now) - Vec3(before)

    def blow(self, particles: Batch, share: float, time: float) -> None:
        """Takes velocities a share of the way to the wind's."""
        velocities = particles.vectors("velocities")
        air = 0 if self._air.is_calm else self._air.at(particles.vectors("positions"), time)
        velocities += (air - velocities) * np.float32(share)

    def push(
        self, particles: Batch, tags: Sequence[str], mass: float, radius: float, gravity: float
    ) -> None:
        """Adds a tick of the physics graphs' forces, and a share of their limited gravities."""
        if not (self._world and (fields := self._fields)) or fields.uniform_gravity() is not None:
            return
        matter = Matter([_Tagged(particles.source, tuple(tags))], [len(particles)])
        matter.most_uncompiled, velocities = MOST_UNCOMPILED, particles.vectors("velocities")
        matter.position[:], matter.velocity[:] = particles.vectors("positions"), velocities
        matter.mass[:], matter.radius[:] = mass, radius
        fields.apply(matter)
        pull = matter.force / mass + (matter.gravity - self.gravity.to_list()) * gravity
        velocities += pull / self._world._clock.rate

    def off_terrain(self, particles: Batch, radius: float, bounce: float, friction: float) -> Blows:
        """As `rebound` has it, for all at once."""
        positions, velocities = particles.vectors("positions"), particles.vectors("velocities")
        blows = None
        for land in self._lands:
            heights = land.heights(positions) + radius
            if len(rows := ((positions[:, 1] < heights) & land.holds(positions)).nonzero()[0]):
                normals, blows = land.normals(positions[rows]), np.zeros(len(particles))
                blow = np.maximum(-(velocities[rows] * normals).sum(axis=1, keepdims=True), 0)
                sliding = velocities[rows] + normals * blow
                speeds = np.linalg.norm(sliding, axis=1, keepdims=True) + 1e-9
                kept = np.maximum(1 - friction * (1 + bounce) * blow / speeds, 0)
                velocities[rows] = sliding * kept + normals * blow * bounce
                positions[rows, 1], blows[rows] = heights[rows], blow[:, 0]
        return blows

    def off_colliders(
        self, particles: Batch, dt: float, radius: float, bounce: float, friction: float
    ) -> Blows:
        """Sweeps each along its last move."""
        return self._obstacles and self._obstacles.stop(particles, dt, radius, bounce, friction)

    @functools.cached_property
    def _fields(self) -> Fields | None:
        """Those that the game has worked out. Asking the others would step their nodes."""
        fields: Any = self._world and copy.copy(self._world._systems.loaded.get("fields"))
        if fields:
            fields.sources = [each for each in fields.sources if each.is_known]
        return fields

    @functools.cached_property
    def _air(self) -> Any:
        return _air_in(self._world)

    @functools.cached_property
    def _lands(self) -> Sequence[Any]:
        from ..terrain.lands import lands_of

        return lands_of(self._world) if self._world else ()

    @functools.cached_property
    def _obstacles(self) -> "Obstacles | None":
        if not (self._world and (bodies := self._world._rigid())):
            return None
        from .obstacles import obstacles_of

        return obstacles_of(self._world, bodies._assembly)


def _air_in(world: World | None) -> Any:
    from ..vegetation.wind import air_of

    return air_of(fixtures_of(world, world.matrices(), world.shown()) if world else ())


class Unplayed(Outside):
    """A scene that no game plays gives only its wind."""

    def __init__(self, world: World) -> None:
        super().__init__(None)
        vars(self)["_air"] = _air_in(world)
