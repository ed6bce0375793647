"""Plays the clips that are attached to objects: all that share one, on arrays."""

from typing import TYPE_CHECKING

from ..systems import System
from .clip import KeyedClip
from .troupes import Troupe

if TYPE_CHECKING:
    from ..scene_world import SceneWorld


class Clips(System):
    """It has no state: each player is a graph, which keeps its own."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self._troupes: dict[type[KeyedClip], Troupe] = {}  # in the order of their files

    def changed(self, player: KeyedClip) -> None:
        """A player has come, or has another playhead or object."""
        if (clip := type(player)) not in self._troupes:
            troupes = self._troupes | {clip: Troupe(self.world, clip)}
            self._troupes = dict(sorted(troupes.items(), key=lambda item: item[0].SOURCE))
        if player.finished:
            self._troupes[clip].discard(player)
        else:
            self._troupes[clip].add(player)

    def leave_off(self, player: KeyedClip) -> None:
        """A player has ended, or gone."""
        if troupe := self._troupes.get(type(player)):
            troupe.discard(player)

    def step(self) -> None:
        """Sets every player's values."""
        clock = self.world._clock
        for troupe in self._troupes.values():
            troupe.step(clock.tick, clock.rate)
