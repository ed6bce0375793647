"""Writes a material's module: the GLSL of each stage, and the class that holds it."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any

from ....nodes.port_types import FLOAT, VEC3
from ....nodes.shaders import TEXTURE, TextureFile
from ....runtime.materials.graph import FROM_PIPELINE
from ....runtime.maths import shortest_float32
from ...dataflow import Dataflow
from ...emit.callable_graph import read_outputs
from ...emit.code import Code, quoted
from ...emit.module import Module
from ...emit.names import Names
from ...expressions.form import Const, Expr, Read
from ...glsl.flattening import Flat
from ...glsl.lowering import lowered
from ...glsl.names import ascii_word
from ...glsl.shader import Shader
from ...report import Problem, Report
from ...units import Interface, Job, Unit
from .. import kinds
from .flow import INPUT_TYPES, MaterialFlow
from .outputs import OUTPUTS, Settings, is_used, read_results, read_settings

_RUNTIME = "wirework.runtime.materials"
_BLANKS = {"black": (0.0, 0.0, 0.0, 1.0), "normal": (0.5, 0.5, 1.0, 1.0)}
_TRILINEAR = 9987  # as glTF numbers the filters
_FILTER_CODES = {
    "nearest": 9728,
    "linear": 9729,
    "nearest_mipmap": 9984,
    "bilinear": 9985,
    "nearest_trilinear": 9986,
}
# What each output of the vertex stage does.
_MOVES = {"displacement": "position +=", "displaced_normal": "normal ="}


def scratch_job(job: Job, unit: Unit) -> Job:
    """A job that reads a compiled graph again, and leaves its unit and its faults as they are."""
    graph = job.files.graph(unit.path)
    blank = Unit(unit.path, unit.source, unit.module, unit.class_name, unit.kind, unit.doc)
    return dataclasses.replace(job, graph=graph, unit=blank, report=Report(graph.toml))


def write_fragment(job: Job) -> None:
    """A fragment's GLSL is written into each material that uses it, so its own class is bare."""
    _fill_interface(job.unit.interface)
    module = Module()
    with _class(job, module, code := Code()):
        code.add(f"SOURCE = {quoted(job.unit.source)}")
    job.unit.code, job.unit.lines = module.text(job.unit.doc, job.unit.source, code)


def write_material(flow: MaterialFlow, settings: Settings, results: Mapping[str, Expr]) -> None:
    """Fills in the unit, unless the graph has a fault."""
    _fill_interface(flow.job.unit.interface)
    _Material(flow, settings).write({n: v for n, v in results.items() if is_used(n, settings)})


def _fill_interface(interface: Interface) -> None:
    interface.keywords = Names().claim(interface.inputs)
    interface.fields = Names().claim(interface.outputs)


def _class(job: Job, module: Module, code: Code) -> Any:
    name = module.names.fresh(job.unit.class_name)
    return code.block(f"class {name}({module.use(_RUNTIME, 'MaterialGraph')})")


