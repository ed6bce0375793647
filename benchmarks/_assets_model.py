"""Writes a model of 5,000 different objects and a million triangles, in each format."""

import json
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

OBJECTS, MATERIALS = 5000, 20
_SIDE = 11  # vertices; so 200 triangles an object
TRIANGLES = OBJECTS * 2 * (_SIDE - 1) ** 2


class Hills(NamedTuple):
    """Patches of rolling ground, each of its own shape. They share `uvs` and `faces`."""

    places: NDArray[Any]  # (objects, 3)
    positions: NDArray[Any]  # (objects, vertices, 3), about each place
    normals: NDArray[Any]
    uvs: NDArray[Any]
    faces: NDArray[Any]


def hills(objects: int) -> Hills:
    """The same ones each time."""
    u, v = (each.ravel() for each in np.meshgrid(*[np.linspace(0, 1, _SIDE)] * 2))
    a, b, phase = np.random.default_rng(1).uniform(1, 6, (3, objects, 1))
    wave = a * u + b * v + phase
    positions = np.stack(np.broadcast_arrays(u, np.sin(wave) / 8, v), axis=2)
    normals = np.stack(np.broadcast_arrays(-a * np.cos(wave), 8, -b * np.cos(wave)), axis=2)
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    corners = np.arange(_SIDE**2).reshape(_SIDE, _SIDE)[:-1, :-1].reshape(-1, 1)
    faces = (corners + np.array([0, _SIDE, 1, 1, _SIDE, _SIDE + 1])).reshape(-1, 3)
    row, column = np.divmod(np.arange(objects), round(objects**0.5))
    places = np.column_stack([column, 0 * row, row]) * 1.25
    uvs = np.column_stack([u, v]).astype("<f4")
    return Hills(places, positions.astype("<f4"), normals.astype("<f4"), uvs, faces)


def write_model(path: Path, objects: int = OBJECTS) -> Path:
    """Writes it as the path's suffix says: .glb, .obj, .stl or .ply."""
    writers = {".glb": _write_glb, ".obj": _write_obj, ".stl": _write_stl, ".ply": _write_ply}
    writers[path.suffix](path, hills(objects))
    return path


def _write_glb(path: Path, model: Hills) -> None:
    """As Blender lays it out: each object has its own node, mesh, accessors and buffer views."""
    binary, views, accessors, meshes, nodes = bytearray(), [], [], [], []

    def add(array: NDArray[Any], kind: str, component: int = 5126, **more: object) -> int:
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": array.nbytes})
        binary.extend(array.tobytes())
        entry = {"bufferView": len(accessors), "componentType": component, "count": len(array)}
        accessors.append({**entry, "type": kind, **more})
        return len(accessors) - 1

    for number, points in enumerate(model.positions):
        low, high = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        attributes = {
            "POSITION": add(points, "VEC3", min=low, max=high),
            "NORMAL": add(model.normals[number], "VEC3"),
            "TEXCOORD_0": add(model.uvs, "VEC2"),
        }
        indices = add(model.faces.astype("<u2").ravel(), "SCALAR", 5123)
        primitive = {"attributes": attributes, "indices": indices, "material": number % MATERIALS}
        meshes.append({"name": f"hill{number}", "primitives": [primitive]})
        place = model.places[number].tolist()
        nodes.append({"name": f"hill{number}", "mesh": number, "translation": place})
    materials = [
        {"name": f"soil{number}", "pbrMetallicRoughness": {"baseColorFactor": [*_color(number), 1]}}
        for number in range(MATERIALS)
    ]
    for material in materials:
        material["pbrMetallicRoughness"]["metallicFactor"] = 0
    tree = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": meshes,
        "materials": materials,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(tree, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    head = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    path.write_bytes(head + text + struct.pack("<I4s", len(binary), b"BIN") + binary)


def _color(material: int) -> tuple[float, float, float]:
    return 0.1 + material / MATERIALS / 2, 0.5, 0.1


def _write_obj(path: Path, model: Hills) -> None:
    library = path.with_suffix(".mtl")
    soils = ("newmtl soil{}\nKd {} {} {}\n".format(n, *_color(n)) for n in range(MATERIALS))
    library.write_text("".join(soils))

    def lines(form: str, rows: NDArray[Any]) -> str:
        return (form + "\n") * len(rows) % tuple(rows.ravel().tolist())

    with path.open("w", newline="\n") as file:
        file.write(f"mtllib {library.name}\n")
        for number, points in enumerate(model.positions):
            corners = (model.faces + number * len(points) + 1).repeat(3, axis=1)
            file.write(f"o hill{number}\n")
            file.write(lines("v %.6f %.6f %.6f", points + model.places[number]))
            file.write(lines("vn %.4f %.4f %.4f", model.normals[number]))
            file.write(lines("vt %.6f %.6f", model.uvs))
            file.write(f"s 1\nusemtl soil{number % MATERIALS}\n")
            file.write(lines("f" + " %d/%d/%d" * 3, corners))


def _write_stl(path: Path, model: Hills) -> None:
    corners = (model.positions + model.places[:, None])[:, model.faces].reshape(-1, 3, 3)
    facets = np.zeros(len(corners), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("", "<u2")])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    facets["corners"] = corners
    path.write_bytes(struct.pack("<80sI", b"hills", len(facets)) + facets.tobytes())


def _write_ply(path: Path, model: Hills) -> None:
    objects, each, _ = model.positions.shape
    uvs = np.broadcast_to(model.uvs, (objects, each, 2))
    vertices = np.dstack([model.positions + model.places[:, None], model.normals, uvs])
    faces = np.zeros(objects * len(model.faces), [("count", "u1"), ("corners", "<u4", 3)])
    faces["count"] = 3
    faces["corners"] = (model.faces + each * np.arange(objects)[:, None, None]).reshape(-1, 3)
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {objects * each}",
        *(f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz", "s", "t")),
        f"element face {len(faces)}",
        "property list uchar uint vertex_indices",
        "end_header\n",
    ]
    path.write_bytes(
        "\n".join(header).encode() + vertices.astype("<f4").tobytes() + faces.tobytes()
    )
