"""The pass that gives a picture from a file."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from ....runtime.assets import load_image
from ....runtime.assets.images import IMAGE_SUFFIXES
from ....runtime.assets.pixels import as_halves, as_linear, as_numbers
from ....runtime.render import Frame, Texture, made_from
from ... import Asset, Setting, node


@node("render.image")
def image(
    frame: Frame,
    file: Annotated[str, Asset(*IMAGE_SUFFIXES, form="image")],
    encoding: Annotated[
        Literal["srgb", "linear"], Setting, "`srgb` for colours, and `linear` for data."
    ] = "srgb",
) -> Texture:
    """A picture from a file, at its own size, with mipmaps."""
    path = frame.path(file)
    return made_from(frame, path, ("image", encoding), lambda: _uploaded(frame, path, encoding))


def _uploaded(frame: Frame, path: Path, encoding: str) -> Texture:
    from PIL import Image

    pixels = load_image(path)[::-1]
    values = as_linear(pixels) if encoding == "srgb" else as_numbers(pixels)
    # Half floats have 11 bits, which do for colours, but would put steps in a height map.
    is_exact = encoding == "linear" and pixels.dtype in (np.uint16, np.float32)
    height, width, _ = pixels.shape
    planes = [Image.fromarray(values[..., channel]) for channel in range(4)]
    levels = []
    for level in range(max(width, height).bit_length()):
        size = max(width >> level, 1), max(height >> level, 1)
        planes = [plane.resize(size, Image.Resampling.BOX) for plane in planes]
        values = np.dstack([np.asarray(plane) for plane in planes])
        levels.append(values if is_exact else as_halves(values))
    return frame.upload(*levels, format="color32" if is_exact else "color16")
