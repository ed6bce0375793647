"""Rigs made in memory, for tests of the maths on poses."""

import numpy as np

from support.gltf_formulas import model_matrices, sample
from wirework.runtime.animation.poses import Body
from wirework.runtime.assets.clips import COLUMNS
from wirework.runtime.assets.rigs import Morphs, Rig, Skeleton

STILL = (0, 0, 0, 1)
_KINDS = {"step": "STEP", "linear": "LINEAR", "cubic": "CUBICSPLINE"}


def joint(parent=None, position=(0, 0, 0), rotation=STILL, scale=1):
    return parent, [*position, *rotation, *np.broadcast_to(scale, 3)]


def body_of(joints, morphs=None, base=None):
    """`joints` is {name: joint(…)}, and `morphs` is {name: its weight at rest}."""
    names, morphs = tuple(joints), morphs or {}
    parents = [-1 if parent is None else names.index(parent) for parent, _ in joints.values()]
    rest = np.array([each for _, each in joints.values()], np.float32)
    base = np.array(np.eye(4) if base is None else base, np.float32)
    skeleton = Skeleton(names, np.array(parents, np.int32), rest, base)
    return Body(Rig(skeleton, Morphs(tuple(morphs), np.array([*morphs.values()], np.float32))))


def random_turns(random, *shape):
    turns = random.normal(size=(*shape, 4))
    return turns / np.linalg.norm(turns, axis=-1, keepdims=True)


def by_the_specification(track, time):
    kind, is_rotation = _KINDS[track.interpolation], track.part == "rotation"
    return sample(track.times, track.values, kind, time, is_rotation)


def posed_plainly(rig, tracks, time):
    """Each joint's matrix and each morph's weight, by the specification."""
    skeleton, weights = rig.skeleton, rig.morphs.rest.astype(float)
    joints = skeleton.rest.astype(float)
    for track in tracks:
        value = by_the_specification(track, time)
        if track.part == "weight":
            weights[rig.morphs.names.index(track.target)] = value[0]
        else:
            joints[skeleton.numbers[track.target], COLUMNS[track.part]] = value
    return model_matrices(joints, skeleton.parents, skeleton.base), weights


def same_turns(one, other, within=1e-6):
    """Whether quaternions are the same but for their signs."""
    one, other = np.asarray(one), np.asarray(other)
    return np.minimum(abs(one - other).max(axis=-1), abs(one + other).max(axis=-1)).max() < within
