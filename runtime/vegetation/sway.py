"""Plants as a view has them: a model's instances, with the wind's shader."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..assets.model import Floats
from ..world.made import Made, PartShader
from .wind import WIND_GLSL, Air

_MESH = """
void ww_made_world(inout vec3 position, inout vec3 normal, mat3x4 object, float time) {
    position = ww_swayed(position, time, ww_give.y);
}
"""
_STILL = "#define ww_swayed(position, time, flutter) position\n"
_MOST_BEND, _MOST_FLUTTER = 0.25, 0.046  # of a plant's height, by sway.glsl


class Give(NamedTuple):
    """How readily a plant moves. At 1, each is as a tree's."""

    bend: float = 1.0
    flutter: float = 1.0


@dataclass(frozen=True)
class Planted(Made):
    """A model's file as it grows in a stand. `vegetation.forms` acts on these."""

    has_forms: bool = True
    wind: Mapping[str, Any] = field(default_factory=dict)  # the uniforms, unless it is still

    def shaded(self, vertex: str = _MESH, surface: str = "", **uniforms: Any) -> PartShader:
        """A shader that can call `ww_swayed`."""
        start = WIND_GLSL + glsl("sway") if self.wind else _STILL
        return PartShader(start + vertex, surface, {**self.wind, **uniforms})


@functools.cache
def glsl(name: str) -> str:
    """The text of one of this folder's shaders."""
    return Path(__file__).with_name(f"{name}.glsl").read_text("utf-8")


def roots_of(matrices: Floats, box: Floats) -> Floats:
    """(n, 1, 4): where each plant stands, and how tall it is."""
    heights = np.linalg.norm(matrices[:, :3, 1], axis=1) * _height_of(box)
    roots = np.column_stack([matrices[:, :3, 3], heights.clip(1e-6)])[:, None]
    roots.flags.writeable = False
    return roots


def swaying(still: Planted, box: Floats, roots: Floats, give: Give, air: Air) -> Planted:
    """`box` is the model's. `reach` is for any wind, so that a gust changes no bounds."""
    radius = max(float(np.abs(box[:, ::2]).max()) / _height_of(box), 1e-6)
    reach = float(roots[..., 3].max()) * (_MOST_BEND * give.bend + _MOST_FLUTTER * give.flutter)
    blown = replace(still, wind={**air.uniforms, "ww_give": (*give, radius)})
    return replace(blown, shader=blown.shaded(), reach=reach, values=roots)


def _height_of(box: Floats) -> float:
    return max(float(box[1, 1]), float(np.ptp(box, axis=0).max()) / 4, 1e-6)
