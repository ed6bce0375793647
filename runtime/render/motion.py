"""Remembers where objects were in the last frame, for the passes that ask."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..assets.model import Floats
from ..world import View
from ..world.view import Posed
from .device import Device


class _Seen(NamedTuple):
    frame: int
    time: float
    matrices: dict[str, Floats]
    serials: dict[str, Any]
    poses: Mapping[str, Posed]


class Motion:
    """One frame's link to the frame before. What is new in this one has not moved."""

    def __init__(self, device: Device, view: View, time: float) -> None:
        seen = device.keep("motion", list[_Seen])
        if not seen or seen[-1].frame != device._frame:
            matrices = {path: _kept(each) for path, each in view.models.items()}
            now = _Seen(device._frame, time, matrices, view.serials, view.poses)
            seen[:] = [*seen[-1:], now]
        self._view, self._last = view, seen[0]
        self.time = self._last.time

    def before(self, path: str, matrices: Floats, rows: Any) -> Floats:
        """The last matrices of some rows of a model's instances, given their present ones."""
        found = self._places_before(path)
        if found is None:
            return matrices
        if isinstance(found, slice):
            return self._last.matrices[path][rows]
        found = found[rows]
        return np.where(found[:, None, None] < 0, matrices, self._last.matrices[path][found])

    def poses_before(self, path: str, now: Posed) -> tuple[Floats, Floats]:
        """The last joints and morphs of a model's posed instances."""
        joints, morphs = np.array(now.joints, np.float32), np.array(now.morphs, np.float32)
        found, old = self._places_before(path), self._last.poses.get(path)
        if found is None or old is None or _sizes(old) != _sizes(now):
            return joints, morphs
        rows = np.full(len(self._last.matrices[path]) + 1, -1)  # the last is for what is new
        rows[old.instances] = np.arange(len(old.instances))
        rows = rows[found][now.instances]
        was_posed = rows >= 0
        joints[was_posed], morphs[was_posed] = (e[rows[was_posed]] for e in old[1:])
        return joints, morphs

    def _places_before(self, path: str) -> Any:
        """An index of where each instance came in the last frame, or -1. None if all are new."""
        if (old := self._last.matrices.get(path)) is None or not len(old):
            return None
        is_alike = self._last.serials.get(path) is self._view.serials.get(path)
        if is_alike and len(old) == len(self._view.models[path]):
            return slice(None)
        then = _numbered(self._last.serials.get(path), len(old))
        now = _numbered(self._view.serials.get(path), len(self._view.models[path]))
        if np.array_equal(then, now):
            return slice(None)
        order = then.argsort()
        found = order[then.searchsorted(now, sorter=order).clip(max=len(old) - 1)]
        return np.where(then[found] == now, found, -1)


def _kept(matrices: Floats) -> Floats:
    """Those that nobody can change are not copied."""
    matrices = np.asarray(matrices, np.float32)
    return matrices.copy() if matrices.flags.writeable else matrices


def _sizes(posed: Posed) -> tuple[int, int]:
    return posed.joints.shape[1], posed.morphs.shape[1]


def _numbered(serials: Any, count: int) -> Any:
    """A crowd's agents have no serials. They go by their order, while there are as many."""
    known = np.empty(0, np.int64) if serials is None else serials
    rest = count - len(known)
    return np.concatenate([known, -1 - np.arange(rest) - (rest << 32)])
