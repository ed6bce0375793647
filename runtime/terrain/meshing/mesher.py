"""What every terrain algorithm is given, and what it gives."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..grids import Floats
from ..terrain import Terrain

if TYPE_CHECKING:
    from ...render import Viewer

# Detail is added as soon as it is needed, but dropped only once the error without it is under
# this share of what is allowed. So a camera that hovers at a border changes nothing.
SETTLED = 0.8
_FAR = 2.0**30  # metres: beyond any near plane

Triple = tuple[float, float, float]


class Piece:
    """Some triangles that are culled together. It never changes, so it is uploaded once.

    Attributes:
        positions: (n, 3), in the terrain's own space.
        triangles: (m, 3) of those. Seen from above, they run anticlockwise.
        box: The lowest x, y and z, and the highest.
    """

    __slots__ = "box", "positions", "triangles"

    def __init__(self, positions: Floats, triangles: NDArray[Any]) -> None:
        self.positions = np.asarray(positions, np.float32)
        self.triangles = np.asarray(triangles, np.uint32)
        axes = self.positions.T.copy()  # numpy is many times slower down a narrow array's columns
        self.box: Floats = np.concatenate([axes.min(axis=1), axes.max(axis=1)])


class Tolerance(NamedTuple):
    """How far a surface may lie above or below the true one, in a terrain's own space.

    Attributes:
        eye: Where the camera is.
        scale: The world's metres in a unit along each axis.
        least: What is allowed however near.
        growth: What is allowed for each metre from the eye.
    """

    eye: Triple
    scale: Triple
    least: float
    growth: float

    @classmethod
    def of(cls, pixels: float, matrix: NDArray[Any], camera: "Viewer") -> "Tolerance":
        """That which moves no point by over some pixels, whichever way the camera turns."""
        axes, origin = matrix[:3, :3], matrix[:3, 3]
        scale = np.linalg.norm(axes, axis=0).clip(1e-12)
        allowed, zoom = pixels / float(scale[1]), float(camera.pixels_per_metre(_FAR))
        if camera.lens.projection == "orthographic":
            return cls((0.0, 0.0, 0.0), (1.0, 1.0, 1.0), allowed / zoom, 0.0)
        zoom *= _FAR
        # Perspective stretches a picture's corner by 1 / cos² of its angle from the axis.
        stretch = 1 + (math.hypot(*camera.size) / 2 / zoom) ** 2
        shear = float(np.linalg.svd(axes / scale, compute_uv=False)[-1])
        eye = np.linalg.pinv(axes) @ (camera.eye.to_list() - origin)
        growth = allowed / zoom * shear / stretch
        return cls(tuple(eye.tolist()), tuple(scale.tolist()), 0.0, growth)

    def within(self, boxes: NDArray[Any]) -> NDArray[Any]:
        """What is allowed all through each of (6, …) boxes: low x, y and z, then high."""
        squares: Any = 0.0
        for axis, (at, scale) in enumerate(zip(self.eye, self.scale, strict=True)):
            gaps = np.maximum(np.maximum(boxes[axis] - at, at - boxes[axis + 3]), 0) * scale
            squares = squares + gaps * gaps
        return self.least + self.growth * np.sqrt(squares)


class Mesher(ABC):
    """A terrain algorithm. Each terrain has one for each camera, kept from frame to frame."""

    @abstractmethod
    def pieces(self, terrain: Terrain, tolerance: Tolerance) -> Sequence[Piece]:
        """The whole terrain, with no crack. It is asked only when an argument has changed.

        It should give the same `Piece` objects again wherever it can.
        """

    def forget(self) -> None:  # noqa: B027
        """After a rewind or a reload: what follows must not depend on where the camera has been."""
