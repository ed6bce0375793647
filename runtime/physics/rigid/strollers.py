"""Keeps the tables that `strolling` works on in step with the characters."""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...maths import Quat, Vec3
from ...world import GameObject
from ...world.transforms import POSE, POSE_SIZE, POSITION
from . import strolling as columns
from .assembly import Assembly
from .characters import Character
from .records import ZERO, Body
from .strolling import LEFT, MOST_TILT, MOVE, STOPPED, WALKED, WALKER, hear, stroll
from .surroundings import Surroundings

MOST_UNCOMPILED = 12
_MOST_LISTED = 50_000  # entries of the surroundings, after which it starts afresh
_MOST_DISPLACED = 8  # colliders, likewise
_NO_CELL = math.inf
_FARTHEST_OUT = 1e5  # metres, beyond which rapier's numbers are too coarse for cells


def is_plain(character: Character) -> bool:
    """Whether it is just a capsule that is as wide one way as the other."""
    return len(character.solids) == 1 and bool(character.solids[0].collider.shape.as_capsule())


def _may_compile() -> bool:
    from ...crowds.kernels import is_compiling

    return is_compiling()


@functools.cache
def _compiled() -> tuple[Any, Any]:
    from ...crowds.kernels import kernel

    return kernel(hear).compiled, kernel(stroll).compiled


def warm_up(count: int) -> None:
    """Loads the kernels if so many characters need them, which takes a second or several."""
    if count > MOST_UNCOMPILED and _may_compile():
        none, poses = np.zeros((0, 1)), np.zeros(0, np.float32)
        hear, stroll = _compiled()
        hear(none, none, poses, poses, np.zeros(0, np.intp))
        stroll(none, none, poses, none, none, (0, 0), 0, 1.0)


