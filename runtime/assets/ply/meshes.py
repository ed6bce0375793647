"""Makes a model of a PLY file's tables: its faces and edges, or else its vertices as points."""

import contextlib
import dataclasses
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..files import Absent, Fault, printable, read_beside, read_bytes
from ..geometry import Numbers, distinct, shaded_flat, triangulate_faces
from ..images import decode_texture
from ..model import Floats, Material, Mesh, Model, Part, TextureMap
from ..pixels import from_srgb
from .body import Table, read_tables
from .header import read_header

# The format fixes no names. These are what tools write.
_COLORS = "red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue"
_UVS = "s t", "u v", "texture_u texture_v", "texture_s texture_t"
_CORNERS = "vertex_indices", "vertex_index"


def read_model(path: Path, with_images: bool = True) -> Model:
    """One part for each of its textures, and one for its edges."""
    data = read_bytes(path, "the file")
    header = read_header(data)
    tables = read_tables(data, header)
    if "tristrips" in tables:
        raise Fault("it has strips of triangles. Open it in MeshLab, and save it again")
    points = _points(tables.get("vertex", {}))
    meshes = _surfaces(points, tables["face"], len(header.textures)) if "face" in tables else []
    if (ends := _stacked(tables.get("edge", {}), "vertex1 vertex2", dtype=None)) is not None:
        meshes.append((_joined(points, _indices(ends, points, "an edge")), -1))
    if not meshes:
        meshes.append((_joined(points, np.arange(len(points.positions))[:, None]), -1))
    parts = []
    for mesh, number in meshes:
        name = header.textures[number] if number >= 0 and mesh.uvs else ""
        grey = 0.8 if mesh.colors is None and not name else 1.0
        material = Material(printable(name), (grey, grey, grey, 1.0), double_sided=True)
        if name and with_images:
            with contextlib.suppress(Absent):  # loading warns of it
                texture = TextureMap(decode_texture(read_beside(path, name), repr(name)))
                material = dataclasses.replace(material, maps={"base_color": texture})
        # Beside a texture, MeshLab writes the scan's colours too, and shows one or the other.
        parts.append(
            Part(dataclasses.replace(mesh, colors=None) if material.maps else mesh, material)
        )
    return Model(tuple(parts))


def _points(vertices: Table) -> Mesh:
    """The vertices, with no indices yet."""
    if (positions := _stacked(vertices, "x y z")) is None:
        raise Fault("it has no vertices with an x, a y and a z")
    normals, uvs = (
        _stacked(vertices, "nx ny nz", "normal_x normal_y normal_z"),
        _stacked(vertices, *_UVS),
    )
    return Mesh(
        np.zeros((0, 1), np.uint32),
        positions,
        np.zeros_like(positions) if normals is None else _finite(normals),
        _colors(vertices),
        {} if uvs is None else {0: _from_top(uvs)},
    )


def _surfaces(points: Mesh, faces: Table, textures: int) -> list[tuple[Mesh, int]]:
    """The faces of each texture, with its number or -1."""
    listed = next((faces[name] for name in _CORNERS if name in faces), None)
    if listed is None or (counts := listed.counts) is None:
        raise Fault("its faces have no list called 'vertex_indices'")
    vertices = _indices(listed.values, points, "a face")
    corners, owners = triangulate_faces(points.positions, vertices, counts)
    if not len(corners):
        return []
    indices = vertices if (counts == 3).all() else vertices[corners]
    mesh = _joined(points, indices.reshape(-1, 3))
    colors = _colors(faces) if points.colors is None else None
    uvs = _corner_uvs(faces, counts)
    if colors is not None or uvs is not None:
        mesh = mesh.picked(indices.ravel(), np.arange(indices.size).reshape(-1, 3))
    if colors is not None:
        mesh = dataclasses.replace(mesh, colors=colors[owners.repeat(3)])
    if uvs is not None:
        mesh = dataclasses.replace(mesh, uvs={0: uvs[corners.ravel()]})
    if not mesh.normals.any():
        mesh = shaded_flat(mesh)
    if textures < 2 or (numbers := _stacked(faces, "texnumber", dtype=None)) is None:
        return [(mesh, 0 if textures else -1)]
    if not (numbers < textures).all():
        raise Fault(f"a face has the texture {numbers.max():g}, but it names only {textures}")
    numbers, meshes = numbers[owners, 0].astype(np.intp), []
    for number in np.unique(numbers).tolist():
        used = mesh.indices[numbers == number].ravel().astype(np.intp)
        kept, indices = distinct(used)
        meshes.append((mesh.picked(used[kept], indices.reshape(-1, 3)), number))
    return meshes


def _corner_uvs(faces: Table, counts: Numbers) -> Floats | None:
    """MeshLab keeps UVs in the faces, and gives an empty list to a face with none."""
    listed = faces.get("texcoord")
    if listed is None or listed.counts is None or not listed.counts.any():
        return None
    if (listed.counts != 2 * counts)[listed.counts > 0].any():
        raise Fault("a face's 'texcoord' doesn't have two numbers for each corner")
    uvs = np.zeros((counts.sum(), 2), np.float32)
    uvs[(listed.counts > 0).repeat(counts)] = listed.values.reshape(-1, 2)
    return _from_top(uvs)


def _joined(points: Mesh, indices: Numbers) -> Mesh:
    return dataclasses.replace(points, indices=indices.astype(np.uint32))


def _indices(values: NDArray[Any], points: Mesh, what: str) -> Numbers:
    count, indices = len(points.positions), values.astype(np.intp)
    is_whole = values.dtype.kind != "f" or (indices == values).all()
    if not is_whole or indices.min(initial=0) < 0 or indices.max(initial=0) >= count:
        wrong = values[(indices < 0) | (indices >= count) | (indices != values)][0]
        raise Fault(f"{what} refers to vertex {wrong:.10g}, but there are {count}")
    return indices


def _stacked(table: Table, *spellings: str, dtype: Any = np.float32) -> NDArray[Any] | None:
    """Some properties side by side, under the first names that the table has."""
    for names in map(str.split, spellings):
        if all(name in table and table[name].counts is None for name in names):
            return np.stack([table[name].values for name in names], axis=1, dtype=dtype)
    return None


def _colors(table: Table) -> Floats | None:
    """Their alpha is left out: tools store a scan's confidence there, or zero."""
    for names in _COLORS:
        if (values := _stacked(table, names)) is not None:
            kind, brightest = table[names.split()[0]].type, _finite(values).max()
            most = 1 if kind in "fd" and brightest <= 2 else 65535 if brightest > 255 else 255
            colors = np.ones((len(values), 4), np.float32)
            colors[:, :3] = from_srgb((values / np.float32(most)).clip(0, 1))
            return colors
    return None


def _from_top(uvs: Floats) -> Floats:
    uvs[:, 1] = 1 - uvs[:, 1]
    return _finite(uvs)


def _finite(values: Floats) -> Floats:
    """Scanners write NaN for what they couldn't measure."""
    values[~np.isfinite(values)] = 0
    return values
