"""Boxes round a rig's parts in any pose, found without touching a vertex.

A skinned vertex is a mean of where its joints would each put it. So it lies within the bounds of
some boxes: one for each joint, round all the vertices that it moves.
"""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..assets.model import Floats, placed_corners
from ..assets.rigs import MovingPart, Rig
from .deformers import Deformers, morphed


class PosedBoxes:
    """Its methods take `Deformers.places` and the morphs' weights. The rig must have parts."""

    def __init__(self, rig: Rig, deformers: Deformers) -> None:
        used, boxes = zip(*map(_boxes_by_joint, rig.parts), strict=True)
        starts = (each.places.start for each in deformers.parts)
        self._places = np.concatenate([a + b for a, b in zip(starts, used, strict=True)])
        counts = np.array([len(each) for each in used], np.intp)
        self._owners = np.repeat(np.arange(len(counts)), counts)
        self._firsts = counts.cumsum() - counts
        self._boxes = np.concatenate(boxes)
        # The least and the most that each morph adds to each part.
        self._offsets = np.zeros((len(rig.morphs.names), len(counts), 2, 3), np.float32)
        for number, part in enumerate(rig.parts):
            for target in part.targets:
                moves = target.positions
                span = moves.min(axis=0, initial=0), moves.max(axis=0, initial=0)
                self._offsets[target.slot, number] += span

    def of_parts(self, places: Floats, morphs: Floats) -> Floats:
        """(poses, parts, 2, 3): the lowest and highest corners, in the model's space."""
        boxes, matrices = self._morphed(morphs), places.take(self._places, axis=1)
        low, high = boxes[:, :, 0], boxes[:, :, 1]
        middle, half, turns = (low + high) / 2, (high - low) / 2, matrices[:, :, :3, :3]
        middle = (turns @ middle[..., None])[..., 0] + matrices[:, :, :3, 3]
        half = (np.abs(turns) @ half[..., None])[..., 0]
        lows = np.minimum.reduceat(middle - half, self._firsts, axis=1)
        return np.stack([lows, np.maximum.reduceat(middle + half, self._firsts, axis=1)], axis=2)

    def corners(self, places: Floats, morphs: Floats) -> Floats:
        """Points whose hull holds every pose, more tightly than those boxes do."""
        matrices = places.take(self._places, axis=1)
        boxes = np.broadcast_to(self._morphed(morphs), (*matrices.shape[:2], 2, 3))
        sides = boxes.reshape(-1, 2, 1, 3).swapaxes(0, 1)
        return placed_corners(sides, matrices.reshape(-1, 4, 4))

    def _morphed(self, morphs: Floats) -> Floats:
        if not morphs.any():
            return self._boxes[None]
        swell = np.tensordot(np.maximum(morphs, 0), self._offsets, 1)
        swell += np.tensordot(np.minimum(morphs, 0), self._offsets, 1)[:, :, ::-1]
        return self._boxes + swell[:, self._owners]


def _boxes_by_joint(part: MovingPart) -> tuple[NDArray[Any], Floats]:
    """Those of its joints that move anything, and the box round what each moves."""
    if part.skin is None:
        return np.arange(len(part.joints)), np.tile(part.mesh.box, (len(part.joints), 1, 1))
    vertices, columns = part.skin.weights.nonzero()
    joints = part.skin.joints[vertices, columns]
    order = joints.argsort(kind="stable")
    used, firsts = np.unique(joints[order], return_index=True)
    points = part.mesh.positions[vertices[order]]
    sides = np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)
    return used.astype(np.intp), np.stack(sides, axis=1)


def points_reached(rig: Rig, joints: Floats, morphs: Floats) -> Floats:
    """Points whose hull holds a model in all of some poses, in its own space."""
    points = [np.zeros((0, 3), np.float32), *(part.corners() for part in rig.fixed)]
    # Morphs that each move their own vertices add up to boxes that are far too large.
    measured = [part for part in rig.parts if part.targets and not part.skin]
    for part in measured:
        for places, weights in zip(
            joints[:, part.joints] @ part.inverse_binds, morphs, strict=True
        ):
            axes = morphed(part, weights).T.copy()
            points.append(placed_corners(np.array([axes.min(axis=1), axes.max(axis=1)]), places))
    if others := tuple(part for part in rig.parts if part not in measured):
        deformers = Deformers(rest := dataclasses.replace(rig, parts=others))
        points.append(PosedBoxes(rest, deformers).corners(deformers.places(joints), morphs))
    return np.concatenate(points)
