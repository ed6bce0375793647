"""Poses of n characters at once: blending them, and where they put each joint.

No function changes a pose that it is given, and a row never depends on the others. Wherever a
number is asked for, one for all or one for each character will do.
"""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..assets.model import Floats
from ..assets.rigs import Joints, Rig
from ..crowds.kernels import kernel, uncompiled
from ..spelling import nearest
from . import kernels

_mix, _place = kernel(kernels.mix), kernel(kernels.place)


class Body:
    """The joints and morphs that a pose has: all of a rig's, or a chain that `only` picks.

    Joints are always named by their places in the whole skeleton. `places` gives a pose's columns.
    """

    def __init__(self, rig: Rig, joints: Joints | None = None, whole: "Body | None" = None) -> None:
        skeleton = rig.skeleton
        self.rig, self.skeleton, self.whole = rig, skeleton, whole or self
        self.joints = np.arange(len(skeleton.names), dtype=np.int32) if joints is None else joints
        self.places = np.full(len(skeleton.names) + 1, -1, np.int32)  # the last is for -1
        self.places[self.joints] = np.arange(len(self.joints))
        self.parents = self.places[skeleton.parents[self.joints]]
        self.rest = np.array(skeleton.rest[self.joints], np.float32)
        self.rest_morphs = np.array(rig.morphs.rest[: 0 if whole else None], np.float32)
        self.base = np.array(skeleton.base, np.float32, order="C")
        self._chains: dict[frozenset[int], Body] = {}

    def only(self, joints: Iterable[int]) -> "Body":
        """The chain of some joints and their ancestors, with no morphs. It is made once."""
        wanted, chains = frozenset(joints), self.whole._chains
        if wanted not in chains:
            every = {above for joint in wanted for above in self.line_to(joint)}
            chains[wanted] = Body(self.rig, np.array(sorted(every), np.int32), self.whole)
        return chains[wanted]

    def line_to(self, joint: int) -> list[int]:
        """A joint's ancestors, from the root down, and then itself."""
        line = [joint]
        while (parent := int(self.skeleton.parents[line[-1]])) >= 0:
            line.append(parent)
        return line[::-1]

    def joint(self, name: str) -> int:
        """A joint's place in the skeleton. Its namespace may be left out. Raises LookupError."""
        if (found := self._finder.find(name)) is None:
            close = nearest(name, [*map(bare, self.skeleton.names)])
            hint = f": did you mean {close!r}?" if close else ""
            raise LookupError(f"the model has no joint {name!r}{hint}")
        return found

    @functools.cached_property
    def _rest_matrices(self) -> Floats:
        with uncompiled():
            return matrices(rest_pose(self, 1))

    @functools.cached_property
    def _finder(self) -> "Finder":
        return Finder(self.skeleton.names)

    @functools.cached_property
    def _unmasked(self) -> Floats:
        return np.ones(len(self.joints) + len(self.rest_morphs), np.float32)


class Pose(NamedTuple):
    body: Body
    joints: Floats  # (n, joints, 10), each in its parent's space: position, quaternion xyzw, scale
    morphs: Floats  # (n, morphs)


class Mask:
    """How much of a blend each joint and morph takes. Raises LookupError for an unknown name.

    A joint that isn't named takes its parent's share. A root or a morph takes `others`.
    """

    def __init__(self, body: Body, shares: Mapping[str, float], others: float = 0.0) -> None:
        morphs = body.rig.morphs.names
        joints = [name for name in shares if name in body.skeleton.numbers or name not in morphs]
        named = {body.joint(name): shares[name] for name in joints}
        self.joints = np.empty(len(body.skeleton.names), np.float32)
        for joint, parent in enumerate(body.skeleton.parents.tolist()):
            self.joints[joint] = named.get(joint, others if parent < 0 else self.joints[parent])
        self.morphs = np.array([shares.get(name, others) for name in morphs], np.float32)
        self._by_body: dict[Body, Floats] = {}

    def over(self, body: Body) -> Floats:
        """The shares of a body's joints, and then of its morphs."""
        if body not in self._by_body:
            morphs = self.morphs[: len(body.rest_morphs)]
            self._by_body[body] = np.concatenate([self.joints[body.joints], morphs])
        return self._by_body[body]


