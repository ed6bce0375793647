"""What ties the world's objects to rapier's bodies and colliders."""

import functools
import math
from collections.abc import Iterator

import rapier3d as rapier

from ...maths import Quat, Vec3, triple
from ...world import GameObject
from ..frames import Frame, frame_of, own_frame, within
from .conversions import isometry
from .forms import Form, rounded
from .parts import BodyPart, CharacterPart, ColliderPart

ZERO = Vec3(0)
BARE_RADIUS = 0.5  # a body with no collider spins as a ball of this size


def lineage(thing: GameObject | None) -> Iterator[GameObject]:
    """An object, and then its ancestors."""
    while thing:
        yield thing
        thing = thing.parent


class Body:
    """A `scene.body` or a `scene.character`, which is `thing`. It moves that one's parent."""

    handle: rapier.RigidBodyHandle
    rigid: rapier.RigidBody  # a live view

    def __init__(self, thing: GameObject, part: BodyPart | CharacterPart) -> None:
        assert thing.parent
        self.thing, self.owner, self.part = thing, thing.parent, part
        self.motion = part.motion if isinstance(part, BodyPart) else "character"
        self.scale = Vec3(1)  # in world space, as its colliders have it
        self.solids: list[Solid] = []
        self.drift = self.spin = ZERO  # what a kinematic one moves by itself

    def insert(self, simulation: rapier.PhysicsWorld) -> None:
        """Makes rapier's body, where the owner is."""
        position, rotation, self.scale = frame_of(self.owner)
        part, kinds = self.part, rapier.RigidBody
        velocity = spin = ZERO
        if isinstance(part, BodyPart):
            velocity, spin = rotation * Vec3(part.velocity), rotation * Vec3(part.spin)
        if isinstance(part, BodyPart) and self.motion == "dynamic":
            builder = (
                kinds.dynamic()
                .linvel(triple(velocity))
                .angvel(triple(spin))
                .linear_damping(part.damping)
                .angular_damping(part.spin_damping)
                .gravity_scale(part.gravity_scale)
                .enabled_translations(_free(part.lock_position))
                .enabled_rotations(_free(part.lock_rotation))
                .ccd_enabled(part.continuous)
                .can_sleep(part.can_sleep)
            )
        else:
            builder = kinds.fixed() if self.motion == "fixed" else kinds.kinematic_position_based()
            self.drift, self.spin = velocity, spin
        self.bind(simulation, simulation.add_body(builder.position(isometry(position, rotation))))

    def bind(self, simulation: rapier.PhysicsWorld, handle: rapier.RigidBodyHandle) -> None:
        """Takes one of rapier's bodies for its own."""
        self.handle, self.rigid = handle, simulation.rigid_bodies[handle]

    def weigh(self, simulation: rapier.PhysicsWorld) -> None:
        """Shares a given mass among its colliders, as their densities would."""
        if self.motion != "dynamic":
            return
        mass, extra = self.part.mass, rapier.MassProperties.zero()
        if not self.solids:
            volume = 4 / 3 * math.pi * BARE_RADIUS**3
            extra = rapier.MassProperties.from_ball((mass or 1) / volume, BARE_RADIUS)
        elif mass:
            natural = sum(each.collider.volume * each.part.density for each in self.solids)
            for each in self.solids:
                each.collider.density = each.part.density * mass / natural
        self.rigid.set_additional_mass_properties(extra)
        self.rigid.recompute_mass_properties_from_colliders(simulation.colliders)
        simulation.wake_up(self.handle)

    def follow(self, frame: Frame) -> None:
        """A graph has moved the owner."""
        if self.motion == "kinematic":
            self.head_for(frame.position, frame.rotation)
        else:
            self.put(frame.position, frame.rotation)

    def head_for(self, position: Vec3, rotation: Quat) -> None:
        """Has a kinematic one travel there in the next step."""
        # rapier takes two tuples several times as fast as a pose of its own.
        self.rigid.set_next_kinematic_translation((position.x, position.y, position.z))
        self.rigid.set_next_kinematic_rotation((rotation.x, rotation.y, rotation.z, rotation.w))

    @property
    def is_held(self) -> bool:
        """Whether it is a dynamic one that is kinematic for now."""
        return isinstance(self.part, BodyPart) and self.part.motion != self.motion

    def hold(self, is_held: bool) -> None:
        """Makes a dynamic one kinematic, or lets it go with the velocity of its last move."""
        kinds = rapier.RigidBodyType
        self.motion, self.drift, self.spin = "kinematic" if is_held else "dynamic", ZERO, ZERO
        self.rigid.body_type = kinds.KINEMATIC_POSITION_BASED if is_held else kinds.DYNAMIC
        for each in self.solids:
            each.collider.active_collision_types = self.touches()

    def touches(self) -> rapier.ActiveCollisionTypes:
        """Unless it is told, rapier finds no contact between two that forces don't move."""
        kinds = rapier.ActiveCollisionTypes
        return kinds.all() if self.motion in ("kinematic", "character") else kinds.default_types()

    def put(self, position: Vec3, rotation: Quat) -> None:
        """Moves it at once, passing nothing on the way."""
        self.rigid.position = isometry(position, rotation)


