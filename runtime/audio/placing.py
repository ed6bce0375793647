"""Where the spatial playbacks are, as arrays, so that a few in range are found among thousands."""

import numpy as np
from numpy.typing import NDArray

from ..maths import Vec3, triple
from ..scene_crowds import Member
from ..scene_world import SceneWorld
from ..world import GameObject
from ..world.rows import NONE
from ..world.transforms import POSITION, transformed
from .playbacks import Playback

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

_SLOT = np.dtype(
    [
        ("serial", np.int64),  # of the playback
        ("row", np.intp),  # of the object that it follows, or NONE
        ("object", np.int64),  # which tells whether that row is still the object's
        ("reach", np.float32),  # its range, squared. -1 in an empty slot
    ]
)


class Places:
    """A slot for each. One whose object has gone stays where it was last seen."""

    def __init__(self, world: SceneWorld) -> None:
        self._world = world
        self._slots = np.zeros(0, _SLOT)
        self._points: Floats = np.zeros((0, 3), np.float32)
        self._directions: Floats = np.zeros((0, 3), np.float32)
        self._slot_of: dict[int, int] = {}
        self._things: dict[int, GameObject] = {}  # by slot
        self._agents: dict[int, GameObject] = {}  # likewise, those with no row
        self._free: list[int] = []
        self._roster = -1
        self._followers: tuple[Indices, Indices] | None = None  # slots, and their objects' rows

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
        self._slots[slot] = playback.serial, NONE, 0, playback.sound.space.range**2
        if playback.point:
            self._points[slot], self._directions[slot] = playback.point, playback.direction
        elif thing and thing._row is None:
            self._agents[slot] = thing
        elif thing:
            self._things[slot] = thing
            self._slots["row"][slot] = thing.index
            self._slots["object"][slot] = self._world._serials[thing.index]
            self._followers = None

    def remove(self, serial: int) -> None:
        """If it is there."""
        if (slot := self._slot_of.pop(serial, None)) is not None:
            self._let_go(slot)
            self._slots[slot] = 0, NONE, 0, -1
            self._free.append(slot)

    def near(self, ears: Vec3) -> tuple[list[int], Floats, Floats, Floats]:
        """Those in range, oldest first: serials, positions, directions, and last moves."""
        world, slots = self._world, self._slots
        self._follow()
        offsets = self._points - np.array(ears, np.float32)
        heard = (np.einsum("ij,ij->i", offsets, offsets) <= slots["reach"]).nonzero()[0]
        heard = heard[slots["serial"][heard].argsort()]
        directions, moves = self._directions[heard], np.zeros((len(heard), 3), np.float32)
        if len(following := (slots["row"][heard] != NONE).nonzero()[0]):
            rows = slots["row"][heard[following]]
            axes = world.matrices()[rows, :3, 2]
            sizes = np.linalg.norm(axes, axis=1, keepdims=True)
            axes = np.where(sizes > 0, axes / np.maximum(sizes, 1e-30), (0, 0, 1))
            directions[following] = self._directions[heard[following]] = axes
            moves[following] = moves_of(world, rows)
        for index, slot in enumerate(heard.tolist() if self._agents else ()):
            if isinstance(agent := self._agents.get(slot), Member):
                moves[index] = self._points[slot] - agent.crowd.before[agent.number, :3]
        return slots["serial"][heard].tolist(), self._points[heard], directions, moves

    def _follow(self) -> None:
        world = self._world
        if self._roster != world._roster:
            self._roster = world._roster
            self._find_shifted()
        if self._followers is None:
            slots = (self._slots["row"] != NONE).nonzero()[0]
            self._followers = slots, self._slots["row"][slots]
        slots, rows = self._followers
        if len(slots):
            matrices = world.matrices()
            for axis in range(3):
                self._points[slots, axis] = matrices[rows, axis, 3]
        for slot, agent in list(self._agents.items()):
            if agent.exists:
                self._points[slot] = triple(world.position(agent))
                self._directions[slot] = triple(world.forward(agent))
            else:
                del self._agents[slot]

    def _find_shifted(self) -> None:
        world, rows = self._world, self._slots["row"]
        if not self._things:
            return
        is_stale = (rows >= len(world.objects)) | (world._serials[rows] != self._slots["object"])
        for slot in (is_stale & (rows != NONE)).nonzero()[0].tolist():
            rows[slot] = NONE if (row := self._things[slot]._row) is None else row
            self._followers = None

    def _let_go(self, slot: int) -> None:
        self._agents.pop(slot, None)
        if self._things.pop(slot, None):
            self._followers = None

    def _empty_slot(self) -> int:
        if not self._free:
            count, more = len(self._slots), max(len(self._slots), 16)
            self._slots = np.append(self._slots, np.array([(0, NONE, 0, -1)] * more, _SLOT))
            self._points = np.pad(self._points, ((0, more), (0, 0)))
            self._directions = np.pad(self._directions, ((0, more), (0, 0)))
            self._free = list(range(count + more - 1, count - 1, -1))
        return self._free.pop()


def moves_of(world: SceneWorld, rows: Indices) -> Floats:
    """How far some objects went in the last tick, less the teleports that the world knows of."""
    now, before = world.poses[rows, POSITION], world._before[rows, POSITION]
    above = world._parents[rows]
    while len(nested := (above != NONE).nonzero()[0]):
        parents = above[nested]
        points = np.concatenate([now[nested], before[nested]])
        poses = np.concatenate([world.poses[parents], world._before[parents]])
        now[nested], before[nested] = np.split(transformed(points, poses), 2)
        above[nested] = world._parents[parents]
    return now - before
