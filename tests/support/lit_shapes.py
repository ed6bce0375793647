"""Small models for baking light in, and a light whose irradiance has a formula."""

import numpy as np

from wirework.runtime.assets import Model, Part
from wirework.runtime.assets.model import Material, Mesh

X, Y, Z = np.eye(3)
AXIS = np.array([2, 1, 2]) / 3
TINT = np.array([1.0, 0.6, 0.3])


def quad(middle, right, up, color=(1, 1, 1), **material):
    """It reaches `right` and `up` from its middle, and faces their cross product."""
    corners = [np.add(middle, a * right + b * up) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    normal = np.cross(right, up) / np.linalg.norm(np.cross(right, up))
    indices = np.array([[0, 1, 2], [0, 2, 3]], np.uint32)
    mesh = Mesh(indices, np.array(corners, "f4"), np.array([normal] * 4, "f4"))
    return Part(mesh, Material(base_color=(*color, 1), **material))


def cube(half=1.0, middle=(0, 0, 0), inwards=False, **material):
    flip = -1 if inwards else 1
    return tuple(
        quad(middle + side * half * a, side * flip * half * b, half * c, **material)
        for a, b, c in ((X, Y, Z), (Y, Z, X), (Z, X, Y))
        for side in (1, -1)
    )


def corner(wall=(1, 1, 1)):
    """A floor, from x = 0 to 2, beside a wall that is 1 high and all but endless along Z."""
    return Model((quad(X, X, -Z, (0, 0, 0)), quad(Y / 2, -40 * Z, Y / 2, wall)))


def lobe(directions):
    """Light from each direction."""
    return ((1 + directions @ AXIS) ** 2 / 4)[..., None] * TINT


def lobe_on(normals):
    """The integral of that times the cosine, over pi."""
    cosine = normals @ AXIS
    return ((1 + 4 * cosine / 3 + (1 + cosine**2) / 4) / 4)[..., None] * TINT
