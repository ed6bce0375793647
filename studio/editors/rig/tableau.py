"""A scene at one moment of a clip: where its objects and joints are, with no Qt and no game."""

import functools
from typing import Any

import numpy as np

from ....runtime.object_paths import is_within, whole_path
from ..clip.addresses import Address
from ..scene.arrangement import Arrangement, Tether
from ..scene.poses import REST, Pose
from ..scene.space import AXES, Array, from_angles, is_flat, placed, turn_of, vector
from .models import Armature, Armatures
from .values import POSE_TYPES, Values, pose_addresses, pose_values, with_values


def node_at(scene: Arrangement, path: str) -> str | None:
    """The node, or the row of a table, whose object has a path. None inside a prefab."""
    steps = path.split("/")
    names = steps[-1], "/".join(steps[-2:])
    return next((name for name in names if name in scene.boxes and scene.path(name) == path), None)


def node_round(scene: Arrangement, path: str) -> str | None:
    """That node, or the one whose prefab has the object."""
    while path and not node_at(scene, path):
        path = path.rpartition("/")[0]
    return node_at(scene, path)


def written_pose(scene: Arrangement, path: str) -> Pose | None:
    """That of an object, unless it is inside a prefab and carries no joint."""
    name = node_at(scene, path)
    return scene.object_pose(name) if name else scene.survey.rigging.poses.get(path)


