"""A model's triangles, all in its own space, with what they look like at any point."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..assets.model import Floats, Mesh, Part, TextureMap
from ..assets.pixels import as_linear

Rows = NDArray[np.intp]

_CLAMP, _MIRROR = 33071, 33648


def unit(vectors: NDArray[Any]) -> NDArray[Any]:
    """Each made one long. Zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20)


def flattened(part: Part) -> Part:
    """One mesh, with a copy at each of the places where the part was."""
    mesh, turns, copies = part.mesh, part.matrices[:, :3, :3], len(part.matrices)
    indices = mesh.indices + np.arange(copies)[:, None, None] * len(mesh.positions)
    mirrored = np.linalg.det(turns) < 0
    indices[mirrored] = indices[mirrored, :, ::-1]
    repeated = mesh.picked(np.tile(np.arange(len(mesh.positions)), copies), indices.reshape(-1, 3))
    positions = mesh.positions @ turns.transpose(0, 2, 1) + part.matrices[:, None, :3, 3]
    normals = unit(mesh.normals @ np.linalg.pinv(turns))
    if (tangents := repeated.tangents) is not None:
        tangents[:, :3] = unit(tangents[:, :3].reshape(copies, -1, 3) @ turns.mT).reshape(-1, 3)
        tangents[:, 3] *= np.repeat(1 - 2 * mirrored, len(mesh.positions))
    placed = positions.reshape(-1, 3), normals.reshape(-1, 3)
    return Part(
        Mesh(repeated.indices, *placed, repeated.colors, repeated.uvs, tangents), part.material
    )


class Soup:
    """Of parts that are `flattened`, in their order.

    Attributes:
        corners: (n, 3, 3)
        owners: The part of each triangle.
        is_double: Which show from behind.
    """

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        meshes = [each.mesh for each in parts]
        self.corners = np.concatenate([each.positions[each.indices] for each in meshes])
        self.owners = np.repeat(np.arange(len(parts)), [len(each.indices) for each in meshes])
        self.is_double = np.array([each.material.double_sided for each in parts])[self.owners]
        self._normals = np.concatenate([each.normals[each.indices] for each in meshes])
        self._colors = np.concatenate([_colors_of(each) for each in parts])
        self._uvs = np.concatenate([_uvs_of(each) for each in parts])
        self._maps = {
            number: (found, as_linear(found.pixels))
            for number, each in enumerate(parts)
            if (found := each.material.maps.get("base_color"))
        }
        cutoffs = [
            {"OPAQUE": -np.inf, "MASK": each.material.alpha_cutoff}.get(
                each.material.alpha_mode, 0.5
            )
            for each in parts
        ]
        self._cutoffs = np.array(cutoffs, np.float32)[self.owners]

    @functools.cached_property
    def faces(self) -> Floats:
        """Each triangle's normal, as long as its area."""
        a, b, c = self.corners.transpose(1, 0, 2)
        return (np.cross(b - a, c - a) / 2).astype(np.float32)

    def is_solid(self, triangles: Rows, weights: Floats) -> NDArray[np.bool_]:
        """Which of some points are no holes. `weights` are (3, n), of the triangles' corners."""
        if (self._cutoffs < 0).all():
            return np.ones(len(triangles), bool)
        return self._read(triangles, weights, slice(3, 4))[:, 0] >= self._cutoffs[triangles]

    def colors(self, triangles: Rows, weights: Floats) -> Floats:
        """The base colours at some points."""
        return self._read(triangles, weights, slice(3))

    def _read(self, triangles: Rows, weights: Floats, channels: slice) -> Floats:
        colors = _mixed(self._colors[..., channels], triangles, weights)
        if self._maps:
            owners, uvs = self.owners[triangles], _mixed(self._uvs, triangles, weights)
            for number, (source, texels) in self._maps.items():
                own, (height, width, _) = np.flatnonzero(owners == number), texels.shape
                u, v = uvs.T.take(own, axis=1)
                spots = _wrapped(v, height, source.wrap[1]) * width + _wrapped(
                    u, width, source.wrap[0]
                )
                colors[own] *= texels.reshape(-1, 4).take(spots, axis=0)[:, channels]
        return colors

    def normals(self, triangles: Rows, weights: Floats) -> Floats:
        """At some points of their fronts."""
        return unit(_mixed(self._normals, triangles, weights))


def _mixed(values: Floats, triangles: Rows, weights: Floats) -> Floats:
    # Corner by corner and channel by channel, so that numpy's loops are long runs.
    rows = np.ascontiguousarray(values.transpose(1, 2, 0))
    a, b, c = (rows[n].take(triangles, axis=1) * weights[n] for n in range(3))
    return (a + b + c).T


def _colors_of(part: Part) -> Floats:
    mesh = part.mesh
    own = np.ones((len(mesh.positions), 4), np.float32) if mesh.colors is None else mesh.colors
    return own[mesh.indices] * np.array(part.material.base_color, np.float32)


def _uvs_of(part: Part) -> Floats:
    source: TextureMap | None = part.material.maps.get("base_color")
    if source is None or (uvs := part.mesh.uvs.get(source.uv_set)) is None:
        return np.zeros((len(part.mesh.indices), 3, 2), np.float32)
    return (uvs @ source.transform[:2, :2].T + source.transform[:2, 2])[part.mesh.indices]


def _wrapped(along: Floats, size: int, wrap: int) -> Rows:
    if wrap == _MIRROR:
        along = 1 - np.abs(along % 2 - 1)
    elif wrap != _CLAMP:
        along = along - np.floor(along)
    return (along * size).clip(0, size - 1).astype(np.intp)
