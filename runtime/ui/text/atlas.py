"""A square picture that is filled with small ones, on shelves, and knows what is new in it."""

import numpy as np

from .bitmaps import Pixels

Region = tuple[int, int, int, int]  # left, top, width and height


class FullError(Exception):
    """The atlas has no room for a picture."""


class Atlas:
    """Its pixels are RGBA with premultiplied alpha, and row 0 is where v is 0."""

    def __init__(self, side: int) -> None:
        self.side = side
        self.pixels: Pixels = np.zeros((side, side, 4), np.uint8)
        self._shelves: dict[int, tuple[int, int]] = {}  # the free corner of the last of each height
        self._bottom = 0
        self._new: dict[int, Region] = {}  # by shelf

    @property
    def is_crowded(self) -> bool:
        """Whether its shelves take more than half of it."""
        return self._bottom * 2 > self.side

    def add(self, pixels: Pixels) -> tuple[int, int]:
        """Gives its left and top. Coverage becomes white, and a clear pixel surrounds it."""
        height, width = pixels.shape[0] + 2, pixels.shape[1] + 2
        step = 1 << max(height.bit_length() - 3, 2)
        tall = -(-height // step) * step
        left, top = self._shelves.get(tall, (self.side, 0))
        if left + width > self.side:
            if self._bottom + tall > self.side or width > self.side:
                raise FullError
            left, top, self._bottom = 0, self._bottom, self._bottom + tall
        self._shelves[tall] = left + width, top
        inside = self.pixels[top + 1 : top + height - 1, left + 1 : left + width - 1]
        inside[:] = pixels if pixels.ndim == 3 else pixels[..., None]
        first = self._new.get(top, (left,))[0]
        self._new[top] = first, top, left + width - first, tall
        return left + 1, top + 1

    def take_changes(self) -> list[tuple[Region, bytes]]:
        """What must be uploaded since the last call. The rest of a texture is never sampled."""
        regions, self._new = self._new.values(), {}
        return [
            ((x, y, w, h), self.pixels[y : y + h, x : x + w].tobytes()) for x, y, w, h in regions
        ]
