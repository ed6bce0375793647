"""The preview's picture: the particles over a chequered floor, framed by how far they go."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....runtime.maths import Vec3
from ....runtime.particles.flight import UNPLACED
from ....runtime.particles.rehearsal import Rehearsal
from ....runtime.particles.showing import Emission, with_emissions
from ....runtime.physics.frames import Frame
from ....runtime.render import Renderer
from ....runtime.world import Camera, Light, View, World
from ....runtime.world.view import Scenery
from ..animation.booth import TILES, chequers
from ..material.staging import Staging
from ..scene.eye import Eye

_FOV, _ROOM = 40.0, 1.0
_SHADES = 0.045, 0.06  # dark, so that what only adds light shows
_SUN_AND_SKY = {"Studio": (0.9, 0.45), "Night": (0.04, 0.04)}
_LAP = 3.0  # seconds
_STRAYS = 3  # percent, at each end, that the framing leaves out


class Booth:
    """Raises what the graph does, and `WireworkError`."""

    def __init__(self, root: Path) -> None:
        self._root, self._models = root, {"floor": chequers(_SHADES)}
        self._renderer: Renderer | None = None
        self.forget_framing()

    def dress(self, pipeline: Any, world: World) -> None:
        """The world has the materials that meshes wear."""
        self._pipeline, self._world = pipeline(), world

    def forget_framing(self) -> None:
        """The framing only ever grows, so that the picture holds still."""
        self._low, self._high = np.array([-0.25, 0, -0.25]), np.array([0.25, 0.5, 0.25])

    def close(self) -> None:
        """Lets go of the files that it has read."""
        if self._renderer:
            self._renderer.close()

    def picture(
        self, rehearsal: Rehearsal, seconds: float, circles: bool, staging: Staging
    ) -> NDArray[Any]:
        """With the graph's object at the origin, or going round that."""
        emission = rehearsal.at(seconds, _on_circle(seconds) if circles else UNPLACED)
        self._frame(emission)
        size = float(np.linalg.norm(self._high - self._low)) / 2
        tile = 2.0 ** round(math.log2(size / 2))
        floor = np.diag([tile, tile, tile, 1]).astype(np.float32)
        floor[1, 3] = self._low[1] - size / 200
        sun, sky = _SUN_AND_SKY[staging.lights]
        lights = [
            (Light("sun", intensity=sun), _matrix(Eye(yaw=staging.turn - 25, pitch=-50))),
            (Light("ambient", intensity=sky, ground=(0.5, 0.5, 0.5)), np.eye(4, dtype=np.float32)),
        ]
        slope = math.tan(math.radians(_FOV / 2)) * min(1.0, staging.size[0] / staging.size[1])
        distance = _ROOM * size / slope / staging.zoom
        middle = tuple(((self._low + self._high) / 2).tolist())
        lens = Camera(_FOV, distance / 50, distance + 4 * TILES * tile)
        camera = lens, _matrix(Eye(middle, staging.yaw, staging.pitch, distance))
        view = View(camera, lights, {"floor": floor[None]}, scenery=Scenery(None, (), self._models))
        if self._renderer is None:
            self._renderer = Renderer(self._pipeline, self._root, staging.size, quality="medium")
        self._renderer.pipeline = self._pipeline
        self._renderer.resize(staging.size)
        self._renderer.draw(with_emissions(view, self._world, [emission]))
        return self._renderer.read()

    def _frame(self, emission: Emission) -> None:
        for rows in (each for each in emission.all_rows() if len(each)):
            some = rows[:: len(rows) // 1000 + 1]
            low, high = np.percentile(some[:, :3], [_STRAYS, 100 - _STRAYS], axis=0)
            half = float(np.median(some[:, 3])) / 2
            self._low = np.minimum(self._low, low - (half, 0, half))
            self._high = np.maximum(self._high, high + half)


def _on_circle(seconds: float) -> Frame:
    turn = math.tau * seconds / _LAP
    return UNPLACED._replace(position=Vec3(math.cos(turn), 0, math.sin(turn)))


def _matrix(eye: Eye) -> NDArray[np.float32]:
    return eye.matrix.astype(np.float32)
