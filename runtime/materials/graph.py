"""The class that a material graph compiles to. It is data: the renderer never makes an instance."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar, Literal, NamedTuple

InputType = Literal["float", "int", "bool", "vec2", "vec3", "vec4", "color", "texture"]
Wrap = Literal["repeat", "clamp", "mirror", "border"]
Filter = Literal[
    "nearest",
    "linear",
    "nearest_mipmap",
    "nearest_trilinear",  # the nearest texel of two mip levels, blended
    "bilinear",
    "trilinear",
    "anisotropic",
]

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
FROM_PIPELINE = "pipeline:"  # starts the name of a texture that a pass offers, in place of a path


class MaterialInput(NamedTuple):
    """A value that each object may have its own of."""

    type: InputType
    default: Any  # of a texture, its path in the project
    variable: str = ""  # the global that holds it in GLSL. A texture is read through a `Sampler`


class Sampler(NamedTuple):
    """One way of reading one image."""

    path: str = ""  # in the project
    input: str = ""  # the texture input that gives the path instead
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    filter: Filter | tuple[int, int] = "trilinear"  # or glTF's two: when shrunk, and when enlarged
    is_color: bool = True  # decoded from sRGB
    blank: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)  # what no path at all reads as
    # If it is read as a sequence: its columns, rows and cells in use. Numbered files have 1, 1, 0.
    sheet: tuple[int, ...] = ()


def by_line(*runs: tuple[int, int, str]) -> dict[int, str]:
    """The node of each line, from the first and the last line of each of its runs."""
    return {line: node for first, last, node in runs for line in range(first, last + 1)}


class MaterialGraph:
    """A surface, and maybe a displacement, that every pass which draws models can use.

    Attributes:
        samplers: By their names in GLSL, where the renderer declares them.
        alpha_mode: "model" follows the model's own material.
        sides: Which faces are drawn.
        reach: How far, in metres, `vertex_glsl` may move a vertex.
        vertex_glsl: Defines `void ww_displace(inout vec3 position, inout vec3 normal)`, or is "".
        surface_glsl: Defines `void ww_shade(inout Surface s)`.
        vertex_nodes: The node that each line of `vertex_glsl` comes from, by its number from 1.
        surface_nodes: The same for `surface_glsl`.
    """

    SOURCE: ClassVar[str] = ""
    inputs: ClassVar[Mapping[str, MaterialInput]] = {}
    samplers: ClassVar[Mapping[str, Sampler]] = {}
    alpha_mode: ClassVar[Literal["opaque", "mask", "blend", "add", "model"]] = "opaque"
    alpha_cutoff: ClassVar[float] = 0.5
    sides: ClassVar[Literal["front", "both", "model"]] = "model"
    reach: ClassVar[float] = 0.0
    vertex_glsl: ClassVar[str] = ""
    surface_glsl: ClassVar[str] = "void ww_shade(inout Surface s) {}"
    vertex_nodes: ClassVar[Mapping[int, str]] = {}
    surface_nodes: ClassVar[Mapping[int, str]] = {}

    def __init_subclass__(cls) -> None:
        # Drivers differ on comments in other scripts, and the renderer looks for names in the text.
        cls.vertex_glsl, cls.surface_glsl = (
            _COMMENT.sub(lambda found: "\n" * found[0].count("\n") or " ", text)
            for text in (cls.vertex_glsl, cls.surface_glsl)
        )

    @classmethod
    def numbers(cls) -> dict[str, MaterialInput]:
        """Its inputs that are not textures."""
        return {name: each for name, each in cls.inputs.items() if each.type != "texture"}
