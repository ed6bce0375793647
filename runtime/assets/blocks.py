"""A texture as the GPU reads it: mip levels, each of blocks of 4 by 4 texels."""

import math
from typing import Literal, NamedTuple

import numpy as np

from .model import Pixels

BlockFormat = Literal["bc1", "bc2", "bc3", "bc4", "bc5", "bc7", "rgba8"]
Size = tuple[int, int]  # width and height

_BLOCK_BYTES = {"bc1": 8, "bc2": 16, "bc3": 16, "bc4": 8, "bc5": 16, "bc7": 16}
_PILLOW_MODES = {"bc4": "L", "bc5": "RGB"}


def level_size(size: Size, level: int) -> Size:
    """An odd side is rounded down, as in OpenGL and Direct3D."""
    return max(1, size[0] >> level), max(1, size[1] >> level)


def level_bytes(format: BlockFormat, size: Size) -> int:
    """Of one level. A block that overhangs the edge is stored whole."""
    if format == "rgba8":
        return 4 * math.prod(size)
    return _BLOCK_BYTES[format] * math.prod(-(-side // 4) for side in size)


class Blocks(NamedTuple):
    """`levels` are flat bytes, the largest first, and each has its top row first."""

    format: BlockFormat
    size: Size
    levels: tuple[Pixels, ...]

    def decoded(self, level: int = 0) -> Pixels:
        """As RGBA. BC4 is grey, and BC5 gets the blue that makes it a normal."""
        from PIL import Image

        size, format = level_size(self.size, level), self.format
        if format == "rgba8":
            return self.levels[level].reshape(size[1], size[0], 4).copy()
        mode, manner = _PILLOW_MODES.get(format, "RGBA"), (int(format[2]), format.upper())
        image = Image.frombytes(mode, size, self.levels[level].tobytes(), "bcn", manner)
        pixels = np.array(image.convert("RGBA"))
        if format == "bc5":
            sideways = np.square(pixels[..., :2] / np.float32(127.5) - 1).sum(axis=2)
            pixels[..., 2] = np.rint(127.5 * (1 + np.sqrt(np.maximum(1 - sideways, 0))))
        return pixels
