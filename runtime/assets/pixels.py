"""Converts RGBA pixels. Whole numbers are as their file has them, and floats are linear."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .model import Floats

AnyPixels = NDArray[Any]  # (height, width, 4) of uint8, uint16, float16 or float32
MAX_HALF_FLOAT = 65504


def as_numbers(pixels: AnyPixels) -> Floats:
    """Data as floats. The largest whole number stands for 1."""
    if pixels.dtype.kind == "f":
        return pixels.astype(np.float32)
    return np.divide(pixels, np.iinfo(pixels.dtype).max, dtype=np.float32)


def as_linear(pixels: AnyPixels) -> Floats:
    """Colours as linear floats. Whole numbers are taken for sRGB."""
    if pixels.dtype.kind == "f":
        return as_numbers(pixels)
    linear = _decoded(np.iinfo(pixels.dtype).max)[pixels]
    linear[..., 3] = as_numbers(pixels[..., 3])
    return linear


def as_halves(values: Floats) -> NDArray[np.float16]:
    """Too bright a value becomes the brightest, since filters would spread an infinity."""
    return np.clip(values, -MAX_HALF_FLOAT, MAX_HALF_FLOAT).astype(np.float16)


def from_srgb(values: NDArray[Any]) -> NDArray[Any]:
    """The linear values of sRGB ones."""
    curved = ((np.maximum(values, 0) + 0.055) / 1.055) ** 2.4
    return np.where(values <= 0.04045, values / 12.92, curved)


def to_srgb(values: NDArray[Any]) -> NDArray[Any]:
    """The sRGB values of linear ones from 0 to 1."""
    return np.where(values <= 0.0031308, values * 12.92, 1.055 * values ** (1 / 2.4) - 0.055)


@functools.cache
def _decoded(most: int) -> Floats:
    return from_srgb(np.linspace(0, 1, most + 1)).astype(np.float32)
