"""A camera's matrices."""

import math

from pyglm import glm

from ..assets.model import Floats
from ..errors import WireworkError
from ..world import Camera


def forward(pose: Floats) -> glm.vec3:
    """The way that a camera or a light points."""
    return -_axis(pose, 2)


def view_matrix(pose: Floats) -> glm.mat4:
    """From the world to the space of a camera, which its pose neither scales nor mirrors."""
    turn = glm.lookAt(glm.vec3(), forward(pose), _axis(pose, 1))
    return turn * glm.translate(-glm.vec3(*pose[:3, 3].tolist()))


def projection_matrix(lens: Camera, aspect: float) -> glm.mat4:
    """From a camera's space to the clip space of a picture of some shape. `far` must be finite."""
    taller = max((lens.aspect or 0) / aspect, 1)
    if lens.projection == "orthographic":
        if not (lens.near < lens.far and lens.height > 0):
            raise WireworkError(f"a camera needs near < far and height > 0, but is {lens}")
        top = lens.height / 2 * taller
        return glm.ortho(-top * aspect, top * aspect, -top, top, lens.near, lens.far)
    if not (0 < lens.near < lens.far and 0 < lens.fov < 180):
        raise WireworkError(f"a camera needs 0 < near < far and 0 < fov < 180, but is {lens}")
    top = lens.near * math.tan(math.radians(lens.fov / 2)) * taller
    return glm.frustum(-top * aspect, top * aspect, -top, top, lens.near, lens.far)


def clipped(projection: glm.mat4, plane: glm.vec4) -> glm.mat4:
    """A projection whose near plane is any that the camera is behind (Lengyel, 2005).

    The plane is in the camera's space. The far plane tilts, so as to cut off nothing more.
    """
    inverse = glm.inverse(glm.dmat4(projection))
    corners = (inverse * glm.dvec4(x, y, 1, 1) for x in (-1, 1) for y in (-1, 1))
    reach = max(glm.dot(glm.dvec4(plane), corner) for corner in corners)
    if reach <= 0:  # all that it keeps is out of sight
        return projection
    rows = glm.transpose(projection)
    rows[2] = plane * (2 / reach) - rows[3]
    return glm.transpose(rows)


def _axis(pose: Floats, number: int) -> glm.vec3:
    """One of a pose's axes at unit length, or the world's if that is scaled to nothing."""
    axis = glm.dvec3(*pose[:3, number].tolist())
    return glm.vec3(glm.normalize(axis)) if any(axis) else glm.vec3(glm.mat3()[number])
