"""The system that the world asks about its colliders, bodies, characters and joints."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import rapier3d as rapier

from ...graph import Change
from ...maths import Quat, Vec3, dot, length, triple
from ...object_paths import is_within
from ...protocols import Contact, Hit
from ...systems import System
from ...world import GameObject
from ...world.transforms import Floats
from ..fields import EARTH_GRAVITY
from ..following import Followed
from ..frames import Frame
from . import searching
from .assembly import Assembly
from .characters import Character
from .conversions import check_layout, vector
from .parts import CharacterPart, JointPart
from .records import ZERO, Body
from .stepping import Stepper
from .strollers import warm_up
from .touching import succeeding, touches_of

if TYPE_CHECKING:
    from ...scene_world import SceneWorld

_FLATTEST_WALL = 0.7  # for `grounded`, as the upward part of a contact's normal


class RigidBodies(System):
    """Most of its methods are described in `runtime/protocols.py`."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        check_layout()
        self._things: set[GameObject] = set()  # all that have one of its parts
        self._assembly = Assembly(world)
        self._stepper: Stepper | None = None
        self._contacts = Followed[list[Contact]](world)

    def _settled(self) -> Assembly:
        if self._assembly.arrivals:
            self._assembly.settle()
        return self._assembly

    def enter(self, thing: GameObject) -> None:
        """See `System`."""
        self._things.add(thing)
        self._assembly.arrivals.add(thing)

    def leave(self, thing: GameObject) -> None:
        """See `System`."""
        self._things.discard(thing)
        self._assembly.remove(thing)

    def prepare(self) -> None:
        """See `System`."""
        self._assembly.prepare()
        warm_up(sum(isinstance(each.part, CharacterPart) for each in list(self._things)))

    def settle(self) -> None:
        """See `System`. So a scene's faults show as it loads, and not in its first tick."""
        self._settled()

    def shifted(self, thing: GameObject) -> None:
        """The world has given an object another row."""
        self._assembly.watch.shifted(thing)

    def step(self) -> None:
        """Takes up what graphs have moved, and runs one tick."""
        assembly, seconds = self._settled(), 1 / self.world._clock.rate
        if assembly.links:
            assembly.cut_orphans()
        stepper = self._present_stepper()
        stepper.drift(seconds)
        if stepper.strollers.places:
            stepper.strollers.hear_wishes()
        if moved := assembly.watch.moved():
            assembly.follow(assembly.watch.take(moved))
            if stepper.revision != assembly.revision:
                stepper.strollers.stand_down()
        fields: Any = self.world._systems.loaded.get("fields")
        self._present_stepper().step(fields, seconds)
        for contacts in filter(None, self._contacts.tables):
            for path, before in list(contacts.items()):
                if thing := self.world._by_path.get(path):
                    contacts[path] = succeeding(before, touches_of(assembly, thing))
                else:
                    del contacts[path]

    def _present_stepper(self) -> Stepper:
        if self._stepper is None or self._stepper.revision != self._assembly.revision:
            self._stepper = Stepper(self._assembly)
        return self._stepper

    def snapshot(self) -> dict[str, Any]:
        """See `System`."""
        from .saving import save

        return save(self._assembly, self._contacts.kept) if self._things else {}

    def plan_restore(self, saved: Mapping[str, Any]) -> Change:
        """What the save mentions and the scene lacks is left out, so a hot reload can use it."""
        from .saving import checked, restored

        state = checked(saved)

        def restore() -> None:
            self._assembly, self._stepper = restored(self.world, self._things, state), None
            self._contacts = Followed(self.world, dict(state.contacts))

        return restore

    def outlines(
        self, among: Collection[GameObject] | None = None, *, contacts: bool = True
    ) -> dict[str, Floats]:
        """The lines to draw, by category, maybe of some parts alone. It changes nothing."""
        from .outlines import outlines_of

        things = self._things if among is None else among
        return outlines_of(self.world, things, self._assembly, contacts=contacts)

    # Searches.

    def cast_ray(
        self,
        origin: Vec3,
        direction: Vec3,
        reach: float,
        ignore: Sequence[GameObject] = (),
        layers: Sequence[str] = (),
    ) -> Hit | None:
        """See `Rays`."""
        return searching.cast_ray(self._settled(), origin, direction, reach, ignore, layers)

    def middle(self, thing: GameObject) -> Vec3 | None:
        """The centre of an object's colliders, if it has any."""
        return searching.middle_of(self._settled(), thing)

    def overlapping(
        self,
        shape: Literal["sphere", "box"],
        size: Vec3,
        centre: Vec3,
        rotation: Quat,
        layers: Sequence[str] = (),
    ) -> set[GameObject]:
        """See `Overlaps`."""
        frame = Frame(centre, rotation, Vec3(1))
        return searching.overlapping(self._settled(), shape, size, frame, layers)

    def touching_trigger(self, trigger: GameObject) -> set[GameObject]:
        """The objects whose colliders reach into a trigger's volume, whatever their tags."""
        return searching.touching_trigger(self._settled(), trigger)

    def contacts(self, thing: GameObject) -> list[Contact]:
        """See `Contacts`."""
        if thing.path not in (contacts := self._contacts.table_for(thing.path)):
            if thing not in (assembly := self._settled()).owned:
                return []
            contacts[thing.path] = succeeding([], touches_of(assembly, thing))
        return contacts[thing.path]

    # Motion.

    def holds(self, thing: GameObject) -> bool:
        """Whether an object has a body or is a character."""
        return thing in self._settled().bodies

    def is_dynamic(self, thing: GameObject) -> bool:
        """Whether an object has a body that forces move."""
        return (body := self._settled().bodies.get(thing)) is not None and body.motion == "dynamic"

    def _body(self, thing: GameObject) -> Body:
        if (body := self._settled().bodies.get(thing)) is None:
            raise LookupError(f"{thing.path!r} has no scene.body")
        return body

    def velocity(self, thing: GameObject) -> Vec3:
        """See `Dynamics`."""
        body = self._body(thing)
        return body.gait.velocity if isinstance(body, Character) else vector(body.rigid.linvel)

    def velocities(self, things: Sequence[GameObject]) -> list[Vec3]:
        """Of objects that it `holds`."""
        return [
            each.gait.velocity if isinstance(each, Character) else vector(each.rigid.linvel)
            for each in map(self._settled().bodies.__getitem__, things)
        ]

    def angular_velocity(self, thing: GameObject) -> Vec3:
        """See `Dynamics`."""
        return vector(self._body(thing).rigid.angvel)

    def acceleration(self, thing: GameObject) -> Vec3:
        """See `Dynamics`."""
        return vector(self._assembly.gained_velocity(self._body(thing))) * self.world._clock.rate

    def force(self, thing: GameObject) -> Vec3:
        """See `Dynamics`."""
        return self.acceleration(thing) * self.mass(thing)

    def mass(self, thing: GameObject) -> float:
        """See `Dynamics`."""
        if isinstance(body := self._body(thing), Character):
            return body.part.mass
        return body.rigid.mass if body.motion == "dynamic" else 0.0

    def spin_energy(self, thing: GameObject) -> float:
        """The part of its kinetic energy that is in its turning."""
        if (body := self._body(thing)).motion != "dynamic":
            return 0.0
        inertia = body.rigid.mass_properties
        axes = body.rigid.rotation * inertia.principal_inertia_local_frame
        spin = vector(axes.inverse().transform_vector(body.rigid.angvel))
        return dot(vector(inertia.principal_inertia) * spin, spin) / 2

    def push(self, thing: GameObject, impulse: Vec3, point: Vec3 | None = None) -> None:
        """See `Dynamics`. It does nothing to a kinematic or a fixed body."""
        if isinstance(body := self._body(thing), Character):
            body.throw(body.gait.thrown + impulse / body.part.mass)
        elif point is None:
            body.rigid.apply_impulse(triple(impulse))
        else:
            body.rigid.apply_impulse_at_point(triple(impulse), triple(point))

    def twist(self, thing: GameObject, impulse: Vec3) -> None:
        """See `Spins`. It does nothing to what isn't a dynamic body."""
        if self.holds(thing):
            self._body(thing).rigid.apply_torque_impulse(triple(impulse))

    def set_velocity(self, thing: GameObject, velocity: Vec3) -> None:
        """See `Dynamics`. A kinematic body keeps it up, and a character is thrown."""
        if isinstance(body := self._movable(thing), Character):
            body.throw(velocity)
        elif body.motion == "kinematic":
            body.drift = Vec3(velocity)
        else:
            body.rigid.linvel = rapier.Vec3(*velocity)

    def set_angular_velocity(self, thing: GameObject, velocity: Vec3) -> None:
        """See `Spins`."""
        if (body := self._movable(thing)).motion == "character":
            raise LookupError(f"{thing.path!r} is a character, which only graphs turn")
        if body.motion == "kinematic":
            body.spin = Vec3(velocity)
        else:
            body.rigid.angvel = rapier.Vec3(*velocity)

    def _movable(self, thing: GameObject) -> Body:
        if (body := self._body(thing)).motion == "fixed":
            raise LookupError(f"{thing.path!r} is a fixed body, which can't be given a velocity")
        return body

    def drive_joint(self, joint: GameObject, speed: float | None, target: float | None) -> None:
        """See `Spins`. It does nothing to a joint whose other end is gone."""
        if link := (assembly := self._settled()).links.get(joint):
            link.drive(assembly.simulation, speed, target)
        elif not isinstance(joint.part, JointPart):
            raise LookupError(f"{joint.path!r} is no scene.joint")

    def set_solid(self, thing: GameObject, is_solid: bool) -> None:
        """See `Switches`."""
        self._settled().set_solid(thing, is_solid)

    def set_kinematic(self, thing: GameObject, is_kinematic: bool) -> None:
        """See `Switches`."""
        if (body := self._body(thing)).motion != "dynamic" and not body.is_held:
            raise LookupError(f"{thing.path!r} is no dynamic body. Only that can be switched")
        self._assembly.hold(body, is_kinematic)

    def teleported(self, thing: GameObject, keep_velocity: bool) -> None:
        """An object has been moved, and it and its descendants are to pass nothing on the way."""
        assembly = self._settled()
        if thing not in assembly.watch.slots:  # a clip may have thousands leap in a tick
            return
        records = assembly.watch.take([thing])
        assembly.follow(records, at_once=True)
        for body in () if keep_velocity else records:
            if isinstance(body, Character):
                body.gait.thrown = body.gait.velocity = ZERO
            elif isinstance(body, Body) and body.motion == "dynamic":
                body.rigid.linvel = body.rigid.angvel = assembly.velocities[body] = (
                    rapier.Vec3.zeros()
                )

    # Characters.

    def character_of(self, thing: GameObject) -> Character | None:
        """An object's, if it is one."""
        assembly = self._assembly
        if assembly.arrivals:
            assembly.settle()
        return body if isinstance(body := assembly.bodies.get(thing), Character) else None

    def _character(self, thing: GameObject) -> Character:
        if body := self.character_of(thing):
            return body
        raise LookupError(f"{thing.path!r} has no scene.character")

    def is_on_foot(self, thing: GameObject) -> bool:
        """See `Characters`."""
        return (body := self.character_of(thing)) is not None and body.part.gravity_scale != 0

    def gives_up(self, thing: GameObject, ticks: int) -> bool:
        """See `Characters`."""
        body = self._assembly.bodies.get(thing)
        if not isinstance(body, Character) or body.gait.held_up < ticks:
            return False
        body.gait.held_up = 0
        return True

    def has_met(self, thing: GameObject, other: GameObject) -> bool:
        """See `Characters`."""
        body = self._assembly.bodies.get(thing)
        met = body.gait.met if isinstance(body, Character) else ()
        return bool(met) and any(is_within(path, other.path) for path in met)

    def grounded(self, thing: GameObject) -> bool:
        """See `Characters`."""
        if isinstance(body := self._settled().bodies.get(thing), Character):
            return body.gait.floor is not None
        return any(each.normal.y > _FLATTEST_WALL for each in touches_of(self._assembly, thing))

    def jump(self, thing: GameObject, height: float) -> None:
        """See `Characters`."""
        character = self._character(thing)
        fields: Any = self.world._systems.loaded.get("fields")
        gravity = length(fields.gravity_on(thing, character.centre) if fields else EARTH_GRAVITY)
        speed = math.sqrt(2 * gravity * character.part.gravity_scale * max(height, 0.0))
        thrown = character.gait.thrown
        character.throw(Vec3(thrown.x, speed, thrown.z))
