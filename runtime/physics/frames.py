"""An object's pose in world space, as a position, a rotation and a scale with no shear."""

from typing import NamedTuple

from pyglm import glm

from ..maths import Quat, Vec3
from ..world import GameObject
from ..world.transforms import POSE, POSE_SIZE


class Frame(NamedTuple):
    """Where a child is turned under a parent that is stretched unevenly, the scale is nearest."""

    position: Vec3
    rotation: Quat
    scale: Vec3


def own_frame(thing: GameObject) -> Frame:
    """Relative to its parent."""
    if (row := thing._row) is None:  # an agent of a crowd
        return Frame(thing.position, thing.rotation, thing.scale)
    x, y, z, i, j, k, w, a, b, c = POSE.unpack_from(thing._world._pose_bytes, row * POSE_SIZE)
    return Frame(Vec3(x, y, z), Quat(w, i, j, k), Vec3(a, b, c))


def frame_of(thing: GameObject) -> Frame:
    """In world space."""
    above = thing.parent and thing._placer()
    return within(frame_of(above), own_frame(thing)) if above else own_frame(thing)


def within(outer: Frame, inner: Frame) -> Frame:
    """A frame that is given relative to another, in the space round that."""
    position = outer.position + outer.rotation * (outer.scale * inner.position)
    x, y, z = outer.scale
    if x == y == z and x >= 0:
        return Frame(position, outer.rotation * inner.rotation, inner.scale * x)
    signs = signs_of(outer.scale)
    rotation = mirrored(inner.rotation, signs)
    axes = glm.mat3_cast(inner.rotation)
    stretch = Vec3(*(glm.length(outer.scale * axes[axis]) for axis in range(3)))
    return Frame(position, outer.rotation * rotation, inner.scale * stretch * signs)


def signs_of(scale: Vec3) -> Vec3:
    """-1 for each axis that a scale mirrors, and 1 for the rest."""
    return Vec3(-1 if scale.x < 0 else 1, -1 if scale.y < 0 else 1, -1 if scale.z < 0 else 1)


def mirrored(rotation: Quat, signs: Vec3) -> Quat:
    """A rotation as it looks when each axis is multiplied by 1 or -1."""
    x, y, z = Vec3(rotation.x, rotation.y, rotation.z) * signs * (signs.x * signs.y * signs.z)
    return Quat(rotation.w, x, y, z)
