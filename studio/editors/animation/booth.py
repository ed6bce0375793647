"""The preview's picture: a posed model on a chequered floor, which slides as it travels."""

import dataclasses
import itertools
import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....compiler.loading import load
from ....compiler.projects import DEFAULT_PIPELINE
from ....runtime.assets import Material, Mesh, Model, Part, load_model
from ....runtime.assets.model import Floats
from ....runtime.materials.ball import ball
from ....runtime.render import Renderer
from ....runtime.world import Camera, Light, View
from ....runtime.world.view import Posed, Scenery
from ..material.staging import Staging
from ..scene.eye import Eye
from .rehearsal import Treadmill

TILES = 12  # from the middle to the edge
_FOV, _ROOM = 30.0, 1.15
_SHADES = 0.17, 0.21


class Booth:
    """Raises `WireworkError`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._renderer: Renderer | None = None
        self._dressed: object = None

    def dress(self, path: Path, version: object) -> None:
        """Takes the model to show, unless it has that already."""
        if (path, version) == self._dressed:
            return
        model = dataclasses.replace(load_model(path), cameras=(), lights=())
        points = [part.corners() for part in model.parts]
        if not points and model.rig:
            points = [model.rig.skeleton.rest_matrices[:, :3, 3]]
        corners = np.concatenate(points or [np.zeros((1, 3))])
        low, high = corners.min(axis=0), corners.max(axis=0)
        self._middle, self._floor = (low + high) / 2, min(0.0, float(low[1]))
        self._radius = float(np.linalg.norm(high - low)) / 2 or 1.0
        self._tile = 2.0 ** round(math.log2(self._radius / 2))
        self._models = {"figure": model, "floor": chequers(), "target": _target()}
        if self._renderer:  # which holds the former model
            self._renderer.close()
        self._renderer, self._dressed = None, (path, version)

    def picture(self, posed: Posed, ground: Treadmill, staging: Staging) -> NDArray[Any]:
        """With a bead where each object stands in."""
        renderer = self._renderer = self._renderer or Renderer(
            load(DEFAULT_PIPELINE)(), self._root, staging.size, quality="medium"
        )
        places = {"figure": np.eye(4)[None], "floor": self._floor_under(ground)[None]}
        if ground.sought:
            places["target"] = np.array([_at(p, self._radius / 25) for p in ground.sought.values()])
        sun = Eye(yaw=staging.turn - 25, pitch=-50).matrix.astype(np.float32)
        sky = Light("ambient", intensity=0.45, ground=(0.5, 0.5, 0.5))
        view = View(
            self._camera(staging),
            [(Light("sun", intensity=0.9), sun), (sky, np.eye(4, dtype=np.float32))],
            {name: each.astype(np.float32) for name, each in places.items()},
            scenery=Scenery(None, (), self._models),
            poses={"figure": posed},
        )
        renderer.resize(staging.size)
        renderer.draw(view)
        return renderer.read()

    def _camera(self, staging: Staging) -> tuple[Camera, Floats]:
        slope = math.tan(math.radians(_FOV / 2)) * min(1.0, staging.size[0] / staging.size[1])
        distance = _ROOM * self._radius / slope / staging.zoom
        eye = Eye(tuple(self._middle.tolist()), staging.yaw, staging.pitch, distance)
        far = distance + 2 * TILES * self._tile
        return Camera(_FOV, distance / 20, far), eye.matrix.astype(np.float32)

    def _floor_under(self, ground: Treadmill) -> NDArray[Any]:
        period = 2 * self._tile
        x, _, z = np.round(ground.under.position[0] / period) * period
        return np.linalg.inv(ground.under.matrices()[0]) @ _at((x, self._floor, z), self._tile)


def _at(position: Any, scale: float) -> NDArray[Any]:
    matrix = np.diag([scale, scale, scale, 1.0])
    matrix[:3, 3] = position
    return matrix


def chequers(shades: tuple[float, float] = _SHADES) -> Model:
    """A floor, whose tiles are a metre across."""
    square, parts = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)]), []
    for odd, shade in enumerate(shades):
        cells = itertools.product(range(-TILES, TILES), repeat=2)
        corners = [(x, 0, z) for x, z in cells if (x + z) % 2 == odd]
        points = (np.array(corners)[:, None] + square).reshape(-1, 3).astype(np.float32)
        triangles = np.arange(0, len(points), 4)[:, None, None] + [(0, 1, 2), (0, 2, 3)]
        normals = np.tile(np.array([0, 1, 0], np.float32), (len(points), 1))
        mesh = Mesh(triangles.reshape(-1, 3).astype(np.uint32), points, normals)
        parts.append(Part(mesh, Material(base_color=(shade, shade, shade * 1.1, 1.0))))
    return Model(tuple(parts))


def _target() -> Model:
    paint = Material(base_color=(1.0, 0.5, 0.1, 1.0), unlit=True)
    return Model((Part(ball(16).parts[0].mesh, paint),))
