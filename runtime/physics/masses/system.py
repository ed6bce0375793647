"""The system that owns a world's point masses, and answers for them."""

import math
from collections.abc import Callable, Container, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from ...graph import Change
from ...maths import Quat, Vec3, dot, normalize
from ...protocols import Contact, Hit
from ...systems import System
from ...world import GameObject, View, Volume
from ...world.searching import nearest_of, within
from ..fields import EARTH_GRAVITY, Mask
from .balls import Ball
from .parts import PointMass, Swarm
from .saving import Loaded, save_group, save_touches
from .scenery import Scenery
from .searching import first_on_ray, reaching_into
from .showing import circles, with_swarms
from .stepping import advance
from .table import AN_OBJECT, MOST_UNCOMPILED, Group, State, Table
from .touching import Touches, contacts_of, path_of
from .warming import warm_up

if TYPE_CHECKING:
    from ...scene_world import SceneWorld


class Masses(System):
    """It has the methods of `Dynamics` and `Contacts`, for the objects that it `holds`."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self._groups: dict[str, Group] = {}  # by their owners' paths, the emptied ones too
        self._table = Table([], [], State.at_rest(0))
        self._arrived: list[Group] = []
        self._doomed: Mask | None = None  # the rows that have gone since it was made
        # The position that each last gave its object. If that is elsewhere, a graph has moved it.
        self._shown: dict[Group, list[float]] = {}
        self._scenery = Scenery(world)
        # Those of the last two ticks, or what lists them if anybody asks.
        self._touches: list[Touches | Callable[[], Touches]] = [Touches(), Touches()]

    def enter(self, thing: GameObject) -> None:
        """See `System`."""
        assert isinstance(thing.part, PointMass)
        owner = thing if isinstance(thing.part, Swarm) else thing.parent
        assert owner
        self._groups[owner.path] = group = Group(owner, thing.part)
        self._arrived.append(group)

    def leave(self, thing: GameObject) -> None:
        """See `System`."""
        path = thing.path if isinstance(thing.part, Swarm) else thing.path.rpartition("/")[0]
        self._shown.pop(group := self._groups.pop(path), None)
        if group in self._arrived:
            self._arrived.remove(group)
        elif (rank := self._table.ranks.get(path)) is not None:
            self._doom(self._table.rows(rank))

    def _doom(self, rows: int | slice) -> None:
        if self._doomed is None:
            self._doomed = np.zeros(len(self._table), np.bool_)
        self._doomed[rows] = True

    def prepare(self) -> None:
        """Compiles the kernels, if there are enough point masses to need them."""
        if sum(getattr(each.part, "count", 1) for each in self._groups.values()) > MOST_UNCOMPILED:
            warm_up()

    def settle(self) -> None:
        """Brings the table up to date with what has come and gone."""
        if self._arrived or self._doomed is not None:
            self._lay_out(lambda path, start: start)

    def _lay_out(self, adjust: Callable[[str, State], State]) -> None:
        kept = np.ones(len(self._table), np.bool_) if self._doomed is None else ~self._doomed
        added = [(each, adjust(each.path, each.start(self.world))) for each in self._arrived]
        self._shown |= {each: each.owner.position.to_list() for each in self._arrived}
        self._table, self._arrived, self._doomed = self._table.changed(kept, added), [], None

    @property
    def table(self) -> Table:
        """With each object's point mass where the graphs have put that object."""
        self.settle()
        table, poses = self._table, self.world.poses
        for row, group in table.objects:
            if (position := poses[group.owner.index, :3].tolist()) != self._shown[group]:
                self._shown[group] = position
                table.state.position[row] = self.world.position(group.owner).to_list()
        return table

    def step(self) -> None:
        """See `System`."""
        world, table = self.world, self.table
        self._touches = [self._touches[1], Touches()]
        if not len(table):
            return
        self._touches[1] = advance(table, self._fields(), self._scenery, 1 / world._clock.rate)
        for row, group in table.objects:  # parents first
            world.move(group.owner, Vec3(table.state.position[row].tolist()))
            self._shown[group] = world.poses[group.owner.index, :3].tolist()

    def _fields(self) -> Any:
        return self.world._systems.loaded.get("fields")

    def _find(self, thing: GameObject) -> int | None:
        if self._arrived:
            self.settle()
        group = thing.group if isinstance(thing, Ball) else self._groups.get(thing.path)
        if group is None or not group.owner.exists or (_number(thing) < 0 and not thing.exists):
            return None
        row = self._table.row(group.path, _number(thing))
        return None if row is None or (self._doomed is not None and self._doomed[row]) else row

    def _row(self, thing: GameObject) -> int:
        if (row := self._find(thing)) is None:
            raise LookupError(f"the object {thing.path!r} has been destroyed")
        return row

    def _thing(self, row: int | np.intp) -> GameObject:
        group, number = self._table.groups[self._table.group[row]], self._table.state.number[row]
        return group.owner if number == AN_OBJECT else Ball(self, group, int(number))

    def holds(self, thing: GameObject) -> bool:
        """Whether an object is a point mass."""
        return self._find(thing) is not None

    def ball(self, path: str) -> Ball | None:
        """The one at a path such as `hail#7`, if its swarm has ever had it."""
        swarm, _, digits = path.rpartition("#")
        group = self._groups.get(swarm)
        if not (group and isinstance(group.part, Swarm) and digits.isdecimal() and len(digits) < 9):
            return None
        is_known = int(digits) < group.part.count and digits == str(int(digits))
        return Ball(self, group, int(digits)) if is_known else None

    def nearest_ball(self, thing: GameObject, tag: str, radius: float) -> GameObject | None:
        """Of those in swarms that have a tag, the closest other within a radius, if any."""
        rows = self._tagged_balls(tag)
        rows = rows[rows != self._find(thing)] if isinstance(thing, Ball) else rows
        points = self._table.state.position[rows].astype(np.float32)
        tied = rows[nearest_of(points, self.world.position(thing), radius)]
        return self._thing(tied[0]) if len(tied) else None

    def inside(self, trigger: GameObject, volume: Volume) -> list[GameObject]:
        """Those in swarms that have a trigger's tag, and whose centres are in its volume."""
        rows = self._tagged_balls(volume.tag)
        points = self._table.state.position[rows].astype(np.float32)
        held = rows[within(points, volume, trigger.matrix())]
        return [self._thing(row) for row in held]

    def _tagged_balls(self, tag: str) -> NDArray[np.intp]:
        self.settle()
        chosen = [
            isinstance(each.part, Swarm)
            and (tag in each.tags if tag else bool(each.tags))
            and not self.world.is_gone(each.path)
            for each in self._table.groups
        ]
        return np.flatnonzero(self._table.chosen(chosen))

    def destroy(self, ball: GameObject) -> None:
        """Takes one out of its swarm. It does nothing to anything else."""
        if isinstance(ball, Ball) and (row := self._find(ball)) is not None:
            self._doom(row)

    def position(self, ball: Ball) -> Vec3:
        """Where one of a swarm is."""
        row = self._row(ball)
        return Vec3(self._table.state.position[row].tolist())

    def place(self, ball: Ball, position: Vec3) -> None:
        """Puts one of a swarm somewhere, passing nothing on the way."""
        if not math.isfinite(sum(position)):
            raise ValueError(f"{ball.path!r} can't be given the position {tuple(position)}")
        row, state = self._row(ball), self._table.state
        state.position[row] = state.before[row] = position.to_list()

    def teleported(self, thing: GameObject, keep_velocity: bool) -> None:
        """The objects among its descendants that are point masses go with it."""
        for each in thing.family():
            if (row := self._find(each)) is not None:
                self._table.state.position[row] = self.world.position(each).to_list()
                if not keep_velocity:
                    self.set_velocity(each, Vec3())

    def velocity(self, thing: GameObject) -> Vec3:
        """See `Dynamics`."""
        row = self._row(thing)
        return Vec3(self._table.state.velocity[row].tolist())

    def angular_velocity(self, thing: GameObject) -> Vec3:
        """A point mass never spins."""
        return Vec3()

    def acceleration(self, thing: GameObject) -> Vec3:
        """See `Dynamics`."""
        row = self._row(thing)
        return Vec3(self._table.state.acceleration[row].tolist())

    def force(self, thing: GameObject) -> Vec3:
        """See `Dynamics`."""
        return self.acceleration(thing) * self.mass(thing)

    def mass(self, thing: GameObject) -> float:
        """See `Dynamics`."""
        row = self._row(thing)
        return float(self._table.matter.mass[row])

    def push(self, thing: GameObject, impulse: Vec3, point: Vec3 | None = None) -> None:
        """See `Dynamics`. The point makes no difference."""
        row, table = self._row(thing), self._table
        table.state.velocity[row] += np.array(impulse, float) / table.matter.mass[row]
        gravity = self._fields().gravity() if self._fields() else EARTH_GRAVITY
        change, owed = impulse / self.mass(thing), gravity * float(table.state.owed[row])
        if dot(change + owed, gravity) < 0:  # it takes off, and the ground has paid what it owed
            table.state.owed[row] = 0

    def set_velocity(self, thing: GameObject, velocity: Vec3) -> None:
        """See `Dynamics`."""
        row, state = self._row(thing), self._table.state
        state.velocity[row], state.owed[row] = velocity.to_list(), 0

    def contacts(self, thing: GameObject) -> list[Contact]:
        """Those with point masses, or of one. Those within one swarm aren't noted."""
        path = thing.group.path if isinstance(thing, Ball) else thing.path
        return [each for _, each in contacts_of(path, _number(thing), *self._last_touches())]

    def contacts_in_swarm(self, thing: GameObject) -> list[tuple[str, Contact]]:
        """Those of all its point masses, if it is a swarm, each after the path of that one."""
        if not isinstance(thing.part, Swarm):
            return []
        found = contacts_of(thing.path, None, *self._last_touches())
        found.sort(key=lambda each: (each[0], each[1].other))
        return [(path_of(thing.path, number), each) for number, each in found]

    def _last_touches(self) -> list[Touches]:
        listed = [each if isinstance(each, Touches) else each() for each in self._touches]
        self._touches[:] = listed
        return listed

    def cast_ray(
        self,
        origin: Vec3,
        direction: Vec3,
        reach: float,
        ignore: Sequence[GameObject] = (),
        layers: Sequence[str] = (),
    ) -> Hit | None:
        """See `Rays`. Those that collide with nothing don't stop a ray either."""
        table = self.table
        chosen = table.is_solid & self._in_layers(layers)
        for thing in ignore:
            if isinstance(thing, Ball):
                chosen[slice(0) if (row := self._find(thing)) is None else row] = False
            else:
                chosen &= ~table.chosen([_are_kin(thing, each) for each in table.groups])
        while first := first_on_ray(table.state, chosen, origin, direction, reach):
            row, distance = first
            if not self.world.is_gone((thing := self._thing(row)).path):
                point = origin + direction * distance
                outwards = normalize(point - Vec3(table.state.position[row].tolist()))
                return Hit(thing, point, outwards if distance else -direction, distance)
            chosen[row] = False
        return None

    def overlapping(
        self,
        shape: Literal["sphere", "box"],
        size: Vec3,
        centre: Vec3,
        rotation: Quat,
        layers: Sequence[str] = (),
    ) -> list[GameObject]:
        """See `Overlaps`."""
        table = self.table
        inside = reaching_into(table.state, shape, size, centre, rotation) & self._in_layers(layers)
        for rank in np.unique(table.group[inside]).tolist():
            if self.world.is_gone(table.groups[rank].path):
                inside[table.rows(rank)] = False
        return [self._thing(row) for row in np.flatnonzero(inside).tolist()]

    def _in_layers(self, layers: Sequence[str]) -> Mask | bool:
        table = self._table
        return not layers or table.chosen([each.part.layer in layers for each in table.groups])

    def add_to(self, view: View, share: float) -> View:
        """See `System`."""
        self.settle()
        return with_swarms(view, self.world, self._table, share)

    def outlines(
        self, among: Container[GameObject] | None = None
    ) -> dict[str, NDArray[np.float32]]:
        """Line segments for a debug view: three circles round each object that is a point mass."""
        self.settle()
        rows = [row for row, e in self._table.objects if among is None or e.owner in among]
        return {"colliders": circles(self._table.state[rows])}

    def snapshot(self) -> dict[str, Any]:
        """See `System`."""
        self.settle()
        table, groups = self._table, {}
        for path, group in sorted(self._groups.items()):
            rows = table.rows(table.ranks[path]) if path in table.ranks else slice(0)
            groups[path] = save_group(group, table.state[rows]) | {"shown": self._shown[group]}
        touches = self._last_touches()
        if not groups and not any(each.paths for each in touches):
            return {}
        return {"groups": groups, "touches": [save_touches(each) for each in touches]}

    def plan_restore(self, saved: Mapping[str, Any]) -> Change:
        """One that the snapshot lacks starts afresh, from where its object is."""
        loaded = Loaded(saved)

        def restore() -> None:
            self._arrived = list(self._groups.values())
            self._doom(slice(None))
            self._lay_out(loaded.over)
            for path, group in self._groups.items():
                self._shown[group] = list(loaded.shown(path) or self._shown[group])
            self._touches = [loaded.before, loaded.now]

        return restore


def _number(thing: GameObject) -> int:
    return thing.number if isinstance(thing, Ball) else AN_OBJECT


def _are_kin(thing: GameObject, group: Group) -> bool:
    """Whether a group is under an object, or the object is part of that point mass."""
    own, theirs = f"{thing.path}/", f"{group.path}/"
    return theirs.startswith(own) or (own.startswith(theirs) and not isinstance(group.part, Swarm))
