"""Plays the clips that are attached to objects: all that share one, on arrays."""

from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..systems import System
from ..world import GameObject
from ..world.searching import Rows
from .clip import KeyedClip
from .curves import SLACK, Doubles
from .tracks import Cuts, Track, Transform

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

_FEW = 8  # players, which are quicker one by one than as arrays

_name_of = attrgetter("context._agent.name")


class _Lane(NamedTuple):
    """One track, for the players whose object is there."""

    name: str
    track: Track
    players: Rows
    things: list[GameObject]
    bases: Doubles | None


class _Troupe:
    """The players of one clip. Its arrays are only a copy of their state."""

    def __init__(self, world: "SceneWorld", clip: type[KeyedClip]) -> None:
        self.members: dict[KeyedClip, None] = {}
        self.is_stale = True
        self._world, self._clip, self._roster = world, clip, -1
        self._players: list[KeyedClip] = []
        self._lanes: list[_Lane] = []
        self._rows: list[Rows] = []
        self._heads: Doubles = np.empty((4, 0))

    def step(self, tick: int, rate: int) -> None:
        """Sets the values of a tick."""
        if self.is_stale:
            # By name, since the order in which they came differs after a restore.
            self._players, self._lanes = sorted(self.members, key=_name_of), []
            self.members, self.is_stale = dict.fromkeys(self._players), False
        if len(self._players) <= _FEW:
            for each in self._players:
                each._show(each._head.at(tick - 1, rate), each._head.at(tick, rate))
            return
        if not (self._lanes and self._follow_rows()):
            self._gather(tick, rate)
        first, since, speed, lap = self._heads
        places = first + (tick - since) * speed / rate
        laps = np.floor((places + SLACK) / np.where(lap, lap, np.inf))
        times = np.minimum(np.maximum(places - laps * lap, 0.0), self._clip.LENGTH)
        for (name, track, players, _, bases), rows in zip(self._lanes, self._rows, strict=True):
            try:
                if isinstance(track, Cuts):
                    self._players[players[-1]]._cut(track, times[players[-1]])
                else:
                    track.apply_all(self._world, rows, times[players], bases)
            except (LookupError, ValueError) as error:
                raise self._players[players[0]]._fault(name, error) from None
            if isinstance(track, Transform) and track.leaps:
                before = places - speed / rate
                track.spare_blur(self._world, rows, before[players], places[players], lap[players])

    def _follow_rows(self) -> bool:
        """Says whether every object is still there."""
        if self._roster != self._world._roster:
            rows = [[thing._row for thing in lane.things] for lane in self._lanes]
            if any(None in each for each in rows):
                return False
            self._rows, self._roster = [np.array(e, np.intp) for e in rows], self._world._roster
        return True

    def _gather(self, tick: int, rate: int) -> None:
        players, length = self._players, self._clip.LENGTH
        heads = [(e._head.place, e._head.tick, e._head.speed, length * e.loop) for e in players]
        self._heads = np.array(heads, np.float64).T.copy()
        found: dict[str, dict[int, GameObject]] = {name: {} for name in self._clip.TRACKS}
        for number, player in enumerate(players):
            for name, _, thing in player._targets():
                found[name][number] = thing
        self._lanes, self._roster = [], -1
        for name, things in found.items():
            track, bases = self._clip.TRACKS[name], None
            if isinstance(track, Transform) and track.relative:
                poses = [
                    players[n]._base_of(track.object, thing, players[n]._head.at(tick - 1, rate))
                    for n, thing in things.items()
                ]
                bases = np.array(poses).T.copy()
            if things:
                numbers = np.fromiter(things, np.intp)
                self._lanes.append(_Lane(name, track, numbers, list(things.values()), bases))
        self._follow_rows()


class Clips(System):
    """It has no state: each player is a graph, which keeps its own."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self._troupes: dict[type[KeyedClip], _Troupe] = {}  # in the order of their files

    def changed(self, player: KeyedClip) -> None:
        """A player has come, or has another playhead or object."""
        if (clip := type(player)) not in self._troupes:
            troupes = self._troupes | {clip: _Troupe(self.world, clip)}
            self._troupes = dict(sorted(troupes.items(), key=lambda item: item[0].SOURCE))
        if not player.finished:
            troupe = self._troupes[clip]
            troupe.members[player], troupe.is_stale = None, True

    def leave_off(self, player: KeyedClip) -> None:
        """A player has ended, or gone."""
        if (troupe := self._troupes.get(type(player))) and player in troupe.members:
            del troupe.members[player]
            troupe.is_stale = True

    def step(self) -> None:
        """Sets every player's values."""
        clock = self.world._clock
        for troupe in self._troupes.values():
            troupe.step(clock.tick, clock.rate)
