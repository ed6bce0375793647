"""Reads the files that colliders take their shapes from, and fits shapes round models."""

import os
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...assets import AssetError
from ...assets.converted import converted
from ...assets.files import Fault, naming, read_bytes
from ...assets.images import decode_texture
from ...assets.loading import load_geometry
from ...assets.pixels import as_numbers
from ...maths import Vec3

Floats = NDArray[np.float32]
Triangles = NDArray[np.uint32]

THINNEST = 0.002  # a flat model still gets a shape with a volume
MAX_HEIGHT_SIDE = 2049
_ONTO_AXIS = (0.0, 0.0, 90.0), (0.0, 0.0, 0.0), (90.0, 0.0, 0.0)  # from Y, in degrees


class Surface(NamedTuple):
    """All of a model's triangles, in its own space."""

    points: Floats
    triangles: Triangles


class Capsule(NamedTuple):
    """It lies along X, Y or Z."""

    centre: Vec3
    axis: int
    radius: float
    height: float  # from tip to tip


def fit_collider(
    model: str | os.PathLike[str], shape: Literal["box", "sphere", "capsule", "hull"]
) -> dict[str, Any]:
    """The ports of a `scene.collider` that holds a whole model, as a scene file has them.

    Raises `AssetError`.
    """
    return fit_points(surface_of(Path(model)).points, shape)


def fit_points(
    points: Floats, shape: Literal["box", "sphere", "capsule", "hull"]
) -> dict[str, Any]:
    """Likewise, of a collider that holds some points."""
    if shape == "hull":
        ports = {"points": hull_of(points)[0].tolist()}
    elif shape == "capsule":
        centre, axis, radius, height = capsule_round(points)
        ports = {"position": centre, "rotation": _ONTO_AXIS[axis]}
        ports |= {"radius": radius, "height": height}
    else:
        centre, measure = box_round(points) if shape == "box" else sphere_round(points)
        ports = {"position": centre, "size" if shape == "box" else "radius": measure}
    tidy = {name: np.round(np.array(each, float), 4) + 0.0 for name, each in ports.items()}
    return {"shape": shape} | {name: each.tolist() for name, each in tidy.items() if each.any()}


def box_round(points: Floats) -> tuple[Vec3, Vec3]:
    """The centre and the size of some points' bounds."""
    low, high = points.min(axis=0), points.max(axis=0)
    return Vec3(((low + high) / 2).tolist()), Vec3(np.maximum(high - low, THINNEST).tolist())


def sphere_round(points: Floats) -> tuple[Vec3, float]:
    """The centre of their bounds, and the radius that holds them all."""
    centre, _ = box_round(points)
    return centre, max(float(np.linalg.norm(points - centre.to_list(), axis=1).max()), THINNEST)


def capsule_round(points: Floats) -> Capsule:
    """The thinnest one about the longest axis of their bounds. Of equal axes, Y is taken."""
    centre, size = box_round(points)
    axis = max((1, 0, 2), key=lambda each: size[each])
    offsets = points.astype(float) - centre.to_list()
    across = np.linalg.norm(np.delete(offsets, axis, axis=1), axis=1)
    radius = max(float(across.max()), THINNEST)
    half = float((np.abs(offsets[:, axis]) - np.sqrt(radius**2 - across**2)).max())
    return Capsule(centre, axis, radius, 2 * (max(half, 0.0) + radius))


def hull_of(points: Floats) -> Surface:
    """The convex hull. Points that lie in a plane or on a line are thickened first."""
    import rapier3d as rapier

    middle = points.mean(axis=0)
    _, axes = np.linalg.eigh((points - middle).T.astype(float) @ (points - middle))
    for axis in axes.T:
        if np.ptp(points @ axis) < THINNEST / 2:
            points = np.concatenate([points - axis * THINNEST / 2, points + axis * THINNEST / 2])
    hull = rapier.SharedShape.convex_hull(points.astype(np.float32)).as_convex_polyhedron()
    assert hull
    return Surface(*hull.to_trimesh())


def surface_of(path: Path) -> Surface:
    """Raises `AssetError`."""
    points: list[Any] = []
    triangles: list[Any] = []
    count = 0
    for part in load_geometry(path).parts:
        mesh = part.mesh
        if mesh.indices.shape[1] != 3 or not len(mesh.indices):
            continue
        used, indices = np.unique(mesh.indices.ravel(), return_inverse=True)
        for matrix in part.matrices:
            front = 1 if np.linalg.det(matrix[:3, :3]) >= 0 else -1
            triangles.append(indices.reshape(-1, 3)[:, ::front] + count)
            points.append(mesh.positions[used] @ matrix[:3, :3].T + matrix[:3, 3])
            count += len(used)
    if not points:
        raise AssetError(f"{path}: it has no triangles to make a collider of")
    return Surface(np.concatenate(points), np.concatenate(triangles).astype(np.uint32))


def load_heights(path: Path) -> Floats:
    """Raises `AssetError`."""
    if (ready := converted(path, "heights")) is not None:
        return ready
    with naming(path):
        return decode_heights(read_bytes(path, "the file"))


def decode_heights(content: bytes) -> Floats:
    """From 0 for black to 1 for white, with all of the image's bits. Raises `Fault`."""
    colors = as_numbers(decode_texture(content, "the image", most=MAX_HEIGHT_SIDE))
    if min(colors.shape[:2]) < 2:
        raise Fault("a height field needs at least 2 pixels a side")
    red, green, blue, _ = colors.transpose(2, 0, 1)
    return green + 0.299 * (red - green) + 0.114 * (blue - green)  # so that a grey is exact
