"""Joins a material's GLSL to a pass's, and says whose fault it is if they don't compile."""

import functools
import logging
import re
from typing import NamedTuple

from ..materials import MaterialGraph
from ..node_faults import OtherGraphsError
from ..source_maps import Origin
from .device import LINGER
from .gl_device import GlDevice
from .shaders import Program, ShaderError, glsl

Graph = type[MaterialGraph]

# A graph's lines count from these, so that a driver's line number tells whose it is.
_VERTEX_LINES, _SURFACE_LINES = 20_000, 40_000
_OWN_LINES, _OWN_STRIDE = 50_000, 5_000  # and likewise a `PartShader`'s two stages
_SWIZZLES = {"float": "x", "int": "x", "bool": "x", "vec2": "xy", "vec3": "xyz"}
_PASSED_FLOATS = 12  # OpenGL 3.3 passes 64 between the stages. Further inputs are fetched again
_GEOMETRY_START = "vec3 corner(int index);\nvec4 to_clip(vec4 world);\n"
_TRIAL = """
void main() {
    Surface s = surface();
    pixel = vec4(s.color + s.emissive + s.normal, s.alpha + s.roughness + s.metallic + s.occlusion);
}
"""


class MaterialError(ShaderError, OtherGraphsError):
    """A material graph's GLSL doesn't compile on this device. `node` is one of its own."""

    def __init__(self, source: str, node: str, problem: str) -> None:
        super().__init__(node, problem)
        self.source = source
        where = f"{source}: node {node!r}" if node else source
        self.cause = f"the driver refuses its shader: {problem}"
        self.args = (f"{where}: {self.cause}",)
        outer, _, inner = node.partition("/")
        self.origin = Origin(source, outer.partition(".")[0] or "outputs")
        if inner:
            self.cause = f"in its node {inner!r}: {self.cause}"


class Needs(NamedTuple):
    """What a graph reads that has a cost."""

    tangents: bool
    model: bool
    color: bool
    depth: bool


@functools.lru_cache(1024)
def needs_of(graph: Graph) -> Needs:
    """Found in its text."""
    names = set(re.findall(r"\bww_\w+", f"{graph.vertex_glsl} {graph.surface_glsl}"))
    return Needs(
        not names.isdisjoint(("ww_tangent", "ww_bitangent")),
        "ww_model_surface" in names,
        "ww_scene_color" in names,
        "ww_scene_depth" in names,
    )


def program_for(
    device: GlDevice,
    node: str,
    macros: str,
    graph: Graph | None,
    shader: str,
    geometry: str = "",
    own: tuple[str, str] = ("", ""),
) -> Program:
    """A pass's shader in one material, over a part's `own` GLSL. Raises `ShaderError`."""
    vertex, prelude = _stages(macros, graph, own)
    try:
        if not geometry:
            return device.program(node, vertex, prelude, shader)
        return _with_geometry(device, node, vertex, geometry, shader)
    except ShaderError as error:
        if (error.line or 0) > _OWN_LINES:
            stage, line = divmod((error.line or 0) - _OWN_LINES, _OWN_STRIDE)
            where = f"line {line} of a made part's {('vertex', 'surface')[stage]} GLSL"
            quoted = "".join(own[stage].split("\n")[line - 1 : line]).strip()
            raise ShaderError(node, f"{where}: {error.problem}\n    {quoted}") from None
        if graph is None or 0 < (error.line or 0) < _VERTEX_LINES:
            raise
        if not error.line:  # such as too many samplers, which the pass may have by itself
            program_for(device, node, "", None, shader, geometry)
        raise _blamed(graph, error) from None


class _LastGood:
    def __init__(self) -> None:
        self.graph: Graph | None = None
        self.refused: Graph | None = None
        self.error: ShaderError | None = None  # while that is the one that is asked for


def usable(device: GlDevice, graph: Graph) -> Graph:
    """A graph, unless it is an edit that the driver refuses: then the last that it took."""
    if not graph.SOURCE:
        return graph
    last = _last_good(device, graph)
    if last.graph is None or last.graph is graph:
        last.refused = last.error = None
        return graph
    if graph is not last.refused:
        try:
            if _stages("", graph) != _stages("", last.graph):
                program_for(device, "", "", graph, _TRIAL)
            last.refused = last.error = None
            return graph
        except ShaderError as error:
            last.refused, last.error = graph, error
            logging.getLogger("wirework").warning("%s\nThe last good material stays.", error)
    return last.graph


def refusals(device: GlDevice) -> list[ShaderError]:
    """Why some materials are being drawn as they last worked, and not as they are."""
    kept = (each for each, _ in device._kept.values() if isinstance(each, _LastGood))
    return [each.error for each in kept if each.error]


