"""Reads an OBJ file's geometry: one part for each material and kind of shape."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..files import Absent, Fault, printable, read_bytes
from ..geometry import Numbers, distinct, face_normals, smooth_normals, triangulate_faces
from ..level_names import level_in, levels_among
from ..levels import with_levels
from ..model import Floats, Material, Mesh, Model, Part
from ..pixels import from_srgb
from ..tangents import with_tangents
from .materials import PLAIN, Definition, library_names, read_library
from .statements import tidied, words
from .tables import Lines, Shapes

_WIDTHS = {b"f": 3, b"l": 2, b"p": 1}
# Any empty lines, and then the lines that start with one keyword.
_RUN = re.compile(rb"(\s*+)((\S++)[^\n]*+\n(?:[ \t]*+\3[ \t][^\n]*+\n)*+)|\s++")
# Exporters write these for no material, and never define them.
_NO_MATERIAL = "", "(null)", "None", "default"


def read_model(path: Path, with_images: bool = True, named_levels: bool = True) -> Model:
    """The whole file as one model, but for the objects that are named as its levels of detail."""
    file = _File(path)
    vertices, counts = file.lines[b"v"].table(3, (0, 0, 0, 1, 1, 1))
    vertices[1:][counts < 6, 3:] = 1  # a fourth number is a weight for curves
    uvs, _ = file.lines[b"vt"].table(1, (0, 0))
    uvs[1:, 1] = 1 - uvs[1:, 1]
    normals, _ = file.lines[b"vn"].table(3, (0, 0, 0))
    positions, names = np.ascontiguousarray(vertices[:, :3]), list(file.materials)
    marks = [level_in(name) or (name, None) for name in file.objects] if named_levels else []
    levels = levels_among(dict(enumerate(marks)))
    colors = _linear(vertices[:, 3:]) if (vertices[:, 3:] != 1).any() else None

    parts: dict[int, list[Part]] = {level: [] for level in levels}
    for keyword, width in _WIDTHS.items():
        if not file.lines[keyword].count:
            continue
        shapes = file.lines[keyword].shapes(width)
        chosen, owners = _split(shapes, width, positions)
        corners = shapes.corners.take(chosen, axis=1)
        if width == 3:
            normals = _add_normals(corners, shapes.groups[owners], positions, normals)
        for number, every in _by_material(shapes.materials[owners]):
            material = file.material(names[number], with_images)
            for level, objects in levels.items():
                rows = every
                if len(levels) > 1:
                    rows = every[np.isin(shapes.objects[owners[every]], list(objects))]
                if len(rows):
                    mesh = _mesh(corners.take(rows, axis=1), positions, colors, uvs, normals)
                    if (bumps := material.maps.get("normal")) and mesh.uvs and width == 3:
                        mesh = with_tangents(mesh, mesh.uvs[0] @ bumps.transform[:2, :2].T)
                    parts[level].append(Part(mesh, material))
    if not any(parts.values()):
        raise Fault("it has no faces, lines or points" + file.advice)
    return with_levels({level: Model(tuple(each)) for level, each in parts.items() if each})


class _File:
    """Its lines, sorted by keyword, and its materials."""

    def __init__(self, path: Path) -> None:
        self.lines = {keyword: Lines(keyword) for keyword in (b"v", b"vt", b"vn", *_WIDTHS)}
        self.materials = {"": 0}
        self.objects: dict[str, int] = {}  # those that have shapes
        self.advice = ""
        self._path = path
        self._libraries: dict[str, dict[str, Definition]] = {}
        self._lacks_library = False
        self._groups = {"off": 0, "0": 0, "": 0}
        self._material = self._group = 0
        self._names = {b"o": "", b"g": ""}
        v, vt, vn, *_ = self.lines.values()
        line = 1
        for match in _RUN.finditer(tidied(read_bytes(path, "the file"))):
            gap, run, keyword = match.groups(b"")
            line, length, keyword = line + gap.count(b"\n"), run.count(b"\n"), keyword.lower()
            if lines := self.lines.get(keyword):
                lines.runs.append(run)
                lines.firsts.append(line)
                lines.count += length
                if keyword in _WIDTHS:
                    state = length, self._material, self._group, self._object()
                    lines.states.append((*state, v.count, vt.count, vn.count))
            else:
                for number, text in enumerate(run.split(b"\n")[:-1], line):
                    self._obey(number, keyword, words(text.lstrip()[len(keyword) :]))
            line += length

    def material(self, name: str, with_images: bool) -> Material:
        """The last that its libraries give to a name. A plain one keeps the name, for remapping."""
        if found := [each[name] for each in self._libraries.values() if name in each]:
            return found[-1].material(with_images)
        if name in _NO_MATERIAL:
            return PLAIN
        if self._libraries and not self._lacks_library:
            line = f"newmtl {printable(name)}"
            raise Fault(f"it uses the material {name!r}, which its MTL files lack. Add `{line}`")
        return replace(PLAIN, name=printable(name))

    def _object(self) -> int:
        """An object's name outweighs its groups', unless only theirs tell of a level."""
        outer, inner = self._names.values()
        name = inner if not outer or (not level_in(outer) and level_in(inner)) else outer
        return self.objects.setdefault(name, len(self.objects))

    def _obey(self, line: int, keyword: bytes, rest: str) -> None:
        if keyword == b"usemtl":
            self._material = self.materials.setdefault(rest, len(self.materials))
        elif keyword in self._names:
            self._names |= {b"g": "", keyword: rest}
        elif keyword == b"s":
            self._group = self._groups.setdefault(rest.lower(), len(self._groups))
        elif keyword in (b"curv", b"surf"):
            self.advice = ". Curves and NURBS are not read: export it as polygons"
        elif keyword == b"mtllib":
            for name in library_names(rest):
                try:
                    if name not in self._libraries:
                        self._libraries[name] = read_library(self._path, name)
                except Absent:  # as in many a download. Loading warns of it
                    self._lacks_library = True
                except Fault as fault:
                    raise Fault(f"line {line}: {fault}") from None


def _linear(colors: Floats) -> Floats:
    most = np.float32(255 if colors.max() > 2 else 1)  # some scanners write bytes
    return np.pad(from_srgb((colors / most).clip(0, 1)), ((0, 0), (0, 1)), constant_values=1)


def _split(shapes: Shapes, width: int, positions: Floats) -> tuple[Numbers, Numbers]:
    """The corners of each triangle, segment or point, and the shape that it is from."""
    if width == 3:
        return triangulate_faces(positions, shapes.corners[0], shapes.counts)
    owners = np.arange(len(shapes.counts)).repeat(shapes.counts)
    firsts = np.flatnonzero(owners[: len(owners) - width + 1] == owners[width - 1 :])
    return firsts[:, None] + np.arange(width), owners[firsts]


def _add_normals(corners: Numbers, groups: Numbers, positions: Floats, normals: Floats) -> Floats:
    """Gives a normal to each corner that has none. Returns the table with those added."""
    vertices, _, rows = corners
    lacking = rows == 0
    if not lacking.any():
        return normals
    flat = np.flatnonzero(lacking.any(axis=1) & (groups == 0))
    smooth = np.flatnonzero(lacking.any(axis=1) & (groups != 0))
    made = np.zeros_like(rows)
    made[flat] = np.arange(len(flat))[:, None]
    _, shared = distinct(vertices[smooth].ravel(), groups[smooth].repeat(3))
    made[smooth] = len(flat) + shared.reshape(-1, 3)
    rows[lacking] = len(normals) + made[lacking]
    flats = face_normals(positions.take(vertices[flat], axis=0))
    smooths = smooth_normals(positions.take(vertices[smooth], axis=0), shared)
    return np.concatenate([normals, flats, smooths])


def _by_material(materials: Numbers) -> list[tuple[int, Numbers]]:
    order = materials.argsort(kind="stable")
    each = np.split(order, np.flatnonzero(np.diff(materials[order])) + 1)
    return [(materials.item(rows[0]), rows) for rows in each]


def _mesh(
    corners: Numbers, positions: Floats, colors: Floats | None, uvs: Floats, normals: Floats
) -> Mesh:
    columns = corners.reshape(3, -1)
    kept, indices = distinct(*columns)
    vertex, uv, normal = columns.take(kept, axis=1)
    return Mesh(
        indices.astype(np.uint32).reshape(corners.shape[1:]),
        positions.take(vertex, axis=0),
        normals.take(normal, axis=0),
        None if colors is None else colors.take(vertex, axis=0),
        {0: uvs.take(uv, axis=0)} if uv.any() else {},
    )
