"""Adds the bones of a model's import settings to its rig, and binds its meshes to them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..maths import Vec3, from_euler
from .levels import Level
from .model import Model, Part
from .rig_settings import Bone
from .rigs import MovingPart, Rig, Skeleton


def bones_that_fit(bones: Mapping[str, Bone], joints: Collection[str]) -> list[str]:
    """Parents first. The rest have the name of one of the file's joints, or no parent there."""
    children: dict[str | None, list[str]] = {}
    for name, bone in bones.items():
        if name not in joints:
            children.setdefault(None if bone.parent in joints else bone.parent, []).append(name)
    order, waiting = [], children.get(None, [])[::-1]
    while waiting:
        order.append(name := waiting.pop())
        waiting += children.get(name, [])[::-1]
    return order


def sockets_among(bones: Mapping[str, Bone], joints: Collection[str]) -> set[str]:
    """Those that say so. Below the file's joints, one that doesn't say is like its parent."""
    riding, sockets = set(joints), set(joints)
    for name in bones_that_fit(bones, joints):
        bone = bones[name]
        if bone.parent in riding:
            riding.add(name)
        if bone.socket or (bone.socket is None and name in riding and bone.parent in sockets):
            sockets.add(name)
    return sockets - set(joints)


def with_bones(model: Model, bones: Mapping[str, Bone]) -> Model:
    """A model that is still in its file's space, which has no `scale` or `up` yet."""
    if detail := model.detail:
        levels = (Level.of(e.name, with_bones(e.model(model), bones)) for e in detail.levels)
        boned = with_bones(replace(model, detail=None), bones)
        return replace(boned, detail=replace(detail, levels=tuple(levels)))
    rig = model.rig
    own = rig.skeleton.numbers if rig else {}
    if not (added := bones_that_fit(bones, own)):
        return model
    names = (*own, *added)
    numbers = {name: number for number, name in enumerate(names)}
    parents = np.array([numbers.get(bones[name].parent or "", -1) for name in added], np.int32)
    rest = np.array([_rest_of(bones[name]) for name in added], np.float32)
    if rig:
        parents, rest = (
            np.append(rig.skeleton.parents, parents),
            np.vstack([rig.skeleton.rest, rest]),
        )
    skeleton = Skeleton(names, parents, rest)
    rig = replace(rig, skeleton=skeleton) if rig else Rig(skeleton, fixed=model.parts)
    for joint, lengths in _deforming(skeleton, added, bones, sockets_among(bones, own)).items():
        if joint >= 0:
            from .bone_sharing import shared_out

            rig = shared_out(rig, joint, lengths)
        elif not any(part.skin for part in rig.parts):
            tracks = (track for clip in rig.clips.values() for track in clip.tracks())
            animated = {track.target for track in tracks if track.part != "weight"}
            rig = _bound(rig, lengths, np.array(_under(skeleton, animated)))
    return replace(model, rig=rig)


def with_clips_of(plain: Model, boned: Model) -> Model:
    """A model with its added bones, and the finished clips of the same model without them."""
    if not (plain.rig and (rig := boned.rig)):
        return boned
    clips = {name: clip.on(rig.skeleton) for name, clip in plain.rig.clips.items()}
    return replace(boned, rig=replace(rig, clips=clips))


def _deforming(
    skeleton: Skeleton, added: Sequence[str], bones: Mapping[str, Bone], sockets: Collection[str]
) -> dict[int, dict[int, float]]:
    """The lengths of those that aren't sockets, by the file's joint that they hang from, or -1."""
    found, tops = dict[int, dict[int, float]](), dict[int, int]()
    for name in added:
        parent = int(skeleton.parents[number := skeleton.numbers[name]])
        tops[number] = tops.get(parent, parent)
        if name not in sockets:
            found.setdefault(tops[number], {})[number] = bones[name].length
    return dict(sorted(found.items()))


def _rest_of(bone: Bone) -> Sequence[float]:
    turn = from_euler(Vec3(*bone.rotation))
    return *bone.position, turn.x, turn.y, turn.z, turn.w, 1, 1, 1


def _under(skeleton: Skeleton, tops: Collection[str]) -> list[bool]:
    """Whether each joint is one of some, or below one."""
    found: list[bool] = []
    for name, parent in zip(skeleton.names, skeleton.parents.tolist(), strict=True):
        found.append(name in tops or (parent >= 0 and found[parent]))
    return found


def _bound(rig: Rig, lengths: Mapping[int, float], is_animated: np.ndarray) -> Rig:
    """Each copy of a mesh that no clip moves becomes a part with a skin of its own."""
    from .bone_weights import require_few, skin_along

    matrices = rig.skeleton.rest_matrices
    animated = [each for each in rig.parts if is_animated[each.joints].any()]
    loose: list[tuple[Part | MovingPart, np.ndarray]] = [
        (each, each.matrices) for each in rig.fixed
    ]
    for part in (each for each in rig.parts if not is_animated[each.joints].any()):
        loose.append((part, matrices[part.joints] @ part.inverse_binds))
    if not (count := sum(len(part.mesh.positions) * len(places) for part, places in loose)):
        return rig
    require_few(count, len(lengths))
    copies = [(part, place.astype(np.float64)) for part, places in loose for place in places]
    joints = np.array(list(lengths), np.int32)
    frames = matrices[joints].astype(np.float64)
    heads = frames[:, :3, 3]
    tails = heads + frames[:, :3, 1] * np.array(list(lengths.values()))[:, None]
    whole = [(part.mesh, place, np.ones(len(part.mesh.positions), bool)) for part, place in copies]
    inverses = np.linalg.inv(frames)
    parts = [
        MovingPart(
            part.mesh,
            part.material,
            joints,
            (inverses @ place).astype(np.float32),
            skin,
            part.targets if isinstance(part, MovingPart) else (),
        )
        for (part, place), skin in zip(copies, skin_along(whole, heads, tails), strict=True)
    ]
    return replace(rig, parts=(*animated, *parts), fixed=())
