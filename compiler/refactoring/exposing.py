"""Makes a node's port an input or an output of its graph."""

import dataclasses
from pathlib import Path
from typing import Any

from ...graphs import EditError, Node
from ...graphs.edits import Edit
from ...graphs.model import SUFFIXES
from ...nodes.port_types import COLOR, QUAT, VEC2, VEC3
from ...nodes.ports import Port
from ...runtime.maths import shortest_float32
from ..dataflow.values import is_computed
from ..expressions.conversions import choices_of
from ..kinds.scene.prefabs import is_free_input
from ..report import Problem
from ..units import Unit
from ..workspace import Workspace
from .boundaries import declaration_of, port_at, short_reference, title_of
from .plans import Draft, Plan, verified


def expose(
    workspace: Workspace, path: Path, node: str, port: str, *, is_output: bool = False
) -> Plan:
    """Makes a node's port one of the graph's own. An input's value becomes the default."""
    draft, path = Draft(workspace), path.resolve()
    unit, edit = workspace.compile(path), draft.edit(path)
    if is_output:
        port_at(unit, reference := f"{node}.{port}")
        is_subgraph = node in unit.nodes and isinstance(unit.nodes[node].definition, Unit)
        source = reference if is_subgraph else short_reference(reference)
        edit.declare("outputs", title_of(reference), {"from": source})
        _name_only_output(draft, path)
        return verified(workspace, draft.plan(f"Expose {port}"), path)
    found = unit.nodes[node].inputs.get(port) if node in unit.nodes else None
    written = draft.graph(path).nodes[node].keys.get(port) if found else None
    if found is None or found.setting or is_computed(written):
        raise EditError(
            f"only a port with a typed value or a default can be exposed, not {port!r}."
        )
    if unit.kind == "scene" and not is_free_input(port):
        found = dataclasses.replace(found, name=f"{node}_{port}".replace(".", "_"))
    edit.connect(declare_input(edit, found, written), ("nodes", node, port))
    return verified(workspace, draft.plan(f"Expose {port}"), path)


def declare_input(edit: Edit, port: Port, written: Any) -> str:
    """Adds an input like a port, and returns its reference. The port's value is its default."""
    default = _literal(port) if written is None or is_computed(written) else written
    table = declaration_of(port) | ({} if default is None else {"default": default})
    return f"inputs.{edit.declare('inputs', port.name, table)}"


def with_more_outputs(workspace: Workspace, path: Path, text: str, label: str) -> Plan:
    """Gives a graph a text that adds outputs, and keeps the wires of its users true."""
    draft = Draft(workspace)
    _name_only_output(draft, path)
    return Plan(label, draft.plan(label).texts | {path: text})


def _name_only_output(draft: Draft, path: Path) -> None:
    """Wires from a graph with one output needn't name it, until it gets a second."""
    workspace, outputs = draft.workspace, draft.graph(path).outputs
    for user in workspace.graphs if len(outputs) == 1 else ():
        if any(inner.path == path for inner in workspace.compile(user).subgraphs.values()):
            graph = draft.graph(user)
            # By their paths, since a graph with errors gives its nodes no type.
            uses = {n.name for n in graph.nodes.values() if _file_of(workspace, n, user) == path}
            for wire in graph.wires():
                if wire.port is None and wire.direction == "from" and wire.node in uses:
                    draft.edit(user).connect(f"{wire.node}.{next(iter(outputs))}", wire.location)


def _file_of(workspace: Workspace, node: Node, user: Path) -> Path | None:
    try:
        return workspace.find(node.type, user) if node.type.endswith(SUFFIXES) else None
    except Problem:  # it is missing
        return None


def _literal(port: Port) -> Any:
    """A port's default as a file writes it, or None."""
    value = None if port.required else port.default
    if (
        value is not None
        and port.type in (VEC2, VEC3, COLOR, QUAT)
        and not isinstance(value, int | float)
    ):
        return [shortest_float32(getattr(value, axis)) for axis in "xyzw"[: len(value)]]
    if options := choices_of(port.type):
        return next((name for name, each in options.items() if each == value), None)
    return value if isinstance(value, int | float | str) or value == [] else None