def rest_pose(body: Body, count: int) -> Pose:
    return Pose(body, body.rest[None].repeat(count, 0), body.rest_morphs[None].repeat(count, 0))


def blend(first: Pose, second: Pose, share: ArrayLike, mask: Mask | None = None) -> Pose:
    """The first at a share of 0 or less, and the second at 1 or more."""
    return _mixed(first, second, second, share, mask, False)


def blend_many(poses: Sequence[Pose], weights: Sequence[ArrayLike]) -> Pose:
    """Each by its share of the weights' sum. Where that is zero, the first."""
    found, total = poses[0], column(weights[0], len(poses[0].joints))
    for pose, weight in zip(poses[1:], weights[1:], strict=True):
        total = total + column(weight, len(total))
        found = blend(found, pose, np.divide(weight, np.maximum(total, 1e-300)))
    return found


def add(
    base: Pose, layer: Pose, reference: Pose, amount: ArrayLike = 1.0, mask: Mask | None = None
) -> Pose:
    """Lays on the base how the layer differs from the reference, in each joint's own space.

    The reference may have one row, for all. The amount may be negative, or more than 1.
    """
    return _mixed(base, layer, reference, amount, mask, True)


def matrices(pose: Pose) -> Floats:
    """Each joint in the model's space, for column vectors: (n, joints, 4, 4)."""
    require_whole(pose)
    found = np.empty((*pose.joints.shape[:2], 4, 4), np.float32)
    _place(pose.joints, pose.body.parents, pose.body.base, found)
    return found


def require_whole(pose: Pose) -> None:
    """Kernels check no index, so a pose that a user's node has made must be of the right shape."""
    body, joints, morphs = pose
    if joints.shape[1:] != body.rest.shape or morphs.shape != (len(joints), len(body.rest_morphs)):
        raise ValueError(
            f"a pose of this body has joints of shape (n, {len(body.rest)}, 10) and morphs of "
            f"(n, {len(body.rest_morphs)}), not {joints.shape} and {morphs.shape}"
        )


def column(numbers: ArrayLike, count: int) -> NDArray[np.float64]:
    """One number or `count` of them, as kernels take them."""
    found = np.empty(count)
    found[:] = numbers
    return found


def bare(name: str) -> str:
    """A name without the namespace or path that exporters put before it."""
    return name.rpartition(":")[2].rpartition("|")[2].removeprefix("mixamorig").lstrip("_") or name


class Finder:
    """Finds a name's place: as it is, or else whatever its namespace and case, if just one fits."""

    def __init__(self, names: Sequence[str]) -> None:
        self._exact = {name: place for place, name in enumerate(names)}
        self._loose: dict[str, int | None] = {}
        for place, name in enumerate(names):
            key = bare(name).casefold()
            self._loose[key] = None if key in self._loose else place

    def find(self, name: str) -> int | None:
        return self._exact[name] if name in self._exact else self._loose.get(bare(name).casefold())


def _mixed(
    first: Pose, second: Pose, third: Pose, share: Any, mask: Mask | None, is_added: bool
) -> Pose:
    body, count = first.body, len(first.joints)
    if second.body is not body or third.body is not body:
        raise ValueError("poses of different bodies can't be blended")
    if len(second.joints) != count or len(third.joints) not in (1, count):
        raise ValueError("poses of different numbers of characters can't be blended")
    for pose in (first, second, third) if is_added else (first, second):
        require_whole(pose)
    found = Pose(body, first.joints.copy(), first.morphs.copy())
    shares = body._unmasked if mask is None else mask.over(body)
    rest = body.rest[None]
    _mix(*found[1:], *second[1:], *third[1:], rest, column(share, count), shares, is_added)
    return found
