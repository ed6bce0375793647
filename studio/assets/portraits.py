"""The child's pictures of models: lit and framed alike, whatever lights and cameras they have."""

import itertools
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ...compiler.loading import load
from ...compiler.projects import DEFAULT_PIPELINE
from ...runtime.assets import Model
from ...runtime.assets.settings import Collider
from ...runtime.render import Renderer
from ...runtime.world import View
from ...runtime.world.view import Scenery
from ..editors.scene import shapes
from ..editors.scene.space import AXES, Array, placed

SIDE = 384
_DRAWN = 512  # larger, for smooth edges
_MOST_BYTES = 128 << 20  # of models that the renderer still has
_COLLIDER = "#5be39a"


class Photographer:
    """One renderer serves many models, since a new one must make its shaders again."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._renderer: Renderer | None = None
        self._numbers, self._held = itertools.count(), 0

    def picture_of(self, model: Model, collider: Collider) -> Image.Image:
        """With the outline of its collider. Raises `WireworkError`."""
        size, name = (_DRAWN, _DRAWN), f"model {next(self._numbers)}"
        renderer = self._renderer = self._renderer or Renderer(
            load(DEFAULT_PIPELINE)(), self._root, size, quality="low"
        )
        ready = Scenery(None, (), {name: Model(model.parts)})
        try:
            renderer.draw(View(None, [], {name: np.eye(4, dtype=np.float32)[None]}, scenery=ready))
            picture = Image.fromarray(renderer.read()).convert("RGB")
            matrix = np.transpose(renderer._view_projection.to_list())
        finally:
            self._held += _weight_of(model)
            if self._held > _MOST_BYTES:
                renderer.close()
                self._renderer, self._held = None, 0
        if model.parts and collider not in ("none", "mesh"):
            _draw_lines(picture, _outline(model, collider), matrix)
        return picture.resize((SIDE, SIDE), Image.Resampling.LANCZOS)


def _weight_of(model: Model) -> int:
    maps = {each for part in model.parts for each in part.material.maps.values()}
    meshes = sum(4 * part.mesh.positions.nbytes + part.mesh.indices.nbytes for part in model.parts)
    return meshes + sum(each.pixels.nbytes for each in maps)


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
