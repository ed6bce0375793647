"""Where the spatial playbacks are, as arrays, so that a few in range are found among thousands."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..maths import Vec3, distance, triple
from ..scene_crowds import Member
from ..scene_world import SceneWorld
from ..world import GameObject
from ..world.rows import NONE
from ..world.transforms import POSITION, REST_POSE, transformed
from .playbacks import Playback

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

_MARGIN = 8.0  # metres that the listener may go before all the slots are looked at again
_MOST_CALLS = 120  # or else so many times, which sheds those that have moved and are far
_NO_RANGE = -2 * _MARGIN  # of an empty slot
_COLUMNS = "_serials", "_rows", "_objects", "_ranges", "_points", "_directions", "_may_be_near"


class Near(NamedTuple):
    """The playbacks that are in range, oldest first."""

    serials: NDArray[np.int64]
    positions: Floats
    directions: Floats
    moves: Floats  # in the last tick. The listener's comes first, in a row of its own


class Places:
    """A slot for each. One whose object has gone stays where it was last seen."""

    def __init__(self, world: SceneWorld) -> None:
        self._world, self._moved = world, world._moved_since_heard()
        self._serials = np.zeros(0, np.int64)  # of the playback
        self._rows: Indices = np.zeros(0, np.intp)  # of the object that it follows, or NONE
        self._objects = np.zeros(0, np.int64)  # which tells whether that row is still the object's
        self._ranges: Floats = np.zeros(0, np.float32)
        self._points: Floats = np.zeros((0, 3), np.float32)
        self._directions: Floats = np.zeros((0, 3), np.float32)
        self._may_be_near = np.zeros(0, np.bool_)  # it was at the last survey, or has moved since
        self._slot_of: dict[int, int] = {}
        self._things: dict[int, GameObject] = {}  # by slot
        self._agents: dict[int, GameObject] = {}  # likewise, those with no row
        self._free: list[int] = []
        self._roster = -1
        self._surveyed_from, self._calls = Vec3(0), 0

    def put(self, playback: Playback) -> None:
        """Adds it, or follows a change in it."""
        assert playback.sound.space
        thing = None if playback.point else self._world.find(playback.owner)
        if (slot := self._slot_of.get(playback.serial)) is None:
            if not (thing or playback.point):
                return
            slot = self._slot_of[playback.serial] = self._empty_slot()
        elif thing and self._things.get(slot) is thing:
            return
        self._let_go(slot)
        self._serials[slot], self._ranges[slot] = playback.serial, playback.sound.space.range
        self._may_be_near[slot] = True
        if playback.point:
            self._points[slot], self._directions[slot] = playback.point, playback.direction
        elif thing and thing._row is None:
            self._agents[slot] = thing
        elif thing:
            self._things[slot], self._rows[slot] = thing, thing.index
            self._objects[slot] = self._world._serials[thing.index]
            self._moved.add(thing.index)

    def remove(self, serial: int) -> None:
        """If it is there."""
        if (slot := self._slot_of.pop(serial, None)) is not None:
            self._let_go(slot)
            self._ranges[slot], self._may_be_near[slot] = _NO_RANGE, False
            self._free.append(slot)

    def near(self, ears: Vec3, listener: GameObject | None) -> Near:
        """Its cost goes by those that are near or have moved, and hardly by the rest."""
        world = self._world
        self._follow()
        self._calls += 1
        if self._calls > _MOST_CALLS or distance(ears, self._surveyed_from) > _MARGIN * 0.99:
            self._may_be_near = _distances(self._points, ears) <= self._ranges + _MARGIN
            self._surveyed_from, self._calls = ears, 0
        heard = self._may_be_near.nonzero()[0]
        heard = heard[_distances(self._points.take(heard, axis=0), ears) <= self._ranges[heard]]
        heard = heard[self._serials[heard].argsort()]
        moves = np.zeros((1 + len(heard), 3), np.float32)
        if world._moved_rows:
            rows = np.append(listener.index if listener else NONE, self._rows[heard])
            following = (rows != NONE).nonzero()[0]
            moves[following] = _moves_of(world, rows[following])
        for index, slot in enumerate(heard.tolist() if self._agents else (), 1):
            if isinstance(agent := self._agents.get(slot), Member):
                moves[index] = self._points[slot] - agent.crowd.before[agent.number, :3]
        points, axes = self._points.take(heard, axis=0), self._directions.take(heard, axis=0)
        sizes = np.sqrt(np.einsum("ij,ij->i", axes, axes))
        if not sizes.all():  # an object can have a scale of 0
            axes[sizes == 0], sizes[sizes == 0] = (0, 0, 1), 1
        return Near(self._serials[heard], points, axes / sizes[:, None], moves)

    def _follow(self) -> None:
        world = self._world
        if self._things:
            if self._roster != world._roster:
                self._roster = world._roster
                self._find_shifted()
            matrices = world.matrices()
            if self._moved:
                slots = (self._moved.flags.take(self._rows) & (self._rows != NONE)).nonzero()[0]
                self._moved.clear()
                theirs = matrices.take(self._rows[slots], axis=0)
                self._points[slots], self._directions[slots] = theirs[:, :3, 3], theirs[:, :3, 2]
                self._may_be_near[slots] = True
        for slot, agent in list(self._agents.items()):
            if agent.exists:
                self._points[slot], self._may_be_near[slot] = triple(world.position(agent)), True
                self._directions[slot] = triple(world.forward(agent))
            else:
                del self._agents[slot]

    def _find_shifted(self) -> None:
        world, rows = self._world, self._rows
        is_stale = (rows >= len(world.objects)) | (world._serials.take(rows) != self._objects)
        for slot in (is_stale & (rows != NONE)).nonzero()[0].tolist():
            rows[slot] = NONE if (row := self._things[slot]._row) is None else row

    def _let_go(self, slot: int) -> None:
        self._agents.pop(slot, None)
        self._things.pop(slot, None)
        self._rows[slot] = NONE

    def _empty_slot(self) -> int:
        if not self._free:
            count, more = len(self._rows), max(len(self._rows) // 4, 16)
            for name in _COLUMNS:
                old = getattr(self, name)
                blank = np.zeros((more, *old.shape[1:]), old.dtype)
                setattr(self, name, np.concatenate([old, blank]))
            self._rows[count:], self._ranges[count:] = NONE, _NO_RANGE
            self._free = list(range(count + more - 1, count - 1, -1))
        return self._free.pop()


def _distances(points: Floats, ears: Vec3) -> Floats:
    offsets = points - np.array(triple(ears), np.float32)
    return np.sqrt(np.einsum("ij,ij->i", offsets, offsets))


def _moves_of(world: SceneWorld, rows: Indices) -> Floats:
    """How far some objects went in the last tick, less the teleports that the world knows of."""
    both = world.poses, world._before
    points = np.stack([each.take(rows, axis=0)[:, POSITION] for each in both])
    above = world._parents[rows]
    while len(nested := (above != NONE).nonzero()[0]):
        parents, inner = above[nested], points[:, nested]
        poses = np.concatenate([each.take(parents, axis=0) for each in both])
        # Most sounds are at their parents' origins, and most groups are neither turned nor scaled.
        inner = inner.reshape(-1, 3)
        is_plain = not inner.any() or (poses[:, 3:] == REST_POSE[3:]).all()
        outer = inner + poses[:, POSITION] if is_plain else transformed(inner, poses)
        points[:, nested], above[nested] = outer.reshape(2, -1, 3), world._parents[parents]
    return points[0] - points[1]
