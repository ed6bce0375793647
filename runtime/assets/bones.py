"""Adds the bones of a model's import settings to its rig, and binds its meshes to them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..maths import Vec3, from_euler
from .files import Fault
from .model import Model, Part
from .rig_settings import Bone
from .rigs import MovingPart, Rig, Skeleton

MAX_BOUND_VERTICES = 500_000
MAX_BOUND_WEIGHTS = 40_000_000  # vertices times bones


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


def with_bones(model: Model, bones: Mapping[str, Bone]) -> Model:
    """A model that is still in its file's space, which has no `scale` or `up` yet."""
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
    riding = _under(skeleton, own)
    lengths = {
        numbers[name]: bones[name].length
        for name in added
        if not (bones[name].socket or riding[numbers[name]])
    }
    if lengths and not any(part.skin for part in rig.parts):
        tracks = (track for clip in rig.clips.values() for track in clip.tracks())
        animated = {track.target for track in tracks if track.part != "weight"}
        rig = _bound(rig, lengths, np.array(_under(skeleton, animated)))
    return replace(model, rig=rig)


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
    from .bone_weights import automatic_skin

    matrices = rig.skeleton.rest_matrices
    animated = [each for each in rig.parts if is_animated[each.joints].any()]
    loose: list[tuple[Part | MovingPart, np.ndarray]] = [
        (each, each.matrices) for each in rig.fixed
    ]
    for part in (each for each in rig.parts if not is_animated[each.joints].any()):
        loose.append((part, matrices[part.joints] @ part.inverse_binds))
    if not (count := sum(len(part.mesh.positions) * len(places) for part, places in loose)):
        return rig
    if count > (most := min(MAX_BOUND_VERTICES, MAX_BOUND_WEIGHTS // len(lengths))):
        raise Fault(
            f"it has {count:,} vertices, and its [bones] can deform {most:,} at most. "
            "Simplify it, or skin it in a modelling tool"
        )
    copies = [(part, place.astype(np.float64)) for part, places in loose for place in places]
    points = [part.mesh.positions @ place[:3, :3].T + place[:3, 3] for part, place in copies]
    starts = np.cumsum([0, *map(len, points)])
    triangles = [np.zeros((0, 3), np.intp)]
    for (part, place), start in zip(copies, starts, strict=False):
        if part.mesh.indices.shape[1] == 3:
            triangles.append(part.mesh.indices[:, :: -1 if np.linalg.det(place) < 0 else 1] + start)
    joints = np.array(list(lengths), np.int32)
    frames = matrices[joints].astype(np.float64)
    heads = frames[:, :3, 3]
    tails = heads + frames[:, :3, 1] * np.array(list(lengths.values()))[:, None]
    skin = automatic_skin(np.vstack(points), np.vstack(triangles), heads, tails)
    inverses = np.linalg.inv(frames)
    parts = [
        MovingPart(
            part.mesh,
            part.material,
            joints,
            (inverses @ place).astype(np.float32),
            skin.picked(slice(start, end)),
            part.targets if isinstance(part, MovingPart) else (),
        )
        for (part, place), start, end in zip(copies, starts, starts[1:], strict=False)
    ]
    return replace(rig, parts=(*animated, *parts), fixed=())
