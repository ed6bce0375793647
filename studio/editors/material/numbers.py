"""Takes the numbers out of a material's GLSL, so that changing one compiles no shader."""

import functools
import re
from pathlib import Path
from typing import Any, NamedTuple

from ....runtime.assets.media_suffixes import VIDEO_SUFFIXES
from ....runtime.materials import MaterialGraph
from ....runtime.materials.graph import FROM_PIPELINE
from ....runtime.node_packs import asset_path

MOST = 200  # in a stage. Each may take one of the 256 vectors that OpenGL 3.3 promises
_NUMBER = re.compile(
    r"//.*|(?:(?<=[(,=] )-|(?<=\()-)?(?<![\w.])(?:\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+)(?![\w.])"
)
_NEEDS_CONSTANTS = re.compile(r"\bconst\b|#|/\*")
_OF_THE_SHAPE = re.compile(
    r"\b(ww_(local_)?(position|normal)|ww_(bi)?tangent|s\.(position|(mesh_)?normal))\b"
)


class Loosened(NamedTuple):
    """A material, and the uniforms that hold its numbers."""

    graph: type[MaterialGraph]
    uniforms: dict[str, Any]

    @property
    def moves(self) -> bool:
        """Whether it depends on the time."""
        has_video = any(path.lower().endswith(VIDEO_SUFFIXES) for path in self._paths())
        return has_video or "ww_time" in self.graph.surface_glsl + self.graph.vertex_glsl

    @property
    def is_round(self) -> bool:
        """Whether it depends on the shape of the surface, and so says little on a square."""
        return bool(_OF_THE_SHAPE.search(self.graph.surface_glsl))

    def files(self, root: Path) -> list[Path]:
        """Its images."""
        return sorted(asset_path(root, path) for path in self._paths())

    def _paths(self) -> list[str]:
        paths = {each.path for each in self.graph.samplers.values()}
        paths |= {each.default for each in self.graph.inputs.values() if each.type == "texture"}
        return [path for path in paths if path and not path.startswith(FROM_PIPELINE)]


def loosened(graph: type[MaterialGraph]) -> Loosened:
    """Every line keeps its number, so that a driver's error still names its node."""
    texts, uniforms = {"SOURCE": ""}, {}  # or a renderer would take one node for an edit of another
    for stage in ("vertex", "surface"):
        name = f"ww_preview_{stage}"
        text, numbers = _with_uniform(getattr(graph, f"{stage}_glsl"), name)
        texts[f"{stage}_glsl"], uniforms[name] = text, numbers
    return Loosened(type(graph.__name__, (graph,), texts), uniforms)


def _with_uniform(text: str, name: str) -> tuple[str, list[float]]:
    """Only the last function is changed: those before it are the same whatever the values."""
    lines, numbers = text.split("\n"), list[float]()
    starts = [
        n for n, line in enumerate(lines) if line.startswith(("void ww_shade", "void ww_displace"))
    ]
    if not starts or _NEEDS_CONSTANTS.search("\n".join(map(_code, lines[starts[-1] :]))):
        return text, numbers

    def replace(found: re.Match[str]) -> str:
        if found[0].startswith("//"):
            return ""
        if len(numbers) == MOST:
            return found[0]
        numbers.append(float(found[0]))
        return f"{name}[{len(numbers) - 1}]"

    body = list(map(functools.partial(_NUMBER.sub, replace), lines[starts[-1] :]))
    declared = f"uniform float {name}[{len(numbers)}]; " * bool(numbers)
    return "\n".join([*lines[: starts[-1]], declared + body[0], *body[1:]]), numbers


def _code(line: str) -> str:
    return line.partition("//")[0]
