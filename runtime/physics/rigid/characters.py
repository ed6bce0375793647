"""A character's tick: what it wishes, what carries it, gravity, and what it pushes."""

import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import rapier3d as rapier
from pyglm import glm

from ...maths import Quat, Vec3
from ...protocols import Contact
from ...world import GameObject
from ..frames import Frame, frame_of
from .conversions import quaternion, vector
from .parts import MAX_SPEED, CharacterPart
from .records import ZERO, Body, Solid
from .sweeping import UP, Bump, Excepting, Sweeper

_GRIP = 8.0  # m/s², by which the ground slows a character that was pushed
_HEADWAY = 0.1  # the share of its wish under which a character is held up
_HEAD_ON = 0.95  # a cosine
_SIDESTEP = 0.5


@dataclass
class Gait:
    """All of a character's state but its pose."""

    velocity: Vec3 = ZERO  # as it really moved
    thrown: Vec3 = ZERO  # by gravity, jumps and pushes
    floor: float | None = None  # the height of the point that it stands on
    ground: str = ""  # the path of the collider there
    is_calm: bool = False  # it stands on what is fixed, and nothing can have moved into it
    held_up: int = 0  # for how many ticks
    met: tuple[str, ...] = ()  # the colliders that it walked into in the last tick
    shoves: tuple[Contact, ...] = ()  # likewise, of bodies. They have moved off, so rapier has none