class _Material:
    def __init__(self, flow: MaterialFlow, settings: Settings) -> None:
        self._flow, self._job, self._settings = flow, flow.job, settings
        self._flat = Flat(flow, self._open, flow.roots())
        self._opened: dict[Unit, tuple[Dataflow, Mapping[str, Expr]]] = {}
        self._names, self._module = Names(), Module()
        self._ports = {n: e.port for n, e in flow.inputs.items() if e.port.type in INPUT_TYPES}
        self._variables = {
            name: self._names.fresh(f"ww_input_{ascii_word(name) or 'value'}")
            for name, port in self._ports.items()
            if port.type != TEXTURE
        }
        self._samplers: dict[tuple[str, TextureFile], str] = {}  # by input and way of reading

    def write(self, results: Mapping[str, Expr]) -> None:
        job, values = self._job, {}
        for name in (name for name in OUTPUTS if name in results):
            with job.report.catching(("outputs", name)):
                values[name] = self._flat.value(results[name])
        moves = {name: values.pop(name) for name in _MOVES if name in values}
        stages = {"surface": self._surface(values)}
        if moves:
            stages = {"vertex": self._vertex(moves), **stages}
        if not job.report.failed:
            self._write_class(stages)

    def _open(self, unit: Unit) -> tuple[Dataflow, Mapping[str, Expr]]:
        if unit not in self._opened:
            job, kind = scratch_job(self._job, unit), kinds()[unit.kind]
            if unit.kind == "material":
                flow = MaterialFlow(job, kind)
                self._opened[unit] = flow, read_results(flow, read_settings(job))
            else:
                self._opened[unit] = (flow := Dataflow(job, kind)), read_outputs(flow)
        return self._opened[unit]

    def name_of(self, value: Read) -> str:
        return self._variables[value.name]

    def sampler(self, value: Read | Const, usual: TextureFile, node: str) -> str:
        source = value.name if isinstance(value, Read) else ""
        texture = value.value if isinstance(value, Const) else self._ports[source].default
        texture = texture.over(usual)
        if not usual.columns:  # any other port reads a sheet whole
            texture = dataclasses.replace(texture, columns=None, rows=None, cells=None)
        elif texture.path.startswith(FROM_PIPELINE):
            raise Problem("frames are files, and can't be a pipeline's image.")
        if (key := (source, texture)) not in self._samplers:
            word = ascii_word(source or node) or "image"
            self._samplers[key] = self._names.fresh(f"ww_texture_{word}")
        return self._samplers[key]

    def _surface(self, values: dict[str, Expr]) -> tuple[str, dict[int, str]]:
        settings, fields = self._settings, dict(values)
        if color := values.get("color"):
            parts = (lowered(FLOAT, "field", color, detail=axis) for axis in "rgb")
            fields["color"] = lowered(VEC3, "call", *parts, detail=VEC3.python)
            alpha = lowered(FLOAT, "field", color, detail="a")
            if settings.blend != "opaque" and not (isinstance(alpha, Const) and alpha.value == 1):
                given = fields.get("alpha")
                fields["alpha"] = lowered(FLOAT, "*", alpha, given) if given else alpha
        for name, output in OUTPUTS.items():
            if output.default is not None and settings.shading in output.shadings:
                fields.setdefault(name, Const(FLOAT, output.default))
        shader = Shader(self._flat, self, ["s"])
        self._assign(shader, {name: (f"s.{name} =", value) for name, value in fields.items()})
        if settings.shading == "unlit":
            shader.add("s.unlit = true;")
        return shader.finish("void ww_shade(inout Surface s)")

    def _vertex(self, values: dict[str, Expr]) -> tuple[str, dict[int, str]]:
        shader = Shader(self._flat, self, ["position", "normal"], for_vertices=True)
        self._assign(shader, {name: (_MOVES[name], value) for name, value in values.items()})
        return shader.finish("void ww_displace(inout vec3 position, inout vec3 normal)")

    def _assign(self, shader: Shader, targets: Mapping[str, tuple[str, Expr]]) -> None:
        report, statements = self._job.report, []
        shader.compute([value for _, value in targets.values()], report)
        for name, (target, value) in targets.items():
            with report.catching(("outputs", name), f"output {name!r}: "):
                statements.append((f"{target} {shader.text(value)};", f"outputs.{name}"))
        for statement, node in statements:
            shader.add(statement, node)

    def _write_class(self, stages: Mapping[str, tuple[str, dict[int, str]]]) -> None:
        unit, settings, module = self._job.unit, self._settings, self._module
        texts, code = Code(), Code()
        with _class(self._job, module, code):
            code.add(f"SOURCE = {quoted(unit.source)}")
            self._table(code, "inputs", self._input_rows())
            self._table(code, "samplers", self._sampler_rows())
            sides = {None: "model", True: "both", False: "front"}[settings.double_sided]
            for name, value, usual in (
                ("alpha_mode", settings.blend, "opaque"),
                ("alpha_cutoff", settings.cutoff, 0.5),
                ("sides", sides, "model"),
                ("reach", settings.reach, 0.0),
            ):
                if value != usual:
                    code.add(f"{name} = {module.value(value)}")
            for stage, (text, nodes) in stages.items():
                if texts.lines:
                    texts.blank()
                (passage := Code()).passage(constant := module.names.fresh(stage.upper()), text)
                for number, line in enumerate(passage.lines):  # the text starts on the second
                    outer = re.split("[./]", nodes[number])[0] if number in nodes else None
                    texts.lines.append(line._replace(node=outer))
                code.add(f"{stage}_glsl = {constant}")
                runs = ", ".join(f"({a}, {b}, {quoted(node)})" for a, b, node in _runs(nodes))
                code.add(f"{stage}_nodes = {module.use(_RUNTIME, 'by_line')}({runs})")
        unit.code, unit.lines = module.text(unit.doc, unit.source, texts, code)

    def _table(self, code: Code, name: str, rows: Mapping[str, tuple[str, str]]) -> None:
        if rows:
            code.add(f"{name}: {self._module.use('typing', 'ClassVar')} = {{")
            for key, (row, doc) in rows.items():
                inner = Code()
                inner.comment(doc)
                inner.add(f"{quoted(key)}: {row},")
                code.lines += [line._replace(depth=2) for line in inner.lines]
            code.add("}")

    def _input_rows(self) -> dict[str, tuple[str, str]]:
        rows = {}
        for name, port in self._ports.items():
            if port.type == TEXTURE:
                arguments = [port.default.path]
            elif isinstance(port.default, int | float):
                arguments = [port.default, self._variables[name]]
            else:
                arguments = [tuple(map(shortest_float32, port.default)), self._variables[name]]
            listed = ", ".join(map(self._value, [str(port.type), *arguments]))
            rows[name] = f"{self._module.use(_RUNTIME, 'MaterialInput')}({listed})", port.doc
        return rows

    def _sampler_rows(self) -> dict[str, tuple[str, str]]:
        rows = {}
        for (source, texture), name in self._samplers.items():
            wrap = texture.wrap or "repeat", texture.wrap_v or texture.wrap or "repeat"
            given = {
                "input": source or None,
                "path": None if source else texture.path,
                "wrap": None if wrap == ("repeat", "repeat") else wrap,
                "filter": _filter(texture),
                "is_color": False if texture.content == "data" else None,
                "blank": _BLANKS.get(texture.blank or ""),
                "sheet": texture.sheet if texture.columns else None,
            }
            listed = ", ".join(f"{k}={self._value(v)}" for k, v in given.items() if v is not None)
            rows[name] = f"{self._module.use(_RUNTIME, 'Sampler')}({listed})", ""
        return rows

    def _value(self, value: Any) -> str:
        text = self._module.value(value)
        return f"({text[1:-1]})" if isinstance(value, tuple) else text


def _filter(texture: TextureFile) -> str | tuple[int, int] | None:
    if not texture.enlarged:
        return texture.filter
    return _FILTER_CODES.get(texture.filter or "", _TRILINEAR), _FILTER_CODES[texture.enlarged]


def _runs(nodes: Mapping[int, str]) -> list[tuple[int, int, str]]:
    """The first and the last of each run of lines that one node has."""
    runs: list[tuple[int, int, str]] = []
    for line, node in nodes.items():
        if runs and runs[-1][1:] == (line - 1, node):
            runs[-1] = runs[-1][0], line, node
        else:
            runs.append((line, line, node))
    return runs
