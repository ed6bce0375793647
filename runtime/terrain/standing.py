"""Stands objects and crowds on the terrain, and keeps them there as they move.

A height is a function of the place alone, so there is no state to save.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..maths import Vec3
from ..physics.rigid.parts import BodyPart, ColliderPart, JointPart
from ..systems import System
from .lands import Land, foothold, ground_heights

if TYPE_CHECKING:
    from ..scene_crowds import SceneCrowd
    from ..scene_world import SceneWorld
    from ..world import GameObject

_MOVERS = "bodies", "masses", "modifiers"  # the systems that may give an object its height
_FEW = 24  # objects, which are quicker to stand one by one than as arrays
_SUNK = 0.5  # metres. A body that is this far under the ground would never come up


@dataclass(frozen=True)
class Footing:
    """What a `scene.on_ground` asks for."""

    SYSTEM: ClassVar[str] = "ground"

    is_for_parent: bool
    follows: bool
    lift: float
    typed: Mapping[str, float] = field(default_factory=dict)  # the Y of each child that has one

    def things(self, holder: "GameObject") -> list["GameObject"]:
        """Those that it stands."""
        return [holder.parent] if self.is_for_parent and holder.parent else holder.children

    def lift_of(self, thing: "GameObject") -> float:
        """How far above the ground one of them is."""
        return self.lift + self.typed.get("" if self.is_for_parent else thing.name, 0.0)

    def lay(self, holder: "GameObject") -> None:
        """In a blueprint, where each one's Y is still what was typed."""
        things = self.things(holder)
        typed = {"" if self.is_for_parent else e.name: y for e in things if (y := e.position.y)}
        holder.part = footing = replace(self, typed=typed)
        world: Any = holder._world
        footing.stand(holder, world.lands())

    def stand(self, holder: "GameObject", lands: Sequence[Land]) -> None:
        """Puts all of them on some terrains, once."""
        _Standing(self, self.things(holder)).stand(lands)


def lift_of(thing: "GameObject") -> float:
    """How much standing on a terrain has added to the Y that an object's scene gave it."""
    for holder in filter(None, (thing.parent, *thing.children)):
        footing = holder.part
        if isinstance(footing, Footing) and footing.is_for_parent == (holder.parent is thing):
            return thing.position.y - footing.lift_of(thing) + footing.lift
    return 0.0


class _Standing:
    """Some objects that have one parent."""

    def __init__(self, footing: Footing, things: Sequence["GameObject"], sunk: float = 0) -> None:
        """With `sunk`, it moves only those that are so far under the ground."""
        self._sunk = sunk
        self.things, self._rows = things, np.array([each.index for each in things], np.intp)
        self._lifts = np.array([footing.lift_of(each) for each in things])
        self._left: tuple[object, Any] = None, None  # what they were stood on, and where

    def stand(self, lands: Sequence[Land]) -> None:
        if len(self.things) <= _FEW:
            self._stand_each(lands)
        else:
            self._stand_all(lands)

    def _stand_each(self, lands: Sequence[Land]) -> None:
        for thing, lift in zip(self.things, self._lifts.tolist(), strict=True):
            (x, y, z), space = thing.position, thing._space()
            point = space * Vec3(x, 0, z)
            if (under := foothold(lands, point.x, point.z)) and (stretch := space[1].y):
                height = (under.height - point.y) / stretch
                there = Vec3(x, height + lift, z)
                if there.y != y and (not self._sunk or y < height - self._sunk):
                    thing.position = there

    def _stand_all(self, lands: Sequence[Land]) -> None:
        world, space = self.things[0]._world, self.things[0]._space()
        own, under = world.poses[self._rows, :3], (space, lands)
        moved = np.arange(len(own))
        if self._left[0] == under and not len(moved := moved[(own != self._left[1]).any(axis=1)]):
            return
        matrix = np.array(space.to_list()).T
        points = (own[moved] * (1, 0, 1)) @ matrix[:3, :3].T + matrix[:3, 3]
        with np.errstate(all="ignore"):  # off the terrain, or under a flat parent, it stays
            heights = (ground_heights(lands, points) - points[:, 1]) / matrix[1, 1]
            is_due = own[moved, 1] < heights - self._sunk if self._sunk else np.isfinite(heights)
            heights = (heights + self._lifts[moved]).astype(np.float32)
        is_new = is_due & np.isfinite(heights) & (heights != own[moved, 1])
        if len(moved := moved[is_new]):
            own[moved, 1] = heights[is_new]
            world.set_poses(self._rows[moved], position=own[moved])
        self._left = under, own


class Ground(System):
    """The phase that puts what has moved back on the ground."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self._holders: dict[GameObject, Footing] = {}
        self._roster: object = None
        self._groups: list[_Standing] = []
        self._lifts: dict[GameObject, float] = {}  # of all that follow the ground

    def enter(self, thing: "GameObject") -> None:
        """See `System`."""
        assert isinstance(thing.part, Footing)
        self._holders[thing] = thing.part

    def leave(self, thing: "GameObject") -> None:
        """See `System`."""
        del self._holders[thing]

    def carries(self, thing: "GameObject") -> bool:
        """Whether an object's height is the ground's, or that of a crowd's agents."""
        self._look_round()
        return thing in self._lifts

    def settle(self) -> None:
        """See `System`."""
        for crowd in self._stand():
            crowd.hold_still()

    def step(self) -> None:
        """See `System`."""
        self._stand()

    def _stand(self) -> list["SceneCrowd"]:
        if not (lands := self.world.lands()):
            return []
        self._look_round()
        for group in self._groups:
            group.stand(lands)
        crowds = [e for e in self.world._schedule.crowds.values() if e.owner in self._lifts]
        for crowd in crowds:
            points = crowd.agents.positions
            heights = ground_heights(lands, points) + self._lifts[crowd.owner]
            np.copyto(points[:, 1], heights, "same_kind", np.isfinite(heights))
        return crowds

    def _look_round(self) -> None:
        if self._roster == (world := self.world)._roster:
            return
        self._roster, self._groups, self._lifts = world._roster, [], {}
        if not world.lands():
            return
        for holder in sorted(self._holders, key=lambda each: each.path):  # parents first
            if (footing := self._holders[holder]).follows:
                things = [each for each in footing.things(holder) if not _mover_of(each)]
                fallers = [each for each in footing.things(holder) if _mover_of(each) == "bodies"]
                sets = (things, 0.0), (fallers, _SUNK)
                self._groups += [_Standing(footing, *each) for each in sets if each[0]]
                self._lifts |= {each: footing.lift_of(each) for each in things}


def _mover_of(thing: "GameObject") -> str:
    """The system that gives it its height, if one does."""
    for each in thing, *thing.children:
        part = each.part
        is_passive = isinstance(part, ColliderPart | JointPart) or (
            isinstance(part, BodyPart) and part.motion != "dynamic"
        )
        if part and part.SYSTEM in _MOVERS and not is_passive:
            return part.SYSTEM
    return ""
