"""Turns joints towards points in the model's space: two-bone IK, and look-at.

Joints are places in the skeleton. A point or a weight is one for all, or one for each character.
A target that isn't a number leaves its character alone.
"""

import itertools
import math
import weakref
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..assets.transforms import Doubles
from ..crowds.kernels import kernel
from . import reaching_kernels
from .poses import Body, Pose, column, require_whole

_reach, _look = kernel(reaching_kernels.reach), kernel(reaching_kernels.look)


def reach(
    pose: Pose,
    limb: Sequence[int],
    targets: ArrayLike,
    poles: ArrayLike | None = None,
    weight: ArrayLike = 1.0,
    keep_end: bool = False,
) -> Pose:
    """Puts the end of a limb (upper, middle, end) on the target, or as near as it can get.

    The middle joint bends towards the pole, or with none, the way that it bent already. With
    `keep_end` the end keeps its direction in the model's space, as a foot on the ground should.
    """
    line, count, joints = _line(pose, tuple(limb)), len(pose.joints), pose.joints.copy()
    upper, middle, _ = line.levels.tolist()
    points = (
        line.points(targets, count),
        np.empty((0, 3)) if poles is None else line.points(poles, count),
    )
    _reach(joints, line.columns, upper, middle, *points, column(weight, count), bool(keep_end))
    return Pose(pose.body, joints, pose.morphs)


def look_at(
    pose: Pose,
    chain: Sequence[int],
    targets: ArrayLike,
    weight: ArrayLike = 1.0,
    forward: Sequence[float] = (0.0, 0.0, 1.0),
    yaw_limit: float = math.pi / 2,
    pitch_limit: float = math.pi / 3,
) -> Pose:
    """Turns the last of some joints to face the target, and shares the turn among them all.

    `forward` is the way that it faces in the model's space at rest. The limits are radians to
    either side of the way that it faces in the pose.
    """
    line, count, joints = _line(pose, tuple(chain)), len(pose.joints), pose.joints.copy()
    gaze, up = tuple((line.into_last @ forward).tolist()), line.up
    rows = line.points(targets, count), column(weight, count)
    _look(joints, line.columns, line.levels, *rows, gaze, up, float(yaw_limit), float(pitch_limit))
    return Pose(pose.body, joints, pose.morphs)


class _Line(NamedTuple):
    columns: NDArray[np.int64]  # in the pose, of each joint from a root down to the last
    levels: NDArray[np.int64]  # the places among those of the joints that were asked for
    into_root: NDArray[np.floating]  # from the model's space
    into_last: NDArray[np.floating]  # likewise, for directions, at rest
    up: tuple[float, float, float]

    def points(self, points: ArrayLike, count: int) -> Doubles:
        # Not a matrix product, whose rounding can depend on how many rows there are.
        found = np.empty((count, 3))
        found[:] = points
        return (
            np.einsum("ij,kj->ik", found, self.into_root[:3, :3], order="C") + self.into_root[:3, 3]
        )


_LINES = weakref.WeakKeyDictionary[Body, dict[tuple[int, ...], _Line]]()


def _line(pose: Pose, joints: tuple[int, ...]) -> _Line:
    require_whole(pose)
    if joints not in (known := _LINES.setdefault(pose.body, {})):
        known[joints] = _new_line(pose.body, joints)
    return known[joints]


def _new_line(body: Body, joints: tuple[int, ...]) -> _Line:
    names, line = body.skeleton.names, body.line_to(joints[-1])
    if body.places[joints[-1]] < 0:
        raise LookupError(f"the pose doesn't have the joint {names[joints[-1]]!r}")
    for above, below in itertools.pairwise(joints):
        if above not in body.line_to(below)[:-1]:
            raise ValueError(f"the joint {names[below]!r} doesn't hang from {names[above]!r}")
    into_root = np.linalg.pinv(body.base.astype(np.float64))
    into_last = np.linalg.pinv(body.skeleton.rest_matrices[joints[-1], :3, :3].astype(np.float64))
    x, y, z = (into_root[:3, 1] / np.linalg.norm(into_root[:3, 1])).tolist()
    levels = np.array([line.index(joint) for joint in joints], np.int64)
    return _Line(body.places[line].astype(np.int64), levels, into_root, into_last, (x, y, z))
