"""What there is to hear at one moment: the hand-over from the game to presentation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..node_packs import asset_path
from .playbacks import Playback

Triple = tuple[float, float, float]


class Listener(NamedTuple):
    """The ears, in the world. Directions have length 1."""

    position: Triple = (0.0, 0.0, 0.0)
    forward: Triple = (0.0, 0.0, -1.0)
    right: Triple = (1.0, 0.0, 0.0)
    up: Triple = (0.0, 1.0, 0.0)
    velocity: Triple = (0.0, 0.0, 0.0)  # metres a second, and 0 across a teleport or a cut


def _no_rows() -> NDArray[np.float32]:
    return np.zeros((0, 3), np.float32)


@dataclass(frozen=True)
class Soundscape:
    """A playback that it doesn't list has been stopped, or is out of range.

    One that has ended is listed for `playbacks.LINGER` seconds more, so that none is missed
    between two soundscapes: see `Playback.began`, `ends` and `stops`.
    """

    time: float = 0.0  # seconds on the clock that never pauses
    world_time: float = 0.0  # and on the world's
    paused: bool = False  # whether the world's stands still
    # It is another after a restore, when serials mean nothing. A change of level keeps it.
    era: object = None
    listener: Listener = field(default_factory=Listener)
    flat: Sequence[Playback] = ()
    spatial: Sequence[Playback] = ()  # only those in range of the listener. Each has a `Space`
    positions: NDArray[np.float32] = field(default_factory=_no_rows)  # (n, 3), as `spatial`
    directions: NDArray[np.float32] = field(default_factory=_no_rows)  # of their cones, length 1
    velocities: NDArray[np.float32] = field(default_factory=_no_rows)  # 0 across a teleport
    mixer: Any = None  # the class of the game's audio graph. None: the stock one
    mixer_inputs: Mapping[str, Any] = field(default_factory=dict)  # those that logic has set
    volumes: Mapping[str, float] = field(default_factory=dict)  # the player's: `master`, and buses
    folder: Path = Path()  # what files are relative to
    pack: str = ""  # the file of the pack that answers for that folder, if one does

    def time_of(self, playback: Playback) -> float:
        """Now, on a playback's own clock."""
        return self.world_time if playback.sound.holds else self.time

    def is_held(self, playback: Playback) -> bool:
        """Whether its playhead stands still, by its own pause or the world's."""
        return playback.paused or (self.paused and playback.sound.holds)

    def path_of(self, playback: Playback) -> Path:
        """Its file, to be opened with `assets.media.open_media`, since it may be in a pack."""
        return asset_path(self.folder, playback.sound.file)
