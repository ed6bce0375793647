"""Skins a model to a skeleton, by bone heat."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ....runtime.assets.bone_weights import MAX_VERTICES, MAX_WEIGHTS, skin_along, way_out
from ....runtime.assets.deforming import skin_of
from ....runtime.assets.geometry import Numbers
from ....runtime.assets.model import Model, Part
from ....runtime.assets.rigs import Morphs, MovingPart, Rig, Skeleton, Skin
from ....runtime.assets.transforms import Doubles
from ..geometry.parts import own_parts, with_parts
from ..work import BakeError
from .painting import no_joint

_PAST_MIDDLE = 1.5  # a last bone's length, over the way to the middle of what lies beyond its joint
_SAMPLES = 5000


def deforming_joints(rig: Rig, leave_out: Collection[str] = ()) -> list[int]:
    """Those that its own skins use, or all of them if it has no skin."""
    numbers = rig.skeleton.numbers
    for name in leave_out:
        if name not in numbers:
            raise BakeError(no_joint(name, numbers))
    used = [part.joints[part.skin.joints[part.skin.weights > 0]] for part in rig.parts if part.skin]
    joints = np.unique(np.concatenate(used)).tolist() if used else numbers.values()
    return [each for each in joints if rig.skeleton.names[each] not in leave_out]


def bound(model: Model, rig: Rig, joints: Sequence[int]) -> Model:
    """Every mesh follows some of a rig's joints. It has that rig's clips, and its own morphs."""
    copies = _copies(model)
    if not copies:
        raise BakeError("the model has no mesh to skin")
    points = np.vstack([part.mesh.positions @ at[:3, :3].T + at[:3, 3] for part, at in copies])
    owners, heads, tails = _bones(rig.skeleton, joints, points[:: len(points) // _SAMPLES + 1])
    if len(points) > (most := min(MAX_VERTICES, MAX_WEIGHTS // len(owners))):
        raise BakeError(
            f"the model has {len(points):,} vertices, and this skeleton can deform {most:,} "
            "at most. Put bake.simplify before this"
        )
    whole = [(part.mesh, at, np.ones(len(part.mesh.positions), bool)) for part, at in copies]
    # A joint that is scaled to nothing at rest has no true inverse.
    inverses = np.linalg.pinv(rig.skeleton.rest_matrices[joints].astype(np.float64), 1e-12)
    parts = [
        MovingPart(
            part.mesh,
            part.material,
            np.array(joints, np.int32),
            (inverses @ at).astype(np.float32),
            _by_joint(skin, owners),
            part.targets if isinstance(part, MovingPart) else (),
        )
        for (part, at), skin in zip(copies, skin_along(whole, heads, tails), strict=True)
    ]
    if rig is not model.rig:
        rig = Rig(rig.skeleton, model.rig.morphs if model.rig else Morphs(), clips=rig.clips)
    return with_parts(replace(model, rig=rig), parts)


def _copies(model: Model) -> list[tuple[Part | MovingPart, Doubles]]:
    """Each mesh at each of its places, at rest. One with morphs stays as it was bound."""
    own = [each for each in own_parts(model) if len(each.mesh.indices)]
    return [
        (part if getattr(part, "targets", ()) else still, at.astype(np.float64))
        for part, still in zip(own, with_parts(model, own).parts, strict=True)
        for at in _places(model, part, still)
    ]


def _places(model: Model, part: Part | MovingPart, still: Part) -> np.ndarray:
    if model.rig and isinstance(part, MovingPart) and part.skin and part.targets:
        return model.rig.skeleton.rest_matrices[part.joints[:1]] @ part.inverse_binds[:1]
    return still.matrices


def _bones(
    skeleton: Skeleton, joints: Sequence[int], points: Doubles
) -> tuple[Numbers, Doubles, Doubles]:
    """Each one's place in `joints`, head and tail. A joint has one to each of its children."""
    places = skeleton.rest_matrices[joints, :3, 3].astype(np.float64)
    ranks = {joint: rank for rank, joint in enumerate(joints)}
    bones: list[tuple[int, int]] = []
    for joint, rank in ranks.items():
        above = int(skeleton.parents[joint])
        while above >= 0 and above not in ranks:
            above = int(skeleton.parents[above])
        if above >= 0:
            bones.append((ranks[above], rank))
    last = sorted({*ranks.values()} - {owner for owner, _ in bones})
    # A parent in the very place of its child, as an armature is, has no bone to it.
    bones = [(a, b) for a, b in bones if not np.allclose(places[a], places[b], 0, 1e-6)]
    owners, ends = np.array([*bones, *zip(last, last, strict=True)]).T
    heads, tails = places[owners], places[ends]
    spans = zip(heads, tails, strict=True)
    distances = np.array([np.linalg.norm(way_out(points, *span), axis=1) for span in spans])
    is_nearest = distances <= distances.min(axis=0) * 1.0001
    # Files give a last bone no length, so it reaches into what lies beyond its joint.
    for bone in range(len(bones), len(owners)):
        if len(beyond := points[is_nearest[bone]]):
            middle = (beyond.min(axis=0) + beyond.max(axis=0)) / 2
            tails[bone] += (middle - heads[bone]) * _PAST_MIDDLE
    return owners, heads, tails


def _by_joint(skin: Skin, owners: Numbers) -> Skin:
    """The weights of one joint's several bones are added up."""
    joints = owners[skin.joints]
    is_same = joints[:, :, None] == joints[:, None, :]
    is_first = is_same.argmax(axis=2) == np.arange(joints.shape[1])
    return skin_of(joints, (is_same * skin.weights[:, None]).sum(axis=2) * is_first)
