"""How a game's world meets the physics protocols: by asking whichever system holds an object.

It imports no system. With no collider and no point mass in the game, none is ever loaded.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from pyglm import glm

from ..maths import Quat, Vec3, dot
from ..protocols import Contact, Hit
from ..world import GameObject, World
from .frames import frame_of

if TYPE_CHECKING:
    from ..systems import Systems
    from .masses import Masses
    from .rigid import RigidBodies


class PhysicsAbilities(World):
    """Its methods are described in `runtime/protocols.py`."""

    _systems: "Systems"
    _is_nudged = False  # for a recording that watches, since no pose shows a push until later
    # While a debug view shows rays, it is told each one's origin, direction, reach and hit.
    _note_ray: Callable[[Vec3, Vec3, float, Hit | None], None] | None = None

    def _solid_systems(self) -> list[Any]:
        loaded = self._systems.loaded
        return [loaded[name] for name in ("bodies", "masses") if name in loaded]

    def _holder(self, thing: GameObject) -> Any:
        """The system that moves an object, or else the one that watches graphs move it."""
        for system in self._solid_systems():
            if system.holds(thing):
                return system
        return self._systems["motions"]

    def _rigid(self) -> "RigidBodies | None":
        bodies: Any = self._systems.loaded.get("bodies")
        return bodies

    def _masses(self) -> "Masses | None":
        masses: Any = self._systems.loaded.get("masses")
        return masses

    def _rigid_for(self, thing: GameObject, needed: str) -> "RigidBodies":
        if (bodies := self._rigid()) is None:
            raise LookupError(f"{thing.path!r} is no {needed}")
        return bodies

    def _shift(self, thing: GameObject, row: int) -> None:
        super()._shift(thing, row)
        if bodies := self._rigid():
            bodies.shifted(thing)

    def inside(self, trigger: GameObject) -> list[GameObject]:
        """The objects that have a trigger's tag, and whose origins or colliders are in it."""
        held = super().inside(trigger)
        if (bodies := self._rigid()) and (volume := self.volumes.get(trigger.index)):
            held += [
                thing
                for thing in bodies.touching_trigger(trigger).difference(held)
                if (volume.tag in thing.tags if volume.tag else thing.tags)
                if not self.is_gone(thing.path)
            ]
        if (masses := self._masses()) and (volume := self.volumes.get(trigger.index)):
            held += masses.inside(trigger, volume)
        return held

    def nearest(self, thing: GameObject, tag: str, radius: float) -> GameObject | None:
        """The closest other object, or point mass of a swarm, with a tag and within a radius."""
        found = super().nearest(thing, tag, radius)
        if not ((masses := self._masses()) and (ball := masses.nearest_ball(thing, tag, radius))):
            return found
        here, rivals = self.position(thing), filter(None, (found, ball))
        return min(rivals, key=lambda each: glm.distance(self.position(each), here))

    def cast_ray(
        self,
        origin: Vec3,
        direction: Vec3,
        reach: float,
        ignore: Sequence[GameObject] = (),
        layers: Sequence[str] = (),
    ) -> Hit | None:
        """See `Rays`. Colliders and point masses stop a ray."""
        hit = None
        for system in self._solid_systems():
            left = hit.distance if hit else reach
            hit = system.cast_ray(origin, direction, left, ignore, layers) or hit
        if self._note_ray:
            self._note_ray(origin, direction, reach, hit)
        return hit

    def middle(self, thing: GameObject) -> Vec3:
        """See `Rays`."""
        middle = bodies.middle(thing) if (bodies := self._rigid()) else None
        return self.position(thing) if middle is None else middle

    def overlapping(
        self,
        shape: Literal["sphere", "box"],
        size: Vec3,
        centre: Vec3,
        rotation: Quat,
        tag: str = "",
        layers: Sequence[str] = (),
    ) -> list[GameObject]:
        """See `Overlaps`."""
        return [
            thing
            for system in self._solid_systems()
            for thing in system.overlapping(shape, size, centre, rotation, layers)
            if not tag or tag in thing.tags
            if thing._row is None or not self.is_gone(thing.path)  # a swarm's are known to be there
        ]

    def frame(self, thing: GameObject) -> tuple[Vec3, Quat]:
        """See `Overlaps`."""
        return frame_of(thing)[:2]

    def velocity(self, thing: GameObject) -> Vec3:
        """See `Dynamics`."""
        return self._holder(thing).velocity(thing)

    def angular_velocity(self, thing: GameObject) -> Vec3:
        """See `Dynamics`."""
        return self._holder(thing).angular_velocity(thing)

    def acceleration(self, thing: GameObject) -> Vec3:
        """See `Dynamics`."""
        return self._holder(thing).acceleration(thing)

    def force(self, thing: GameObject) -> Vec3:
        """See `Dynamics`."""
        return self._holder(thing).force(thing)

    def mass(self, thing: GameObject) -> float:
        """See `Dynamics`."""
        return self._holder(thing).mass(thing)

    def kinetic_energy(self, thing: GameObject) -> float:
        """See `Dynamics`."""
        holder = self._holder(thing)
        velocity = holder.velocity(thing)
        spin = holder.spin_energy(thing) if holder is self._rigid() else 0.0
        return holder.mass(thing) * dot(velocity, velocity) / 2 + spin

    def apply_impulse(self, thing: GameObject, impulse: Vec3, point: Vec3 | None = None) -> None:
        """See `Dynamics`."""
        self._is_nudged = True
        _check_finite(thing, impulse, Vec3() if point is None else point)
        self._holder(thing).push(thing, impulse, point)

    def set_velocity(self, thing: GameObject, velocity: Vec3) -> None:
        """See `Dynamics`."""
        self._is_nudged = True
        _check_finite(thing, velocity)
        self._holder(thing).set_velocity(thing, velocity)

    def contacts(self, thing: GameObject) -> list[Contact]:
        """See `Contacts`. Each system is asked, whether or not it holds the object."""
        found = [each for system in self._solid_systems() for each in system.contacts(thing)]
        return sorted(found, key=lambda each: each.other)

    def apply_angular_impulse(self, thing: GameObject, impulse: Vec3) -> None:
        """See `Spins`."""
        self._is_nudged = True
        _check_finite(thing, impulse)
        if bodies := self._rigid():
            bodies.twist(thing, impulse)

    def set_angular_velocity(self, thing: GameObject, velocity: Vec3) -> None:
        """See `Spins`."""
        self._is_nudged = True
        _check_finite(thing, velocity)
        self._rigid_for(thing, "body").set_angular_velocity(thing, velocity)

    def drive_joint(self, joint: GameObject, speed: float | None, target: float | None) -> None:
        """See `Spins`."""
        self._is_nudged = True
        _check_finite(joint, Vec3(speed or 0, target or 0, 0))
        self._rigid_for(joint, "joint").drive_joint(joint, speed, target)

    def set_solid(self, thing: GameObject, is_solid: bool) -> None:
        """See `Switches`."""
        self._is_nudged = True
        if bodies := self._rigid():
            bodies.set_solid(thing, is_solid)

    def set_kinematic(self, thing: GameObject, is_kinematic: bool) -> None:
        """See `Switches`."""
        self._is_nudged = True
        self._rigid_for(thing, "body").set_kinematic(thing, is_kinematic)

    def is_on_foot(self, thing: GameObject) -> bool:
        """See `Characters`."""
        bodies: Any = self._systems.loaded.get("bodies")  # a walker asks several times a tick
        if bodies is not None and bodies.is_on_foot(thing):
            return True
        return self._keeps_to_ground(thing)

    def _keeps_to_ground(self, thing: GameObject) -> bool:
        """Whether a `scene.on_ground` gives it its height, or its crowd's agents theirs."""
        ground: Any = self._systems.loaded.get("ground")
        return ground is not None and ground.carries(thing)

    def gives_up(self, thing: GameObject, ticks: int) -> bool:
        """See `Characters`."""
        return bool((bodies := self._rigid()) and bodies.gives_up(thing, ticks))

    def has_met(self, thing: GameObject, other: GameObject) -> bool:
        """See `Characters`."""
        return bool((bodies := self._rigid()) and bodies.has_met(thing, other))

    def grounded(self, thing: GameObject) -> bool:
        """See `Characters`."""
        return bool((bodies := self._rigid()) and bodies.grounded(thing))

    def jump(self, thing: GameObject, height: float) -> None:
        """See `Characters`."""
        self._is_nudged = True
        _check_finite(thing, Vec3(height))
        self._rigid_for(thing, "character").jump(thing, height)

    def teleport(self, thing: GameObject, position: Vec3, keep_velocity: bool = False) -> None:
        """See `Characters`."""
        self._is_nudged = True
        self.move(thing, position)
        if thing._row is not None:  # an agent of a crowd has none
            self._before[thing.index] = self.poses[thing.index]  # or it would streak across
        self._teleported(thing, keep_velocity)

    def _teleported(self, thing: GameObject, keep_velocity: bool) -> None:
        for system in self._systems.loaded.values():
            if teleported := getattr(system, "teleported", None):
                teleported(thing, keep_velocity)


def _check_finite(thing: GameObject, *vectors: Vec3) -> None:
    for vector in vectors:
        if glm.any(glm.isnan(vector)) or glm.any(glm.isinf(vector)):
            raise ValueError(f"{thing.path!r} can't be given {tuple(vector)}, which isn't finite")
