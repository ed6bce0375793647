"""Checks each `scene.crowd` against its statechart, and asks for that chart's crowd module."""

from collections.abc import Mapping, Sequence
from typing import Any

from ....graphs.diagnostics import suggestion
from ....nodes.library.scene import place_crowd, place_path_map
from ....nodes.ports import Port
from ....runtime.maths import Color, Vec2, Vec3
from ...dataflow import Dataflow
from ...dataflow.binding import Bound, setting_of
from ...report import Problem
from ...units import Unit
from .. import a_graph
from .animators import is_animator

_VARIABLES: Mapping[str, Mapping[type, str]] = {
    "color_variable": {Color: "a color"},
    "scale_variable": {float: "a float", Vec3: "a vec3"},
}
_VARIED = {float: "a float", int: "an int", Vec2: "a vec2", Vec3: "a vec3"}


def is_crowd(flow: Dataflow, node: str) -> bool:
    """Whether a node is a `scene.crowd`."""
    return node in flow.nodes and flow.nodes[node].type.definition is place_crowd


def check_crowds(flow: Dataflow) -> None:
    """Reports what is wrong with their children, and with the names that they take from them."""
    report = flow.job.report
    for bound in (each for each in flow.nodes.values() if is_crowd(flow, each.name)):
        with report.catching(bound.at("children")):
            if bound.node.bypass or (chart := _chart_of(flow, bound)) is None:
                continue
            inputs, declared = chart.interface.inputs, chart.interface.variables
            _check_animator(flow, bound, inputs | declared)
            for port, types in _VARIABLES.items():
                with report.catching(bound.at(port), f"port {port!r}: "):
                    if name := _setting(bound, port):
                        _require(chart, "input or variable", inputs | declared, name, types)
            with report.catching(bound.at("vary"), "port 'vary': "):
                for each in _setting(bound, "vary") or ():
                    _require(chart, "input", inputs, each.input, _VARIED)
                    if not 0 <= each.by < 1e15:
                        raise Problem(f"{each.input!r} can't vary by {each.by}. Give 0 or more.")


def request_kernels(flow: Dataflow, placed: Sequence[str]) -> None:
    """The scene's module is written with them, and its `check` shows their warnings."""
    has_map = any(flow.nodes[each].type.definition is place_path_map for each in placed)
    for name in (each for each in placed if is_crowd(flow, each)):
        if chart := _chart_of(flow, flow.nodes[name]):
            flow.job.unit.crowds[chart.path] = module = flow.job.files.crowd(chart)
            for message in module.map_warnings if has_map else ():
                flow.job.report.warning(("nodes", name, "children"), message)


def _check_animator(flow: Dataflow, crowd: Bound, values: Mapping[str, Port]) -> None:
    """An animation graph's inputs are fed from the chart's `values` of the same names."""
    for name in flow.job.graph.children_of(crowd.name):
        graph = flow.nodes[name].type.definition if name in flow.nodes else None
        if not (isinstance(graph, Unit) and graph.kind == "animation"):
            continue
        at, own = flow.nodes[name].node.location, graph.interface
        for each in (each for each, scope in own.scopes.items() if scope == "agent"):
            message = f"a crowd's agents can't share {each!r} with {graph.source}."
            flow.job.report.error(
                at, f"{message} Make it an input there: the chart's then feeds it."
            )
        for each in sorted(own.inputs.keys() & values.keys()):
            if (wanted := own.inputs[each].type) != values[each].type:
                message = f"its input {each!r} is {wanted}, and the chart's is {values[each].type}."
                flow.job.report.error(at, f"{message} Give both one `type`.")


def _setting(bound: Bound, port: str) -> Any:
    try:
        return setting_of(bound, port)
    except Problem:
        return None  # the node's own check has said why


def _chart_of(flow: Dataflow, crowd: Bound) -> Unit | None:
    """None if a child's type has a fault of its own. Raises `Problem`."""
    graph = flow.job.graph
    children = [name for name in graph.children_of(crowd.name) if not graph.nodes[name].bypass]
    if not flow.nodes.keys() >= set(children):
        return None
    charts = []
    for name in children:
        node_type = flow.nodes[name].type
        if is_animator(node_type):
            continue
        if not isinstance(unit := node_type.definition, Unit):
            raise Problem(
                f"its child {name!r} is a {node_type.name}, and an agent is only a model and a "
                "statechart. Make it part of the model, or move it out of the crowd."
            )
        if unit.kind != "statechart":
            raise Problem(
                f"its child {name!r} is {a_graph(unit.kind)}, and a crowd runs a statechart. "
                "Give it one, and use that graph as a node there."
            )
        charts.append(unit)
    if not charts:
        raise Problem("its agents have nothing to run. List one statechart in `children`.")
    if len(charts) > 1:
        raise Problem(
            f"it has {len(charts)} statecharts, and a crowd runs one. "
            "Make them the regions of a chart.parallel."
        )
    return charts[0]


def _require(
    chart: Unit, role: str, ports: Mapping[str, Port], name: str, types: Mapping[type, str]
) -> None:
    wanted = " or ".join(types.values())
    if name not in ports:
        advice = suggestion(name, ports, f"Declare it there, as {wanted}.")
        raise Problem(f"{chart.source} has no {role} {name!r}.{advice}")
    if getattr(ports[name].type, "python", None) not in types:
        raise Problem(
            f"{name!r} must be {wanted}, and {chart.source} has it as {ports[name].type}."
        )
