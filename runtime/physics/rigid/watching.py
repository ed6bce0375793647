"""Tells which bodies and colliders have been moved by anything but physics.

It keeps a copy of the pose of each object that one of them hangs from. So a move is noticed whoever
made it, and whenever.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...world import GameObject, World
from ...world.transforms import POSE_SIZE, Floats, grown_poses
from .records import Body, Solid

Record = Body | Solid


class PoseWatch:
    """Each watched object has a slot in `rows` and `seen`."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.things: list[GameObject] = []
        self.slots: dict[GameObject, int] = {}
        self.rows: NDArray[np.intp] = np.empty(16, np.intp)  # of the world's arrays
        self.seen: Floats
        self.seen_bytes, self.seen = grown_poses(np.empty((0, 10), np.float32), 16)
        self._dependents: dict[GameObject, set[Record]] = {}

    def add(self, record: Record, things: Iterable[GameObject]) -> None:
        """Has a record depend on some objects' poses."""
        for thing in things:
            if thing not in self.slots:
                slot = self.slots[thing] = len(self.things)
                self.things.append(thing)
                if slot == len(self.rows):
                    self.rows = np.resize(self.rows, 2 * slot)
                    self.seen_bytes, self.seen = grown_poses(self.seen, 2 * slot)
                self.rows[slot] = thing.index
                self.accept(thing)
            self._dependents.setdefault(thing, set()).add(record)

    def remove(self, record: Record, things: Iterable[GameObject]) -> None:
        """Undoes `add`. The last slot fills each gap."""
        for thing in things:
            self._dependents[thing].remove(record)
            if not self._dependents[thing]:
                del self._dependents[thing]
                gap, last = self.slots.pop(thing), self.things.pop()
                if last is not thing:
                    self.things[gap], self.slots[last] = last, gap
                    end = len(self.things)
                    self.rows[gap], self.seen[gap] = self.rows[end], self.seen[end]

    def shifted(self, thing: GameObject) -> None:
        """The world has given an object another row."""
        if thing in self.slots:
            self.rows[self.slots[thing]] = thing.index

    def accept(self, thing: GameObject) -> None:
        """Takes an object's present pose as seen."""
        if (slot := self.slots.get(thing)) is not None:
            to, start = slot * POSE_SIZE, (thing._row or thing.index) * POSE_SIZE
            self.seen_bytes[to : to + POSE_SIZE] = self._world._pose_bytes[
                start : start + POSE_SIZE
            ]

    def is_alone(self, body: Body) -> bool:
        """Whether no other record depends on the pose of a body's owner."""
        return len(self._dependents[body.owner]) == 1

    def moved(self) -> list[GameObject]:
        """The objects whose poses aren't as they were seen."""
        count = len(self.things)
        poses: Any = self._world.poses.take(self.rows[:count], axis=0)
        if self.seen_bytes.startswith(poses):
            return []
        slots = dict.fromkeys((np.flatnonzero(poses != self.seen[:count]) // 10).tolist())
        return [self.things[slot] for slot in slots]

    def take(self, things: Iterable[GameObject]) -> list[Record]:
        """Accepts some objects' poses, and gives what depends on them, by path."""
        watched = [each for each in things if each in self.slots]
        slots = np.array([self.slots[each] for each in watched], np.intp)
        self.seen[slots] = self._world.poses.take(self.rows.take(slots), axis=0)
        records = {record for each in watched for record in self._dependents[each]}
        return sorted(records, key=lambda each: (each.thing.path, isinstance(each, Solid)))
