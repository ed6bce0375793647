"""All the attached players of one clip, as arrays that are only a copy of their state."""

from dataclasses import dataclass, field
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from ..world import GameObject
from ..world.indexing import Mask
from ..world.searching import Rows
from .clip import KeyedClip
from .curves import SLACK, Doubles
from .tracks import Cuts, Track, Transform

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

_FEW = 8  # players, which are quicker one by one than as arrays


@dataclass
class _Lane:
    """One track, with a column for each player whose object for it is there."""

    track: Track
    things: list[GameObject] = field(default_factory=list)
    rows: Rows = field(default_factory=lambda: np.empty(0, np.intp))
    numbers: Rows = field(default_factory=lambda: np.empty(0, np.intp))  # of the players
    heads: Doubles = field(default_factory=lambda: np.empty((4, 0)))  # place, tick, speed and lap
    bases: Doubles = field(default_factory=lambda: np.empty((10, 0)))

    def keep(self, kept: Mask) -> None:
        self.things, self.numbers = list(compress(self.things, kept.tolist())), self.numbers[kept]
        self.heads, self.bases = self.heads.compress(kept, 1), self.bases.compress(kept, 1)


class Troupe:
    """When a player comes or goes, the others are not read again."""

    def __init__(self, world: "SceneWorld", clip: type[KeyedClip]) -> None:
        self._world, self._clip = world, clip
        self._numbers: dict[KeyedClip, int] = {}  # of those in the lanes
        self._waiting: dict[KeyedClip, None] = {}
        self._gone: list[int] = []
        self._lanes: dict[str, _Lane] = {}
        self._count, self._roster = 0, -1
        paths = (each.object for each in clip.TRACKS.values())
        self._may_clash = any(not each.startswith(".") or ".." in each for each in paths)

    def add(self, player: KeyedClip) -> None:
        """Takes on a player, or reads it again."""
        self.discard(player)
        self._waiting[player] = None
        self._may_clash |= player.object != "."

    def discard(self, player: KeyedClip) -> None:
        """Lets go of a player."""
        self._waiting.pop(player, None)
        if player in self._numbers:
            self._gone.append(self._numbers.pop(player))

    def step(self, tick: int, rate: int) -> None:
        """Sets the values of a tick."""
        is_few = len(self._numbers) + len(self._waiting) <= _FEW
        if self._lanes and (is_few or (self._waiting and self._may_clash)):
            self._waiting |= dict.fromkeys(self._numbers)
            self._numbers, self._gone, self._lanes = {}, [], {}
        if is_few:
            for each in _in_order(self._waiting):
                each._show(each._head.at(tick - 1, rate), each._head.at(tick, rate))
            return
        if self._waiting or self._gone or self._roster != self._world._roster:
            self._update(tick, rate)
        for name, lane in self._lanes.items():
            try:
                if lane.things:
                    self._play(lane, tick, rate)
            except (LookupError, ValueError) as error:
                raise self._player(lane.numbers[0])._fault(name, error) from None

    def _play(self, lane: _Lane, tick: int, rate: int) -> None:
        track, (first, since, speed, lap) = lane.track, lane.heads
        places = first + (tick - since) * speed / rate
        laps = np.floor((places + SLACK) / np.where(lap, lap, np.inf))
        times = np.minimum(np.maximum(places - laps * lap, 0.0), self._clip.LENGTH)
        if isinstance(track, Cuts):
            self._player(lane.numbers[-1])._cut(track, times[-1])
            return
        track.apply_all(self._world, lane.rows, times, lane.bases)
        if isinstance(track, Transform) and track.leaps:
            track.land_leaps(self._world, lane.rows, places - speed / rate, places, lap)

    def _player(self, number: int) -> KeyedClip:
        return next(each for each, own in reversed(self._numbers.items()) if own == number)

    def _update(self, tick: int, rate: int) -> None:
        self._take_on(tick, rate)
        for lane in self._lanes.values():
            rows = np.array([-1 if e._row is None else e._row for e in lane.things], np.intp)
            if not (kept := (rows >= 0) & ~np.isin(lane.numbers, self._gone)).all():
                lane.keep(kept)
            lane.rows = rows[kept]
        self._gone, self._roster = [], self._world._roster

    def _take_on(self, tick: int, rate: int) -> None:
        found: dict[str, list[tuple[GameObject, int, tuple[float, ...], list[float]]]] = {}
        players = _in_order(self._waiting)
        for number, player in enumerate(players, self._count):
            head = player._head
            player._take_places(head.at(tick - 1, rate))
            clock = head.place, head.tick, head.speed, self._clip.LENGTH * player.loop
            for name, track, thing in player._targets():
                base = [0.0] * 10
                if isinstance(track, Transform) and track.relative:
                    base = player._base_of(track.object, thing, head.at(tick - 1, rate))
                found.setdefault(name, []).append((thing, number, clock, base))
        self._numbers |= {each: number for number, each in enumerate(players, self._count)}
        self._count, self._waiting = self._count + len(players), {}
        self._lanes = self._lanes or {name: _Lane(each) for name, each in self._clip.TRACKS.items()}
        for name, entries in found.items():
            lane, (things, numbers, heads, bases) = self._lanes[name], zip(*entries, strict=True)
            lane.things += things
            lane.numbers = np.append(lane.numbers, numbers)
            lane.heads = np.ascontiguousarray(np.hstack([lane.heads, np.array(heads).T]))
            lane.bases = np.ascontiguousarray(np.hstack([lane.bases, np.array(bases).T]))


def _in_order(players: dict[KeyedClip, None]) -> list[KeyedClip]:
    """Where two key one thing the last wins, and a restore changes the order in which they came."""
    return sorted(players, key=lambda each: each.context._agent.name)
