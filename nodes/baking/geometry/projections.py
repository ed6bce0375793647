"""Gives a model UVs by projection, in its own space. No face is mirrored from outside."""

from typing import Literal

import numpy as np

from ....runtime.assets.geometry import face_normals
from ....runtime.assets.model import Model, Part
from ....runtime.assets.transforms import Doubles
from .joining import welded
from .parts import Remade, drawn_parts, placed, remade

Shape = Literal["planar", "box", "cylindrical", "spherical"]
Axis = Literal["x", "y", "z", "-x", "-y", "-z"]

# Seen from each side: the picture's right, its up, and the way to the viewer.
_VIEWS: dict[Axis, Doubles] = {
    "x": np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]]),
    "y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "z": np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, 1]]),
    "-x": np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]]),
    "-y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "-z": np.array([[-1.0, 0, 0], [0, 1, 0], [0, 0, -1]]),
}
_CAP = np.cos(np.radians(20))  # a face that looks so nearly along a cylinder's axis is an end
_ON_AXIS = 1e-5  # of the model's size


def projected(model: Model, shape: Shape, axis: Axis, size: float, uv_set: int) -> Model:
    """`size` is the metres that one copy of a texture covers. At zero, one covers the model."""
    parts = drawn_parts(model)
    points = [placed(part.mesh.positions, part.matrices[:1])[0] for part in parts]
    if not parts:
        return model
    whole = np.concatenate(points)
    middle, extent = (whole.min(axis=0) + whole.max(axis=0)) / 2, np.ptp(whole, axis=0)
    changes = []
    for part, own in zip(parts, points, strict=True):
        corners = own[part.mesh.indices]
        if size and shape in ("planar", "box"):  # from the origin, so that pieces of a kit line up
            spans, start = np.full(3, size), 0.0
        else:
            corners, spans, start = corners - middle, np.where(extent > 0, extent, 1), 0.5
        if shape == "planar":
            uvs = _flat(corners, _VIEWS[axis], spans) + start
        elif shape == "box":
            uvs = _boxed(corners, _facing(part, corners), np.full(3, spans.max())) + start
        else:
            uvs = _wrapped(corners, _facing(part, corners), shape, _VIEWS[axis], extent, size)
        changes.append(_split(part, uvs.reshape(-1, 2)))
    return remade(model, changes, uv_set)


def _facing(part: Part, corners: Doubles) -> Doubles:
    return face_normals(corners.astype(np.float32)) * np.sign(np.linalg.det(part.matrices[0]))


def _flat(corners: Doubles, view: Doubles, spans: Doubles) -> Doubles:
    return (corners / spans) @ view[:2].T * (1, -1)


def _boxed(corners: Doubles, normals: Doubles, spans: Doubles) -> Doubles:
    # Rounded, so that the triangles of a face at 45° all choose alike.
    sides = (normals @ np.array([view[2] for view in _VIEWS.values()]).T).round(4).argmax(axis=1)
    uvs = np.empty((len(corners), 3, 2))
    for side, view in enumerate(_VIEWS.values()):
        uvs[sides == side] = _flat(corners[sides == side], view, spans)
    return uvs


def _wrapped(
    corners: Doubles, normals: Doubles, shape: Shape, view: Doubles, extent: Doubles, size: float
) -> Doubles:
    """Round the Y axis, the seam is at the back."""
    right, back, up = (corners @ view.T).transpose(2, 0, 1)
    width, depth, height = np.maximum(np.abs(view) @ extent, 1e-30)
    away = np.hypot(right, back)
    u = _round_the_seam(
        np.arctan2(right, -back) / (2 * np.pi) + 0.5, away < _ON_AXIS * extent.max()
    )
    across = max(width, depth)
    copies = max(1, round(np.pi * across / size)) if size else 1  # whole, or the seam would show
    if shape == "spherical":
        return np.stack(
            [u * copies, np.arctan2(away, up) / np.pi * (copies / 2 if size else 1)], -1
        )
    uvs = np.stack([u * copies, 0.5 - up / (size or height)], axis=-1)
    leans = normals @ view[2]
    ends = np.abs(leans) > _CAP
    flat = np.stack([right, -back * np.sign(leans)[:, None]], axis=-1) / (size or across) + 0.5
    return np.where(ends[:, None, None], flat, uvs)


def _round_the_seam(u: Doubles, is_pole: np.ndarray) -> Doubles:
    """Each triangle goes the short way round. A corner on the axis lies between the other two."""
    first = np.take_along_axis(u, is_pole.argmin(axis=1)[:, None], axis=1)
    u = u - np.round(u - first)
    others = np.maximum((~is_pole).sum(axis=1, keepdims=True), 1)
    u = np.where(is_pole, (u * ~is_pole).sum(axis=1, keepdims=True) / others, u)
    return u - np.floor(u.mean(axis=1, keepdims=True))


def _split(part: Part, uvs: Doubles) -> Remade:
    """A vertex becomes one for each of the UVs that its corners have."""
    corners = part.mesh.indices.ravel()
    firsts, indices = welded(corners[:, None] >> 16, corners[:, None] & 0xFFFF, uvs.round(7))
    sources = corners[firsts].astype(np.intp)
    return Remade(sources, indices.reshape(-1, 3), uvs[firsts].round(7).astype(np.float32))
