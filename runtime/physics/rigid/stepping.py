"""One tick of the rigid bodies."""

from collections.abc import Collection
from operator import attrgetter

import rapier3d as rapier
from pyglm import glm

from ...maths import Vec3
from ..fields import EARTH_GRAVITY, Fields
from ..frames import frame_of
from .assembly import Assembly, by_path
from .characters import Character
from .conversions import vector
from .forces import Forces
from .posing import Posing, write_pose, write_position
from .records import ZERO, Body
from .strollers import Strollers, is_plain

_linvel = attrgetter("linvel")
_FOLLOWED = 4


class Stepper:
    """It holds only what follows from one revision of an assembly, so none of it is saved."""

    def __init__(self, assembly: Assembly) -> None:
        self._assembly, self.revision = assembly, assembly.revision
        bodies: list[Body] = by_path(assembly.bodies.values())
        self._dynamic = [each for each in bodies if each.motion == "dynamic"]
        self._kinematic = [each for each in bodies if each.motion == "kinematic"]
        self._characters = [each for each in bodies if isinstance(each, Character)]
        # Those under an object that physics moves. Parents come before their children.
        self._riders = dict.fromkeys(e for e in bodies if e.owner.parent and self._carriers(e))
        carriers = {each for rider in self._riders for each in self._carriers(rider)}
        loners = (e for e in self._characters if assembly.watch.is_alone(e) and is_plain(e))
        self.strollers = Strollers(assembly, [each for each in loners if each not in self._riders])
        self._others = [each for each in self._characters if each not in self.strollers.places]
        # Following more moving colliders than this would cost more than strolling saves.
        self._most_awake = len(self._characters) + _FOLLOWED * len(self.strollers.places)
        self._may_be_busy = len(bodies) > self._most_awake
        for each in self._characters:
            self._equip(each, each in carriers)
        self._gravity = vector(assembly.simulation.gravity)
        self._weights = self._pulls = self._weigh_characters()
        self._forces: Forces | None = None
        self._has_forces = True  # or may have, from before this revision
        self._handles: list[rapier.RigidBodyHandle] | None = None
        self._awake: list[Body] = []
        self._rigids: list[rapier.RigidBody] = []
        self._posing = Posing(assembly, ())

    def _carriers(self, body: Body) -> list[Body]:
        found: list[Body] = []
        above: Body | None = body
        while above := self._assembly.body_above(above.owner.parent):
            if above.motion in ("dynamic", "character"):
                found.append(above)
        return found

    def _equip(self, character: Character, has_riders: bool) -> None:
        solid_at = self._assembly.solid_at

        def is_not_carried(handle: rapier.ColliderHandle, _: object) -> bool:
            return character.owner not in solid_at[handle].lineage

        def rigid_but(passed: Collection[rapier.ColliderHandle]) -> rapier.QueryFilter:
            def counts(handle: rapier.ColliderHandle, _: object) -> bool:
                is_rigid = not isinstance(solid_at[handle].body, Character)
                return is_rigid and handle not in passed and is_not_carried(handle, _)

            return rapier.QueryFilter(groups=groups, predicate=counts)

        groups = self._assembly.layers.groups(character.part.layering)
        among = rapier.QueryFilter(
            groups=groups,
            exclude_rigid_body=character.handle,
            predicate=is_not_carried if has_riders else None,
        )
        character.layer_bits = groups.memberships.bits, groups.filter.bits
        queries, move_of = self._assembly.queries, self.strollers.move_of
        character.equip(queries, among, rigid_but, solid_at.__getitem__, move_of)

    def drift(self, seconds: float) -> None:
        """Moves the owners of the kinematic bodies that have velocities."""
        for body in self._kinematic:
            if body.drift != ZERO:
                position = frame_of(body.owner).position
                self._assembly.world.move(body.owner, position + body.drift * seconds)
            if speed := glm.length(body.spin):
                axis = glm.inverse(frame_of(body.owner).rotation) * (body.spin / speed)
                body.owner.rotation = body.owner.rotation * glm.angleAxis(speed * seconds, axis)

    def step(self, fields: Fields | None, seconds: float) -> None:
        """Applies the fields, moves the characters, steps rapier and writes the poses."""
        assembly = self._assembly
        pulls = self._apply(fields, seconds)
        if self._characters:
            self._move_characters(pulls, seconds)
        assembly.is_disturbed = False
        if self._riders:
            assembly.follow(e for e in self._riders if e.motion in ("kinematic", "fixed"))
        assembly.simulation.step()
        if (handles := assembly.simulation.active_bodies()) != self._handles:
            self._note_awake(handles)
        self._posing.write()
        for body in self._riders:
            if isinstance(body, Character):
                write_position(assembly, body.owner, body.feet)
            elif body.motion == "dynamic":
                write_pose(assembly, body)
        assembly.former_velocities = assembly.velocities
        assembly.velocities = dict(zip(self._awake, map(_linvel, self._rigids), strict=True))

    def _note_awake(self, handles: list[rapier.RigidBodyHandle]) -> None:
        self._handles, body_at = handles, self._assembly.body_at
        self._assembly.threads.suit(len(handles))
        self._awake = [body_at[each] for each in handles]
        self._rigids = [each.rigid for each in self._awake]
        posed = [e for e in self._awake if e.motion == "dynamic" and e not in self._riders]
        self._posing = Posing(self._assembly, posed)

    def _apply(self, fields: Fields | None, seconds: float) -> dict[Character, Vec3]:
        """Gives the acceleration of each character."""
        simulation = self._assembly.simulation
        gravity = fields.gravity() if fields else EARTH_GRAVITY
        if gravity != self._gravity:
            self._gravity = Vec3(gravity)
            self._weights = self._weigh_characters()
            simulation.gravity = rapier.Vec3(*gravity)
            simulation.wake_up_all()
        if fields and (self._has_forces or fields.uniform_gravity() is None):
            self._forces = self._forces or Forces(self._dynamic, self._characters)
            self._has_forces = fields.uniform_gravity() is None
            if self._has_forces:
                pulls = self._forces.apply(fields, gravity, seconds)
                return dict(zip(self._characters, pulls, strict=True))
            self._forces.release()
        return self._weights

    def _weigh_characters(self) -> dict[Character, Vec3]:
        return {each: self._gravity * each.part.gravity_scale for each in self._characters}

    def _move_characters(self, pulls: dict[Character, Vec3], seconds: float) -> None:
        assembly = self._assembly
        for each in self._characters if assembly.is_disturbed else self._near_movers():
            each.gait.is_calm = False
            each.stirred.add(each)
        left = self._after_strolls(pulls, seconds)
        movers = [each for each in left if each.advance(pulls[each], seconds, assembly.solid_named)]
        for each in movers:
            if each.turn:
                each.turn = 0.0
                write_pose(assembly, each, each.rigid.next_position)
                each.rotation = frame_of(each.owner).rotation  # as a restored game would have it
            elif each.stride != ZERO if each.wished is None else each.feet != each.wished:
                write_position(assembly, each.owner, each.feet)
            each.wish, each.stride, each.wished = ZERO, ZERO, None
        assembly.shovers = [each for each in movers if each.gait.shoves]

    def _after_strolls(self, pulls: dict[Character, Vec3], seconds: float) -> list[Character]:
        """Moves the characters that have a plain tick, and gives the rest."""
        assembly, strollers = self._assembly, self.strollers
        if not strollers.places or (
            self._may_be_busy and len(assembly.simulation.active_bodies()) > self._most_awake
        ):
            strollers.stand_down()
            return self._characters
        if assembly.is_disturbed:
            strollers.sit_out(self._awake)
            return self._characters
        if pulls is not self._pulls:
            self._pulls = pulls
            strollers.stirred.update(strollers.places)
        return strollers.advance(self._awake, pulls, seconds) + self._others

    def _near_movers(self) -> list[Character]:
        """Those that a kinematic body may have moved into."""
        if not self._kinematic:
            return []
        moving = [e for body in self._kinematic if body.rigid.is_moving for e in body.solids]
        if len(moving) > len(self._characters):  # it is quicker for each to look round
            return self._characters
        assembly, near = self._assembly, list[rapier.ColliderHandle]()
        for each in moving:
            assembly.queries.intersect_aabb_conservative(each.collider.compute_aabb(), near.append)
        bodies = (assembly.solid_at[handle].body for handle in near)
        return [each for each in bodies if isinstance(each, Character)]
