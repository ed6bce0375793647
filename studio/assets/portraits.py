"""The child's pictures of models: lit and framed alike, whatever lights and cameras they have."""

import functools
import itertools
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw

from ...compiler.loading import load
from ...compiler.projects import DEFAULT_PIPELINE
from ...runtime.assets import Model
from ...runtime.assets.model import Floats
from ...runtime.assets.settings import Collider
from ...runtime.render import Renderer
from ...runtime.render.framing import Subject
from ...runtime.world import Camera, View
from ...runtime.world.view import Posed, Scenery
from ..editors.scene import shapes
from ..editors.scene.eye import Eye
from ..editors.scene.space import AXES, Array, placed
from .facts import Turn

if TYPE_CHECKING:
    from ...runtime.render.showreel import Showreel

SIDE = 384
_DRAWN = 512  # larger, for smooth edges
_MOST_BYTES = 128 << 20  # of models that the renderer still has
_COLLIDER = "#5be39a"


class Sitter:
    """A model, and what all its pictures have in common."""

    _numbers = itertools.count()

    def __init__(self, model: Model, collider: Collider) -> None:
        self.name, self.model = f"model {next(self._numbers)}", Model(model.parts, rig=model.rig)
        is_outlined = model.parts and collider not in ("none", "mesh")
        self.outline = _outline(model, collider) if is_outlined else None
        self._framing = functools.cache(self._framing_of)
        self._reel = functools.cache(self._reel_of)

    def poses(self, turn: Turn) -> dict[str, Posed]:
        """For a view. A clip that the model has lost leaves it at rest."""
        reel = self._reel(turn.clip)
        return {self.name: reel.posed(turn.seconds)} if reel else {}

    def camera(self, turn: Turn) -> tuple[Camera, Floats]:
        """The thumbnail's, after going round the middle of what that has in sight."""
        lens, pose, middle, radius = self._framing(turn.clip)
        position, back = pose[:3, 3], pose[:3, 2]
        depth = float((position - middle) @ back)
        first = Eye().standing(back, np.zeros(3))
        axes = Eye(yaw=first.yaw + turn.yaw, pitch=first.pitch + turn.pitch).axes
        distance, matrix = depth / turn.zoom, np.eye(4, dtype=np.float32)
        matrix[:3, :3], matrix[:3, 3] = axes, position - back * depth + axes[:, 2] * distance
        return Camera(lens.fov, distance / 50, 2 * (distance + radius)), matrix

    def _reel_of(self, clip: str | None) -> "Showreel | None":
        if not (clip is not None and (rig := self.model.rig) and clip in rig.clips):
            return None
        from ...runtime.render.showreel import Showreel

        return Showreel(rig, clip, frames=1)

    def _framing_of(self, clip: str | None) -> tuple[Camera, Floats, Array, float]:
        parts, reached = self.model.parts, [reel.reach()] if (reel := self._reel(clip)) else []
        lens, pose = Subject([(part, part.matrices) for part in parts], reached).camera(1, [])
        points = [*(part.corners() for part in parts), *reached]
        corners = np.concatenate([each for each in points if len(each)] or [np.zeros((1, 3))])
        extent = np.ptp(corners, axis=0)
        return lens, pose, corners.min(axis=0) + extent / 2, float(np.linalg.norm(extent)) / 2


class Photographer:
    """One renderer serves many models, since a new one must make its shaders again."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._renderer: Renderer | None = None
        self._held: dict[str, int] = {}  # the bytes of each model that it has drawn

    def picture_of(self, model: Model, collider: Collider) -> Image.Image:
        """With the outline of its collider. Raises `WireworkError`."""
        try:
            picture = self._draw(Sitter(model, collider), None, (_DRAWN, _DRAWN))
        finally:
            self._lighten()
        return picture.resize((SIDE, SIDE), Image.Resampling.LANCZOS)

    def picture_from(self, sitter: Sitter, turn: Turn, size: tuple[int, int]) -> Image.Image:
        """From another side. Raises `WireworkError`."""
        if sitter.name not in self._held:
            self._lighten()
        picture = self._draw(sitter, turn, (2 * size[0], 2 * size[1]))
        return picture.reduce(2)

    def _draw(self, sitter: Sitter, turn: Turn | None, size: tuple[int, int]) -> Image.Image:
        renderer = self._renderer = self._renderer or Renderer(
            load(DEFAULT_PIPELINE)(), self._root, size, quality="low"
        )
        if sitter.name not in self._held:
            self._held[sitter.name] = _weight_of(sitter.model)
        ready = Scenery(None, (), {sitter.name: sitter.model})
        renderer.resize(size)
        once = {sitter.name: np.eye(4, dtype=np.float32)[None]}
        camera, poses = (sitter.camera(turn), sitter.poses(turn)) if turn else (None, {})
        renderer.draw(View(camera, [], once, scenery=ready, poses=poses))
        picture = Image.fromarray(renderer.read()).convert("RGB")
        if sitter.outline is not None:
            _draw_lines(picture, sitter.outline, np.transpose(renderer._view_projection.to_list()))
        return picture

    def _lighten(self) -> None:
        if self._renderer and sum(self._held.values()) > _MOST_BYTES:
            self._renderer.close()
            self._renderer, self._held = None, {}


def _weight_of(model: Model) -> int:
    maps = {each for part in model.parts for each in part.material.maps.values()}
    meshes = sum(4 * part.mesh.positions.nbytes + part.mesh.indices.nbytes for part in model.parts)
    return meshes + sum(each.stored.nbytes for each in maps)


def _outline(model: Model, collider: Collider) -> Array:
    from ...runtime.physics.rigid import fitting

    copies = (placed(at, part.mesh.positions) for part in model.parts for at in part.matrices)
    points = np.concatenate(list(copies)).astype(np.float32)
    if collider == "hull":
        corners, triangles = fitting.hull_of(points)
        return corners[triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)]
    if collider == "capsule":
        centre, axis, radius, height = fitting.capsule_round(points)
        return shapes.capsule(radius, height) @ np.roll(AXES, axis - 1, axis=1) + centre.to_list()
    if collider == "sphere":
        centre, radius = fitting.sphere_round(points)
        return shapes.sphere(radius, centre.to_list())
    centre, size = fitting.box_round(points)
    return shapes.box(size.to_list(), centre.to_list())


def _draw_lines(picture: Image.Image, segments: Array, view_projection: Array) -> None:
    clipped = segments @ view_projection[:, :3].T + view_projection[:, 3]
    clipped = clipped[(clipped[..., 3] > 0).all(axis=1)]
    pixels = (clipped[..., :2] / clipped[..., 3:] * (1, -1) + 1) / 2 * picture.size
    pen = ImageDraw.Draw(picture)
    for ends in pixels.clip(-1e4, 1e4).reshape(-1, 4).tolist():
        pen.line(ends, _COLLIDER, width=2)