class Solid:
    """A `scene.collider`, which is `thing`, or a character's capsule."""

    handle: rapier.ColliderHandle
    collider: rapier.Collider  # a live view

    def __init__(
        self, thing: GameObject, part: ColliderPart, form: Form, body: Body | None
    ) -> None:
        self.thing, self.part, self.form, self.body = thing, part, form, body
        self.owner = body.owner if body else thing.parent or thing  # what hits and contacts name
        self.is_fixed = body is None or body.motion == "fixed"
        self.frame = self.present_frame()

    @functools.cached_property
    def lineage(self) -> frozenset[GameObject]:
        """Its object, and that one's ancestors."""
        return frozenset(lineage(self.thing))

    @functools.cached_property
    def rounded_box(self) -> tuple[float, ...] | None:
        """A box, a ball or a capsule, as half sizes, a rounding, and a radius that holds it."""
        shape = self.collider.shape
        if cuboid := shape.as_cuboid():
            half, rounding = cuboid.half_extents.to_tuple(), 0.0
        elif round_one := shape.as_ball() or shape.as_capsule():
            rounding = round_one.radius
            outer = shape.compute_aabb(rapier.Isometry3.identity()).half_extents.to_tuple()
            half = [max(each - rounding, 0.0) for each in outer]
        else:
            return None
        return *half, rounding, math.hypot(*half) + rounding

    def present_frame(self) -> Frame:
        """In its body's space, which has no scale, or else in the world's."""
        if self.body is None:
            return frame_of(self.thing)
        return frame_under(self.body, self.thing)

    def insert(self, simulation: rapier.PhysicsWorld, groups: rapier.InteractionGroups) -> None:
        """Makes rapier's collider."""
        builder = (
            rapier.Collider.new(self.form.shaped(self.frame.scale))
            .position(isometry(*self.form.pose_in(self.frame)))
            .friction(self.part.friction)
            .friction_combine_rule(rapier.CoefficientCombineRule.GEOMETRIC_MEAN)
            .restitution(self.part.bounce)
            .restitution_combine_rule(rapier.CoefficientCombineRule.MAX)
            .density(self.part.density)
            .collision_groups(groups)
        )
        if self.body:
            builder = builder.active_collision_types(self.body.touches())
        self.bind(simulation, simulation.add_collider(builder, self.body and self.body.handle))

    def bind(self, simulation: rapier.PhysicsWorld, handle: rapier.ColliderHandle) -> None:
        """Takes one of rapier's colliders for its own."""
        self.handle, self.collider = handle, simulation.colliders[handle]
        vars(self).pop("rounded_box", None)

    def follow(self, simulation: rapier.PhysicsWorld) -> bool:
        """Takes up its object's pose and scale, and says whether they have changed."""
        before, self.frame = self.frame, self.present_frame()
        if self.frame == before:
            return False
        if rounded(self.frame.scale) != rounded(before.scale):
            # A new collider, since rapier keeps the contacts of one whose shape is replaced.
            groups = self.collider.collision_groups
            simulation.remove_collider(self.handle)
            self.insert(simulation, groups)
            return True
        pose = isometry(*self.form.pose_in(self.frame))
        if self.body:
            self.collider.position_wrt_parent = pose
        else:
            self.collider.position = pose
        return True


def frame_under(body: Body, thing: GameObject) -> Frame:
    """The frame of a descendant of a body's owner, in the space of rapier's body."""
    if thing is body.owner:
        return Frame(ZERO, Quat(), body.scale)
    assert thing.parent
    return within(frame_under(body, thing.parent), own_frame(thing))


def _free(locked: tuple[str, ...]) -> tuple[bool, bool, bool]:
    return "x" not in locked, "y" not in locked, "z" not in locked
