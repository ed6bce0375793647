"""Reads a material's maps on the CPU."""

import numpy as np

from ....runtime.assets.model import REPEAT, TextureMap
from ....runtime.assets.pixels import as_linear, as_numbers
from .sampling import Array, Floats

_MIRRORED, _NEAREST = 33648, 9728


def sample(texture: TextureMap, uvs: Floats, is_color: bool) -> Floats:
    """Linear RGBA at some UVs, filtered as when it is enlarged: many rays do the shrinking."""
    height, width = texture.pixels.shape[:2]
    at = uvs @ texture.transform[:2, :2].T + texture.transform[:2, 2]
    x, y = np.nan_to_num(at[:, 0]) * width, np.nan_to_num(at[:, 1]) * height
    decode, flat = as_linear if is_color else as_numbers, texture.pixels.reshape(-1, 4)

    def texels(columns: Array, rows: Array) -> Floats:
        return decode(flat.take(rows * width + columns, axis=0))

    if texture.filter[1] == _NEAREST:
        return texels(_wrapped(x, width, texture.wrap[0]), _wrapped(y, height, texture.wrap[1]))
    left, right = (_wrapped(x + side, width, texture.wrap[0]) for side in (-0.5, 0.5))
    above, below = (_wrapped(y + side, height, texture.wrap[1]) for side in (-0.5, 0.5))
    across, down = ((x - 0.5) % 1)[:, None], ((y - 0.5) % 1)[:, None]
    top = texels(left, above) * (1 - across) + texels(right, above) * across
    foot = texels(left, below) * (1 - across) + texels(right, below) * across
    return top + (foot - top) * down


def _wrapped(places: Array, size: int, mode: int) -> Array:
    whole = np.floor(places).astype(np.int64)
    if mode == REPEAT:
        return whole % size
    if mode == _MIRRORED:
        return np.minimum(whole % (2 * size), ~whole % (2 * size))
    return whole.clip(0, size - 1)
