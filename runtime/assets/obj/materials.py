"""Reads an MTL library, and gives each material its nearest metallic-roughness form."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...file_names import cleaned
from ..files import Fault, find_beside, printable, read_beside, read_bytes
from ..model import Material, Slot, TextureMap
from ..pixels import as_numbers
from .maps import Images, MapLine
from .statements import numbers, statements

PLAIN = Material(base_color=(0.8, 0.8, 0.8, 1.0), double_sided=True)

# The illumination models that reflect their surroundings. 4 is left out: Maya gives it to all.
_MIRRORS = (3, 5, 6, 7, 8)
_NUMERIC = ("ka", "kd", "ks", "ke", "ns", "d", "tr", "illum", "pr", "pm")
_MAPS = {"map_kd": "color", "map_d": "opacity", "map_ke": "glow"}
_MAPS |= {"map_pr": "roughness", "map_pm": "metallic", "bump": "bump", "map_bump": "bump"}
_MAPS |= {"norm": "normal", "map_kn": "normal"}
_BLENDER_MAPS = _MAPS | {"map_ns": "roughness", "refl": "metallic", "map_refl": "metallic"}
# In these tools a texture takes the place of the colour, which they write all the same.
_TOOL = re.compile(rb"#[^\r\n]*?(Blender|3ds Max|SketchUp|Meshlab|VCG)", re.IGNORECASE)
_LIBRARY = re.compile(rb"mtllib[ \t][^\r\n]*")


@dataclass
class Definition:
    """One `newmtl`. Its images are read only if a face uses it."""

    name: str
    images: Images
    tool: bytes  # which wrote it, if its habits are known
    values: dict[str, list[float]] = field(default_factory=dict)
    lines: dict[str, MapLine] = field(default_factory=dict)

    def material(self, with_images: bool = True) -> Material:
        """The material that looks most like it."""
        lines = {use: line for use, line in self.lines.items() if self.images.has(line)}
        glow, specular = self._color("ke", 0.0), self._color("ks", 0.0)
        color = self._color("kd", 0.8)
        if "color" in self.lines and ("kd" not in self.values or self.tool or not any(color)):
            color = 1.0, 1.0, 1.0
        reflects, exponent = self._number("illum", 2) in _MIRRORS, max(self._number("ns", 0), 0)
        if self.tool == b"blender":  # it has formulas of its own
            metallic = self._number("ka", 1) * reflects
            roughness = 1 - (exponent / 1000) ** 0.5
        else:
            metallic = float(reflects and max(specular) > max(color))
            color = specular if metallic else color
            # A Phong exponent n has the highlight of a microfacet width of sqrt(2 / (n + 2)).
            roughness = (2 / (exponent + 2)) ** 0.25 if any(specular) else 1.0
        clear = self._number("tr", 0)
        alpha = _share(self._number("d", 1 - clear if clear != 1 else 1))  # MeshLab's 1 is opaque
        maps, bumps = (
            self._maps(lines) if with_images else {},
            lines.get("normal", lines.get("bump")),
        )
        mode = "BLEND" if alpha < 1 or "opacity" in lines else "OPAQUE"
        if alpha == 1 and "opacity" in lines and maps and _is_cut_out(maps["base_color"]):
            mode = "MASK"
        return Material(
            name=printable(self.name),
            base_color=(*color, alpha),
            emissive=(1.0, 1.0, 1.0) if "glow" in lines and not any(glow) else glow,
            metallic=1.0 if "metallic" in lines else _share(self._number("pm", metallic)),
            roughness=1.0 if "roughness" in lines else _share(self._number("pr", roughness)),
            normal_scale=bumps.strength if bumps else 1.0,
            alpha_mode=mode,
            double_sided=True,
            maps=maps,
        )

    def _maps(self, lines: dict[str, MapLine]) -> dict[Slot, TextureMap]:
        images, line = self.images, lines.get
        maps: dict[Slot, TextureMap] = {}
        if opacity := line("opacity"):
            maps["base_color"] = images.with_opacity(line("color"), opacity)
        elif color := line("color"):
            maps["base_color"] = images.plain(color)
        if glow := line("glow"):
            maps["emissive"] = images.plain(glow)
        if finish := images.finish(line("roughness"), line("metallic")):
            maps["metallic_roughness"] = finish
        if bumps := line("normal") or line("bump"):
            maps["normal"] = images.normals(bumps)
        return maps

    def _number(self, key: str, default: float) -> float:
        return self.values.get(key, [default])[0]

    def _color(self, key: str, default: float) -> tuple[float, ...]:
        values = self.values.get(key, [default])
        return tuple(values[:3]) if len(values) >= 3 else (values[0],) * 3


def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)


def _is_cut_out(source: TextureMap) -> bool:
    """Whether it is clear or solid but for its edges, as a leaf is, and so needs no sorting."""
    return bool(np.mean(abs(as_numbers(source.pixels[..., 3]) - 0.5) < 0.4) < 0.1)


def library_names(text: str) -> list[str]:
    """The format parts names by spaces, but exporters write single names with spaces too."""
    several = all(word.lower().endswith(".mtl") for word in text.split())
    return text.split() if several else [text.strip('"')]


def read_library(model: Path, name: str) -> dict[str, Definition]:
    """The definitions in an MTL file that a model names."""
    data = read_beside(model, name)
    signature = _TOOL.search(data[:500])
    images, tool = Images(_place(model, name)), signature[1].lower() if signature else b""
    maps = _BLENDER_MAPS if tool == b"blender" else _MAPS
    definitions: dict[str, Definition] = {}
    current, line = Definition("", images, tool), 1
    try:
        for line, keyword, rest in statements(data):  # noqa: B007
            if keyword == "newmtl":
                current = definitions[rest] = Definition(rest, images, tool)
            elif keyword in maps and (found := MapLine.parse(rest)).name not in ("", "."):
                current.lines[maps[keyword]] = found
            elif keyword in _NUMERIC:
                current.values[keyword] = numbers(rest.removeprefix("-halo"), 1)
    except Fault as fault:
        raise Fault(f"{name!r}, line {line}: {fault}") from None
    return definitions


def files_named_by(path: Path) -> list[str]:
    """A model's libraries, and their images. Those of one in another folder lead there first."""
    data, names = read_bytes(path, "the file"), []
    lines = [each[0] for each in _LIBRARY.finditer(data) if _starts_line(data, each.start())]
    texts = [rest for *_, rest in statements(b"\n".join(lines))]
    for library in (name for text in texts for name in library_names(text)):
        names.append(library)
        try:
            definitions = read_library(path, library).values()
        except Fault:
            continue
        place = _place(path, library)
        for image in (line.name for each in definitions for line in each.lines.values()):
            if place.parent != path.parent:
                image = Path(os.path.relpath(_place(place, image), path.parent)).as_posix()
            names.append(image)
    return names


def _starts_line(data: bytes, at: int) -> bool:
    return data[max(at - 80, 0) : at].rstrip(b" \t\xef\xbb\xbf")[-1:] in b"\r\n"


def _place(owner: Path, name: str) -> Path:
    try:
        return find_beside(owner, name)
    except Fault:
        return owner.parent / cleaned(name)
