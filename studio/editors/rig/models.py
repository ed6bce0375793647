"""The skeletons of a scene's models."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ....compiler.places import path_of
from ....runtime.animation.poses import Finder
from ....runtime.assets import AssetError
from ....runtime.assets.bones import bones_that_fit, sockets_among
from ....runtime.assets.importing import _TURNS
from ....runtime.assets.loading import load_rig
from ....runtime.assets.rig_settings import Bone
from ....runtime.assets.settings import read_settings
from ....runtime.assets.transforms import composed
from ...play.building import states_of
from ..scene.poses import Pose
from ..scene.space import Array, from_angles, vector


@dataclass(frozen=True, eq=False)
class Armature:
    """A model's joints, parents first, and its morphs. A still model has none of either."""

    file: Path
    base: Array  # from a root's parent's space to the model's
    names: tuple[str, ...] = ()
    parents: tuple[int, ...] = ()
    rest: tuple[Pose, ...] = ()
    morphs: Mapping[str, float] = field(default_factory=dict)  # at rest
    added: Mapping[str, Bone] = field(default_factory=dict)  # the joints of its import settings
    has_own_skin: bool = False

    @functools.cached_property
    def numbers(self) -> dict[str, int]:
        """Each joint's place, by its name."""
        return {name: number for number, name in enumerate(self.names)}

    @functools.cached_property
    def sockets(self) -> set[str]:
        """The added bones that deform nothing."""
        return sockets_among(self.added, self.numbers.keys() - self.added.keys())

    def known_as(self, joint: str) -> str | None:
        """A joint's own name, if a game would find one by this."""
        return None if (number := self._finder.find(joint)) is None else self.names[number]

    def parent(self, joint: str) -> str | None:
        """None for a root."""
        return self.names[above] if (above := self.parents[self.numbers[joint]]) >= 0 else None

    def matrices(self, poses: Mapping[str, Pose]) -> Array:
        """Each joint in the model's space, with some away from rest."""
        found = self._rest_matrices.copy()
        for name, pose in poses.items():
            found[self.numbers[name]] = pose.matrix
        for number, parent in enumerate(self.parents):
            found[number] = (self.base if parent < 0 else found[parent]) @ found[number]
        return found

    @functools.cached_property
    def _finder(self) -> Finder:
        return Finder(self.names)

    @functools.cached_property
    def _rest_matrices(self) -> Array:
        return vector([each.matrix for each in self.rest]).reshape(-1, 4, 4)


class Armatures:
    """Reads each on first use, by when the view's process has put it in the cache.

    Added bones come from the settings alone, since weighting a mesh to them takes a while.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._known: dict[str, Armature | None] = {}
        self._own: dict[Path, tuple[object, Armature]] = {}  # with the state of the file

    def of(self, model: str) -> Armature | None:
        """None for one that can't be read, which the view says."""
        if model not in self._known:
            try:
                self._known[model] = self._read(path_of(model, self._root).resolve())
            except AssetError:
                self._known[model] = None
        return self._known[model]

    def forget(self) -> None:
        """Their files may have changed."""
        self._known.clear()

    def _read(self, file: Path) -> Armature:
        settings, state = read_settings(file), states_of([str(file)])
        if file not in self._own or self._own[file][0] != state:
            self._own[file] = state, _own_armature(file, settings.bones)
        own, base = self._own[file][1], np.eye(4)
        base[:3, :3] = vector(_TURNS[settings.up]) * settings.scale
        added = {name: settings.bones[name] for name in bones_that_fit(settings.bones, own.names)}
        numbers = {name: number for number, name in enumerate((*own.names, *added))}
        return replace(
            own,
            base=base,
            names=tuple(numbers),
            parents=(
                *own.parents,
                *(numbers.get(each.parent or "", -1) for each in added.values()),
            ),
            rest=(*own.rest, *map(pose_of_bone, added.values())),
            added=added,
        )


def pose_of_bone(bone: Bone) -> Pose:
    """At rest, in its parent's space."""
    return Pose(vector(bone.position), from_angles(bone.rotation), np.ones(3))


def _own_armature(file: Path, bones: Mapping[str, Bone]) -> Armature:
    """Without the added bones, which a rig has last."""
    if (rig := load_rig(file)) is None:
        return Armature(file, np.eye(4))
    names = rig.skeleton.names
    counts = range(max(len(names) - len(bones), 0), len(names))
    fitting = (n for n in counts if list(names[n:]) == bones_that_fit(bones, set(names[:n])))
    count = next(fitting, len(names))
    rest = vector(rig.skeleton.rest[:count])
    turns = composed(rest[:, :3], rest[:, 3:7], np.ones((count, 3)))[:, :3, :3]
    return Armature(
        file,
        np.eye(4),
        names[:count],
        tuple(rig.skeleton.parents[:count].tolist()),
        tuple(map(Pose, rest[:, :3], turns, rest[:, 7:])),
        dict(zip(rig.morphs.names, rig.morphs.rest.tolist(), strict=True)),
        has_own_skin=any(part.skin and part.joints.min() < count for part in rig.parts),
    )
