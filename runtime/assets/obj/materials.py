"""Reads an MTL library, and gives each material its nearest metallic-roughness form."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..files import Fault, read_beside
from ..images import decode_image
from ..model import REPEAT, Material, TextureMap
from .statements import numbers, statements

PLAIN = Material(base_color=(0.8, 0.8, 0.8, 1.0), double_sided=True)

_CLAMP = 33071
_MIRRORS = range(3, 10)  # the illumination models that reflect their surroundings
_NUMERIC = ("kd", "ks", "ke", "ns", "d", "tr", "illum", "pr", "pm")
_OPTION = re.compile(r"-(\w+)((?:\s+(?:on|off|[rgbmlz]|[-+]?[\d.]+(?:e[-+]?\d+)?)(?=\s))+)\s+")


@dataclass
class Definition:
    """One `newmtl`. Its image is read only if a face uses it."""

    name: str
    library: Path
    values: dict[str, list[float]] = field(default_factory=dict)
    diffuse_map: str = ""

    def material(self, with_images: bool = True) -> Material:
        """The material that looks most like it."""
        color = self._color("kd", 1.0 if self.diffuse_map else 0.8)
        specular = self._color("ks", 0.0)
        mirror = self._number("illum", 2) in _MIRRORS and max(specular) > max(color)
        # A Phong exponent n has the highlight of a microfacet width of sqrt(2 / (n + 2)).
        roughness = (2 / (max(self._number("ns", 0), 0) + 2)) ** 0.25 if any(specular) else 1.0
        alpha = self._number("d", 1 - self._number("tr", 0))
        return Material(
            name=self.name,
            base_color=(*(specular if mirror else color), alpha),
            emissive=self._color("ke", 0.0),
            metallic=self._number("pm", float(mirror)),
            roughness=self._number("pr", roughness),
            alpha_mode="BLEND" if alpha < 1 else "OPAQUE",
            double_sided=True,
            maps={"base_color": self._map()} if self.diffuse_map and with_images else {},
        )

    def _number(self, key: str, default: float) -> float:
        return self.values.get(key, [default])[0]

    def _color(self, key: str, default: float) -> tuple[float, ...]:
        values = self.values.get(key, [default])
        return tuple(values[:3]) if len(values) >= 3 else (values[0],) * 3

    def _map(self) -> TextureMap:
        name, options = self.diffuse_map, {}
        while option := _OPTION.match(name):
            options[option[1]], name = option[2], name[option.end() :]
        name = name.strip('"')
        wide, high, *_ = *numbers(options.get("s", "1"), 1), 1
        x, y, *_ = *numbers(options.get("o", "0"), 1), 0
        wrap = _CLAMP if options.get("clamp", "").strip() == "on" else REPEAT
        return TextureMap(
            decode_image(read_beside(self.library, name), repr(name)),
            wrap=(wrap, wrap),
            # OBJ counts v from the bottom, and so do these options.
            transform=np.array([[wide, 0, x], [0, high, 1 - high - y], [0, 0, 1]], np.float32),
        )


def read_library(model: Path, name: str) -> dict[str, Definition]:
    """The definitions in an MTL file that a model names."""
    data, library = read_beside(model, name), model.parent / name.replace("\\", "/")
    definitions: dict[str, Definition] = {}
    current, line = Definition("", library), 1
    try:
        for line, keyword, rest in statements(data):  # noqa: B007
            if keyword == "newmtl":
                current = definitions[rest] = Definition(rest, library)
            elif keyword == "map_kd":
                current.diffuse_map = rest
            elif keyword in _NUMERIC:
                current.values[keyword] = numbers(rest.removeprefix("-halo"), 1)
    except Fault as fault:
        raise Fault(f"{name!r}, line {line}: {fault}") from None
    return definitions