class Tableau:
    """It never changes. Objects go by their paths."""

    def __init__(self, written: Arrangement, values: Values, armatures: Armatures) -> None:
        self.written, self.values, self._armatures = written, values, armatures
        self._rigging = written.survey.rigging
        self._matrices: dict[str, Array] = {"": np.eye(4)}
        self._joints: dict[str, Array] = {}
        self._carried: set[str] = set()  # so that anchors in a ring come to an end

    @functools.cached_property
    def scene(self) -> Arrangement:
        """With its nodes where they show."""
        poses = {}
        for path in self._moved:
            if name := node_at(self.written, path):
                inner, pose = self.written.survey.inners.get(name), self.pose(path)
                poses[name] = pose.placing(inner) if inner else pose
        return self.written.posed(poses, self.visible) if poses or self.visible else self.written

    @functools.cached_property
    def visible(self) -> dict[str, bool]:
        """Of the nodes for which that is keyed."""
        keyed = (each for each in self.values if each.type == "track.visible")
        return {n: self.values[a] for a in keyed if (n := node_at(self.written, a.object))}

    def has(self, address: Address) -> bool:
        """Whether an object, a joint or a morph is still there."""
        if not (address.joint or address.morph):
            return address.object.partition("/")[0] in self.written.boxes
        armature = self.armature(address.object)
        return bool(
            armature and (address.joint in armature.numbers or address.morph in armature.morphs)
        )

    def model(self, path: str) -> str:
        """The one that an object shows, if any."""
        return self.values.get(Address("track.model", path), self._rigging.models.get(path, ""))

    def armature(self, path: str) -> Armature | None:
        """That of an object's model."""
        return self._armatures.of(model) if (model := self.model(path)) else None

    def figure(self, path: str) -> str | None:
        """The object that stands for another's joints: itself, or the nearest below with a rig."""
        rigged = self._rigging.rigged
        below = [path] if path in rigged else [each for each in rigged if is_within(each, path)]
        own = path if self.model(path) else None  # which could be given bones
        return min(below, key=_height, default=own)

    def figure_of(self, name: str) -> str | None:
        """The one that selecting a node poses. A group of several has none."""
        path = self.written.path(name)
        below = [each for each in self._rigging.rigged if is_within(each, path)]
        own = [each for each in below if node_round(self.written, each) == name]
        if not own and self.model(path):
            return path
        return min(own or below * (len(below) == 1), key=_height, default=None)

    def pose(self, path: str) -> Pose:
        """An object's, relative to its parent."""
        own = written_pose(self.written, path) or REST
        own = with_values(own, pose_addresses(path), self.values)
        if not (tether := self.tether(path)) or (frame := self.frame_of(path)) is None:
            return own
        if is_flat(space := self.matrix(path.rpartition("/")[0])):
            return own
        position = placed(np.linalg.inv(space), placed(frame, vector(tether.offset)))
        turn = turn_of(space).T @ turn_of(frame) @ from_angles(tether.rotation)
        return Pose(position, turn if tether.turns else own.turn, own.scale)

    def matrix(self, path: str) -> Array:
        """From an object's space to the world's."""
        if path not in self._matrices:
            self._matrices[path] = self.matrix(path.rpartition("/")[0]) @ self.pose(path).matrix
        return self._matrices[path]

    def tether(self, path: str) -> Tether | None:
        """What anchors an object to a joint, as a drag has it."""
        tether = self._rigging.tethers.get(path)
        if tether and (name := node_at(self.written, tether.path)):
            ports = self.written.ports(name)
            given = {each: ports.vector(each) for each in ("offset", "rotation")}
            return tether._replace(**{k: v for k, v in given.items() if v is not None})
        return tether

    def frame_of(self, path: str) -> Array | None:
        """The space of an anchored object's offset: its joint's axes, at its target's scale."""
        tether = self._rigging.tethers[path]
        figure = self.figure(whole_path(path, tether.target))
        armature = self.armature(figure) if figure else None
        joint = armature and armature.known_as(tether.joint)
        if not (figure and armature and joint) or path in self._carried:
            return None
        self._carried.add(path)
        space, matrix = self.matrix(figure), self.joints(figure)[armature.numbers[joint]]
        self._carried.discard(path)
        return space @ Pose.of(matrix)._replace(scale=np.ones(3)).matrix

    def joint_pose(self, path: str, joint: str) -> Pose:
        """Relative to its parent."""
        rest = self.rest(path, joint)
        pose = with_values(rest._replace(turn=AXES), pose_addresses(path, joint), self.values)
        return pose._replace(turn=rest.turn @ pose.turn)

    def rest(self, path: str, joint: str) -> Pose:
        """A joint's pose where nothing moves it."""
        armature = self.armature(path)
        assert armature
        return armature.rest[armature.numbers[joint]]

    def from_rest(self, path: str, joint: str, pose: Pose) -> Pose:
        """A joint's pose, as its values have it."""
        return pose._replace(turn=self.rest(path, joint).turn.T @ pose.turn)

    def joints(self, path: str) -> Array:
        """Each joint of an object's model, in that model's space."""
        if path not in self._joints:
            armature = self.armature(path)
            assert armature
            posed = {each.joint for each in self.values if each.object == path}
            poses = {name: self.joint_pose(path, name) for name in posed & armature.numbers.keys()}
            self._joints[path] = armature.matrices(poses)
        return self._joints[path]

    def value(self, address: Address) -> Any:
        """That of a pose's part or a morph, whether it is keyed or not."""
        path = address.object
        if address in self.values:
            return self.values[address]
        if address.morph:
            armature = self.armature(path)
            return armature.morphs.get(address.morph) if armature else None
        pose = (
            self.rest(path, address.joint)._replace(turn=AXES) if address.joint else self.pose(path)
        )
        name = None if address.joint else node_at(self.written, path)
        near = self.written.ports(name).vector("rotation") if name else None
        parts = pose_values(pose, np.zeros(3) if near is None else near)
        return parts[POSE_TYPES.index(address.type)]

    def order(self) -> dict[str, Any]:
        """The `poses` and `rigs` that the view's process needs to draw it."""
        poses = {path: [part.tolist() for part in self.pose(path)] for path in self._moved}
        poses = self._resting | poses
        rigs = {}
        for path in {each.object for each in self.values if each.joint or each.morph}:
            if (armature := self.armature(path)) and armature.names:
                morphs = (Address("track.morph", path, morph=name) for name in armature.morphs)
                rigs[path] = self.joints(path).round(6).tolist(), list(map(self.value, morphs))
        return {name: each for name, each in (("poses", poses), ("rigs", rigs)) if each}

    @functools.cached_property
    def _moved(self) -> list[str]:
        keyed = {a.object for a in self.values if a.type in POSE_TYPES and not a.joint}
        known = (path for path in keyed if written_pose(self.written, path))
        return sorted({*known, *(self._rigging.tethers.keys() - self._resting.keys())})

    @functools.cached_property
    def _resting(self) -> dict[str, Any]:
        """The poses of what is anchored within a prefab that has no keys. A crowd has many."""
        scene, memo = self.written, self._rigging.resting
        keyed = {node_round(scene, path) for path in {each.object for each in self.values}}
        for path in self._rigging.tethers.keys() - memo.keys():
            name, target = node_round(scene, path), self._rigging.tethers[path].target
            is_inside = name == node_round(scene, whole_path(path, target))
            if node_at(scene, path) or not is_inside:
                memo[path] = name, None
            elif name not in keyed:
                memo[path] = name, [part.tolist() for part in self.pose(path)]
        return {path: pose for path, (name, pose) in memo.items() if pose and name not in keyed}


def _height(path: str) -> tuple[int, str]:
    return path.count("/"), path
