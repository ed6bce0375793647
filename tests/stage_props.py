"""Shapes for tests of rays to stand on a stage."""

import numpy as np

from wirework.nodes.baking.stage import Prop, Stage
from wirework.runtime.assets import Material, Mesh, Model, Part


def quad(center, right, up, **material):
    """It reaches `right` and `up` each way from its centre, and faces along their cross product."""
    center, right, up = np.array([center, right, up], float)
    corners = center + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ [right, up]
    normal = np.cross(right, up)
    normals = np.tile(normal / np.linalg.norm(normal), (4, 1))
    uvs = {0: np.array([[0, 1], [1, 1], [1, 0], [0, 0]], "f4")}
    indices = np.array([[0, 1, 2], [0, 2, 3]], "u4")
    mesh = Mesh(indices, corners.astype("f4"), normals.astype("f4"), uvs=uvs)
    return Part(mesh, Material(**material))


def floor(height=0, half=1, **material):
    return quad((0, height, 0), (half, 0, 0), (0, 0, -half), **material)


def ceiling(height, half=1, **material):
    return quad((0, height, 0), (half, 0, 0), (0, 0, half), **material)


def room(**material):
    x, y, z = np.eye(3)
    sides = (x, y, z), (y, z, x), (z, x, y)
    return [quad(-n * s, a * s, b, **material) for n, a, b in sides for s in (1, -1)]


def at(*position):
    """The matrix of a light or a camera that points down."""
    matrix = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], "f4")
    matrix[:3, 3] = position
    return matrix


def staged(*parts, **rest):
    return Stage((Prop("", Model(parts)),), **rest)


def rows(vector, count=1):
    return np.tile(np.array(vector, "f4"), (count, 1))
