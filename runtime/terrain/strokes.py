"""What brushes leave: grey PNGs beside a scene, which are laid over the land that it describes.

Like any height image, one spans the terrain from corner to corner, at whatever size it has. So the
graph, the image and the resolution under the strokes can all still be changed.
"""

import numpy as np

from ..assets.files import AssetError
from .filters import resampled
from .grids import Floats, Grid
from .images import Levels, Relief

SCULPT_RANGE = 128.0  # metres up or down, which 16 bits hold to 4 mm
_UNTOUCHED = 0x8000


def sculpted(grid: Grid, relief: Relief, reach: float = SCULPT_RANGE) -> Floats:
    """The metres that a `sculpt` image adds. Middle grey is 0, and black is `-reach`."""
    if relief.white == 1:
        raise AssetError(f"{relief.name}: a `sculpt` is a grey PNG, in which middle grey adds 0")
    return resampled(offsets_of(relief.levels, reach), grid.shape)


def painted(grid: Grid, relief: Relief) -> Floats:
    """From 0 to 1: how much of a layer its `paint` image lays down."""
    return resampled(relief.levels / np.float32(relief.white), grid.shape).clip(0, 1)


def offsets_of(levels: Levels, reach: float = SCULPT_RANGE) -> Floats:
    """The metres that each pixel of a `sculpt` adds."""
    middle = (np.iinfo(levels.dtype).max + 1) // 2
    return (levels.astype(np.float32) - middle) * np.float32(reach / middle)


def paint_of(levels: Levels) -> Floats:
    """The share that each pixel of a `paint` lays down."""
    return levels / np.float32(np.iinfo(levels.dtype).max)


def sculpt_levels(offsets: Floats, reach: float = SCULPT_RANGE) -> Levels:
    """Of 16 bits. Offsets past `reach` are cut off."""
    levels = np.rint(offsets * (_UNTOUCHED / reach)) + _UNTOUCHED
    return levels.clip(0, 0xFFFF).astype(np.uint16)


def paint_levels(paint: Floats) -> Levels:
    """Of 8 bits."""
    return np.rint(paint.clip(0, 1) * 255).astype(np.uint8)