class Character(Body):
    """A kinematic body. A move of its owner is a wish, which `advance` grants as far as it can."""

    part: CharacterPart
    sweeper: Sweeper | None = None  # until its scale or its surroundings change

    def __init__(self, thing: GameObject, part: CharacterPart) -> None:
        super().__init__(thing, part)
        self.gait = Gait()
        self.feet, self.rotation, _ = frame_of(self.owner)
        # These last for a tick.
        self.wish = self.stride = ZERO
        self.turn = 0.0  # radians about Y, by the platform that it rides
        self.wished: Vec3 | None = None  # where a graph has put its owner
        self._solid_at: Callable[[rapier.ColliderHandle], Solid]
        self._seconds = 0.0

    @property
    def centre(self) -> Vec3:
        """Of its capsule, which is where fields are felt."""
        return self.feet + Vec3(0, self.part.height * self.scale.y / 2, 0)

    def follow(self, frame: Frame) -> None:
        """See `Body`."""
        self.wish, self.rotation = frame.position - self.feet, frame.rotation
        self.wished = frame.position

    def put(self, position: Vec3, rotation: Quat) -> None:
        """See `Body`."""
        super().put(position, rotation)
        self.feet, self.rotation = position, rotation
        self.gait = Gait(self.gait.velocity, self.gait.thrown)

    def throw(self, velocity: Vec3) -> None:
        """Replaces the velocity that it has apart from its wishes."""
        self.gait.thrown = glm.clamp(velocity, -MAX_SPEED, MAX_SPEED)

    def equip(
        self,
        queries: rapier.QueryPipeline,
        among: rapier.QueryFilter,
        rigid_but: Excepting,
        solid_at: Callable[[rapier.ColliderHandle], Solid],
    ) -> None:
        """Makes its sweeper."""
        part, (x, y, z) = self.part, glm.max(glm.abs(self.scale), 1e-3)
        height = part.height * y
        radius = min(part.radius * max(x, z), height / 2)
        self.sweeper = Sweeper(queries, among, rigid_but, radius, height, part.step * y, part.slope)
        self._solid_at = solid_at

    def advance(self, pull: Vec3, seconds: float, ground_at: Callable[[str], Solid | None]) -> None:
        """Moves it for one tick, under an acceleration."""
        gait, start, self._seconds = self.gait, self.feet, seconds
        is_quiet = gait.is_calm and gait.thrown == ZERO and pull.x == pull.z == 0 >= pull.y
        gait.met = gait.shoves = ()
        if is_quiet and self._stroll():
            gait.held_up = 0
        else:
            self._struggle(pull, ground_at(gait.ground))
        self.stride = self.feet - start
        gait.velocity = self.stride / seconds
        if self.wished is not None or self.feet != start or self.turn:
            self.head_for(self.feet, self.rotation)

    def _stroll(self) -> bool:
        """The short way, for standing still or crossing an open floor. Says whether it will do."""
        if self.wished is None or abs(self.wish.x) + abs(self.wish.z) < 1e-6:
            return True
        assert self.sweeper
        floor = self.sweeper.open_floor(self.feet, self.wish.x, self.wish.z)
        if floor is None or not (solid := self._solid_at(floor)).is_fixed:
            return False
        self.feet = Vec3(self.wished.x, self.feet.y, self.wished.z)
        self.gait.floor, self.gait.ground = self.feet.y, solid.thing.path
        return True

    def _struggle(self, pull: Vec3, ground: Solid | None) -> None:
        gait, start, seconds = self.gait, self.feet, self._seconds
        gait.is_calm = False
        thrown = gait.thrown + pull * seconds
        fall = (gait.thrown + thrown) * (seconds / 2)
        if gait.floor is not None and (thrown.x or thrown.z):
            speed = math.hypot(thrown.x, thrown.z)
            kept = max(0.0, 1 - _GRIP * seconds / speed)
            thrown, fall = thrown * Vec3(kept, 1, kept), fall * Vec3(kept, 1, kept)
        gait.thrown = thrown
        if self.part.gravity_scale:
            self.wish = Vec3(self.wish.x, 0, self.wish.z)
            feet = self._walk(fall, self._carried_by(ground))
        else:
            feet = self._fly(fall)
        self.feet, wanted = feet, glm.dot(self.wish, self.wish)
        is_held = wanted > 1e-12 and glm.dot(feet - start, self.wish) < _HEADWAY * wanted
        gait.held_up = gait.held_up + 1 if is_held else 0

    def _carried_by(self, ground: Solid | None) -> Vec3:
        """How far the ground will take it in this tick. A kinematic one also turns it."""
        if ground is None or ground.body is None or ground.is_fixed:
            return ZERO
        rigid, feet = ground.body.rigid, self.feet.to_tuple()
        if ground.body.motion == "dynamic":
            return vector(rigid.velocity_at_point(feet)) * self._seconds
        if (after := rigid.next_position) == (before := rigid.position):
            return ZERO
        change = after * before.inverse()
        if after.rotation != before.rotation:
            twist = quaternion(change.rotation)
            self.turn = 2 * math.atan2(twist.y, twist.w)
            self.rotation = glm.normalize(glm.angleAxis(self.turn, UP) * self.rotation)
        return vector(change.transform_point(feet)) - self.feet

    def _walk(self, fall: Vec3, carry: Vec3) -> Vec3:
        gait, sweeper = self.gait, self.sweeper
        assert sweeper
        feet, lift, floor = self.feet, 0.0, gait.floor
        level = self.wish + fall + carry
        if level.x or level.z:
            level = Vec3(level.x, 0, level.z)
            feet, lift = sweeper.slide(feet, level, self._meet, floor, is_level=True)
        if fall.y > 0:
            risen, _ = sweeper.slide(feet, UP * fall.y, self._meet)
            if risen.y - feet.y < fall.y / 2:  # it has hit its head
                gait.thrown = Vec3(gait.thrown.x, 0, gait.thrown.z)
            feet, _ = sweeper.probe(risen, 0.0, self._way_out)
            return self._leave_ground(feet, carry)
        snap = 0.0 if floor is None else self.part.snap * abs(self.scale.y) + lift
        walked = feet
        feet, footing = sweeper.probe(feet, snap - fall.y, self._way_out)
        if footing is None:
            return self._leave_ground(feet + UP * fall.y, carry)
        ground = self._solid_at(footing.handle)
        rise = 0.0 if ground.is_fixed else carry.y  # a lift may have sunk into the floor
        if footing.holds:
            gait.is_calm = feet == walked and ground.is_fixed
            feet = Vec3(feet.x, footing.level + rise, feet.z)
        else:
            slid, _ = sweeper.slide(feet, UP * fall.y, self._meet)
            if slid != feet or not fall.y:  # else it is wedged, which will do for ground
                return self._leave_ground(slid, carry)
        gait.floor, gait.ground = footing.point.y + rise, ground.thing.path
        gait.thrown = Vec3(gait.thrown.x, 0, gait.thrown.z)
        return feet

    def _leave_ground(self, feet: Vec3, carry: Vec3) -> Vec3:
        gait = self.gait
        gait.floor, gait.ground, gait.thrown = None, "", gait.thrown + carry / self._seconds
        return feet + UP * carry.y

    def _fly(self, fall: Vec3) -> Vec3:
        assert self.sweeper
        feet, _ = self.sweeper.slide(self.feet, self.wish + fall, self._meet)
        if (speed := glm.length(self.gait.thrown)) > 0:
            self.gait.thrown = self.gait.thrown * max(0.0, 1 - _GRIP * self._seconds / speed)
        return self.sweeper.probe(feet, 0.0, self._way_out)[0]

    def _way_out(self, handle: rapier.ColliderHandle) -> Vec3 | None:
        if not isinstance(other := self._solid_at(handle).body, Character):
            return None
        away = (self.feet - other.feet) * Vec3(1, 0, 1)
        if glm.length(away) > 1e-3:
            return glm.normalize(away)
        angle = zlib.crc32(self.owner.path.encode())  # each of a heap takes its own way
        return Vec3(math.cos(angle), 0, math.sin(angle))

    def _meet(self, bump: Bump, motion: Vec3) -> Bump:
        solid, reach = self._solid_at(bump.handle), glm.length(motion)
        if isinstance(other := solid.body, Character):
            bump = self._meet_character(other, bump, motion / reach)
        if bump.free < reach:
            if bump.normal.y < 0.5:
                self.gait.met += (solid.thing.path,)
            if other and other.motion == "dynamic" and bump.normal.y < 0.5:
                self._push(other, bump)
            thrown, normal = self.gait.thrown, Vec3(bump.normal.x, 0, bump.normal.z)
            if abs(bump.normal.y) < 0.5 and (into := glm.dot(thrown, normal)) < 0:
                self.gait.thrown = thrown - normal * into
        return bump

    def _meet_character(self, other: "Character", bump: Bump, way: Vec3) -> Bump:
        """rapier has the other where it was, though it may have had its move already."""
        normal, facing = bump.normal, max(-glm.dot(bump.normal, way), 0.1)
        free = bump.free - max(glm.dot(other.stride, normal), 0.0) / facing
        if facing > _HEAD_ON and glm.dot(other.wish, normal) > 0:
            # Each steps to its right, unless they are already passing on the other side.
            right = glm.cross(way, UP)
            side = -1 if glm.dot(normal, right) < -0.02 else 1
            normal = glm.normalize(normal + right * (side * _SIDESTEP))
        return Bump(bump.handle, free, bump.point, normal)

    def _push(self, body: Body, bump: Bump) -> None:
        """Brings a body up to its own speed, as far as its strength goes."""
        if (across := math.hypot(bump.normal.x, bump.normal.z)) < 0.1:
            return
        way = Vec3(-bump.normal.x / across, 0, -bump.normal.z / across)
        # At the height of the centre of mass, so that a crate slides and doesn't topple.
        rigid = body.rigid
        point = bump.point.x, rigid.center_of_mass.y, bump.point.z
        own = self.wish / self._seconds + self.gait.thrown
        closing = glm.dot(own - vector(rigid.velocity_at_point(point)), way)
        impulse = min(max(closing, 0.0) * rigid.mass, self.part.strength * self._seconds)
        if impulse:
            rigid.apply_impulse_at_point((way * impulse).to_tuple(), point)
        self.gait.shoves += (Contact("stay", body.owner.path, bump.point, -way, impulse),)
