"""The camera and the lights for a view that has none."""

import math
from collections.abc import Sequence

import numpy as np
from pyglm import glm

from ..assets import Part
from ..assets.model import Floats, placed_corners
from ..world import Camera, Light

FOV = 35.0
MARGIN = 1.1

Lights = list[tuple[Light, Floats]]


class Subject:
    """The overall shape of all that a view shows. Each part comes with its world matrices.

    `reached` has the points that poses take them to. Those alone count, unless `at_rest`.
    """

    def __init__(
        self,
        parts: Sequence[tuple[Part, Floats]],
        reached: Sequence[Floats] = (),
        *,
        at_rest: bool = True,
    ) -> None:
        corners = [each for each in reached if len(each)]
        if at_rest or not corners:
            corners += [placed_corners(part.mesh.box, matrices) for part, matrices in parts]
        self._points = np.concatenate(corners or [np.zeros((1, 3))], dtype=np.float64)
        self._extent = np.ptp(self._points, axis=0)
        self._center = self._points.min(axis=0) + self._extent / 2
        self._facing, volume = _facing_and_volume(parts, self._center)
        self._is_flat = self._extent.min() <= 0.15 * np.median(self._extent)
        # A room's faces look inwards, so its volume is negative, and they sum to face its opening.
        space = self._extent.prod()
        is_open = np.linalg.norm(self._facing) > 0.25 * space ** (2 / 3)
        self._is_room = not self._is_flat and is_open and volume < -0.25 * space

    def camera(self, aspect: float, lights: Lights) -> tuple[Camera, Floats]:
        """A camera on the best side, as close as it can be with everything in sight."""
        side = self._best_side()
        sun = next((pose for light, pose in lights if light.kind == "sun"), None)
        if sun is not None and sun[0, 2] < 0 and not (self._is_flat or self._is_room):
            side.x *= -1  # the side that the sun lights
        pose = _looking(-side)
        local = self._points @ pose[:3, :3]
        radius = float(np.linalg.norm(self._extent)) / 2 or 1.0
        slopes = math.tan(math.radians(FOV / 2)) / MARGIN * np.array([aspect, 1])
        # Each pair of opposite planes of the frustum is pushed in until both touch a point.
        high = (local[:, :2] + local[:, 2:] * slopes).max(axis=0)
        low = (local[:, :2] - local[:, 2:] * slopes).min(axis=0)
        front, back = float(local[:, 2].max()), float(local[:, 2].min())
        depth = max(float(((high - low) / (2 * slopes)).max()), front + radius / 4)
        pose[:3, 3] = pose[:3, :3] @ [*(high + low) / 2, depth]
        return Camera(FOV, (depth - front) / 2, (depth - back) * 2), pose

    def lights(self, camera: Floats) -> Lights:
        """White key, fill, rim and ambient lights, which go round with the camera."""
        axes = camera[:3, :3] / np.linalg.norm(camera[:3, :3], axis=0)

        def sun(intensity: float, yaw: float, pitch: float) -> tuple[Light, Floats]:
            towards = glm.vec3(*(axes @ np.array(_direction(yaw, pitch))).tolist())
            return Light("sun", intensity=intensity), _looking(-glm.normalize(towards))

        def ambient(intensity: float) -> tuple[Light, Floats]:
            light = Light("ambient", intensity=intensity, ground=(0.4, 0.4, 0.4))
            return light, np.eye(4, dtype=np.float32)

        if not self._is_room:
            return [sun(0.8, -30, 26), sun(0.15, 55, -5), sun(0.3, 150, 30), ambient(0.4)]
        # A room would shade itself from the key light, so it gets lamps inside.
        side = float(self._extent.mean())

        def inside(light: Light, height: float, forward: float) -> tuple[Light, Floats]:
            pose = _looking(-glm.vec3(*axes[:, 1].tolist()))
            pose[:3, 3] = self._center + self._extent * (axes @ [0, height, forward])
            return light, pose

        key = Light("spot", intensity=0.16 * side**2, range=10 * side, angle=90)
        bounce = Light("point", intensity=0.1 * side**2, range=10 * side)
        return [inside(key, 0.48, 0.05), inside(bounce, 0.1, 0.6), ambient(0.12)]

    def _best_side(self) -> glm.vec3:
        if self._is_room:
            x, y, z = self._facing.tolist()
            yaw, pitch = math.atan2(x, z), math.atan2(y, math.hypot(x, z))
            # Furniture sways the sum a little, and rooms are mostly built square.
            yaw, pitch = (45 * round(math.degrees(angle) / 45) for angle in (yaw, pitch))
            return _direction(yaw, min(max(pitch, -70), 70))
        if not self._is_flat:
            wide, _, long = self._extent.tolist()  # the longer side is shown more of
            yaw = np.interp(long / (long + wide or 1), (0.2, 0.5, 0.8), (20, 35, 58))
            return _direction(float(yaw), 20)
        thin = int(self._extent.argmin())
        side = _direction(*[(78, 8), (12, 58), (12, 8)][thin])
        if self._facing[thin] < -0.01 * np.median(self._extent) * self._extent.max():
            side[thin] *= -1
        return side


def _facing_and_volume(
    parts: Sequence[tuple[Part, Floats]], center: np.ndarray
) -> tuple[np.ndarray, float]:
    """The sum of all triangles' normals by area, and the signed volume between them and a point."""
    facing, volume = np.zeros(3), 0.0
    for part, matrices in parts:
        area, enclosed = part.mesh.moments
        x, y, z = matrices[:, :3, :3].astype(np.float64).transpose(2, 0, 1)
        determinants = (x * np.cross(y, z)).sum(axis=1)
        areas = np.cross(y, z) * area[0] + np.cross(z, x) * area[1] + np.cross(x, y) * area[2]
        areas *= np.sign(determinants)[:, None]
        facing += areas.sum(axis=0)
        volume += np.abs(determinants).sum() * enclosed
        volume += (areas * (matrices[:, :3, 3] - center)).sum() / 3
    return facing, float(volume)


def _direction(yaw: float, pitch: float) -> glm.vec3:
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    level = math.cos(pitch)
    return glm.vec3(math.sin(yaw) * level, math.sin(pitch), math.cos(yaw) * level)


def _looking(direction: glm.vec3) -> Floats:
    """The matrix of something at the origin whose -Z is a unit direction."""
    up = glm.vec3(0, 1, 0) if abs(direction.y) < 0.999 else glm.vec3(0, 0, -1)
    return np.array(glm.mat4_cast(glm.quatLookAt(direction, up)).to_list(), np.float32).T.copy()
