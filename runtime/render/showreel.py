"""A model's clip, played for a look at it."""

import contextlib

import numpy as np
from numpy.typing import ArrayLike

from ..animation.binding import bind
from ..animation.poses import Body, matrices
from ..assets.model import Floats
from ..assets.rigs import Rig
from ..crowds import uncompiled
from ..world.view import Posed
from .posed_boxes import points_reached

_FRAMING_RATE = 20  # poses a second
_FRAMING_POSES = 16, 600  # at least and at most
_FEW_JOINTS = 4000  # in all poses together: Python places those sooner than numba loads


class Showreel:
    """One clip, looping."""

    def __init__(self, rig: Rig, name: str, frames: int) -> None:
        self._rig, self._clip = rig, bind(rig.clips[name], Body(rig))
        self.unmatched = self._clip.unmatched  # what the clip moves and the rig lacks
        count = int(np.clip(self._clip.seconds * _FRAMING_RATE, *_FRAMING_POSES))
        self._framed = np.linspace(0, self._clip.seconds, count + 1)
        is_small = (count + frames) * len(rig.skeleton.names) < _FEW_JOINTS
        self._sampling = uncompiled if is_small else contextlib.nullcontext

    def posed(self, seconds: float) -> Posed:
        """The pose of one instance, so long after the start."""
        return self._at([seconds % self._clip.seconds if self._clip.seconds else 0.0])

    def reach(self) -> Floats:
        """Points round all that the model covers in the course of the clip."""
        return points_reached(self._rig, *self._at(self._framed)[1:])

    def _at(self, times: ArrayLike) -> Posed:
        with self._sampling():
            pose = self._clip.sample(times)
            return Posed(np.arange(len(pose.joints)), matrices(pose), pose.morphs)
