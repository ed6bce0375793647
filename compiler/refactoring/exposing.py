"""Makes a node's port an input or an output of its graph."""

from pathlib import Path
from typing import Any

from ...graphs import EditError
from ...nodes.port_types import COLOR, QUAT, VEC2, VEC3
from ...nodes.ports import Port
from ...runtime.maths import shortest_float32
from ..dataflow.values import is_computed
from ..expressions.conversions import choices_of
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
        edit.declare("outputs", title_of(reference), {"from": short_reference(reference)})
        _name_only_output(draft, unit)
        return verified(workspace, draft.plan(f"Expose {port}"), path)
    found = unit.nodes[node].inputs.get(port) if node in unit.nodes else None
    written = draft.graph(path).nodes[node].keys.get(port) if found else None
    if found is None or found.setting or is_computed(written):
        raise EditError(
            f"only a port with a typed value or a default can be exposed, not {port!r}."
        )
    default = _literal(found) if written is None else written
    table = declaration_of(found) | ({} if default is None else {"default": default})
    edit.connect(f"inputs.{edit.declare('inputs', port, table)}", ("nodes", node, port))
    return verified(workspace, draft.plan(f"Expose {port}"), path)


def _name_only_output(draft: Draft, unit: Unit) -> None:
    """Wires from a graph with one output needn't name it, until it gets a second."""
    if len(outputs := draft.graph(unit.path).outputs) == 1:
        for path in draft.workspace.graphs:
            types = draft.workspace.compile(path).nodes
            uses = {name for name, each in types.items() if each.definition is unit}
            for wire in draft.graph(path).wires() if uses else ():
                if wire.port is None and wire.node in uses:
                    draft.edit(path).connect(f"{wire.node}.{next(iter(outputs))}", wire.location)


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
