"""Runs some modifiers that are alike, and that need nothing of each other."""

import math
from collections.abc import Iterable
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..maths import Vec3
from ..world import GameObject
from ..world.transforms import POSE, POSE_SIZE, POSITION, ROTATION
from .aiming import Sight, aim_all
from .columns import ARRAYS, FLOATS, Columns, inverse, point_within, product, rotation_of
from .motions import MOTIONS, RUNNING, SNAPPING, STAGE, Move, Pose
from .parts import Anchor, LookAt, Orbit, Ride
from .routes import Route, route_through
from .ties import Tie

if TYPE_CHECKING:
    from ..scene_world import SceneWorld
    from .joints import Joints

# From this many, arrays are faster than floats, and from four times as many, than `aim_all`.
MANY = 12

Table = NDArray[np.float64]
_row_of = attrgetter("_row")


def likeness(world: "SceneWorld", tie: Tie) -> tuple[object, ...]:
    """What the modifiers of one batch have in common."""
    if isinstance(tie.part, Ride):
        aim: object = tie.targets
    else:
        aim = [(each.count("/"), "#" in each) for each in tie.targets][:1]
    manner = *tie.part.manner, tie.joint
    return type(tie.part), manner, _is_lens(world, tie), tie.path.count("/"), str(aim)


def _is_lens(world: "SceneWorld", tie: Tie) -> bool:
    return tie.thing.index in world.cameras or tie.thing.index in world.lights


def _has_shed_joint(world: "SceneWorld", target: GameObject, tie: Tie) -> bool:
    """Whether it has swapped its model for one that lacks the joint. That is no misspelling."""
    if not tie.joint or target._row is None or (target.model or "") == world._first_model(target):
        return False
    return not world._systems["animation"].has_joint(target, tie.joint)


class Batch:
    """One whose target is missing rests, until there is such an object."""

    def __init__(self, world: "SceneWorld", ties: Iterable[Tie] = ()) -> None:
        self.ties = set(ties)
        self._world = world
        self._crew: _Crew | None = None

    def change(self, tie: Tie, *, is_in: bool) -> None:
        """Adds one, or takes it out."""
        (self.ties.add if is_in else self.ties.remove)(tie)
        self._crew = None

    def run(self, table: Table, dt: float) -> list[Tie]:
        """Moves their objects, and gives those that have come to the end of a ride."""
        return self._present_crew().run(table, dt)

    def anchors_on_joints(self) -> "Joints | None":
        """Them, if that is what they are."""
        first = next(iter(self.ties))
        is_such = first.joint and isinstance(first.part, Anchor)
        return self._present_crew().joints if is_such else None

    def _present_crew(self) -> "_Crew":
        if self._crew is None or not self._crew.is_current():
            self._crew = _Crew(self._world, sorted(self.ties, key=attrgetter("path")))
        return self._crew


