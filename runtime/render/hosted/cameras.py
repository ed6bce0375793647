"""Makes a camera of ours from a host's matrices, whatever their conventions."""

import dataclasses
import math
from typing import Any, NamedTuple

import numpy as np
from pyglm import glm

from ...errors import WireworkError
from ...world import Camera, Light, View

_MIRROR = glm.scale(glm.vec3(1, 1, -1))
_TO_SIGNED = glm.translate(glm.vec3(0, 0, -1)) * glm.scale(glm.vec3(1, 1, 2))
_LAST_ROWS = glm.vec4(0, 0, 0, 1), glm.vec4(0, 0, -1, 0), glm.vec4(0, 0, 1, 0)
_AT_ORIGIN = Camera(), np.eye(4, dtype=np.float32)
# With no light at all, each frame would work out a studio's.
_EMPTY = View(_AT_ORIGIN, [(Light("ambient", intensity=0), _AT_ORIGIN[1])], {})


class Shot(NamedTuple):
    """A view, and the projection that replaces its camera's."""

    view: View
    projection: glm.mat4 | None
    is_reversed: bool = False  # the host's depth is 1 at the near plane


def shot_of(scene: View | None, view: Any, projection: Any, is_zero_to_one: bool) -> Shot:
    """What isn't given is the scene's. `is_zero_to_one` is the host's clip control."""
    scene = scene or _EMPTY
    if view is None and projection is None:
        return Shot(scene, None)
    lens, pose = scene.camera or _AT_ORIGIN
    if view is not None:
        pose = np.array(glm.inverse(_matrix(view, "view")).to_list(), np.float32).T
    clip, is_reversed = None, False
    if projection is not None:
        clip = _matrix(projection, "projection")
        clip = _TO_SIGNED * clip if is_zero_to_one else clip
        if clip[2][3] > 0:  # left-handed: it looks along +z
            raise WireworkError("`projection` must look along -z, as OpenGL's cameras do")
        is_reversed = _metres(clip, -1) > _metres(clip, 1)
        clip = _MIRROR * clip if is_reversed else clip
        lens = _lens_of(clip)
    return Shot(dataclasses.replace(scene, camera=(lens, pose)), clip, is_reversed)


def _matrix(given: Any, what: str) -> glm.mat4:
    """Libraries differ in whether rows or columns come first, and the last row tells which."""
    try:
        matrix = (
            given
            if isinstance(given, glm.mat4)
            else glm.mat4(*np.ravel(given).reshape(16).tolist())
        )
    except (TypeError, ValueError):
        raise WireworkError(f"`{what}` must be a matrix of 4 by 4 numbers") from None
    for each in (matrix, glm.transpose(matrix)):
        is_near = any(glm.distance(glm.row(each, 3), row) < 1e-4 for row in _LAST_ROWS)
        if is_near and glm.determinant(each):
            return each
    raise WireworkError(f"`{what}` isn't a camera's {what} matrix")


def _metres(clip: glm.mat4, depth: float) -> float:
    """How far in front of the camera a depth in clip space lies."""
    slope = clip[2][2] - depth * clip[2][3]
    return (clip[3][2] - depth * clip[3][3]) / slope if slope else math.inf


def _lens_of(clip: glm.mat4) -> Camera:
    near, far, half = _metres(clip, -1), _metres(clip, 1), 1 / abs(clip[1][1] or 1)
    if clip[2][3]:
        return Camera(math.degrees(2 * math.atan(half)), near, far)
    return Camera(near=near, far=far, projection="orthographic", height=2 * half)
