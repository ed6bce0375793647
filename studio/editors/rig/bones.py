"""Changes to the bones that a model's import settings add. Each raises `EditError` to refuse."""

import dataclasses
import itertools
import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ....graphs import EditError
from ....runtime.assets.rig_settings import Bone, Three
from ...assets.settings_edits import with_value
from ..scene.poses import Pose
from ..scene.space import AXES, Array, Numbers, about, angles_of, placed, size_of, unit, vector
from .models import Armature, pose_of_bone

Bones = Mapping[str, Bone]

_LONGEST_NAME = 80


def free_name(armature: Armature, wanted: str = "bone") -> str:
    """After `tail` and `tail_2` comes `tail_3`."""
    stem = re.sub(r"_\d+$", "", wanted)
    names = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in armature.numbers)


def space_of(armature: Armature, parent: str | None) -> Array:
    """From that of a joint's children to the model's, at rest."""
    return armature.matrices({})[armature.numbers[parent]] if parent else armature.base


def tip_of(armature: Armature, joint: str) -> Array:
    """Where a new bone starts from a joint, in the model's space."""
    length = armature.added[joint].length if joint in armature.added else 0
    return placed(space_of(armature, joint), vector([0, length, 0]))


def between(armature: Armature, parent: str | None, head: Array, tail: Array) -> Bone:
    """A bone from one point of the model's space to another, twisted no more than it must be."""
    start, end = placed(np.linalg.inv(space_of(armature, parent)), vector([head, tail]))
    if not (way := unit(end - start)).any():
        raise EditError("A bone needs some length. Click further from its start.")
    axis = unit(np.cross(AXES[1], way))
    turn = about(axis if axis.any() else AXES[0], np.degrees(np.arccos(way[1].clip(-1, 1))))
    return placed_at(Bone(parent), Pose(start, turn, np.ones(3)), size_of(end - start))


def extruded(armature: Armature, parent: str) -> Bone:
    """One that goes on from a joint as that came."""
    if bone := armature.added.get(parent):
        return Bone(parent, (0, bone.length, 0), length=bone.length, socket=bone.socket)
    head, above = tip_of(armature, parent), armature.parent(parent)
    way = head - tip_of(armature, above) if above else np.zeros(3)
    return between(armature, parent, head, head + (way if way.any() else AXES[1] * 0.2) / 2)


def placed_at(bone: Bone, pose: Pose, length: float) -> Bone:
    """With its numbers as a person would type them."""
    digits = 4 - int(np.floor(np.log10(length or 1)))
    position = _three(pose.position, digits)
    rotation = _three(angles_of(pose.turn, vector(bone.rotation)), 2)
    length = round(float(length), digits)
    return dataclasses.replace(bone, position=position, rotation=rotation, length=length)


def reshaped(bones: Bones, poses: Mapping[str, Pose]) -> dict[str, Bone]:
    """A pose's scale along Y is that of the length. Children at the tip stay at the tip."""
    new = dict(bones)
    for name, pose in poses.items():
        new[name] = placed_at(bones[name], pose, bones[name].length * abs(pose.scale[1]))
    for name, bone in new.items():
        if (parent := bone.parent) and parent in poses and name not in poses:
            length = bones[parent].length
            if np.allclose(bone.position, (0, length, 0), atol=length / 100):
                new[name] = dataclasses.replace(bone, position=(0, new[parent].length, 0))
    return new


def removed(bones: Bones, names: Collection[str]) -> dict[str, Bone]:
    """Their children keep their places."""
    new = dict(bones)
    for name in names:
        gone = new.pop(name)
        for child, bone in new.items():
            if bone.parent == name:
                pose = pose_of_bone(gone).holding(pose_of_bone(bone))
                new[child] = placed_at(
                    dataclasses.replace(bone, parent=gone.parent), pose, bone.length
                )
    return new


def renamed(armature: Armature, old: str, new: str) -> dict[str, Bone]:
    """Its children follow."""
    if new != old and new in armature.numbers:
        raise EditError(f"the model has a joint named {new!r} already.")
    if len(new) > _LONGEST_NAME or not new.isprintable():
        raise EditError(f"a name is one line, of {_LONGEST_NAME} characters at most.")
    return {
        new if name == old else name: (
            dataclasses.replace(bone, parent=new) if bone.parent == old else bone
        )
        for name, bone in armature.added.items()
    }


def with_bones(content: bytes | None, old: Bones, new: Bones) -> bytes | None:
    """The settings' new content. Only the keys that differ are written."""
    for name, bone in new.items():
        before = _table(old[name]) if name in old else {}
        for key, value in _table(bone).items():
            if value != before.get(key):
                content = with_value(content, ("bones", name, key), value)
    for name in old.keys() - new.keys():
        content = with_value(content, ("bones", name), None)
    return content


def _table(bone: Bone) -> dict[str, Any]:
    """None for what is left out."""

    def plain(number: float) -> float:
        return int(number) if number == int(number) else number

    return {
        "parent": bone.parent,
        "position": list(map(plain, bone.position)) if any(bone.position) else None,
        "rotation": list(map(plain, bone.rotation)) if any(bone.rotation) else None,
        "length": plain(bone.length),
        "socket": bone.socket,
    }


def _three(numbers: Numbers, digits: int) -> Three:
    x, y, z = (vector(numbers).round(digits) + 0.0).tolist()
    return x, y, z
