"""The editor's camera. Pixels count from the view's top left."""

import dataclasses
import functools
import math
from dataclasses import dataclass

import numpy as np

from ....runtime.world import Camera
from .space import AXES, Array, Ray, from_angles, size_of, vector, wrapped

Pixel = tuple[float, float]

FOV = 45.0
NEAREST, FARTHEST = 0.01, 100_000.0  # of `distance`
# The yaw and pitch from which each side is seen.
SIDES = {
    "Front": (0.0, 0.0),
    "Back": (180.0, 0.0),
    "Right": (90.0, 0.0),
    "Left": (-90.0, 0.0),
    "Top": (0.0, -90.0),
    "Bottom": (0.0, 90.0),
}
_DEGREES_A_PIXEL = 0.35
_FLAT_DEPTH = 500.0  # at least, before and behind the target of an orthographic view


@dataclass(frozen=True)
class Eye:
    """It looks at a target from a distance. Both projections show the target at one size."""

    target: tuple[float, float, float] = (0.0, 0.0, 0.0)
    yaw: float = 35.0
    pitch: float = -28.0
    distance: float = 12.0
    is_flat: bool = False  # orthographic
    size: tuple[int, int] = (640, 360)
    fov: float = FOV

    @functools.cached_property
    def axes(self) -> Array:
        """Its right, up and back, as columns."""
        return from_angles([self.pitch, self.yaw, 0])

    @functools.cached_property
    def position(self) -> Array:
        """Where it is. An orthographic one stands well back, so that nothing is cut off."""
        return vector(self.target) + self.axes[:, 2] * self._standoff

    @property
    def side(self) -> str:
        """Which of `SIDES` it looks from, if any."""
        return next((name for name, at in SIDES.items() if at == (self.yaw, self.pitch)), "")

    @property
    def floor(self) -> int:
        """The axis that the grid lies across: Y, unless that would be seen edge on."""
        return int(np.abs(self.axes[:, 2]).argmax()) if self.is_flat and self.side else 1

    @functools.cached_property
    def lens(self) -> Camera:
        """What the renderer draws with."""
        if self.is_flat:
            height = 2 * self._slope * self.distance
            return Camera(self.fov, 1.0, 2 * self._standoff, "orthographic", height)
        return Camera(self.fov, self.distance / 100, max(500.0, self.distance * 100))

    @property
    def matrix(self) -> Array:
        """From its own space to the world's."""
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.axes, self.position
        return matrix

    @property
    def _slope(self) -> float:
        return math.tan(math.radians(self.fov / 2))

    @property
    def _standoff(self) -> float:
        return max(_FLAT_DEPTH, 4 * self.distance) if self.is_flat else self.distance

    def depth(self, points: Array) -> Array:
        """How far in front of it some points are."""
        return (self.position - points) @ self.axes[:, 2]

    def pixel_size(self, points: Array) -> Array:
        """How many metres a pixel spans at some points."""
        depth = np.maximum(self.depth(points), 1e-9)
        return (
            2 * self._slope / self.size[1] * (depth * 0 + self.distance if self.is_flat else depth)
        )

    def sees(self, points: Array) -> Array:
        """Which points are in front of it. Only those have a place in the view."""
        return self.depth(points) >= self.lens.near

    def project(self, points: Array) -> Array:
        """The pixels of points of any shape."""
        offsets = (points - self.position) @ self.axes[:, :2] * (1, -1)
        return offsets / np.expand_dims(self.pixel_size(points), -1) + vector(self.size) / 2

    def project_lines(self, segments: Array) -> Array:
        """The (m, 2, 2) pixels of as much of some (n, 2, 3) segments as is in front of it."""
        ahead = self.depth(segments) - self.lens.near
        is_seen = (ahead > 0).any(axis=1)
        segments, ahead = segments[is_seen].astype(np.float64), ahead[is_seen]
        for end in (0, 1):
            cut = ahead[:, end] < 0
            share = ahead[cut, end] / (ahead[cut, end] - ahead[cut, 1 - end])
            segments[cut, end] += share[:, None] * (segments[cut, 1 - end] - segments[cut, end])
        return self.project(segments)

    def ray(self, pixel: Pixel) -> Ray:
        """What a pixel shows."""
        offset = self._offset(pixel)
        if self.is_flat:
            return Ray(self.position + offset, -self.axes[:, 2])
        direction = offset - self.distance * self.axes[:, 2]
        return Ray(self.position, direction / size_of(direction))

    def towards(self, point: Array) -> Array:
        """The unit direction from a point to it."""
        way = self.axes[:, 2] if self.is_flat else self.position - point
        return way / size if (size := size_of(way)) else self.axes[:, 2]

    def on_floor(self, pixel: Pixel) -> Array:
        """The point of the grid at a pixel, or if that is out of reach one as far as the target."""
        point = self.ray(pixel).on_plane(np.zeros(3), AXES[self.floor])
        is_near = point is not None and size_of(point - self.target) < 20 * self.distance
        return point if point is not None and is_near else vector(self.target) + self._offset(pixel)

    def orbited(self, right: float, down: float) -> "Eye":
        """After a drag of so many pixels."""
        yaw = float(wrapped(self.yaw - right * _DEGREES_A_PIXEL))
        pitch = min(90.0, max(-90.0, self.pitch - down * _DEGREES_A_PIXEL))
        return dataclasses.replace(self, yaw=yaw, pitch=pitch)

    def panned(self, right: float, down: float) -> "Eye":
        """What is as far as the target keeps under the pointer."""
        centre = self.size[0] / 2, self.size[1] / 2
        return self._at(vector(self.target) - self._offset((centre[0] + right, centre[1] + down)))

    def zoomed(self, factor: float, pixel: Pixel) -> "Eye":
        """Nearer by a factor. What is at the pixel stays there."""
        distance = min(FARTHEST, max(NEAREST, self.distance / factor))
        shift = self._offset(pixel) * (1 - distance / self.distance)
        return dataclasses.replace(self._at(vector(self.target) + shift), distance=distance)

    def focused(self, point: Array) -> "Eye":
        """The same picture, with the target as deep as a point."""
        depth = float(self.depth(point))
        moved = self._at(self.position - self.axes[:, 2] * depth)
        if self.is_flat:
            return moved
        return dataclasses.replace(moved, distance=depth) if NEAREST < depth < FARTHEST else self

    def framing(self, points: Array) -> "Eye":
        """From the same side, with some (n, 3) points in the middle and all in sight."""
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        local = (points - centre) @ self.axes
        slopes = self._slope / 1.2 * vector([self.size[0] / self.size[1], 1])
        needed = (np.abs(local[:, :2]) / slopes).max(axis=1) + local[:, 2] * (not self.is_flat)
        distance = float(needed.max()) if np.ptp(points, axis=0).any() else 4.0
        return dataclasses.replace(self._at(centre), distance=min(FARTHEST, max(0.2, distance)))

    def from_side(self, side: str) -> "Eye":
        """An orthographic view from one of `SIDES`."""
        yaw, pitch = SIDES[side]
        return dataclasses.replace(self, yaw=yaw, pitch=pitch, is_flat=True)

    def standing(self, position: Array, target: Array) -> "Eye":
        """In perspective, from one point to another."""
        x, y, z = (position - target).tolist()
        yaw, pitch = math.degrees(math.atan2(x, z)), -math.degrees(math.atan2(y, math.hypot(x, z)))
        distance = min(FARTHEST, max(NEAREST, math.hypot(x, y, z)))
        return dataclasses.replace(
            self._at(target), yaw=yaw, pitch=pitch, distance=distance, is_flat=False
        )

    def _at(self, target: Array) -> "Eye":
        return dataclasses.replace(self, target=tuple(target.tolist()))

    def _offset(self, pixel: Pixel) -> Array:
        """From the target to what a pixel shows at the same depth."""
        x, y = pixel[0] - self.size[0] / 2, self.size[1] / 2 - pixel[1]
        return self.axes[:, :2] @ (x, y) * (2 * self._slope * self.distance / self.size[1])