class Strollers:
    """For plain characters on whose poses nothing else depends. None of it is saved."""

    def __init__(self, assembly: Assembly, characters: Sequence[Character]) -> None:
        self._assembly, self._characters = assembly, characters
        self.places = {each: who for who, each in enumerate(characters)}
        self._is_compiled = len(characters) > MOST_UNCOMPILED and _may_compile()
        self._hear, self._stroll = _compiled() if self._is_compiled else (hear, stroll)
        self._walkers, self._moves = self._table(WALKER), self._table(MOVE)
        self.stirred = set[Character]()  # those whose rows are out of date
        siblings: dict[GameObject | None, list[Character]] = {}
        for each, walker in zip(characters, self._walkers, strict=True):
            each.stirred = self.stirred
            walker[columns.SLOT] = assembly.watch.slots[each.owner]
            siblings.setdefault(each.owner.parent, []).append(each)
        self._siblings = list(siblings.values())
        self._are_heard = [False] * len(siblings)
        self._rows = self._view(assembly.watch.rows)
        self._seen = self._view(assembly.watch.seen)
        self._poses: tuple[object, Any] = None, None  # the world's array, and a view of it
        self._surroundings: Surroundings | None = None
        names = [each.thing.path for each in characters]
        self._met = functools.lru_cache(1024)(functools.partial(_spelled, names))

    def _table(self, width: int) -> Any:
        table = np.zeros((len(self._characters), width))
        return table if self._is_compiled else table.tolist()

    def _view(self, array: Any) -> Any:
        return array.reshape(-1) if self._is_compiled else memoryview(array.reshape(-1))

    def hear_wishes(self) -> None:
        """Takes up plain moves. It leaves the rest to the watch, which is slower."""
        for index, siblings in enumerate(self._siblings):
            if (is_heard := not siblings[0].owner._placer()) != self._are_heard[index]:
                self._are_heard[index] = is_heard
                for each in siblings:
                    self._walkers[self.places[each]][columns.IS_HEARD] = float(is_heard)
        if (poses := self._assembly.world.poses) is not self._poses[0]:
            self._poses = poses, self._view(poses)
        self._hear(self._walkers, self._moves, self._poses[1], self._seen, self._rows)

    def stand_down(self) -> None:
        """Leaves this tick to the characters themselves, and forgets what it knew."""
        self._surroundings = None
        self._leave_all()

    def sit_out(self, awake: Sequence[Body]) -> None:
        """Leaves this tick to them, but keeps what it knows if only a little has been moved."""
        displaced = self._assembly.displaced
        if len(displaced) > _MOST_DISPLACED or any(e.body in self.places for e in displaced):
            self._surroundings = None
        elif self._surroundings and self._surroundings.catch_up(awake):
            self._forget_cells()
        self._leave_all()

    def _leave_all(self) -> list[Character]:
        return [self._leave(who) for who in range(len(self._characters))]

    def _leave(self, who: int) -> Character:
        each = self._characters[who]
        if self._walkers[who][columns.HAS_WISHED] and each.wished is None:
            start = each.owner.index * POSE_SIZE
            x, y, z, i, j, k, w, _, _, _ = POSE.unpack_from(self._assembly.world._pose_bytes, start)
            each.wished = wished = Vec3(x, y, z)
            each.wish, each.rotation = wished - each.feet, Quat(w, i, j, k)
        self.stirred.add(each)
        return each

    def advance(
        self, awake: Sequence[Body], pulls: Mapping[Character, Vec3], seconds: float
    ) -> list[Character]:
        """Moves those that it can, and gives the rest. `awake` is as the last step left it."""
        around, walkers = self._caught_up(awake), self._walkers
        if all(around.ground_row(each.gait.ground) < 0 for each in self._characters):
            return self._leave_all()
        while self.stirred:
            each = self.stirred.pop()
            self._note(each, pulls[each], around)
        who = 0
        while True:
            boxes, lists = around.boxes.cells, around.lists.cells
            who = self._stroll(
                walkers, self._moves, self._seen, boxes, lists, around.moving, who, seconds
            )
            if who < 0:
                return self._hand_out()
            cell = around.cell_round(self._characters[who].feet)
            walkers[who][columns.CELL_X : columns.RADIUS] = cell

    def _caught_up(self, awake: Sequence[Body]) -> Surroundings:
        around, assembly = self._surroundings, self._assembly
        if around is None or around.lists.count > _MOST_LISTED:
            for each, walker in zip(self._characters, self._walkers, strict=True):
                assert each.sweeper
                size = each.sweeper.radius, each.sweeper.height
                is_solid = each.thing.path not in assembly.inert
                walker[columns.RADIUS : columns.SLOT] = *size, *each.layer_bits, is_solid
            size = max(float(each[columns.HEIGHT]) for each in self._walkers)
            around = Surroundings(assembly, self.places, size, self._is_compiled)
            around.catch_up([assembly.body_at[e] for e in assembly.simulation.active_bodies()])
            self._surroundings = around
            self.stirred.update(self._characters)
        elif around.catch_up(awake) or assembly.displaced:
            around.look_again(assembly.displaced)
        else:
            return around
        assembly.displaced.clear()
        self._forget_cells()
        return around

    def _forget_cells(self) -> None:
        for walker in self._walkers:
            walker[columns.ROOM], walker[columns.CELL_X] = 0.0, _NO_CELL

    def _note(self, each: Character, pull: Vec3, around: Surroundings) -> None:
        feet, turn, wish = each.feet, each.rotation, each.wish
        walker, is_quiet = self._walkers[self.places[each]], each.is_quiet(pull)
        is_tilted = abs(turn.x) + abs(turn.z) > MOST_TILT
        spread = walker[columns.HEIGHT if is_tilted else columns.RADIUS]
        is_near = abs(feet.x) + abs(feet.y) + abs(feet.z) < _FARTHEST_OUT
        ground = around.ground_row(each.gait.ground) if is_quiet and is_near else -1
        walker[: columns.ROOM_X] = (
            *(feet.x, feet.y, feet.z, is_tilted, spread, is_quiet and each.wished is None),
            *(ground, wish.x, wish.z, False, 0.0),
        )

    def _hand_out(self) -> list[Character]:
        left, world, paths = list[Character](), self._assembly.world, self._met
        moves = self._moves.tolist() if self._is_compiled else self._moves
        for each, move in zip(self._characters, moves, strict=True):
            if not (outcome := move[0]):
                continue
            gait = each.gait
            if outcome == WALKED:
                _, x, y, z, east, south, is_held, met, is_amended, has_turned, i, j, k, w = move
                each.feet, gait.velocity = Vec3(x, y, z), Vec3(east, 0.0, south)
                gait.held_up = gait.held_up + 1 if is_held else 0
                gait.met, gait.shoves = paths(met) if met else (), ()
                each.rigid.set_next_kinematic_translation((x, y, z))
                if has_turned:
                    each.rotation = Quat(w, i, j, k)
                    each.rigid.set_next_kinematic_rotation((i, j, k, w))
                if is_amended:
                    world.set_pose(each.owner.index, POSITION, (x, y, z))
            elif outcome == STOPPED:
                gait.velocity, gait.held_up, gait.met, gait.shoves = ZERO, 0, (), ()
            elif outcome == LEFT:
                left.append(self._leave(self.places[each]))
        return left

    def move_of(self, each: Character) -> tuple[Vec3, Vec3]:
        """Any character's wish in this tick, and its stride if it has taken that."""
        if (who := self.places.get(each)) is None or self._moves[who][0] != WALKED:
            return each.wish, each.stride
        walker = self._walkers[who]
        wish = Vec3(walker[columns.WISH_X], 0, walker[columns.WISH_Z])
        return wish, Vec3(walker[columns.STRIDE_X], 0, walker[columns.STRIDE_Z])


def _spelled(names: Sequence[str], met: float) -> tuple[str, ...]:
    rest, last = divmod(int(met), len(names) + 1)
    return *(_spelled(names, rest) if rest else ()), names[last - 1]
