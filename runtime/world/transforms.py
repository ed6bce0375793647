"""Transform arithmetic on whole arrays. Matrices act on column vectors; rotations are xyzw."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# The columns of a pose.
POSITION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
REST_POSE = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1], np.float32)


def matrices_of(poses: Floats) -> Floats:
    """The (n, 4, 4) matrices that scale, then rotate, then move."""
    x, y, z, w = poses[:, ROTATION].T
    matrices = np.zeros((len(poses), 4, 4), np.float32)
    matrices[:, 0, :3] = np.stack([0.5 - y * y - z * z, x * y - z * w, x * z + y * w], axis=1)
    matrices[:, 1, :3] = np.stack([x * y + z * w, 0.5 - x * x - z * z, y * z - x * w], axis=1)
    matrices[:, 2, :3] = np.stack([x * z - y * w, y * z + x * w, 0.5 - x * x - y * y], axis=1)
    matrices[:, :3, :3] *= 2 * poses[:, None, SCALE]
    matrices[:, :3, 3] = poses[:, POSITION]
    matrices[:, 3, 3] = 1
    return matrices


def transformed(points: Floats, poses: Floats) -> Floats:
    """Each point, taken from the space of its pose to the space round that."""
    matrices = matrices_of(poses)
    return (matrices[:, :3, :3] * points[:, None]).sum(axis=2) + matrices[:, :3, 3]


def blend(before: Floats, after: Floats, share: float) -> Floats:
    """The poses that lie a share of the way between two sets, turning the short way round."""
    before = before.copy()
    before[np.sum(before[:, ROTATION] * after[:, ROTATION], axis=1) < 0, ROTATION] *= -1
    poses = (before + (after - before) * share).astype(np.float32, copy=False)
    poses[:, ROTATION] /= np.linalg.norm(poses[:, ROTATION], axis=1, keepdims=True)
    return poses
