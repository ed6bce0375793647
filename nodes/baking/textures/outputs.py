"""Rewrites a material so that a pass can read one of its outputs, just as the graph gives it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ....runtime.materials.graph import FROM_PIPELINE, MaterialGraph, MaterialInput
from ....runtime.materials.inputs import as_row, from_row
from ....runtime.spelling import nearest
from ..work import BakeError

Output = Literal[
    "color",
    "alpha",
    "emissive",
    "metallic",
    "roughness",
    "occlusion",
    "orm",
    "normal",
    "world_normal",
    "displacement",
    "displaced_normal",
    "toon_bands",
    "toon_softness",
    "toon_highlight",
    "toon_rim",
]


@dataclass(frozen=True)
class InputValue:
    """A value for one of a material's inputs: some numbers, or an image's path in the project."""

    name: str
    numbers: list[float]
    image: str = ""


class Reading(NamedTuple):
    """How one output becomes an image."""

    glsl: str  # of a vec3
    channels: int = 3
    is_color: bool = False
    is_direction: bool = False


_READINGS = {
    "color": Reading("s.color", 4, is_color=True),
    "emissive": Reading("s.emissive", is_color=True),
    "orm": Reading("clamp(vec3(s.occlusion, s.roughness, s.metallic), 0.0, 1.0)"),
    "normal": Reading("ww_in_map_axes(s.normal)", is_direction=True),
    "world_normal": Reading("s.normal", is_direction=True),
    "displacement": Reading("moved - ww_position"),
    "displaced_normal": Reading("turned", is_direction=True),
}
_OF_VERTICES = "displacement", "displaced_normal"
# Alpha is raised by 1, so that 0 is left to say that no triangle is there.
SHADER = "void main() { surface(); pixel = ww_output + vec4(0.0, 0.0, 0.0, 1.0); }"
# Each texel is seen head on, so that no one view's parallax or rim is baked in.
_HEAD_ON = "#define direction_to_eye(position) ww_normal\n"
_KEEPING = """
vec4 ww_output;

// It undoes what a normal map's reader does, which leaves the interpolated axes unnormalised.
vec3 ww_in_map_axes(vec3 normal) {{
#ifdef WW_IN_TANGENT
    vec3 along = ww_vertex_tangent.xyz;
    vec3 across = cross(ww_vertex_normal, along) * sign(ww_vertex_tangent.w);
    mat3 axes = mat3(along, across, ww_vertex_normal);
    if (abs(determinant(axes)) > 1e-4) return inverse(axes) * normal;
#endif
    return normal * mat3(ww_tangent, ww_bitangent, ww_normal);
}}

void ww_shade(inout Surface s) {{
    {run}
    vec3 value = {value};
    ww_output = vec4(value, clamp(s.alpha, 0.0, 1.0));
}}
"""


def reading_of(output: Output) -> Reading:
    """Any other output is one number."""
    return _READINGS.get(output) or Reading(f"vec3(s.{output})", 1)


def showing(
    graph: type[MaterialGraph], output: Output, values: Sequence[InputValue]
) -> type[MaterialGraph]:
    """A material for `SHADER`, with those inputs. Raises `BakeError`."""
    inputs = _inputs_with(graph, values)
    _require_standalone(graph, inputs)
    reading, vertex = reading_of(output), graph.vertex_glsl
    if output not in _OF_VERTICES:
        own, run = graph.surface_glsl.replace("ww_shade(", "ww_own_shade("), "ww_own_shade(s);"
    elif vertex:  # it runs for each texel, on the mesh as it lies
        own, vertex = vertex, ""
        run = "vec3 moved = ww_position, turned = ww_normal;\n    ww_displace(moved, turned);"
    else:
        raise BakeError(f"{graph.SOURCE} moves no vertices, so it has no `{output}`")
    value = f"normalize({reading.glsl}) * 0.5 + 0.5" if reading.is_direction else reading.glsl
    nodes = graph.vertex_nodes if output in _OF_VERTICES else graph.surface_nodes
    changes = {
        "inputs": inputs,
        "alpha_mode": "opaque",  # or a mask would lose the texels in its holes
        "vertex_glsl": vertex,
        "surface_glsl": _HEAD_ON + own + _KEEPING.format(run=run, value=value),
        "surface_nodes": {line + 1: node for line, node in nodes.items()},
    }
    return type(graph.__name__, (graph,), changes)


def _require_standalone(graph: type[MaterialGraph], inputs: dict[str, MaterialInput]) -> None:
    paths = (inputs[e.input].default if e.input else e.path for e in graph.samplers.values())
    is_offered = any(path.startswith(FROM_PIPELINE) for path in paths)
    if is_offered or any(f"ww_scene_{each}" in graph.surface_glsl for each in ("color", "depth")):
        raise BakeError(
            f"{graph.SOURCE} reads what a pipeline has drawn, and a bake has none. "
            "Bake a material without those nodes"
        )


def _inputs_with(
    graph: type[MaterialGraph], values: Sequence[InputValue]
) -> dict[str, MaterialInput]:
    inputs = dict(graph.inputs)
    for value in values:
        if (known := inputs.get(value.name)) is None:
            meant = nearest(value.name, inputs)
            advice = f"Did you mean {meant!r}?" if meant else f"It has {sorted(inputs) or 'none'}"
            raise BakeError(f"{graph.SOURCE} has no input {value.name!r}. {advice}")
        try:
            inputs[value.name] = known._replace(default=_fitted(known, value))
        except ValueError as error:
            raise BakeError(f"the input {value.name!r} {error}") from None
    return inputs


def _fitted(known: MaterialInput, value: InputValue) -> Any:
    if known.type == "texture":
        if value.numbers:
            raise ValueError("takes an image, not numbers")
        return value.image
    given: Any = value.image or (value.numbers[0] if len(value.numbers) == 1 else value.numbers)
    if known.type == "bool" and given in (0, 1):
        given = bool(given)
    if known.type == "vec2" and value.numbers[2:] == [0]:
        given = given[:2]
    fitted = from_row(known.type, as_row(known.type, given))
    return fitted if isinstance(fitted, int | float) else tuple(fitted)
