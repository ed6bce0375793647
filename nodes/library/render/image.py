"""The pass that gives a picture from a file."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from ....runtime.assets import load_image
from ....runtime.render import Frame, Texture
from ... import Asset, Setting, node

_STORED = np.arange(256) / 255
_DECODED = np.where(_STORED <= 0.04045, _STORED / 12.92, ((_STORED + 0.055) / 1.055) ** 2.4)


@node("render.image")
def image(
    frame: Frame,
    file: Annotated[str, Asset(".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", _form="image")],
    encoding: Annotated[
        Literal["srgb", "linear"], Setting, "`srgb` for colours, and `linear` for data."
    ] = "srgb",
) -> Texture:
    """A picture from a file, at its own size, with mipmaps."""
    path = frame.path(file)
    saved = path.stat().st_mtime_ns if path.exists() else None
    return frame.keep(("image", path, saved, encoding), lambda: _uploaded(frame, path, encoding))


def _uploaded(frame: Frame, path: Path, encoding: str) -> Texture:
    from PIL import Image

    pixels = load_image(path)[::-1]
    height, width, _ = pixels.shape
    levels = [
        np.empty((max(height >> level, 1), max(width >> level, 1), 4), np.float16)
        for level in range(max(width, height).bit_length())
    ]
    for channel in range(4):
        values = _DECODED if encoding == "srgb" and channel < 3 else _STORED
        plane = Image.fromarray(values.astype(np.float32)[pixels[..., channel]])
        for level in levels:
            plane = plane.resize((level.shape[1], level.shape[0]), Image.Resampling.BOX)
            level[..., channel] = np.asarray(plane)
    return frame.upload(*levels)
