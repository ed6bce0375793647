"""What the passes that look through other cameras share."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ....runtime.render import Frame, Quality, Target
from ... import Range, Unit

Tier = Annotated[Quality, "The best tier of the pipeline that it is drawn with."]
Rate = Annotated[
    float | None, Range(0), Unit("Hz"), "Pictures a second: 0 takes one, and none is every frame."
]


@dataclass(eq=False)
class Shutter:
    """Tells when a picture that is kept must be taken again."""

    taken: Any = None
    _is_new: bool = False  # it was taken in the last frame

    def due(self, frame: Frame, rate: float | None, *settings: object) -> object:
        """What to set `taken` to once it is taken, or None if the last is still good."""
        beat = object() if rate is None else rate and math.floor(frame.time * rate + 1e-6)
        moment = beat, frame.stage.era, frame.pipeline, frame.quality, settings
        if frame.stage.nesting:
            return None
        self._is_new = moment != self.taken or (self._is_new and not frame.stage.was_whole)
        if not self._is_new:
            return None
        frame.unsettled()  # other such pictures, and this one's next, may show it
        return moment


def redrawn(frame: Frame, quality: Quality) -> Target:
    """The scene through a frame's camera, at no more than some tier."""
    if frame.allows(quality):
        frame.quality = quality
    return frame.redraw()


def as_pose(matrix: glm.mat4) -> NDArray[np.float32]:
    """A matrix as a camera's pose is given."""
    return np.array(matrix.to_list(), np.float32).T


def turn_of(pose: glm.mat4) -> glm.mat4:
    """From the world to a pose's axes, in metres."""
    return onto(*(unit(glm.vec3(pose[axis])) for axis in range(3)))


def onto(x: glm.vec3, y: glm.vec3, z: glm.vec3) -> glm.mat4:
    """What gives a point's distance along each of three directions."""
    rows = [*x, 0, *y, 0, *z, 0, 0, 0, 0, 1]
    return glm.transpose(glm.mat4(*rows))


def unit(vector: glm.vec3) -> glm.vec3:
    """Of length 1, or zero."""
    return vector / max(glm.length(vector), 1e-30)
