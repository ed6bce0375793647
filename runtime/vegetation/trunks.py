"""One collider's mesh for all the trunks of a stand."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..physics.rigid.fitting import Floats, Surface
from ..world import GameObject

_SIDES = 6
_TURNS = np.arange(_SIDES) * 2 * np.pi / _SIDES
_THIS, _NEXT = np.arange(_SIDES), (np.arange(_SIDES) + 1) % _SIDES
_TRIANGLES = np.concatenate(
    [
        np.stack([_THIS, _NEXT, _NEXT + _SIDES], axis=1),
        np.stack([_THIS, _NEXT + _SIDES, _THIS + _SIDES], axis=1),
        [(_SIDES, each, each + 1) for each in range(_SIDES + 1, 2 * _SIDES - 1)],
    ]
)
# rapier refuses an empty mesh, so a stand with no plants has one small post, far underground.
_BURIED = np.array([[[0.01, 0, 0, 0], [0, 0.01, 0, -1000], [0, 0, 0.01, 0], [0, 0, 0, 1]]], "f4")


@dataclass(frozen=True)
class Trunks:
    """Six-sided posts, with these measures at size 1. It is a `Geometry.made`."""

    radius: float
    height: float
    _last: list[Any] = field(default_factory=list, compare=False, repr=False)

    def __call__(self, collider: GameObject, folder: Path) -> Surface:
        """The collider's parent is the stand."""
        owner: Any = collider.parent
        plants = owner.fixture.plants(owner)
        if not (self._last and self._last[0] is plants):
            self._last[:] = plants, self._posts([each.matrices for each in plants.values()])
        return self._last[1]

    def _posts(self, places: list[Floats]) -> Surface:
        rim = np.stack([np.sin(_TURNS), 0 * _TURNS, np.cos(_TURNS), 0 * _TURNS], axis=1)
        ends = np.array([[0, -2 * self.radius, 0, 1], [0, self.height, 0, 1]])  # sunk, for slopes
        post = (ends[:, None] + rim * self.radius).reshape(-1, 4).astype(np.float32)
        matrices = np.concatenate(places or [_BURIED])
        points = (post @ matrices[:, :3].transpose(0, 2, 1)).reshape(-1, 3)
        triangles = _TRIANGLES + len(post) * np.arange(len(matrices))[:, None, None]
        return Surface(points, triangles.reshape(-1, 3).astype(np.uint32))
