"""The records that the kernels work on: a row for each playback, and one for each voice."""

import math
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from ..playbacks import Falloff, Playback, Space

Array = NDArray[Any]

LONGEST_BLOCK = 512  # frames. Gains and pitches go in a straight line across a block
FADE = 480  # frames in which a voice comes in or goes out, other than at its file's start
INVERSE, LINEAR, _ = range(len(_FALLOFFS := get_args(Falloff)))
_FLAT = Space()


def _record(names: str) -> np.dtype[Any]:
    """All are doubles, so that a table can be made from plain rows of numbers."""
    return np.dtype([(name, np.float64) for name in names.split()])


PLAYBACK = _record(
    "since start pitch stops ends paused holds fade_from fade_to fade_begins fade_ends "
    "is_curved near range falloff cone_inner cone_outer cone_volume doppler "
    # For each block: its own clock, whether that stands, and how it reaches the listener.
    "now is_held left right shift volume loudness"
)
_WORKED_OUT = (0.0,) * 7

VOICE = _record(
    "is_used is_due "  # whether it wants tending before the next block
    "row "  # of its playback, or -1 once it has been let go
    "bus is_stereo rate length "
    "position "  # in its source's frames, which go on counting through a loop
    "first "  # the position of its window's first frame
    "opens closes "  # the frames of output at which it starts to fade in, and has faded out
    "step left right shift "  # as the last block left them
    "since "  # its playback's, as last seen
    "lead "  # frames by which Doppler and glides have rightly put it ahead of its playback
    "error"  # and by which it is behind for no such reason
)


def row_of(playback: Playback) -> tuple[float, ...]:
    """As `PLAYBACK` has it. A cone is kept as half its angle, in radians."""
    p, space = playback, playback.sound.space or _FLAT
    return (
        *(p.since, p.start, p.pitch, p.stops, p.ends, p.paused, p.sound.holds, *p.fade),
        *(space.near, space.range, _FALLOFFS.index(space.falloff)),
        *(math.radians(space.cone_inner / 2), math.radians(space.cone_outer / 2)),
        *(space.cone_volume, space.doppler, *_WORKED_OUT),
    )
