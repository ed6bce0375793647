"""Poses of a game's objects, for an anchor or a picture. They are worked out on demand."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..world import GameObject, View
from ..world.transforms import Floats
from ..world.view import Posed
from .poses import Body, Pose, matrices, rest_pose
from .troupes import Troupe

if TYPE_CHECKING:
    from .system import Animations


class Group:
    """Some objects that one cast poses, or that have one model and no animator."""

    def __init__(self, system: "Animations", things: Sequence[GameObject]) -> None:
        self._system, first = system, system.posed_by(things[0])
        self._cast = first.troupe.cast if first else None
        self.body: Body = self._cast.body if self._cast is not None else system.body_of(things[0])
        rows = [each.row for each in map(system.posed_by, things) if each]
        is_all = self._cast is not None and rows == list(range(len(self._cast)))
        self._rows, self._count = None if is_all else np.array(rows, np.intp), len(things)
        laid = enumerate(map(system.overlays.get, things))
        self._overlays = [(place, each) for place, each in laid if each]

    def pose(self, joints: np.ndarray | None = None, share: float = 1.0) -> Pose:
        """Of some joints and what they need, or of all, with what is laid over them."""
        if self._cast is not None:
            pose = self._cast.pose(self._rows, joints, share)
        else:
            body = self.body if joints is None else self.body.only(joints.tolist())
            pose = rest_pose(body, self._count)
        if self._overlays:
            pose = Pose(pose.body, pose.joints.copy(), pose.morphs.copy())
            for place, overlay in self._overlays:
                overlay.cover(pose, place, self._system.world._clock.tick, share)
        return pose

    def matrices_of(self, pose: Pose) -> Floats:
        """If only morphs move, numba isn't loaded, which would hold up a face's first word."""
        if self._cast is None and (pose.joints == pose.body.rest).all():
            return pose.body._rest_matrices.repeat(self._count, 0)
        return matrices(pose)


def grouped(system: "Animations", things: Sequence[GameObject]) -> list[tuple[np.ndarray, Group]]:
    """Each group, after the places of its objects among these."""
    found: dict[Troupe | str | None, list[tuple[int, int]]] = {}
    for place, thing in enumerate(things):
        own = system.posed_by(thing)
        found.setdefault(own.troupe if own else thing.model, []).append(
            (own.row if own else 0, place)
        )
    ordered = ([place for _, place in sorted(each)] for each in found.values())
    return [(np.array(each), Group(system, [things[n] for n in each])) for each in ordered]


class JointReader:
    """The joint of one name in each of some objects. Raises `LookupError`."""

    def __init__(self, system: "Animations", things: Sequence[GameObject], joint: str) -> None:
        self._system, self._count, self._groups = system, len(things), []
        for places, group in grouped(system, things):
            try:
                self._groups.append((places, group, np.array([group.body.joint(joint)], np.int64)))
            except LookupError as error:
                raise LookupError(f"{things[places[0]].path!r}: {error}") from None
        self._revision = system.revision

    def is_current(self) -> bool:
        """Whether its objects are still posed as they were."""
        return self._revision == self._system.revision

    def matrices(self, share: float) -> Floats:
        """In each model's space: (n, 4, 4)."""
        found = np.empty((self._count, 4, 4), np.float32)
        for places, group, joint in self._groups:
            pose = group.pose(joint, share)
            found[places] = matrices(pose)[:, pose.body.places[joint[0]]]
        return found


class Showing:
    """Which of a view's instances are posed, while the same objects show."""

    def __init__(self, system: "Animations", things: Sequence[GameObject], view: View) -> None:
        self._models: dict[str, list[tuple[np.ndarray, Group]]] = {}
        serials, by_model = system.world._serials, dict[str, dict[int, GameObject]]()
        for thing in things:
            by_model.setdefault(thing.model or "", {})[int(serials[thing.index])] = thing
        for model in by_model.keys() & view.serials.keys():
            own, listed = by_model[model], view.serials[model]
            instances = np.flatnonzero(np.isin(listed, list(own)))
            if shown := [own[each] for each in listed[instances].tolist()]:
                self._models[model] = [(instances[at], each) for at, each in grouped(system, shown)]

    def added_to(self, view: View, share: float) -> View:
        """The view with their poses."""
        poses = {}
        for model, groups in self._models.items():
            found = [(places, group, group.pose(None, share)) for places, group in groups]
            rows = ((at, group.matrices_of(pose), pose.morphs) for at, group, pose in found)
            parts = zip(*rows, strict=True)
            poses[model] = Posed(*(e[0] if len(e) == 1 else np.concatenate(e) for e in parts))
        return replace(view, poses={**view.poses, **poses})
