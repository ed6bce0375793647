"""A view made ready to draw: its models on the GPU, its camera and its lights."""

import functools
import math
from pathlib import Path

import numpy as np
from pyglm import glm

from ..assets.model import Floats
from ..errors import WireworkError
from ..world import Camera, View
from .device import LINGER, Device
from .framing import Lights, Subject
from .models import GpuModel

MAX_LIGHTS = 128  # as in stage.glsl
_KINDS = {"sun": 0, "point": 1, "spot": 2}


class Stage:
    """What the passes of one frame draw.

    Attributes:
        view_projection: From the world to the camera's clip space.
        eye: Where the camera is.
        sun: The way that the first sun shines, if there is one.
    """

    def __init__(self, device: Device, folder: Path, view: View, aspect: float) -> None:
        self._models = [
            (
                device.keep(path, functools.partial(GpuModel, device, folder / path), LINGER),
                np.ascontiguousarray(matrices, np.float32),
            )
            for path, matrices in view.models.items()
            if len(matrices)
        ]
        self._parts = [part for model, _ in self._models for part in model.parts]
        lens, pose = view.camera or self._subject.camera(aspect)
        self.eye = glm.vec3(*pose[:3, 3].tolist())
        turn = glm.lookAt(glm.vec3(), _forward(pose), glm.vec3(*pose[:3, 1].tolist()))
        self.view_projection = _projection(lens, aspect) * turn * glm.translate(-self.eye)
        for model, matrices in self._models:
            model.place(matrices, self.eye)
        lights = view.lights or self._subject.lights(pose)
        self.sun = next((_forward(at) for light, at in lights if light.kind == "sun"), None)
        size = 64 * (1 + MAX_LIGHTS)
        block = device.keep(Stage, lambda: device.gl.buffer(reserve=size, dynamic=True))
        block.write(self._pack(lights))
        block.bind_to_uniform_block(0)

    def bounds(self, matrix: glm.mat4 | None = None) -> tuple[glm.vec3, glm.vec3]:
        """The lowest and highest corner of a box round all models, after an affine transform."""
        space = np.array((glm.mat4() if matrix is None else matrix).to_list(), np.float32).T[:3]
        lows, highs = [], []
        for model, matrices in self._models:
            if model.parts:
                placed = np.tensordot(space, matrices, (1, 1))  # (3, n, 4)
                centers = placed @ np.append(model.box.mean(axis=0), np.float32(1))
                reach = np.abs(placed) @ np.append(np.ptp(model.box, axis=0) / 2, np.float32(0))
                lows.append((centers - reach).min(axis=1))
                highs.append((centers + reach).max(axis=1))
        if not lows:
            return glm.vec3(-1), glm.vec3(1)
        return glm.vec3(*np.min(lows, axis=0).tolist()), glm.vec3(*np.max(highs, axis=0).tolist())

    @functools.cached_property
    def _subject(self) -> Subject:
        placed = [(part, matrices) for model, matrices in self._models for part in model.parts]
        return Subject([(part.source, part.world_matrices(each)) for part, each in placed])

    def _pack(self, lights: Lights) -> Floats:
        """The `Stage` block of stage.glsl. Suns come first, then the lights nearest the eye."""
        sky, ground, rows = np.zeros(3), np.zeros(3), []
        for light, pose in lights:
            color = np.multiply(light.color, light.intensity)
            if light.kind == "ambient":
                sky += color
                ground += np.multiply(light.ground, light.intensity)
                continue
            position = glm.vec3(*pose[:3, 3].tolist())
            edge, core = (math.cos(math.radians(light.angle * share)) for share in (1, 0.8))
            row = *position, _KINDS[light.kind], *_forward(pose), light.range, *color, edge, core
            rank = -1 if light.kind == "sun" else glm.distance(position, self.eye)
            rows.append((rank, (*row, 0, 0, 0)))
        kept = [row for _, row in sorted(rows, key=lambda each: each[0])[:MAX_LIGHTS]]
        head = *self.eye, len(kept), *sky, 0, *ground, 0, 0, 0, 0, 0
        return np.array([head, *kept], np.float32)


def _forward(pose: Floats) -> glm.vec3:
    return -glm.normalize(glm.vec3(*pose[:3, 2].tolist()))


def _projection(lens: Camera, aspect: float) -> glm.mat4:
    if not (0 < lens.near < lens.far and 0 < lens.fov < 180):
        raise WireworkError(f"a camera needs 0 < near < far and 0 < fov < 180, but is {lens}")
    return glm.perspective(math.radians(lens.fov), aspect, lens.near, lens.far)