class _Crew:
    """The members of a batch that have their targets, with the rows that all of them are in now."""

    def __init__(self, world: "SceneWorld", ties: list[Tie]) -> None:
        self._world, self._first = world, ties[0]
        self._part = part = ties[0].part
        self._is_lens = _is_lens(world, ties[0])
        self._missing: set[str] = set()
        self._ties: list[Tie] = []
        self._own: list[list[GameObject]] = []
        self._targets: list[list[GameObject]] = []
        for tie in ties:
            path = "" if isinstance(part, Ride) else "".join(tie.targets)
            target = world.find(path) if path else None
            if (target and not _has_shed_joint(world, target, tie)) or isinstance(part, Ride):
                self._ties.append(tie)
                self._own.append(_line(tie.thing))
                self._targets.append(_line(target))
            elif path:
                self._missing.add(path)
        named = {each for lines in (self._own, self._targets) for line in lines for each in line}
        self._agents = [each for each in named if each._row is None]
        self._things = [each for each in named if each._row is not None]
        self._rows, self._roster = list(map(_row_of, self._things)), world._roster
        self._members = list(zip(self._ties, self._own, self._targets, strict=True))
        self._clearance = part.clearance if isinstance(part, Orbit) else None
        self._layers = part.layers if isinstance(part, Orbit) else ()
        self.joints: Joints | None = None
        if self._ties and self._first.joint:
            from . import joints

            self.joints = joints.Joints(world, self._ties, [each[0] for each in self._targets])
        is_plain = not (self._agents or self.joints)
        self._may_aim = isinstance(part, LookAt) and not self._is_lens and is_plain
        is_many = len(self._ties) >= (4 * MANY if self._may_aim else MANY)
        self._as_arrays = is_many and is_plain and self._clearance is None
        self._at_rest: dict[Tie, object] = {}  # all that one read, when it last changed nothing
        self._sights: list[Sight] = []
        if self._may_aim and not self._as_arrays:
            self._sights = [
                Sight.of(number, tie.thing, target[0], tie.slot)
                for number, (tie, _, target) in enumerate(self._members)
            ]
        self._slots = np.array([tie.slot for tie in self._ties])
        is_closed = is_plain and not isinstance(part, Ride) and self._clearance is None
        self._may_rest = is_closed and bool(self._ties) and not self._as_arrays
        starts = (each.index * POSE_SIZE for each in self._things if self._may_rest)
        self._poses_in = itemgetter(slice(0), *(slice(at, at + POSE_SIZE) for at in starts))
        self._last_read: object = None
        self._read_at_rest: object = None  # all that they read, when they last changed nothing
        if self._as_arrays:
            self._own_rows, self._target_rows = (
                np.array([list(map(_row_of, line)) for line in lines]).T.copy()
                for lines in (self._own, self._targets)
            )

    def is_current(self) -> bool:
        if self._roster != self._world._roster:
            if self._rows != list(map(_row_of, self._things)):
                return False
            self._roster = self._world._roster
        if self._agents and not all(each.exists for each in self._agents):
            return False
        if self.joints and not self.joints.reader.is_current():
            return False
        return not (self._missing and any(map(self._world.find, self._missing)))

    def run(self, table: Table, dt: float) -> list[Tie]:
        if self.joints:
            self._run_on_joints(self.joints, table, dt)
            return []
        if not self._may_rest:
            return self._move(table, dt)
        if (read := self._read(table, dt)) != self._read_at_rest:
            self._move(table, dt)
            if read == self._last_read == self._read(table, dt):
                self._read_at_rest = read
            self._last_read = read
        return []

    def _run_on_joints(self, joints: "Joints", table: Table, dt: float) -> None:
        if not isinstance(self._part, Anchor):
            for member, joint in zip(self._members, joints.poses(), strict=True):
                self._run_one(*member, table, dt, None, joint)
        elif new := joints.carry(table):
            self._jumped([tie.thing for tie in new if table[tie.slot, STAGE] == SNAPPING])
            table[self._slots, STAGE] = RUNNING

    def _read(self, table: Table, dt: float) -> object:
        return self._poses_in(self._world._pose_bytes), table.take(self._slots, 0).tobytes(), dt

    def _move(self, table: Table, dt: float) -> list[Tie]:
        route = self._route(self._part) if isinstance(self._part, Ride) else None
        if route is None and isinstance(self._part, Ride):
            return []
        if self._as_arrays:
            return self._run_all(table, dt, route)
        members = self._members
        if isinstance(part := self._part, LookAt) and self._sights:
            if not (left := aim_all(self._world, self._sights, table, part.tilts)):
                return []
            members = [members[number] for number in left]
        return [each[0] for each in members if self._run_one(*each, table, dt, route)]

    def _route(self, ride: Ride) -> Route | None:
        found = filter(None, map(self._world.find, self._first.targets))
        points = ride.points or tuple(tuple(self._world.position(each)) for each in found)
        return route_through(points, ride.smooth, ride.ends == "loop") if points else None

    def _run_one(
        self,
        tie: Tie,
        own: list[GameObject],
        target: list[GameObject],
        table: Table,
        dt: float,
        route: Route | None,
        joint: Columns | None = None,
    ) -> bool:
        world, state, row = self._world, table[tie.slot].tolist(), tie.thing.index
        lines = list(map(self._pose, own)), list(map(self._pose, target))
        if joint:
            lines[1].insert(0, joint)
        given = state.copy(), lines, dt
        if self._at_rest.get(tie) == given:
            return False
        move = Move(FLOATS, dt, state, *lines, self._is_lens, route)
        if self._clearance is not None:
            move.shorten = lambda centre, arm: self._clear(centre, arm, (tie.thing, target[0]))
        position, rotation = self._local_pose(move)
        if position:
            world.set_pose(row, POSITION, position)
        if rotation:
            size = math.hypot(*rotation)
            world.set_pose(row, ROTATION, [each / size for each in rotation])
        if state[STAGE] == SNAPPING:
            self._jumped([tie.thing])
        state[STAGE] = RUNNING
        if state != given[0]:
            table[tie.slot] = state
        elif route is None and self._clearance is None and self._pose(tie.thing) == lines[0][0]:
            self._at_rest[tie] = given
        return move.has_arrived

    def _run_all(self, table: Table, dt: float, route: Route | None) -> list[Tie]:
        world, state, rows = self._world, table[self._slots].T.copy(), self._own_rows[0]
        lines = (
            [list(world.poses.take(each, axis=0).T.astype(np.float64, order="C")) for each in line]
            for line in (self._own_rows, self._target_rows)
        )
        move = Move(ARRAYS, dt, state, next(lines), next(lines), self._is_lens, route)
        position, rotation = (each and np.array(each).T for each in self._local_pose(move))
        world.set_poses(rows, position=position, rotation=rotation)
        self._jumped([self._ties[each].thing for each in np.flatnonzero(state[STAGE] == SNAPPING)])
        state[STAGE] = RUNNING
        table[self._slots] = state.T
        return [self._ties[each] for each in np.flatnonzero(move.has_arrived)]

    def _jumped(self, things: list[GameObject]) -> None:
        """They must not streak across the picture, nor sweep bodies out of their way."""
        world = self._world
        for thing in things:
            world._before[thing.index] = world.poses[thing.index]
            for system in world._systems.loaded.values():
                if teleported := getattr(system, "teleported", None):
                    teleported(thing, keep_velocity=True)

    def _local_pose(self, move: Move) -> Pose:
        position, rotation = MOTIONS[type(self._part)](self._part, move)
        if above := move.own[1:]:
            position = position and point_within(move.m, above, position)
            rotation = rotation and product(inverse(rotation_of(above)), rotation)
        return position, rotation

    def _pose(self, thing: GameObject) -> Columns:
        if thing._row is not None:
            return POSE.unpack_from(self._world._pose_bytes, thing._row * POSE_SIZE)
        turn = thing.rotation  # of an agent of a crowd
        return [*thing.position, turn.x, turn.y, turn.z, turn.w, 1.0, 1.0, 1.0]

    def _clear(self, centre: Columns, arm: Columns, ignored: tuple[Any, ...]) -> Columns:
        if not (length := math.hypot(*arm)):
            return arm
        gap = self._clearance or 0.0
        solids = [each for each in ignored if each._row is not None]
        start, way = Vec3(*centre), Vec3(*arm) / length
        if hit := self._world.cast_ray(start, way, length + gap, solids, self._layers):
            arm = [each * max(hit.distance - gap, 0.0) / length for each in arm]
        if not (gap and (level := math.hypot(way.x, way.z))):
            return arm
        end, right = start + Vec3(*arm), Vec3(way.z, 0, -way.x) / level
        for side in right, -right:  # the first ray may run along a wall, or just miss a jamb
            if hit := self._world.cast_ray(end, side, gap / 2, solids, self._layers):
                shift = side * (hit.distance - gap / 2)
                arm = [each + more for each, more in zip(arm, shift.to_list(), strict=True)]
        return arm


def _line(thing: GameObject | None) -> list[GameObject]:
    line = []
    while thing:
        line.append(thing)
        thing = thing.parent
    return line
