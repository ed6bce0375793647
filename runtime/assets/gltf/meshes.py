"""Reads a glTF primitive as a mesh, held in the pose that its morph weights and joints give."""

import dataclasses
import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from ..files import Fault
from ..geometry import fan, shaded_flat, unit
from ..model import Floats, Indices, Material, Mesh
from ..tangents import uvs_for_tangents, with_tangents
from .document import Document
from .schema import (
    LINE_LOOP,
    LINE_STRIP,
    LINES,
    POINTS,
    TRIANGLE_FAN,
    TRIANGLE_STRIP,
    TRIANGLES,
    Primitive,
)


def read_mesh(
    document: Document,
    primitive: Primitive,
    material: Material,
    sets: Sequence[int],
    weights: Sequence[float],
    joints: Floats | None,
) -> Mesh | None:
    """The mesh, or None if there is nothing to draw.

    `sets` are the UV sets to keep, and `joints` are a skin's matrices.
    """
    if "POSITION" not in primitive.attributes:
        return None
    document.inflate(primitive)
    vertices = Vertices(document, primitive, weights)
    if (mesh := mesh_as_given(vertices, primitive, material, sets)) is None:
        return None
    indices, bumps = mesh.indices, material.maps.get("normal")
    if joints is not None:
        mesh = skinned(mesh, vertices.skin(joints))
    if indices.shape[1] < 3:
        return mesh
    if "NORMAL" not in primitive.attributes:
        document.spend(indices.size * 6, "a mesh with no normals")
        mesh = shaded_flat(mesh)
    if (uvs := uvs_for_tangents(mesh, bumps)) is not None:
        document.spend(indices.size * 12, "a mesh with no tangents")
        mesh = with_tangents(mesh, uvs)
    return mesh


def mesh_as_given(
    vertices: "Vertices", primitive: Primitive, material: Material, sets: Sequence[int]
) -> Mesh | None:
    """Not skinned, and with no normals or tangents made."""
    # Draco gives whole triangles, even where the file asks for a strip.
    is_list = primitive.mode == TRIANGLE_STRIP and primitive.extensions.draco
    indices = _shapes(vertices.order, TRIANGLES if is_list else primitive.mode)
    positions = vertices.floats("POSITION", "VEC3")
    if positions is None or not len(indices):
        return None
    normals, bumps = vertices.floats("NORMAL", "VEC3"), material.maps.get("normal")
    colors = vertices.floats("COLOR_0", "VEC3", "VEC4")
    uvs = [vertices.floats(f"TEXCOORD_{number}", "VEC2") for number in sets]
    return Mesh(
        indices,
        positions,
        np.zeros_like(positions) if normals is None else normals,
        None if colors is None else colors.clip(0, 1),
        {slot: values for slot, values in enumerate(uvs) if values is not None},
        vertices.floats("TANGENT", "VEC4") if bumps and normals is not None else None,
    )


