"""What the passes that look through other cameras share."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pyglm import glm

from ....runtime.assets.model import Floats
from ....runtime.render import Frame, Objects, Quality, Stage, Target
from ... import Range, Unit

Tier = Annotated[Quality, "The best tier of the pipeline that it is drawn with."]
Rate = Annotated[
    float | None, Range(0), Unit("Hz"), "Pictures a second: 0 takes one, and none is every frame."
]


@dataclass
class Shutter:
    """Tells when a picture that is kept must be taken again."""

    taken: Any = None

    def due(self, frame: Frame, rate: float | None, *settings: object) -> object:
        """What to set `taken` to once it is taken, or None if the last is still good."""
        beat = object() if rate is None else math.floor(frame.time * rate + 1e-6)
        moment = beat, frame.pipeline, frame.quality, settings
        return None if frame.stage.nesting or moment == self.taken else moment


def redrawn(frame: Frame, quality: Quality) -> Target:
    """The scene through a frame's camera, at no more than some tier."""
    if frame.allows(quality):
        frame.quality = quality
    return frame.redraw()


def as_pose(matrix: glm.mat4) -> Floats:
    """A matrix as a camera's pose is given."""
    return np.array(matrix.to_list(), np.float32).T


def turn_of(pose: glm.mat4) -> glm.mat4:
    """From the world to a pose's axes, in metres."""
    return glm.transpose(glm.mat4(glm.mat3(*(unit(glm.vec3(pose[i])) for i in range(3)))))


def unit(vector: glm.vec3) -> glm.vec3:
    """Of length 1, or zero."""
    return vector / max(glm.length(vector), 1e-30)


def in_sight(stage: Stage, objects: Objects) -> bool:
    """False if there are none, or the box round them is wholly beyond a side of the picture."""
    if not stage.count(objects):
        return False
    low, high = stage.bounds(objects=objects)
    middle, reach = glm.vec4((low + high) / 2, 1), (high - low) / 2
    x, y, z, w = glm.transpose(stage.view_projection)
    return all(
        glm.dot(plane, middle) >= -glm.dot(glm.abs(glm.vec3(plane)), reach)
        for plane in (w + x, w - x, w + y, w - y, w + z)
    )
