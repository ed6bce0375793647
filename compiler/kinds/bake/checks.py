"""Checks where a bake graph saves."""

from pathlib import Path

from ....nodes.port_types import ANY, STR
from ....runtime.assets.versions import sources_of
from ....runtime.file_names import cleaned
from ...baking.results import result_path, same_file
from ...dataflow import Dataflow
from ...dataflow.binding import Bound, setting_of
from ...expressions.form import Const, Read
from ...places import path_of, source_name
from ...report import Problem
from ...units import Unit, with_subgraphs


def check_saves(flow: Dataflow) -> None:
    """It also gives each save its path from the project, and notes it in the unit."""
    job = flow.job
    for name, bound in flow.nodes.items():
        if isinstance(inner := bound.type.definition, Unit) and inner.results:
            job.report.error(
                (*bound.node.location, "type"),
                f"{inner.source!r} saves files, so it is baked by itself and can't be a subgraph. "
                "Load its result, or give it outputs in place of its saves.",
            )
        for port in bound.type.inputs.values() if name in flow.arguments else ():
            if port.result is not None:
                with job.report.catching(bound.at(port.name), f"port {port.name!r}: "):
                    if source := _checked_save(flow, bound, port.name):
                        job.unit.results[source] = bound.at(port.name)
                        flow.arguments[name].values[port.name] = Const(STR, source)
    for name, each in flow.inputs.items() if job.unit.results else ():
        if each.default is None:
            message = f"input {name!r} needs a default, since a graph that saves is run by itself."
            job.report.error(("inputs", name), message)


def _checked_save(flow: Dataflow, bound: Bound, name: str) -> str:
    job = flow.job
    root, port = job.files.root, bound.type.inputs[name]
    if not cleaned(written := setting_of(bound, name)):
        if port.required:
            ending = next(iter(port.result or ()), "")
            raise Problem(f"it needs a path, such as 'baked/{bound.name}{ending}'.")
        return ""
    path = result_path(written, port, root)
    source = source_name(path, root)
    for other in job.files.saves.get(same_file(path), ()):
        if (other.graph, other.node, other.port) != (job.graph.path, bound.name, name):
            where = "" if other.graph == job.graph.path else f" in {source_name(other.graph, root)}"
            raise Problem(f"{source!r} is also saved by {other.node!r}{where}. Change one path.")
    if same_file(path) in map(same_file, _sources_behind(flow, bound)):
        raise Problem(f"{source!r} is a source of this very result. Save to another path.")
    if path.is_dir():
        raise Problem(f"{source!r} is a folder. Save to another path.")
    return source


def _sources_behind(flow: Dataflow, save: Bound) -> set[Path]:
    """The files that the nodes before a save read, with those that the files name."""
    names: list[str] = []
    for node in {step.key[0] for step in flow.needed([Read(ANY, "node", save.name)])}:
        node_type = flow.nodes[node].type
        if isinstance(node_type.definition, Unit):
            units = with_subgraphs([node_type.definition])
            names += [source for unit in units for source, _ in unit.assets]
        for port, value in flow.arguments[node].values.items() if node in flow.arguments else ():
            if node_type.inputs[port].asset is not None and isinstance(value, Const):
                names += value.value if isinstance(value.value, list) else [value.value]
    root = flow.job.files.root
    return {each for name in names if name for each in sources_of(path_of(name, root))}
