"""Between PyGLM's values, numpy's arrays and rapier's."""

import struct
from collections.abc import Iterable
from typing import Any

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray

from ...errors import WireworkError
from ...maths import Quat, Vec3, triple

# rapier has no call that reads many bodies. Its values' bytes are quickest to join: each is a
# header of two words, and then float32s, little-endian on every platform since it is bincode.
_HEADER = 2
_SEVEN = struct.Struct("<7f").unpack_from


def vector(value: Any) -> Vec3:
    """From a vector or a point of rapier's."""
    return Vec3(*value.to_tuple())


def quaternion(value: rapier.Rotation3) -> Quat:
    """From a rotation of rapier's."""
    x, y, z, w = value.to_tuple()
    return Quat(w, x, y, z)


def isometry(position: Vec3, rotation: Quat) -> rapier.Isometry3:
    """rapier's pose."""
    return rapier.Isometry3(triple(position), (rotation.x, rotation.y, rotation.z, rotation.w))


def pose_numbers(pose: rapier.Isometry3) -> tuple[float, ...]:
    """A position, and then a rotation as x, y, z and w."""
    i, j, k, w, x, y, z = _SEVEN(pose.to_bytes(), 4 * _HEADER)
    return x, y, z, i, j, k, w


def vector_rows(values: Iterable[Any], kind: Any = rapier.Vec3) -> NDArray[np.float32]:
    """Many vectors, or points, as an (n, 3) array."""
    return _rows(map(kind.to_bytes, values), 3)


def pose_rows(poses: Iterable[rapier.Isometry3]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The (n, 3) positions and the (n, 4) rotations, as x, y, z and w, of many poses."""
    rows = _rows(map(rapier.Isometry3.to_bytes, poses), 7)
    return rows[:, 4:], rows[:, :4]


def _rows(blobs: Iterable[bytes], width: int) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(blobs), "<f4").reshape(-1, _HEADER + width)[:, _HEADER:]


def check_layout() -> None:
    """The version is pinned, but another may have been installed over it."""
    known = rapier.Isometry3((1, 2, 3), (0, 1, 0, 0)), rapier.Vec3(4, 5, 6), rapier.Point3(7, 8, 9)
    found = [each.to_bytes()[4 * _HEADER :] for each in known]
    numbers = [0, 1, 0, 0, 1, 2, 3], [4, 5, 6], [7, 8, 9]
    if found != [np.array(each, "<f4").tobytes() for each in numbers]:
        raise WireworkError(
            f"Wirework can't read the poses of rapier3d {rapier.__version__}. "
            "Install Wirework again, which brings the version that it needs"
        )
