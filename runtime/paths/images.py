"""Reads a map's pixels from an image file."""

from pathlib import Path

import numpy as np

from ..assets.converted import converted
from ..assets.files import Fault, naming, read_bytes
from ..assets.images import decode_image
from .search import Greys

MAX_SIDE = 4096
MAP_SUFFIXES = (".png", ".bmp", ".tga")


def load_pixels(path: Path) -> Greys:
    """Raises `AssetError`."""
    if (ready := converted(path, "map")) is not None:
        return ready
    with naming(path):
        return decode_pixels(read_bytes(path, "the file"))


def decode_pixels(content: bytes) -> Greys:
    """A colour counts as its brightness, and what is transparent as black. Raises `Fault`."""
    from PIL import Image

    if content.startswith((b"\xff\xd8\xff", b"RIFF")):
        raise Fault("JPEG and WebP turn white to grey, which opens walls. Save the map as a PNG")
    colors = Image.fromarray(decode_image(content, "the map", upright=True, most=MAX_SIDE))
    ground = Image.new("L", colors.size)
    ground.paste(colors.convert("L"), mask=colors.getchannel("A"))
    return np.asarray(ground)