def note_good(device: GlDevice, graph: Graph) -> None:
    """Says that a graph has been drawn."""
    _last_good(device, graph).graph = graph


def _last_good(device: GlDevice, graph: Graph) -> _LastGood:
    """By its path: a device draws one project, and each reload gives a module of another name."""
    return device.keep(("material", graph.SOURCE), _LastGood, LINGER)


def _with_geometry(device: GlDevice, node: str, vertex: str, geometry: str, shader: str) -> Program:
    def build() -> Program:
        prelude = f"{glsl('stage')}layout(location = 0) out vec4 pixel;"
        stage = f"{glsl('stage')}{_GEOMETRY_START}#line 1\n{geometry}\n{glsl('geometry')}"
        with device.raw.failed_program_deleted():
            return Program(device, node, vertex, prelude, shader, stage)

    return device.keep(("geometry", vertex, geometry, shader), build, LINGER)


def _blamed(graph: Graph, error: ShaderError) -> MaterialError:
    line, text, nodes = (error.line or 0) - _VERTEX_LINES, graph.vertex_glsl, graph.vertex_nodes
    if (error.line or 0) > _SURFACE_LINES:
        line += _VERTEX_LINES - _SURFACE_LINES
        text, nodes = graph.surface_glsl, graph.surface_nodes
    lines = text.split("\n")
    quoted = f"\n    {lines[line - 1].strip()}" if 0 < line <= len(lines) else ""
    return MaterialError(
        graph.SOURCE or graph.__name__, nodes.get(line, ""), error.problem + quoted
    )


@functools.lru_cache(1024)
def _stages(macros: str, graph: Graph | None, own: tuple[str, str] = ("", "")) -> tuple[str, str]:
    """The vertex shader, and what precedes a pass's fragment shader."""
    surface = glsl("dither") + glsl("frames") + glsl("surface")
    own_vertex, own_surface = (
        f"\n#line {_OWN_LINES + stage * _OWN_STRIDE + 1}\n{text}\n" if text else ""
        for stage, text in enumerate(own)
    )
    if graph is None and any(own):
        start = macros + glsl("stage") + glsl("instances")
        vertex = start + glsl("pose") + glsl("mesh") + own_vertex
        return vertex, start + surface + glsl("behind") + glsl("dissolve") + own_surface
    if graph is None:
        vertex = macros + glsl("instances") + glsl("pose") + glsl("mesh")
        return vertex, macros + glsl("stage") + surface + glsl("dissolve")
    macros += "#define WW_GRAPH\n" + "#define WW_DISPLACES\n" * bool(graph.vertex_glsl)
    macros += "#define WW_BENDS\n" * bool(re.search(r"\.normal\s*[-+*/]?=", graph.surface_glsl))
    macros += "#define WW_HORIZON\n" * ("ww_horizon_share" in graph.surface_glsl)
    start = macros + glsl("stage") + glsl("instances")
    declared = "".join(
        f"uniform sampler2D{'Array' * bool(each.sheet)} {name};\n"
        for name, each in graph.samplers.items()
    )
    passing, taking, room = "", "", _PASSED_FLOATS
    for slot, each in enumerate(graph.numbers().values()):
        name, kind = each.variable, "vec4" if each.type == "color" else each.type
        swizzle = _SWIZZLES.get(kind, "xyzw")
        value = f"ww_texel(ww_vertex_texel + {slot}).{swizzle}"
        declared += f"{kind} {name};\n"
        passing += f"    {name} = {kind}({value});\n"
        if len(swizzle) <= room and name in graph.surface_glsl:
            room -= len(swizzle)
            carrier = "float" if len(swizzle) == 1 else kind
            declared += f"flat WW_PASSED {carrier} ww_passed_{slot};\n"
            passing += f"    ww_passed_{slot} = {value};\n"
            value = f"ww_passed_{slot}"
        taking += f"    {name} = {kind}({value});\n"
    shared = glsl("graph") + declared
    vertex = (
        f"#define WW_PASSED out\n{start}{glsl('pose')}{glsl('mesh')}{shared}{glsl('graph_vertex')}"
        f"void ww_pass_inputs() {{\n{passing}}}\n{own_vertex}"
        f"#line {_VERTEX_LINES + 1}\n{graph.vertex_glsl}\n"
    )
    prelude = (
        f"#define WW_PASSED in\n{start}{surface}{glsl('behind')}{shared}{glsl('graph_surface')}"
        f"{glsl('dissolve')}"
        f"void ww_take_inputs() {{\n{taking}}}\n{own_surface}"
        f"#line {_SURFACE_LINES + 1}\n{graph.surface_glsl}\n"
    )
    return vertex, prelude
