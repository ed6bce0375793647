"""Reads a panorama's light from any image file."""

from pathlib import Path

import numpy as np

from .converted import converted
from .files import AssetError
from .images import load_image
from .model import Floats
from .pixels import as_linear


def load_hdr(path: Path) -> Floats:
    """A picture as (height, width, 3) linear colour, top row first. Raises `AssetError`."""
    if (ready := converted(path, "sky")) is not None:
        return ready
    return np.maximum(as_linear(load_image(path))[..., :3], 0)  # a resampled sun rings below zero


def load_panorama(path: Path) -> Floats:
    """As `load_hdr`, for a picture that must be equirectangular."""
    image = load_hdr(path)
    height, width, _ = image.shape
    if abs(width - 2 * height) > max(1, width / 50):
        raise AssetError(
            f"{path}: it is {width}x{height}, but a panorama is twice as wide as it is high. "
            "Save it as an equirectangular (latitude-longitude) image"
        )
    return np.minimum(image, 1e12)  # or sums over it could overflow
