"""The light that comes from beyond all geometry."""

from dataclasses import dataclass

import numpy as np

from ....runtime.assets.model import Floats
from ....runtime.world.components import Rgb


@dataclass(frozen=True, eq=False)
class Environment:
    """A sky of one colour over a ground of another, as `scene.ambient` is, plus any panorama.

    Attributes:
        panorama: (height, width, 3), linear and equirectangular, top row first. Its middle lies
            along -Z, as the renderer has it.
        turn: How many whole turns the panorama is moved round by.
    """

    sky: Rgb = (0.0, 0.0, 0.0)
    ground: Rgb = (0.0, 0.0, 0.0)
    panorama: Floats | None = None
    turn: float = 0.0

    @property
    def is_black(self) -> bool:
        """Whether it gives no light."""
        return not any((*self.sky, *self.ground, self.panorama is not None and self.panorama.any()))

    def radiance(self, directions: Floats) -> Floats:
        """The (n, 3) colours that are seen along unit directions."""
        halves = np.array([self.ground, self.sky], np.float32)
        seen = halves.take((directions[:, 1] > 0).view(np.uint8), axis=0)
        if self.panorama is not None:
            seen += self.panorama.reshape(-1, 3).take(self.texels(directions), axis=0)
        return seen

    def texels(self, directions: Floats) -> np.ndarray:
        """The panorama's texel along each direction, counted row by row."""
        assert self.panorama is not None
        (height, width), (x, y, z) = self.panorama.shape[:2], directions.T
        across = (np.arctan2(x, -z) / (2 * np.pi) + (0.5 + self.turn)) % 1
        rows = (np.arccos(np.clip(y, -1, 1)) * (height / np.pi)).astype(np.intp)
        return np.minimum(rows, height - 1) * width + (across * width).astype(np.intp) % width
