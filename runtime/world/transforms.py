"""Transform arithmetic on whole arrays. Matrices act on column vectors; rotations are xyzw."""

import struct

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]

# The columns of a pose.
POSITION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
PLACE = slice(0, 7)  # the position and the rotation
REST_POSE = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1], np.float32)
# One row is read and written through its bytes, which is several times as fast as through numpy.
POSE = struct.Struct("10f")
POSE_SIZE = POSE.size
AT_REST = REST_POSE.tobytes()


def grown_poses(poses: Floats, rows: int) -> tuple[bytearray, Floats]:
    """A longer copy of some poses, and the bytes that it is a view of."""
    data = bytearray(rows * POSE_SIZE)
    grown = np.frombuffer(data, np.float32).reshape(rows, 10)
    grown[: len(poses)] = poses
    return data, grown


def matrices_of(poses: Floats) -> Floats:
    """The (n, 4, 4) matrices that scale, then rotate, then move."""
    # With the objects along the last axis, each of numpy's loops is one long run.
    columns = np.ascontiguousarray(poses.T)
    x, y, z, w = columns[ROTATION]
    xx, yy, zz, xy, xz, yz, xw, yw, zw = (
        x * x, y * y, z * z, x * y, x * z, y * z, x * w, y * w, z * w
    )  # fmt: skip
    entries = np.empty((4, 4, len(poses)), np.float32)
    entries[0, :3] = 0.5 - yy - zz, xy - zw, xz + yw
    entries[1, :3] = xy + zw, 0.5 - xx - zz, yz - xw
    entries[2, :3] = xz - yw, yz + xw, 0.5 - xx - yy
    entries[:3, :3] *= 2 * columns[SCALE]
    entries[:3, 3] = columns[POSITION]
    entries[3, :3], entries[3, 3] = 0, 1
    return np.ascontiguousarray(entries.transpose(2, 0, 1))


def pose_part(part: slice, values: ArrayLike, count: int) -> Floats:
    """Some positions, rotations or scales, checked and ready to be stored."""
    array, width = np.asarray(values, np.float32), part.stop - part.start
    if array.shape not in ((width,), (count, width)):
        raise ValueError(f"{count} objects need the shape {(count, width)}, not {array.shape}")
    if part == ROTATION:
        with np.errstate(all="ignore"):
            array = array / np.sqrt(np.einsum("...i,...i", array, array))[..., None]
    if not np.isfinite(array).all():
        raise ValueError("a pose must be finite, and a rotation can't be zero")
    return array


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
