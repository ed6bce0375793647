"""The motion of objects that have no body, from how their poses change.

Only those that have been asked about are watched, so the first answer is zero. See `Followed`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pyglm import glm

from ..graph import Change
from ..maths import Quat, Vec3
from ..object_paths import is_within
from ..plain_data import from_plain, to_plain
from ..systems import System
from ..world import GameObject
from .following import Followed
from .frames import frame_of

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

ZERO = Vec3(0)


@dataclass
class _Track:
    position: Vec3
    rotation: Quat
    velocity: Vec3 = ZERO
    angular_velocity: Vec3 = ZERO
    acceleration: Vec3 = ZERO
    has_velocity: bool = False


def turn_between(before: Quat, after: Quat) -> Vec3:
    """The shortest turn from one rotation to another: its axis, times its radians."""
    turn = after * glm.inverse(before)
    axis = Vec3(turn.x, turn.y, turn.z) * (1 if turn.w >= 0 else -1)
    size = glm.length(axis)
    return axis * (2 * glm.atan(size, abs(turn.w)) / size) if size else ZERO


class Motions(System):
    """It has the methods of `Dynamics`."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self._tracks = Followed[_Track](world)

    def _track(self, thing: GameObject) -> _Track:
        if thing.path not in (tracks := self._tracks.table_for(thing.path)):
            tracks[thing.path] = _Track(*frame_of(thing)[:2])
        return tracks[thing.path]

    def step(self) -> None:
        """Measures the tick's moves."""
        for tracks in self._tracks.tables:
            self._measure(tracks)

    def _measure(self, tracks: dict[str, _Track]) -> None:
        rate = self.world._clock.rate
        for path, old in list(tracks.items()):
            if (thing := self.world.find(path)) is None:
                del tracks[path]
                continue
            position, rotation, _ = frame_of(thing)
            velocity = (position - old.position) * rate
            change = (velocity - old.velocity) * rate if old.has_velocity else ZERO
            angular_velocity = turn_between(old.rotation, rotation) * rate
            tracks[path] = _Track(position, rotation, velocity, angular_velocity, change, True)

    def teleported(self, thing: GameObject, keep_velocity: bool) -> None:
        """The jump is not counted as a move."""
        for path, track in (each for table in self._tracks.tables for each in table.items()):
            if is_within(path, thing.path) and (moved := self.world.find(path)):
                track.position = frame_of(moved).position

    def velocity(self, thing: GameObject) -> Vec3:
        """Over the last tick."""
        return self._track(thing).velocity

    def angular_velocity(self, thing: GameObject) -> Vec3:
        """Over the last tick."""
        return self._track(thing).angular_velocity

    def acceleration(self, thing: GameObject) -> Vec3:
        """Over the last two ticks."""
        return self._track(thing).acceleration

    def force(self, thing: GameObject) -> Vec3:
        """None, since it has no mass."""
        return ZERO

    def mass(self, thing: GameObject) -> float:
        """None."""
        return 0.0

    def push(self, thing: GameObject, impulse: Vec3, point: Vec3 | None = None) -> None:
        """Does nothing, so that a blast can push all that it finds, walls included."""

    def set_velocity(self, thing: GameObject, velocity: Vec3) -> None:
        """It is refused."""
        raise LookupError(
            f"{thing.path!r} can't be given a velocity. Give it a scene.body, a scene.character "
            "or a scene.point_mass"
        )

    def snapshot(self) -> dict[str, Any]:
        """By path."""
        return to_plain(dict(sorted(self._tracks.kept.items())), "the motions")

    def plan_restore(self, saved: Mapping[str, Any]) -> Change:
        """See `System`."""
        tracks = from_plain(saved, dict[str, _Track], "the motions")
        return lambda: setattr(self, "_tracks", Followed(self.world, tracks))
