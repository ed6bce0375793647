"""Spherical harmonics in three bands: nine numbers for light that changes slowly with direction."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..assets.model import Floats

# Each function is one of these times 1, y, z, x, xy, yz, 3zz - 1, xz and xx - yy, in that order.
SCALES = np.sqrt(np.array([1, 3, 3, 3, 15, 15, 5 / 4, 15, 15 / 4], np.float32) / (4 * np.pi))
# What a white matt surface keeps of each (Ramamoorthi and Hanrahan, 2001).
MATT = np.array([1] + [2 / 3] * 3 + [1 / 4] * 5, np.float32)


def basis(directions: NDArray[Any]) -> Floats:
    """(…, 9): each function at unit directions of (…, 3)."""
    x, y, z = np.moveaxis(np.asarray(directions, np.float32), -1, 0)
    terms = np.ones_like(x), y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y
    return np.stack(terms, axis=-1) * SCALES


def matt_light(harmonics: NDArray[Any], normals: NDArray[Any]) -> Floats:
    """(…, 3): how bright a white matt surface is, in light of (…, 9, 3)."""
    return np.einsum("...i,...ic->...c", basis(normals) * MATT, harmonics)


def panorama_directions(width: int) -> Floats:
    """(width / 2, width, 3): through each pixel of a panorama, whose middle lies along -Z."""
    down = (np.arange(width // 2)[:, None] + 0.5) * 2 * np.pi / width
    round_ = (np.arange(width) + 0.5) * 2 * np.pi / width - np.pi
    axes = np.sin(down) * np.sin(round_), np.cos(down), -np.sin(down) * np.cos(round_)
    return np.stack(np.broadcast_arrays(*axes), axis=-1).astype(np.float32)


def of_panorama(image: NDArray[Any]) -> Floats:
    """(9, 3), of an image that is twice as wide as it is high."""
    directions = panorama_directions(image.shape[1])
    areas = np.hypot(directions[..., :1], directions[..., 2:])
    weights = basis(directions) * areas * (4 * np.pi / areas.sum())
    return (weights.reshape(-1, 9).T @ image.reshape(-1, 3)).astype(np.float32)


def as_forms(harmonics: NDArray[Any]) -> Floats:
    """(3, 4, 4): for each colour the M with which (d, 1) M (d, 1) is the light from direction d.

    Such a form is turned by two products of matrices, which suits a shader.
    """
    one, y, z, x, xy, yz, zz, xz, split = harmonics * SCALES[:, None]
    rows = [
        [split - zz, xy / 2, xz / 2, x / 2],
        [xy / 2, -split - zz, yz / 2, y / 2],
        [xz / 2, yz / 2, 2 * zz, z / 2],
        [x / 2, y / 2, z / 2, one],
    ]
    return np.array(rows, np.float32).transpose(2, 0, 1)
