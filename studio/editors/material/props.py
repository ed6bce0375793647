"""The shapes that a material is shown on. They have enough corners to be displaced."""

import functools

import numpy as np

from ....runtime.assets import Material, Mesh, Model, Part
from ....runtime.assets.model import Floats
from ....runtime.materials.ball import ball

SQUARE, BEAD = "Square", "Bead"  # of thumbnails
# The right and up of each side of a cube, the front first.
_SIDES = np.array(
    [
        [(1, 0, 0), (0, 1, 0)],
        [(-1, 0, 0), (0, 1, 0)],
        [(0, 0, -1), (0, 1, 0)],
        [(0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1)],
        [(1, 0, 0), (0, 0, 1)],
    ],
    np.float32,
)


@functools.cache
def prop(shape: str) -> Model:
    """Round the origin. The ground is eight metres across, and the others about two."""
    if shape in ("Ball", BEAD):
        return ball(16 if shape == BEAD else 48)
    if shape == "Cube":
        meshes = [_sheet(0.65 * side, 0.65, 16) for side in _SIDES]
    elif shape == "Ground":
        meshes = [_sheet(4 * _SIDES[4], 0, 64)]
    else:
        meshes = [_sheet(_SIDES[0], 0, 1 if shape == SQUARE else 48)]
    material = Material(double_sided=shape in ("Plane", "Ground"))
    return Model(tuple(Part(mesh, material) for mesh in meshes))


def _sheet(axes: Floats, offset: float, cells: int) -> Mesh:
    uvs, triangles = _grid(cells, cells)
    right, up = axes / np.linalg.norm(axes[0])
    normal = np.cross(right, up)
    points = np.asarray(((2 * uvs - 1) * (1, -1)) @ axes + offset * normal, np.float32)
    normals, tangents = (
        np.tile(each, (len(uvs), 1)) for each in (normal, np.append(right, np.float32(1)))
    )
    return Mesh(triangles, points, normals, None, {0: uvs}, tangents)


def _grid(across: int, down: int) -> tuple[Floats, np.ndarray]:
    u, v = np.meshgrid(np.linspace(0, 1, across + 1), np.linspace(0, 1, down + 1))
    first = np.arange(u.size).reshape(u.shape)[:-1, :-1].reshape(-1, 1)
    triangles = first + np.array([0, across + 1, across + 2, 0, across + 2, 1])
    uvs = np.stack([u.ravel(), v.ravel()], axis=1).astype(np.float32)
    return uvs, triangles.reshape(-1, 3).astype(np.uint32)
