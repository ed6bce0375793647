"""A material that shows one node's value as its unlit colour, for an editor's thumbnails."""

import copy
import dataclasses
import functools
from pathlib import Path
from typing import Any

from ....graphs import GraphError
from ....nodes.port_types import BOOL, COLOR, FLOAT, QUAT, VEC2, VEC3
from ....nodes.shaders import TEXTURE
from ....runtime.materials import MaterialGraph
from ...expressions.folding import build
from ...expressions.form import Const, Expr, Op
from ...expressions.operators import field
from ...report import Problem, Report, TooManyErrors
from ...units import Job, Unit
from ...workspace import Workspace
from . import KIND
from .emitter import scratch_job, write_material
from .flow import MaterialFlow, as_type
from .outputs import Settings


def compile_preview(workspace: Workspace, path: Path, node: str, port: str | None = None) -> Unit:
    """With no `port`, the first output. Faults in nodes that it doesn't read make no difference.

    The unit's code is empty if there is nothing to show. `node` may be `inputs`.
    """
    whole = workspace.compile(path)
    unit = Unit(whole.path, whole.source, whole.module, whole.class_name, whole.kind)
    try:
        flow = copy.copy(_flow_of(workspace, whole))
        flow.job = job = dataclasses.replace(
            flow.job, unit=unit, report=Report(flow.job.graph.toml)
        )
        unit.nodes = whole.nodes
        with job.report.catching(("nodes", node)):
            port = port or next(iter(flow.values.outputs.get(node, ())), None)
            value = flow.values.wire(f"{node}.{port}" if port else node)
            write_material(flow, Settings("unlit"), {"color": _as_color(value)})
        unit.diagnostics = job.report.diagnostics()
    except (GraphError, TooManyErrors):
        unit.code = ""
    if not unit.code:
        unit.diagnostics = unit.diagnostics or whole.diagnostics
    return unit


def material_class(unit: Unit) -> type[MaterialGraph]:
    """The class of a material that has compiled, with no file written."""
    names: dict[str, Any] = {"__name__": unit.module}
    exec(compile(unit.code, unit.source, "exec"), names)  # noqa: S102
    return names[unit.class_name]


@functools.lru_cache(maxsize=1)  # every node of one graph is asked for in turn
def _flow_of(workspace: Workspace, unit: Unit) -> MaterialFlow:
    graph = workspace.graph(unit.path)
    job = Job(graph, unit, Report(graph.toml), workspace.catalog, workspace, False)
    return MaterialFlow(scratch_job(job, unit), KIND)


def _as_color(value: Expr) -> Expr:
    if value.type == BOOL:
        value = build(FLOAT, "call", value, detail=float)
    elif value.type in (VEC2, QUAT):
        blue = field(value, "z") if value.type == QUAT else Const(FLOAT, 0.0)
        value = build(VEC3, "call", field(value, "x"), field(value, "y"), blue, detail=VEC3.python)
    if value.type == TEXTURE:
        return Op(COLOR, "sample", (value,))
    if color := value if value.type == COLOR else as_type(value, COLOR):
        return color
    raise Problem(f"{value.type} can't be shown as a colour.")
