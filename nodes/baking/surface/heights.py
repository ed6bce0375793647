"""A height map that states its own scale, as `material.parallax` reads it.

Red is the height. Green is the height at which the coarse mesh lies. Blue, as a byte b, says that
black is 2 ** (b / 12 - 12) below white. Both are whole bytes, so that any PNG keeps them exactly.
"""

import math

import numpy as np

from ....runtime.assets.model import Floats
from ..values import Image
from ..work import BakeError


def height_image(heights: Floats) -> Image:
    """Of heights above the coarse mesh, in its own units."""
    low, high = min(float(heights.min()), 0), max(float(heights.max()), 0)
    needed = max((high - low) * 255 / 254, 2**-12)  # with room to round the level up
    code = min(math.ceil(12 * (math.log2(needed) + 12)), 255)
    level = min(math.ceil(-low / _depth(code) * 255), 255) / 255
    channels = np.broadcast_arrays((level + heights / _depth(code)).clip(0, 1), level, code / 255)
    return Image(np.stack(channels, axis=-1, dtype=np.float32), is_color=False)


def stated_depth(image: Image) -> float:
    """How far black lies below white. Raises `BakeError` if the image doesn't say."""
    stated = image.pixels[..., 1:3]
    if stated.shape[2] < 2 or np.ptp(stated, axis=(0, 1)).max() > 0:
        raise BakeError("this height map wasn't baked here, and has no scale. Give its `depth`")
    return _depth(round(255 * float(stated[0, 0, 1])))


def _depth(code: int) -> float:
    return 2 ** (code / 12 - 12)
