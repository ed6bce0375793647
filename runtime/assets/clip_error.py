"""Bounds how far a change to a clip moves any of a rig's vertices, in the model's space.

Each joint has a box, in its own space, round every vertex that it has any weight on. A skinned
vertex is an average of points in such boxes, so it strays no further than their corners do.
"""

import itertools
import weakref
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .clip_curves import lengths
from .rigs import MovingPart, Rig
from .transforms import Doubles

_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3))).T
_BARE_JOINT = 0.08  # of the figure's size: half the box of a joint that moves no vertex here
_CAMERA = 5.0  # metres, likewise: what a camera or light points at is further off


class Placed(NamedTuple):
    """Some moments of a clip."""

    matrices: Doubles  # (joints, times, 3, 4), in the model's space
    weights: Doubles  # (morphs, times)


class Gauge:
    """Measures on one rig, whose morphs are driven no further than `heaviest`."""

    def __init__(self, rig: Rig, heaviest: float) -> None:
        self._skeleton = rig.skeleton
        boxes, swell, self._morphs = extents_of(rig)
        halves = (boxes[1] - boxes[0]) / 2 + heaviest * swell[:, None]
        corners = boxes.mean(axis=0)[:, :, None] + halves[:, :, None] * _CORNERS
        self._corners = np.concatenate([corners, np.ones((len(corners), 1, 8))], axis=1)

    def placed(self, joints: Doubles, weights: Doubles) -> Placed:
        """From each joint's ten numbers, as (joints, 10, times)."""
        found = np.empty((len(joints), 3, 4, joints.shape[2]))
        x, y, z, w = joints[:, 3:7].swapaxes(0, 1)
        xx, yy, zz, xy, xz, yz, xw, yw, zw = (
            x * x,
            y * y,
            z * z,
            x * y,
            x * z,
            y * z,
            x * w,
            y * w,
            z * w,
        )
        rows = [[0.5 - yy - zz, xy - zw, xz + yw], [xy + zw, 0.5 - xx - zz, yz - xw]]
        rows.append([xz - yw, yz + xw, 0.5 - xx - yy])
        found[:, :, :3] = np.array(rows).transpose(2, 0, 1, 3) * (2 * joints[:, None, 7:])
        found[:, :, 3] = joints[:, :3]
        for joint, parent in enumerate(self._skeleton.parents.tolist()):
            above = self._skeleton.base[:3, :, None] if parent < 0 else found[parent]
            found[joint] = np.einsum("ijt,jkt->ikt", above[:, :3], found[joint])
            found[joint, :, 3] += above[:, 3]
        return Placed(found.transpose(0, 3, 1, 2), weights)

    def errors(self, true: Placed, near: Placed) -> Doubles:
        """For each joint, the furthest that it leads a vertex astray."""
        apart = (true.matrices - near.matrices).transpose(0, 2, 3, 1)
        strayed = self._corners.swapaxes(1, 2)[:, None] @ apart
        found = np.sqrt(np.einsum("jict,jict->jct", strayed, strayed).max(axis=1))
        if len(morphed := np.flatnonzero(self._morphs.any(axis=1))):
            slips = self._morphs[morphed] @ np.abs(true.weights - near.weights)
            found[morphed] += slips * _stretch(near.matrices[morphed, ..., :3])
        return found.max(axis=1)

    def levers(self, true: Placed) -> dict[str, Doubles]:
        """About how far a vertex moves for each unit of each part of each joint or morph."""
        parents, axes = self._skeleton.parents, true.matrices[..., :3]
        corners = (true.matrices @ self._corners[:, None]).swapaxes(2, 3)
        reach, below, above = np.zeros(len(parents)), *[np.arange(len(parents))] * 2
        while len(below):
            far = lengths(corners[below] - true.matrices[above, :, None, :, 3]).max(axis=(1, 2))
            np.maximum.at(reach, above, far)
            below, above = below[parents[above] >= 0], parents[above][parents[above] >= 0]
        scales = np.append(_stretch(axes).max(axis=1), _stretch(self._skeleton.base[:3, :3]))
        return {
            "position": scales[parents],
            "rotation": 2 * reach,
            "scale": reach * scales[parents] / np.maximum(scales[:-1], 1e-30),
            "weight": (self._morphs * scales[:-1, None]).max(axis=0),
        }

    def worst_beneath(self, errors: Doubles) -> tuple[Doubles, Doubles]:
        """For each joint and each morph, the largest joint's error that it has a hand in."""
        worst = np.append(errors, 0)
        for joint in range(len(errors) - 1, -1, -1):
            parent = self._skeleton.parents[joint]
            worst[parent] = max(worst[parent], worst[joint])
        return worst[:-1], ((self._morphs > 0) * errors[:, None]).max(axis=0)