class Vertices:
    """Those that a primitive uses. Many primitives may each use a few from the same accessors."""

    def __init__(
        self,
        document: Document,
        primitive: Primitive,
        weights: Sequence[float],
        unmorphed: Collection[str] = (),
    ) -> None:
        self._document, self._attributes = document, primitive.attributes
        self._unmorphed = unmorphed
        self._targets = [pair for pair in zip(weights, primitive.targets, strict=False) if pair[0]]
        self._count = document.count(self._attributes["POSITION"])
        self._used: Indices | None = None  # all of them
        if primitive.indices is None:
            document.spend(self._count, f"a mesh of {self._count:,} vertices")
            self.order = np.arange(self._count, dtype=np.uint32)
            return
        self.order = document.indices(primitive.indices, "SCALAR", self._count, "vertex")[:, 0]
        if self._count > len(self.order) or np.count_nonzero(np.bincount(self.order)) < self._count:
            self._used, order = np.unique(self.order, return_inverse=True)
            self.order = order.astype(np.uint32)

    def floats(self, name: str, *types: str) -> Floats | None:
        """An attribute with its morphs added, if the primitive has it."""
        if name not in self._attributes:
            return None
        values = self._read(self._attributes[name], *types)
        if name == "COLOR_0" and values.shape[1] == 3:
            values = np.pad(values, ((0, 0), (0, 1)), constant_values=1)
        for weight, target in self._targets:
            if name in target and name not in self._unmorphed:
                change = self._read(target[name], *(("VEC3",) if name == "TANGENT" else types))
                values[:, : change.shape[1]] += change * weight
        return values

    def change(self, target: Mapping[str, int], name: str) -> Floats | None:
        """What a morph target adds to the positions, normals or tangents, if anything."""
        return self._read(target[name], "VEC3") if name in target else None

    def sets(self, joint_count: int) -> Iterator[tuple[Indices, Floats]]:
        """Each set of four joints for each vertex, and their weights."""
        for number in itertools.count():
            chosen = self._attributes.get(f"JOINTS_{number}")
            shares = self.floats(f"WEIGHTS_{number}", "VEC4")
            if chosen is None or shares is None:
                break
            self._check_count(chosen)
            yield self._document.indices(chosen, "VEC4", joint_count, "joint", self._used), shares

    def skin(self, joints: Floats) -> Floats:
        """The (n, 3, 4) matrix of each vertex, from all its sets of joints."""
        count = self._count if self._used is None else len(self._used)
        self._document.spend(count * 12, "a skin")
        blended, total = np.zeros((count, 3, 4), np.float32), np.float32(0)
        for rows, shares in self.sets(len(joints)):
            blended += np.einsum("nj,njab->nab", shares, joints[rows, :3])
            total += shares.sum(axis=1)[:, None, None]
        return blended / np.maximum(total, np.float32(1e-9))

    def _read(self, index: int, *types: str) -> Floats:
        self._check_count(index)
        return self._document.floats(index, *types, rows=self._used)

    def _check_count(self, index: int) -> None:
        count = self._document.count(index)
        if count != self._count:
            raise Fault(f"accessor {index} has {count} elements for {self._count} vertices")


def skinned(mesh: Mesh, skin: Floats) -> Mesh:
    """With each vertex under its own (3, 4) matrix."""
    turns = skin[:, :, :3].astype(np.float64)
    cofactors = np.cross(np.roll(turns, -1, axis=1), np.roll(turns, -2, axis=1))
    sides = np.where(np.einsum("ni,ni->n", turns[:, 0], cofactors[:, 0]) < 0, -1, 1)
    normals = unit(np.einsum("nab,nb->na", cofactors, mesh.normals)) * sides[:, None]
    if (tangents := mesh.tangents) is not None:
        turned = unit(np.einsum("nab,nb->na", turns, tangents[:, :3]))
        tangents = np.column_stack([turned, tangents[:, 3] * sides]).astype(np.float32)
    mirrored = (sides[mesh.indices] < 0).all(axis=1, keepdims=True)
    return dataclasses.replace(
        mesh,
        indices=np.where(mirrored, mesh.indices[:, ::-1], mesh.indices),
        positions=np.einsum("nab,nb->na", skin[:, :, :3], mesh.positions) + skin[:, :, 3],
        normals=normals.astype(np.float32),
        tangents=tangents,
    )


def _shapes(order: Indices, mode: int) -> Indices:
    """The vertices of each point, line or triangle."""
    if width := {POINTS: 1, LINES: 2, TRIANGLES: 3}.get(mode):
        return order[: len(order) // width * width].reshape(-1, width)
    if mode in (LINE_LOOP, LINE_STRIP):
        loop = np.stack([order, np.roll(order, -1)], axis=1)
        return loop if mode == LINE_LOOP else loop[:-1]
    if mode == TRIANGLE_FAN:
        return order[fan(len(order))]
    first = np.arange(len(order) - 2)
    odd = first % 2  # every other triangle of a strip is turned over, to keep its front
    triangles = order[np.stack([first, first + 1 + odd, first + 2 - odd], axis=1)]
    return triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]  # less the joins
