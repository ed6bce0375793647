"""The clip that `render` plays on a model."""

import contextlib
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.animation.binding import bind
from ..runtime.animation.poses import Body, matrices
from ..runtime.assets.model import Floats
from ..runtime.assets.rigs import Rig
from ..runtime.crowds import uncompiled
from ..runtime.render.posed_boxes import points_reached
from ..runtime.world.view import Posed
from .faults import WrongCall

_FRAMING_RATE = 20  # poses a second
_FRAMING_POSES = 16, 600  # at least and at most
_FEW_JOINTS = 4000  # in all poses together: Python places those sooner than numba loads


class Showreel:
    """One clip, looping."""

    def __init__(self, rig: Rig, name: str, frames: int) -> None:
        self._rig, self._clip = rig, bind(rig.clips[name], Body(rig))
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


def showreel(path: Path, rig: Rig | None, wanted: str | None, frames: int) -> Showreel:
    """Of a model's first clip, or of one by its name or number, for drawing so many frames."""
    names = list(rig.clips) if rig else []
    choices: dict[str | None, str] = {None: names[0]} if names else {}
    choices |= {str(number): name for number, name in enumerate(names)} | {n: n for n in names}
    if rig and wanted in choices:
        return Showreel(rig, choices[wanted], frames)
    known = ", ".join(f"{number} ({name!r})" for number, name in enumerate(names))
    advice = f". --clip takes {known}" if names else ", nor any other"
    raise WrongCall(f"{path} has no clip {wanted!r}{advice}")
