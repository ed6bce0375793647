"""Reads a glTF primitive as a mesh, held in the pose that its morph weights and joints give."""

from collections.abc import Sequence

import numpy as np

from ..files import Fault
from ..geometry import fan, mesh_of
from ..model import Floats, Indices, Mesh
from .document import Document
from .materials import UV_SETS
from .schema import Primitive

POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = range(7)


def read_mesh(
    document: Document, primitive: Primitive, weights: Sequence[float], joints: Floats | None
) -> Mesh | None:
    """The mesh, or None if there is nothing to draw. `joints` are a skin's matrices."""
    attributes = primitive.attributes
    if "POSITION" not in attributes:
        return None
    positions = document.floats(attributes["POSITION"], "VEC3")
    count = len(positions)

    def read(index: int | None, *types: str) -> Floats | None:
        values = None if index is None else document.floats(index, *types)
        if values is not None and len(values) != count:
            raise Fault(f"accessor {index} has {len(values)} elements for {count} vertices")
        return values

    normals = read(attributes.get("NORMAL"), "VEC3")
    for weight, target in zip(weights, primitive.targets, strict=False):
        for name, values in (("POSITION", positions), ("NORMAL", normals)):
            if weight and values is not None and name in target:
                values += np.multiply(read(target[name], "VEC3"), weight)  # pyright: ignore
    shares = read(attributes.get("WEIGHTS_0"), "VEC4")
    if joints is not None and shares is not None and "JOINTS_0" in attributes:
        chosen = document.indices(attributes["JOINTS_0"], "VEC4", len(joints), "joint")
        if len(chosen) != count:
            raise Fault(f"a mesh has joints for {len(chosen)} of its {count} vertices")
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
        skin = np.einsum("nj,njab->nab", shares, joints[chosen, :3])
        positions = np.einsum("nab,nb->na", skin[:, :, :3], positions) + skin[:, :, 3]
        normals = None if normals is None else np.einsum("nab,nb->na", skin[:, :, :3], normals)

    colors = read(attributes.get("COLOR_0"), "VEC3", "VEC4")
    if colors is not None and colors.shape[1] == 3:
        colors = np.pad(colors, ((0, 0), (0, 1)), constant_values=1)
    uvs = {number: read(attributes.get(f"TEXCOORD_{number}"), "VEC2") for number in range(UV_SETS)}
    if primitive.indices is None:
        order = np.arange(count, dtype=np.uint32)
    else:
        order = document.indices(primitive.indices, "SCALAR", count, "vertex")[:, 0]
    if normals is None:  # flat shading gives each corner a vertex of its own
        document.spend(len(order) * (18 if primitive.mode > TRIANGLES else 6), "a mesh")
    indices = _shapes(order, primitive.mode)
    given = {number: values for number, values in uvs.items() if values is not None}
    return mesh_of(indices, positions, normals, colors, given) if len(indices) else None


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
    return order[np.stack([first, first + 1 + odd, first + 2 - odd], axis=1)]
