"""Remembers where objects were in the last frame, for the passes that ask."""

from typing import Any, NamedTuple

import numpy as np

from ..assets.model import Floats
from ..world import View
from .device import Device


class _Seen(NamedTuple):
    frame: int
    time: float
    matrices: dict[str, Floats]
    serials: dict[str, Any]


class Motion:
    """One frame's link to the frame before. What is new in this one has not moved."""

    def __init__(self, device: Device, view: View) -> None:
        seen = device.keep("motion", list[_Seen])
        if not seen or seen[-1].frame != device._frame:
            matrices = {path: np.array(each, np.float32) for path, each in view.models.items()}
            seen[:] = [*seen[-1:], _Seen(device._frame, view.time, matrices, view.serials)]
        self._view, self._last = view, seen[0]
        self.time = self._last.time

    def before(self, path: str, matrices: Floats) -> Floats:
        """The last matrices of a model's instances, given their present ones."""
        if (old := self._last.matrices.get(path)) is None or not len(old):
            return matrices
        then = _numbered(self._last.serials.get(path), len(old))
        now = _numbered(self._view.serials.get(path), len(matrices))
        if np.array_equal(then, now):
            return old
        order = then.argsort()
        found = order[then.searchsorted(now, sorter=order).clip(max=len(old) - 1)]
        return np.where((then[found] == now)[:, None, None], old[found], matrices)


def _numbered(serials: Any, count: int) -> Any:
    """A crowd's agents have no serials. They go by their order, while there are as many."""
    known = np.empty(0, np.int64) if serials is None else serials
    rest = count - len(known)
    return np.concatenate([known, -1 - np.arange(rest) - (rest << 32)])
