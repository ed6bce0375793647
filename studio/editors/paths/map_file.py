"""An open path map."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from ....runtime.assets.images import decode_image
from ....runtime.paths.images import MAP_SUFFIXES, decode_pixels
from ....runtime.paths.search import Greys
from ...image_file import ImageFile


def is_map(path: Path) -> bool:
    """Whether a file could be one, by its name."""
    return path.suffix.lower() in MAP_SUFFIXES


class MapFile(ImageFile):
    """Its pixels are the map's greys."""

    @property
    def content(self) -> bytes:
        """What saving would write. Colours, or 16 bits, stay wherever it isn't painted."""
        image = Image.fromarray(self.pixels)
        is_same_size = self.pixels.shape == self._saved_pixels.shape
        if is_same_size and (former := Image.open(io.BytesIO(self._saved))).mode == "I;16":
            is_painted, levels = self.pixels != self._saved_pixels, np.asarray(former)
            image = Image.fromarray(np.where(is_painted, self.pixels * np.uint16(257), levels))
        elif is_same_size:
            colors = decode_image(self._saved, "the map", upright=True)
            if (colors != np.asarray(Image.fromarray(self._saved_pixels).convert("RGBA"))).any():
                painted = Image.fromarray(self.pixels != self._saved_pixels)
                image = Image.composite(image.convert("RGBA"), Image.fromarray(colors), painted)
        image.save(written := io.BytesIO(), self.path.suffix[1:])
        return written.getvalue()

    def _pixels_in(self, content: bytes) -> Greys:
        return decode_pixels(content)