class _Extents(NamedTuple):
    """All in each joint's own space."""

    boxes: Doubles  # (2, joints, 3): the lowest and highest corners, with no morph
    swell: Doubles  # (joints,): the furthest that all morphs together move one of its vertices
    morphs: Doubles  # (joints, morphs): and that each does


_EXTENTS: "weakref.WeakKeyDictionary[Rig, _Extents]" = weakref.WeakKeyDictionary()


def extents_of(rig: Rig) -> _Extents:
    """All that a gauge knows of a rig's meshes, cameras and lights."""
    if rig not in _EXTENTS:
        _EXTENTS[rig] = _extents(rig)
    return _EXTENTS[rig]


def _extents(rig: Rig) -> _Extents:
    count, rests = len(rig.skeleton.names), rig.skeleton.rest_matrices.astype(np.float64)
    boxes = np.full((2, count, 3), np.inf) * [[[1]], [[-1]]]
    found = _Extents(boxes, np.zeros(count), np.zeros((count, len(rig.morphs.names))))
    for part in rig.parts:
        _include(found, part)
    is_bare = boxes[0, :, 0] == np.inf
    boxes[:, is_bare] = 0
    spots = np.einsum("jab,cjb->cja", rests[:, :3, :3], boxes) + rests[:, :3, 3]
    margin = _BARE_JOINT * (np.ptp(spots, axis=(0, 1)).max() or 1.0)
    halves = np.where(is_bare, margin, 0)
    halves[[*rig.cameras.values(), *rig.lights.values()]] = _CAMERA
    scales = _stretch(rests[:, :3, :3])
    scales[scales < 1e-12] = 1
    for joint in np.flatnonzero(halves):
        half = halves[joint] / scales[joint]
        boxes[:, joint] = np.minimum(boxes[0, joint], -half), np.maximum(boxes[1, joint], half)
    found.morphs[0, ~found.morphs.any(axis=0)] = margin / scales[0]
    return found


def _include(extents: _Extents, part: MovingPart) -> None:
    positions, skin = part.mesh.positions, part.skin
    if not len(positions):
        return
    stretches, swell = _stretch(part.inverse_binds[:, :3, :3]), np.zeros(len(positions))
    morphed = np.zeros((len(part.joints), extents.morphs.shape[1]))
    for target in part.targets:
        moves = lengths(target.positions)
        swell[target.vertices] += moves
        used = np.unique(skin.joints[target.vertices]) if skin else slice(None)
        morphed[used, target.slot] += moves.max(initial=0)
    if skin:
        vertices, columns = np.nonzero(skin.weights)
        owners = skin.joints[vertices, columns]
        ends = np.cumsum(np.bincount(owners, minlength=len(part.joints)))
        groups = np.split(vertices[np.argsort(owners, kind="stable")], ends[:-1])
    else:
        positions = np.where(_CORNERS.T > 0, part.mesh.box[1], part.mesh.box[0])
        swell, groups = np.full(8, swell.max()), [np.arange(8)] * len(part.joints)
    for place, (joint, group) in enumerate(zip(part.joints.tolist(), groups, strict=True)):
        if len(group):
            bind, box = part.inverse_binds[place], extents.boxes[:, joint]
            own = bind[:3, :3] @ positions[group].T + bind[:3, 3:]
            box[:] = np.minimum(box[0], own.min(axis=1)), np.maximum(box[1], own.max(axis=1))
            extents.swell[joint] = max(extents.swell[joint], swell[group].max() * stretches[place])
            extents.morphs[joint] = np.maximum(
                extents.morphs[joint], morphed[place] * stretches[place]
            )


def _stretch(axes: NDArray[np.floating]) -> Doubles:
    """No less than the most that each 3 by 3 matrix lengthens anything, and exact with no shear."""
    return np.sqrt(np.abs(axes.swapaxes(-1, -2) @ axes).sum(axis=-1).max(axis=-1))
