"""Reads a panorama's light from any image file."""

from pathlib import Path

import numpy as np

from .converted import converted
from .images import load_image
from .model import Floats
from .pixels import as_linear


def load_hdr(path: Path) -> Floats:
    """A picture as (height, width, 3) linear colour, top row first. Raises `AssetError`."""
    if (ready := converted(path, "sky")) is not None:
        return ready
    return np.maximum(as_linear(load_image(path))[..., :3], 0)  # a resampled sun rings below zero
