"""Between matrices, and the position, quaternion and scale that files and poses hold."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .geometry import unit

Doubles = NDArray[np.float64]


def composed(moves: ArrayLike, turns: ArrayLike, scales: ArrayLike) -> Doubles:
    """A matrix for each translation, quaternion and scale. A quaternion of zero doesn't turn."""
    x, y, z, w = unit(np.array(turns, np.float64).reshape(-1, 4)).T
    rows = [
        [0.5 - y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, 0.5 - x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, 0.5 - x * x - y * y],
    ]
    matrices = np.tile(np.eye(4), (len(w), 1, 1))
    matrices[:, :3, :3] = 2 * np.transpose(rows, (2, 0, 1)) * np.reshape(scales, (-1, 1, 3))
    matrices[:, :3, 3] = np.reshape(moves, (-1, 3))
    return matrices


def decomposed(matrix: Doubles) -> Doubles:
    """The ten numbers of a matrix with no shear. A mirror is a negative scale along X."""
    axes = matrix[:3, :3]
    scales = np.linalg.norm(axes, axis=0) * (-1 if np.linalg.det(axes) < 0 else 1, 1, 1)
    (a, b, c), (d, e, f), (g, h, i) = axes / np.where(scales == 0, 1, scales)
    # The nearest rotation is this matrix's first eigenvector, even if an axis has no length.
    fit = [
        [a - e - i, 0, 0, 0],
        [d + b, e - a - i, 0, 0],
        [g + c, h + f, i - a - e, 0],
        [h - f, c - g, d - b, a + e + i],
    ]
    turn = np.linalg.eigh(fit)[1][:, -1]
    return np.concatenate([matrix[:3, 3], turn if turn[3] >= 0 else -turn, scales])
