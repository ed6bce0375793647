"""Reads an OBJ file's geometry: one part for each material and kind of shape."""

import itertools
from collections import defaultdict
from pathlib import Path

import numpy as np

from ..files import Fault, read_bytes
from ..geometry import face_normals, triangulate
from ..model import Floats, Mesh, Model, Part
from .materials import PLAIN, Definition, read_library
from .statements import numbers, statements

Corner = tuple[int, int, int]  # rows of the position, UV and normal tables; row 0 is "none"
_WIDTHS = {"p": 1, "l": 2, "f": 3}


def read_model(path: Path, with_images: bool = True) -> Model:
    """The whole file as one model."""
    reader = _Reader(path)
    for line, keyword, rest in statements(read_bytes(path, "the file")):
        try:
            reader.read(keyword, rest)
        except Fault as fault:
            raise Fault(f"line {line}: {fault}") from None
    return reader.model(with_images)


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.vertices: list[list[float]] = [[0.0] * 6]  # position, then colour
        self.uvs: list[list[float]] = [[0.0] * 2]
        self.normals: list[list[float]] = [[0.0] * 3]
        self.libraries: dict[str, dict[str, Definition]] = {}
        self.material = ""
        self.shapes: defaultdict[tuple[str, int], list[list[Corner]]] = defaultdict(list)

    def read(self, keyword: str, rest: str) -> None:
        if keyword == "v":
            values = numbers(rest, 3)
            self.vertices.append(values[:6] if len(values) >= 6 else [*values[:3], 1, 1, 1])
        elif keyword == "vt":
            u, v, *_ = *numbers(rest, 1), 0.0
            self.uvs.append([u, 1 - v])
        elif keyword == "vn":
            self.normals.append(numbers(rest, 3)[:3])
        elif width := _WIDTHS.get(keyword):
            corners = [self._corner(word) for word in rest.split()]
            if len(corners) < width:
                raise Fault(f"{keyword!r} needs {width} or more vertices")
            shapes = self.shapes[self.material, width]
            if width == 3:
                shapes.append(corners)
            else:
                shapes += [corners[at : at + width] for at in range(len(corners) - width + 1)]
        elif keyword == "usemtl":
            self.material = rest
        elif keyword == "mtllib":
            # The format parts names by spaces, but exporters write single names with spaces too.
            several = all(word.lower().endswith(".mtl") for word in rest.split())
            for name in rest.split() if several else [rest.strip('"')]:
                if name not in self.libraries:
                    self.libraries[name] = read_library(self.path, name)

    def _corner(self, word: str) -> Corner:
        vertex, uv, normal, *_ = *word.split("/"), "", ""
        return (
            _row(vertex, len(self.vertices), "vertex"),
            _row(uv, len(self.uvs), "UV") if uv else 0,
            _row(normal, len(self.normals), "normal") if normal else 0,
        )

    def model(self, with_images: bool) -> Model:
        if not self.shapes:
            raise Fault("it has no faces, lines or points")
        known = {name: each for found in self.libraries.values() for name, each in found.items()}
        tables = [np.array(each, np.float32) for each in (self.vertices, self.uvs, self.normals)]
        parts = []
        for (name, width), shapes in self.shapes.items():
            # Exporters write such names as "(null)" for no material, and never define them.
            if self.libraries and name not in (*known, "", "(null)", "None", "default"):
                raise Fault(f"it uses the material {name!r}, which its MTL files lack")
            material = known[name].material(with_images) if name in known else PLAIN
            parts.append(Part(_mesh(shapes, width, *tables), material))
        return Model(tuple(parts))


def _row(text: str, rows: int, noun: str) -> int:
    """Indices count from 1, or back from the last entry so far."""
    try:
        index = int(text)
    except ValueError:
        raise Fault(f"expected the number of a {noun}, but found {text[:60]!r}") from None
    if not 0 < abs(index) < rows:
        raise Fault(f"it refers to {noun} {index}, but there are {rows - 1} so far")
    return index % rows


def _mesh(
    shapes: list[list[Corner]], width: int, vertices: Floats, uvs: Floats, normals: Floats
) -> Mesh:
    groups = []
    for count, alike in itertools.groupby(sorted(shapes, key=len), key=len):
        group = np.array(list(alike))
        if count > width:
            triangles = triangulate(vertices[group[:, :, 0], :3])
            group = group[np.arange(len(group))[:, None, None], triangles]
        groups.append(group.reshape(-1, 3))
    corners = np.concatenate(groups)
    lacking = corners[:, 2] == 0
    if width == 3 and lacking.any():
        flat = face_normals(vertices[corners[:, 0].reshape(-1, 3), :3])
        corners[lacking, 2] = len(normals) + np.flatnonzero(lacking) // 3
        normals = np.concatenate([normals, flat])
    unique, indices = np.unique(corners, axis=0, return_inverse=True)
    used = vertices[unique[:, 0]]
    tinted = (used[:, 3:] != 1).any()
    return Mesh(
        indices.astype(np.uint32).reshape(-1, width),
        used[:, :3],
        normals[unique[:, 2]],
        np.pad(used[:, 3:], ((0, 0), (0, 1)), constant_values=1) if tinted else None,
        {0: uvs[unique[:, 1]]} if unique[:, 1].any() else {},
    )
