"""Reads image files into arrays."""

import io
import warnings
from pathlib import Path

import numpy as np

from .converted import converted
from .files import MAX_IMAGE_SIDE, Fault, naming, read_bytes
from .model import Pixels

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga")


def load_image(path: Path) -> Pixels:
    """An image file as RGBA, top row first, turned as a camera marked it. Raises `AssetError`."""
    if (ready := converted(path, "image")) is not None:
        return ready
    with naming(path):
        return decode_image(read_bytes(path, "the file"), "the image", upright=True)


def decode_image(
    data: bytes | memoryview, what: str, *, upright: bool = False, most: int = MAX_IMAGE_SIDE
) -> Pixels:
    """An image of at `most` so many pixels a side, as RGBA, top row first."""
    from PIL import Image, ImageOps

    too_large = f"{what} is larger than the limit of {most} pixels a side"
    formats = ("PNG", "JPEG", "WEBP", "BMP", "TGA")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=formats)
        if max(image.size) > most:
            raise Fault(too_large)
        if upright:
            ImageOps.exif_transpose(image, in_place=True)
        if image.mode == "I;16":  # `convert` would clip it to white
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        return np.asarray(image.convert("RGBA"))
    except Image.DecompressionBombError:
        raise Fault(too_large) from None
    except (OSError, ValueError, SyntaxError):
        raise Fault(f"{what} is damaged, or is none of {', '.join(formats)}") from None
