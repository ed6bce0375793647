"""The pictures that `ui.viewport` shows."""

import logging
import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from pyglm import glm

from ....runtime.assets import AssetError, load_model
from ....runtime.assets.versions import version_of
from ....runtime.render import Frame, Size, Target, Texture
from ....runtime.render.screens.asides import StillScene, aside
from ....runtime.spelling import nearest
from ....runtime.world import Camera
from ..render.drawing import BACKDROP, draw, transparent
from ..render.fxaa import fxaa
from ..render.sights import as_pose
from ..render.tone import CURVES

Picture = tuple[Texture | None, Hashable]

_FOV, _MARGIN, _SAMPLES = 30.0, 1.04, 4
_ONE = np.eye(4, dtype=np.float32)[None]
_TONED = """
uniform sampler2D color;
uniform float exposure, least_alpha;

void main() {
    vec4 light = texelFetch(color, ivec2(gl_FragCoord.xy), 0);
    float alpha = clamp(light.a, least_alpha, 1.0);
    vec3 whole = clamp(light.rgb * exposure / max(alpha, 1e-3), 0.0, 65504.0);
    pixel = vec4(curve(whole), 1.0) * alpha;
}
"""


@dataclass(eq=False)
class _Kept:
    texture: Texture | None = None
    stamp: Any = None
    asked: Any = None
    scene: StillScene = field(default_factory=StillScene)


@dataclass(frozen=True)
class ModelFeed:
    """A model over nothing, seen from some way round it. `key` tells viewports apart."""

    key: Hashable
    model: str
    yaw: float
    pitch: float
    zoom: float
    exposure: float

    def picture(self, frame: Frame, size: Size) -> Picture:
        """It is taken again only when any of that is another."""
        kept, path = frame.keep(("viewport", self.key), _Kept), frame.path(self.model)
        if kept.stamp != (stamp := (self, size)):
            ball = frame.keep(("viewport's ball", path, version_of(path)), lambda: _ball_of(path))
            kept.texture = ball and self._taken(frame, _allowed(frame, size), *ball)
            kept.stamp = stamp
        return kept.texture, stamp

    def _taken(
        self, frame: Frame, size: Size, middle: glm.vec3, radius: float, waist: float
    ) -> Texture:
        zoom = min(max(self.zoom, 0.01), 100)
        half = math.radians(_FOV / 2)
        wide = math.atan(math.tan(half) * size[0] / size[1])
        distance = _MARGIN * max(radius / math.sin(half), waist / math.sin(wide))
        turn = glm.rotate(math.radians(self.yaw), glm.vec3(0, 1, 0))
        turn *= glm.rotate(-math.radians(self.pitch), glm.vec3(1, 0, 0))
        pose = as_pose(glm.translate(middle) * turn * glm.translate(glm.vec3(0, 0, distance)))
        fov = 2 * math.degrees(math.atan(math.tan(half) / zoom))
        lens = Camera(fov, (distance - radius) / 2, distance + 2 * radius)
        with aside(frame, {self.model: _ONE}, lens, pose, size) as own:
            target = _plainly(own, own.target(depth=True, samples=_SAMPLES))
            return _toned(own, target, self.exposure, least_alpha=0.0)


@dataclass(frozen=True)
class CameraFeed:
    """What one of the scene's cameras sees."""

    SHOWS_SCENE = True

    key: Hashable
    camera: str
    rate: float
    exposure: float

    def picture(self, frame: Frame, size: Size) -> Picture:
        """It is taken again only when the scene has changed, and its turn has come."""
        kept, cameras = frame.keep(("viewport", self.key), _Kept), frame.stage.cameras
        if self.camera not in cameras:
            frame.keep(("viewport's lack", self.camera), lambda: self._report(cameras))
            return None, None
        if kept.scene.is_unchanged(frame, self, size):
            return kept.texture, kept.stamp
        beat = math.floor(frame.time * self.rate + 1e-6) if self.rate else object()
        if kept.asked != (asked := (beat, self, size, frame.stage.era)):
            with frame.through(*cameras[self.camera], _allowed(frame, size)) as other:
                if other.pipeline is not None:
                    target = other.redraw()
                else:
                    blank = other.target(depth=True, samples=_SAMPLES, clear=BACKDROP)
                    target = _plainly(other, blank)
                kept.texture = _toned(other, target, self.exposure, least_alpha=1.0)
            kept.scene.note(frame)
            kept.asked, kept.stamp = asked, object()
        return kept.texture, kept.stamp

    def _report(self, cameras: Any) -> None:
        hint = f" Did you mean {meant!r}?" if (meant := nearest(self.camera, cameras)) else ""
        message = "A viewport shows the camera %r, which the scene lacks.%s"
        logging.getLogger("wirework").warning(message, self.camera[:80], hint)


def _allowed(frame: Frame, size: Size) -> Size:
    """One that is far larger than the picture is mostly out of sight, so it is drawn coarsely."""
    return frame.scaled(min(1.0, max(frame.size) / max(size)), size)


def _plainly(frame: Frame, target: Target) -> Target:
    return transparent(frame, draw(frame, target))


def _toned(frame: Frame, target: Target, exposure: float, least_alpha: float) -> Texture:
    uniforms = {"color": frame.color(target), "exposure": exposure, "least_alpha": least_alpha}
    toned = frame.fullscreen(CURVES["soft"] + _TONED, uniforms, size=target.size)
    return fxaa(frame, toned) if target.samples == 1 and least_alpha == 1 else toned


def _ball_of(path: Path) -> tuple[glm.vec3, float, float] | None:
    """A model's middle, and how far it reaches from there: in all, and on the level."""
    try:
        parts = load_model(path).parts
    except AssetError as error:
        logging.getLogger("wirework").warning("%s. The screen goes on without it", error)
        return None
    placed = [
        part.mesh.positions @ matrix[:3, :3].T + matrix[:3, 3]
        for part in parts
        for matrix in part.matrices
    ]
    if not len(points := np.concatenate([np.zeros((0, 3)), *placed])):
        return None
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    radius, waist = (np.linalg.norm((points - middle)[:, ::n], axis=1).max() for n in (1, 2))
    return glm.vec3(*middle.tolist()), float(radius) or 1.0, float(waist)
