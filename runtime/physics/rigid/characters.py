"""A character's tick: what it wishes, what carries it, gravity, and what it pushes."""

import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import rapier3d as rapier
from pyglm import glm

from ...maths import Quat, Vec3, triple
from ...protocols import Contact
from ...world import GameObject
from ..frames import Frame, frame_of
from .conversions import quaternion, vector
from .parts import MAX_SPEED, CharacterPart
from .records import ZERO, Body, Solid
from .sweeping import GRAZING, LEVEL, UP, Bump, Excepting, Sweeper

_GRIP = 8.0  # m/s², by which the ground slows a character that was pushed
HEADWAY = 0.1  # the share of its wish under which a character is held up
HEAD_ON = 0.95  # a cosine
SIDESTEP = 0.5
PASSING = 0.02  # a sine, beyond which two that meet have chosen their sides
SLIGHTEST = 1e-6  # metres. A shorter wish is none

MoveOf = Callable[["Character"], tuple[Vec3, Vec3]]  # its wish, and its stride so far


@dataclass(slots=True)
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
        self.stirred = set[Character]()  # which it joins when it is thrown or given a wish
        self.layer_bits: tuple[int, int] = 0, 0  # its own layer, and those that it admits
        self._solid_at: Callable[[rapier.ColliderHandle], Solid]
        self._move_of: MoveOf
        self._seconds = 0.0
        self._is_squeezed = False  # it has found itself inside something

    @property
    def centre(self) -> Vec3:
        """Of its capsule, which is where fields are felt."""
        return self.feet + Vec3(0, self.part.height * self.scale.y / 2, 0)

    def follow(self, frame: Frame) -> None:
        """See `Body`."""
        self.wish, self.rotation = frame.position - self.feet, frame.rotation
        self.wished = frame.position
        self.stirred.add(self)

    def put(self, position: Vec3, rotation: Quat) -> None:
        """See `Body`."""
        super().put(position, rotation)
        self.feet, self.rotation = position, rotation
        self.gait = Gait(self.gait.velocity, self.gait.thrown)

    def throw(self, velocity: Vec3) -> None:
        """Replaces the velocity that it has apart from its wishes."""
        self.gait.thrown = glm.clamp(velocity, -MAX_SPEED, MAX_SPEED)
        self.stirred.add(self)

    def equip(
        self,
        queries: rapier.QueryPipeline,
        among: rapier.QueryFilter,
        rigid_but: Excepting,
        solid_at: Callable[[rapier.ColliderHandle], Solid],
        move_of: MoveOf,
    ) -> None:
        """Makes its sweeper."""
        part, (x, y, z) = self.part, glm.max(glm.abs(self.scale), 1e-3)
        height = part.height * y
        radius = min(part.radius * max(x, z), height / 2)
        self.sweeper = Sweeper(queries, among, rigid_but, radius, height, part.step * y, part.slope)
        self._solid_at, self._move_of = solid_at, move_of

    def is_quiet(self, pull: Vec3) -> bool:
        """Whether nothing but a wish would move it."""
        return self.gait.is_calm and self.gait.thrown == ZERO and pull.x == pull.z == 0 >= pull.y

    def advance(self, pull: Vec3, seconds: float, ground_at: Callable[[str], Solid | None]) -> bool:
        """Moves it for one tick, under an acceleration. Says whether there was anything to do."""
        gait, start = self.gait, self.feet
        gait.met = gait.shoves = ()
        is_quiet = self.is_quiet(pull)
        if is_quiet and self.wished is None:
            gait.velocity, gait.held_up = ZERO, 0
            return False
        self._seconds, self._is_squeezed = seconds, False
        self.feet = feet = self._stroll(pull) if is_quiet else self._struggle(pull, ground_at)
        self.stride = stride = feet - start
        gait.velocity = stride / seconds
        wanted = glm.length2(self.wish)
        is_held = wanted > SLIGHTEST**2 and glm.dot(stride, self.wish) < HEADWAY * wanted
        gait.held_up = gait.held_up + 1 if is_held else 0
        if self.wished is not None or feet != start or self.turn:
            self.head_for(feet, self.rotation)
        return True

    def _stroll(self, pull: Vec3) -> Vec3:
        """The short way, for one that only walks, on ground that stays put."""
        feet, sweeper = self.feet, self.sweeper
        assert sweeper and self.wished is not None
        self.wish = wish = self.wish * LEVEL
        if (reach := glm.length(wish)) < SLIGHTEST:
            return feet
        if bump := sweeper.sweep(feet, wish / reach, reach):
            floor = self.gait.floor
            feet, lift = sweeper.slide(feet, wish, self._meet, floor, is_level=True, bump=bump)
        else:
            feet, lift = Vec3(self.wished.x, feet.y, self.wished.z), 0.0
        if self._keeps_its_floor(feet):
            return feet
        self.gait.thrown = pull * self._seconds
        return self._land(feet, lift, self.gait.thrown * (self._seconds / 2), ZERO)

    def _keeps_its_floor(self, feet: Vec3) -> bool:
        """Whether a calm one has stayed on the level, and so needn't feel for its footing."""
        if self._is_squeezed or (height := feet.y) != self.feet.y:
            return False
        assert self.sweeper
        if (floor := self.sweeper.floor_at(feet)) is None:
            return False
        if (solid := self._solid_at(floor)).is_fixed:
            self.gait.floor, self.gait.ground = height, solid.thing.path
        return solid.is_fixed

    def _struggle(self, pull: Vec3, ground_at: Callable[[str], Solid | None]) -> Vec3:
        gait, seconds = self.gait, self._seconds
        thrown = gait.thrown + pull * seconds
        fall = (gait.thrown + thrown) * (seconds / 2)
        if gait.floor is not None and (thrown.x or thrown.z):
            speed = math.hypot(thrown.x, thrown.z)
            kept = max(0.0, 1 - _GRIP * seconds / speed)
            thrown, fall = thrown * Vec3(kept, 1, kept), fall * Vec3(kept, 1, kept)
        gait.thrown = thrown
        if not self.part.gravity_scale:
            gait.is_calm = False
            return self._fly(fall)
        self.wish = self.wish * LEVEL
        return self._walk(fall, self._carried_by(ground_at(gait.ground)))

    def _carried_by(self, ground: Solid | None) -> Vec3:
        """How far the ground will take it in this tick. A kinematic one also turns it."""
        if ground is None or ground.body is None or ground.is_fixed:
            return ZERO
        rigid, feet = ground.body.rigid, triple(self.feet)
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
        feet, lift = self.feet, 0.0
        if (level := (self.wish + fall + carry) * LEVEL) != ZERO:
            feet, lift = sweeper.slide(feet, level, self._meet, gait.floor, is_level=True)
        if gait.is_calm and fall.y <= 0 and self._keeps_its_floor(feet):
            gait.thrown = gait.thrown * LEVEL
            return feet
        return self._land(feet, lift, fall, carry)

    def _land(self, feet: Vec3, lift: float, fall: Vec3, carry: Vec3) -> Vec3:
        """The upright part of a move, after the level one."""
        gait, sweeper = self.gait, self.sweeper
        assert sweeper
        gait.is_calm = False
        if fall.y > 0:
            risen, _ = sweeper.slide(feet, UP * fall.y, self._meet)
            if risen.y - feet.y < fall.y / 2:  # it has hit its head
                gait.thrown = Vec3(gait.thrown.x, 0, gait.thrown.z)
            feet, _ = sweeper.probe(risen, 0.0, self._way_out)
            return self._leave_ground(feet, carry)
        snap = 0.0 if gait.floor is None else self.part.snap * abs(self.scale.y) + lift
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

    def _meet(self, bump: Bump, way: Vec3, reach: float) -> None:
        gait, solid = self.gait, self._solid_at(bump.handle)
        self._is_squeezed |= bump.is_inside
        if isinstance(other := solid.body, Character):
            self._meet_character(other, bump, way)
        if bump.free < reach and (rise := bump.normal.y) < 0.5:
            gait.met += (solid.thing.path,)
            if other and other.motion == "dynamic":
                self._push(other, bump)
            normal = bump.normal * LEVEL
            if rise > -0.5 and (into := glm.dot(gait.thrown, normal)) < 0:
                gait.thrown = gait.thrown - normal * into

    def _meet_character(self, other: "Character", bump: Bump, way: Vec3) -> None:
        """rapier has the other where it was, though it may have had its move already."""
        normal, (wish, stride) = bump.normal, self._move_of(other)
        facing = -glm.dot(normal, way)
        if (nearer := glm.dot(stride, normal)) > 0:
            bump.free -= nearer / max(facing, GRAZING)
        bump.is_climbable = normal.y > 0.01  # or it is side to side, with no edge to step on
        if facing > HEAD_ON and glm.dot(wish, normal) > 0:
            # Each steps to its right, unless they are already passing on the other side.
            right = glm.cross(way, UP)
            side = -1 if glm.dot(normal, right) < -PASSING else 1
            bump.normal = glm.normalize(normal + right * (side * SIDESTEP))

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
            rigid.apply_impulse_at_point(triple(way * impulse), point)
        self.gait.shoves += (Contact("stay", body.owner.path, bump.point, -way, impulse),)
