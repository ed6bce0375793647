"""Writes the poses that rapier has worked out into the world."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np
import rapier3d as rapier
from pyglm import glm

from ...maths import Quat, Vec3
from ...world import GameObject
from ...world.transforms import PLACE, Floats
from ..frames import Frame, frame_of, mirrored, signs_of
from .assembly import Assembly
from .conversions import pose_numbers, pose_rows
from .records import Body

_FEWEST_IN_BULK = 12  # numpy is slower for fewer
_position = attrgetter("position")


class Posing:
    """For the dynamic bodies that are awake, until others wake or sleep."""

    def __init__(self, assembly: Assembly, bodies: Sequence[Body]) -> None:
        self._assembly = assembly
        siblings: dict[GameObject | None, list[Body]] = {}
        for body in bodies:
            siblings.setdefault(body.owner.parent, []).append(body)
        groups, slots = siblings.items(), assembly.watch.slots
        self._few = [body for _, group in groups if len(group) < _FEWEST_IN_BULK for body in group]
        self._many = [
            (parent, [each.rigid for each in group], np.array([slots[e.owner] for e in group]))
            for parent, group in groups
            if len(group) >= _FEWEST_IN_BULK
        ]

    def write(self) -> None:
        """The watch takes the new poses as seen."""
        world, watch = self._assembly.world, self._assembly.watch
        for body in self._few:
            write_pose(self._assembly, body)
        for parent, rigids, slots in self._many:
            positions, rotations = pose_rows(map(_position, rigids))
            if parent:
                positions, rotations = _all_under(frame_of(parent), positions, rotations)
            rows = watch.rows[slots]
            world.set_poses(rows, position=positions, rotation=rotations)
            watch.seen[slots] = world.poses.take(rows, axis=0)


def write_pose(assembly: Assembly, body: Body, pose: rapier.Isometry3 | None = None) -> None:
    """For one body. By default the pose is the one that it has now."""
    pose, owner = pose or body.rigid.position, body.owner
    values = pose_numbers(pose)
    if above := owner._placer():
        frame, (x, y, z, i, j, k, w) = frame_of(above), values
        turn = _rotation_under(frame, Quat(w, i, j, k))
        values = *_point_under(frame, Vec3(x, y, z)), turn.x, turn.y, turn.z, turn.w
    assembly.world.set_pose(owner.index, PLACE, values)
    assembly.watch.accept(owner)


def write_position(assembly: Assembly, owner: GameObject, position: Vec3) -> None:
    """For an object whose rotation is the graphs'."""
    above = owner._placer()
    owner.position = _point_under(frame_of(above), position) if above else position
    assembly.watch.accept(owner)


def _point_under(frame: Frame, position: Vec3) -> Vec3:
    return glm.inverse(frame.rotation) * (position - frame.position) / _divisor(frame)


def _rotation_under(frame: Frame, rotation: Quat) -> Quat:
    return mirrored(glm.inverse(frame.rotation) * rotation, signs_of(frame.scale))


def _divisor(frame: Frame) -> Vec3:
    x, y, z = frame.scale
    return Vec3(x or 1.0, y or 1.0, z or 1.0)  # a scale of 0 has no way back


def _all_under(frame: Frame, positions: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """Both changes of space are linear, so each is known by what it does to the axes."""
    turn = np.array(glm.mat3_cast(glm.inverse(frame.rotation)).to_list()) / _divisor(frame)
    axes = Quat(0, 1, 0, 0), Quat(0, 0, 1, 0), Quat(0, 0, 0, 1), Quat(1, 0, 0, 0)
    images = [_rotation_under(frame, each) for each in axes]
    product = np.array([(each.x, each.y, each.z, each.w) for each in images])
    offsets = positions - np.array(frame.position.to_list())
    # Not `@`, whose rounding may depend on a row's place among the others.
    return np.einsum("ij,jk->ik", offsets, turn), np.einsum("ij,jk->ik", rotations, product)
