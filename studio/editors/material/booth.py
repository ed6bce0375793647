"""Draws materials: lit on a shape, or plainly as a thumbnail."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....nodes.library.render.drawing import FORWARD
from ....nodes.library.render.environment import environment
from ....nodes.library.render.sky import sky
from ....nodes.library.render.tone import tone_map
from ....nodes.lighting import lighting
from ....runtime.assets import Model, load_model
from ....runtime.maths import Color
from ....runtime.node_packs import asset_path
from ....runtime.render import Frame, Renderer, Texture
from ....runtime.world import Camera, View
from ....runtime.world.looks import Look, MaterialOverride
from ....runtime.world.view import Scenery
from ..scene.dressing import Outputs
from ..scene.space import from_angles
from .numbers import Loosened
from .props import BEAD, SQUARE, prop
from .rigs import NO_SUN, RIGS, panorama_file
from .staging import SHAPES, Staging

Pixels = NDArray[np.uint8]

_FOV = 30.0
_RADII = {"Plane": 1.2, "Ground": 3.0}
_ROOM = 1.22  # half the picture's shorter side, in radii of the shape
_BEHIND_THUMBNAIL = Color(0.0103, 0.0116, 0.0152, 1.0)  # the canvas's colour
_FLAT = "void main() { Surface s = surface(); pixel = vec4(s.color + s.emissive, 1.0); }"
_BACKDROP = """
uniform vec2 cells;
uniform float contrast;
uniform float gain = 1.0;

void main() {
    vec2 cell = floor((uv - 0.5) * cells);
    float glow = 1.0 - smoothstep(0.0, 9.0, length((uv - 0.5) * cells));
    float check = 1.0 + contrast * (0.25 + 0.75 * glow) * (mod(cell.x + cell.y, 2.0) - 0.5);
    vec3 grey = mix(vec3(0.012, 0.013, 0.017), vec3(0.05, 0.055, 0.068), glow);
    pixel = vec4(grey * check * gain, 1.0);
}
"""


class Booth:
    """It keeps the shaders, images and models that it has drawn. Methods raise `WireworkError`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._renderers: dict[str, Renderer] = {}  # two, so that neither keeps changing its size
        self._model: tuple[str, Model] | None = None

    def thumbnail(self, material: Loosened, side: int, time: float) -> Pixels:
        """Its colour with no light, on a square or a ball."""
        if sees_through := "ww_scene_color" in material.graph.surface_glsl:
            blended = type("Blended", (material.graph,), {"alpha_mode": "blend"})
            material = material._replace(graph=blended)  # which alone can read what is behind

        def passes(frame: Frame) -> Texture:
            target = frame.target(depth=True, samples=4, clear=_BEHIND_THUMBNAIL)
            if sees_through:
                frame.fill(target, _BACKDROP, {"cells": (6, 6), "contrast": 1.5, "gain": 8.0})
            frame.draw_models(target, _FLAT, material.uniforms, parts="all")
            return frame.color(target)

        shape, pose = BEAD if material.is_round else SQUARE, np.eye(4, dtype=np.float32)
        pose[2, 3] = 4
        lens = Camera(_FOV, 1, 10, "orthographic", 2.08 if material.is_round else 2.0)
        view = _view(material, shape, prop(shape), (lens, pose), [], time)
        return self._draw("thumbnail", passes, (side, side), view)

    def portrait(self, material: Loosened, staging: Staging, time: float) -> Pixels:
        """As the forward pipeline lights it, but with no shadows."""
        rig = RIGS.get(staging.lights)
        file = str(panorama_file(rig, self._root)) if rig else staging.lights

        def passes(frame: Frame) -> Texture:
            around = environment(frame, file, rotation=staging.turn)
            target = frame.target(depth=True, samples=4)
            if staging.backdrop == "Surroundings":
                sky(frame, target, around, blur=0.12)
            else:
                cells = tuple(10 * side / min(frame.size) for side in frame.size)
                contrast = 0.9 * (staging.backdrop == "Checks")
                frame.fill(target, _BACKDROP, {"cells": cells, "contrast": contrast})
            shader, uniforms = lighting(frame, FORWARD, environment=around)
            for parts in ("opaque", "blended"):
                frame.draw_models(target, shader, uniforms | material.uniforms, parts=parts)
            return tone_map(frame, frame.color(target))

        model, (yaw, height) = self._shape(staging.shape), rig.sun_at if rig else (0.0, 45.0)
        sun = rig.sun if rig else NO_SUN, _pose(-height, yaw + staging.turn)
        view = _view(material, staging.shape, model, _camera(model, staging), [sun], time)
        return self._draw("portrait", passes, staging.size, view)

    def close(self) -> None:
        """Forgets all that it has read. It can be used again."""
        for renderer in self._renderers.values():
            renderer.close()
        self._renderers, self._model = {}, None

    def _shape(self, shape: str) -> Model:
        if shape in SHAPES:
            return prop(shape)
        if self._model is None or self._model[0] != shape:
            self._model = shape, Model(load_model(asset_path(self._root, shape)).parts)
        return self._model[1]

    def _draw(
        self, use: str, passes: Callable[[Frame], Texture], size: tuple[int, int], view: View
    ) -> Pixels:
        def pipeline(frame: Frame) -> Outputs:
            return Outputs(passes(frame))

        if use not in self._renderers:
            self._renderers[use] = Renderer(pipeline, self._root, size, quality="low")
        renderer = self._renderers[use]
        renderer.pipeline = pipeline
        renderer.resize(size)
        renderer.draw(view)
        return renderer.read()


def _view(
    material: Loosened, name: str, model: Model, camera: Any, lights: Any, time: float
) -> View:
    looks = [Look(overrides=(MaterialOverride(graph=material.graph),))]
    once = {name: np.eye(4, dtype=np.float32)[None]}
    return View(camera, lights, once, time, looks, scenery=Scenery(None, (), {name: model}))


def _camera(model: Model, staging: Staging) -> tuple[Camera, NDArray[np.float32]]:
    middle, radius = np.zeros(3), _RADII.get(staging.shape, 1.0)
    if staging.shape not in SHAPES and len(corners := model.corners()):
        extent = np.ptp(corners, axis=0)
        middle, radius = corners.min(axis=0) + extent / 2, 0.42 * float(np.linalg.norm(extent)) or 1
    distance = _ROOM * radius / math.sin(math.radians(_FOV / 2)) / staging.zoom
    pose = _pose(staging.pitch - 15 * (staging.shape == "Ground"), staging.yaw)
    pose[:3, 3] = middle + pose[:3, 2] * distance
    return Camera(_FOV, distance / 50, 2 * distance + 20 * radius, aspect=1.0), pose


def _pose(pitch: float, yaw: float) -> NDArray[np.float32]:
    pose = np.eye(4, dtype=np.float32)
    pose[:3, :3] = from_angles([pitch, yaw, 0])
    return pose
