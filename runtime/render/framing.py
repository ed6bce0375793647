"""The camera and the lights for a view that has none."""

import math
from collections.abc import Sequence

import numpy as np
from pyglm import glm

from ..assets import Part
from ..assets.model import Floats
from ..world import Camera, Light

FOV = 35.0
MARGIN = 1.1


def best_direction(parts: Sequence[tuple[Part, Floats]], box: Floats) -> glm.vec3:
    """From what is shown towards the camera. Each part comes with its world matrices."""
    extent = box[1] - box[0]
    facing, volume = _facing_and_volume(parts, box.mean(axis=0))
    thin = int(extent.argmin())
    if extent[thin] <= 0.05 * np.median(extent):
        back = facing[thin] < -0.01 * np.median(extent) * extent.max()
        yaw, pitch = [(78, 8), (12, 58), (12, 8)][thin]
        return _direction(yaw, pitch) * glm.vec3(
            [-1 if back and i == thin else 1 for i in range(3)]
        )
    # A room's faces look inwards, so its volume is negative, and they sum to point at its opening.
    if volume < -0.25 * extent.prod() and np.linalg.norm(facing) > 0.25 * extent.prod() ** (2 / 3):
        x, y, z = facing.tolist()
        pitch = math.degrees(math.atan2(y, math.hypot(x, z)))
        return _direction(math.degrees(math.atan2(x, z)), min(max(pitch, -70), 70))
    return _direction(35, 20)


def framing_camera(points: Floats, direction: glm.vec3, aspect: float) -> tuple[Camera, Floats]:
    """A camera in that direction from the points, as close as it can be with all in sight."""
    turn = _looking(-direction)
    local = points.astype(np.float64) @ turn[:3, :3]
    radius = float(np.linalg.norm(np.ptp(local, axis=0))) / 2 or 1.0
    slopes = math.tan(math.radians(FOV / 2)) / MARGIN * np.array([aspect, 1])
    # Each pair of opposite planes of the frustum is pushed in until both touch a point.
    high = (local[:, :2] + local[:, 2:] * slopes).max(axis=0)
    low = (local[:, :2] - local[:, 2:] * slopes).min(axis=0)
    back = max(float(((high - low) / (2 * slopes)).max()), float(local[:, 2].max()) + radius / 4)
    turn[:3, 3] = turn[:3, :3] @ [*(high + low) / 2, back]
    nearest, farthest = back - local[:, 2].max(), back - local[:, 2].min()
    return Camera(FOV, float(nearest) / 2, float(farthest) * 2), turn


def studio_lights(camera: Floats) -> list[tuple[Light, Floats]]:
    """White key, fill, rim and ambient lights, which go round with the camera."""

    def sun(intensity: float, yaw: float, pitch: float) -> tuple[Light, Floats]:
        towards = glm.vec3(*(camera[:3, :3] @ np.array(_direction(yaw, pitch))).tolist())
        return Light("sun", intensity=intensity), _looking(-glm.normalize(towards))

    ambient = Light("ambient", intensity=0.4, ground=(0.4, 0.4, 0.4))
    level = np.eye(4, dtype=np.float32)
    return [sun(0.8, -22, 24), sun(0.2, 55, -5), sun(0.3, 150, 30), (ambient, level)]


def _facing_and_volume(
    parts: Sequence[tuple[Part, Floats]], center: Floats
) -> tuple[np.ndarray, float]:
    """The sum of all triangles' normals by area, and the signed volume between them and a point."""
    facing, volume = np.zeros(3), 0.0
    for part, matrices in parts:
        area, enclosed = part.mesh.moments
        linear = matrices[:, :3, :3].astype(np.float64)
        determinants = np.linalg.det(linear)
        x, y, z = linear.transpose(2, 0, 1)
        areas = np.cross(y, z) * area[0] + np.cross(z, x) * area[1] + np.cross(x, y) * area[2]
        areas *= np.sign(determinants)[:, None]
        facing += areas.sum(axis=0)
        volume += np.abs(determinants).sum() * enclosed
        volume += (areas * (matrices[:, :3, 3] - center)).sum() / 3
    return facing, float(volume)


def _direction(yaw: float, pitch: float) -> glm.vec3:
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    return glm.vec3(
        math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)
    )


def _looking(direction: glm.vec3) -> Floats:
    """The matrix of something at the origin whose -Z is a unit direction."""
    up = glm.vec3(0, 1, 0) if abs(direction.y) < 0.999 else glm.vec3(0, 0, -1)
    return np.array(glm.mat4_cast(glm.quatLookAt(direction, up)).to_list(), np.float32).T.copy()
