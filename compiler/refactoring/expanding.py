"""Puts the nodes of a subgraph in the place of one use of it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...graphs import EditError, GraphFile
from ...graphs.diagnostics import Location
from ...graphs.edits import Edit, Position
from ...graphs.fragments import paste_nodes
from ...graphs.model import split_reference, wires_in
from ...nodes.port_types import BOOL, FLOAT, PortType
from ...nodes.ports import Port
from ...runtime.maths import shortest_float32
from ..dataflow.values import is_computed
from ..expressions.conversions import SCALARS, VECTORS
from ..expressions.folding import value_of
from ..expressions.literals import literal
from ..kinds import a_graph
from ..report import Problem
from ..units import Unit
from ..workspace import Workspace
from .boundaries import default_of
from .mentions import declared_reads, mentions, path_from
from .placing import keep_places, middle_of, take_routes
from .plans import Draft, Plan, verified
from .terms import live_term
from .tree_members import join_tree

_ROW = 140  # between nodes that have no place of their own


def expand(
    workspace: Workspace,
    path: Path,
    name: str,
    shown: Mapping[str, Position] | None = None,
    shown_inside: Mapping[str, Position] | None = None,
) -> Plan:
    """Puts a subgraph's nodes in the place of one node that uses it. Its file stays.

    `shown` and `shown_inside` say where canvases have the nodes of the two graphs.
    """
    draft, path = Draft(workspace), path.resolve()
    graph, unit, outer = draft.graph(path), workspace.compile(path), draft.edit(path)
    used = unit.nodes[name].definition if name in unit.nodes else None
    if isinstance(used, Unit) and used.interface.exits:
        raise EditError(
            f"{name!r} is {a_graph(used.kind)}, which runs in time with a state of its own, "
            "so it can't be expanded. Copy its nodes."
        )
    if not isinstance(used, Unit) or not (
        used.kind in ("function", "render", "audio")
        or draft.graph(used.path).settings.get("fragment")
    ):
        raise EditError(
            f"{name!r} is no function, render graph or material fragment that compiles, "
            "so it can't be expanded."
        )
    node, body = graph.nodes[name], draft.graph(used.path)
    if any(wire.node == name for wire in wires_in(node.keys, ())):
        raise EditError(f"mend the wire from {name!r} to itself first.")
    if node.bypass or body.variables:
        raise EditError(
            f"{name!r} is bypassed or has variables of its own, so it can't be expanded."
        )
    for mention in mentions(body, used):
        if mention.is_expression and (term := live_term(mention.text, draft.events(path))):
            raise EditError(
                f"here its expression {mention.text!r} would read the {term.role} {term.name!r}. "
                "Rename one of the two first."
            )
    flat = _with_only_wires(workspace, body, used, path)
    given = {
        each: _typed(node.keys.get(each, _default(flat, port)), port.type)
        for each, port in used.interface.inputs.items()
    }

    spot = keep_places(outer, graph, shown).get(name, (0, 0))
    outer.unset(("nodes", name))  # first, since one of the new nodes may have its name
    outer.unset(("layout", name))
    take_routes(outer, graph, {name})
    names = _paste_round(outer, flat, {**body.positions, **(shown_inside or {})}, spot)

    def outside(value: Any) -> Any:
        """A value of the subgraph, as this graph must write it."""
        if not (isinstance(value, dict) and "from" in value):
            return [outside(each) for each in value] if isinstance(value, list) else value
        source, port = split_reference(value["from"])
        if source == "inputs":
            return given[port or next(iter(given))]
        return {"from": names[source] + (f".{port}" if port else "")}

    for wire in reversed(list(flat.wires())):
        if wire.node == "inputs" and wire.location[0] == "nodes":
            value = given[wire.port or next(iter(given))]
            _put(outer, ("nodes", names[str(wire.location[1])], *wire.location[2:]), value)
    for wire in reversed([each for each in graph.wires() if each.node == name]):
        result = flat.outputs.get(wire.port or next(iter(flat.outputs)))
        if isinstance(result, dict) and "from" not in result:
            result = result.get("value")
        _put(outer, wire.location, outside(result))
    join_tree(outer, graph, name, body, used, names)
    return verified(workspace, draft.plan(f"Expand {name}"), path)


def _default(graph: GraphFile, port: Port) -> Any:
    """A material's input with no default is zero, whatever the ports that it feeds would be."""
    written = default_of(graph.inputs[port.name])
    if written is None and graph.kind == "material" and port.type in (BOOL, *SCALARS, *VECTORS):
        return list(port.default) if port.type in VECTORS else port.default
    return written


def _typed(written: Any, declared: PortType) -> Any:
    """A literal, spelled so that it keeps its type where no declaration gives one."""
    if written is None or is_computed(written) or declared not in (FLOAT, *VECTORS):
        return written
    try:
        value = value_of(literal(written, declared))
    except Problem as problem:
        raise EditError(f"mend the node first: {problem}") from None
    if declared == FLOAT:
        return value
    return {"expr": f"{declared}({', '.join(str(shortest_float32(each)) for each in value)})"}


def _put(edit: Edit, location: Location, value: Any) -> None:
    if value is None:
        edit.disconnect(location)
    elif location[0] != "outputs" or len(location) > 2:
        edit.set(location, value)
    else:  # an output keeps its type and its doc
        edit.disconnect(location)
        is_wire = isinstance(value, dict) and value.keys() & {"from", "expr"}
        for key, inner in (value if is_wire else {"value": value}).items():
            edit.set((*location, key), inner)


def _with_only_wires(
    workspace: Workspace, body: GraphFile, unit: Unit, new_home: Path
) -> GraphFile:
    """A graph whose expressions get its inputs by wires, and whose paths work from elsewhere."""
    edit = Edit(body.toml.text)
    for mention in mentions(body, unit):
        wires = {name: {"from": source} for name, source in declared_reads(body, mention).items()}
        holder = mention.location[:-1]
        if mention.role == "path":
            target = workspace.find(mention.text, body.path)
            edit.set(mention.location, path_from(workspace, new_home, target))
        elif mention.role == "formula":
            for port, wire in wires.items():
                edit.set((*holder, port), wire)
        elif mention.role == "expression" and (wires or holder[0] == "outputs"):
            name = edit.free_name(next(key for key in reversed(holder) if isinstance(key, str)))
            edit.add_node(name, "math.expression", {"expression": mention.text, **wires})
            edit.connect(name, holder)
    return GraphFile(body.path, edit.text())


def _paste_round(
    outer: Edit, graph: GraphFile, shown: Mapping[str, Position], spot: Position
) -> dict[str, str]:
    """Pastes a graph's nodes round a spot, as collapsing puts its node in their middle."""
    if not graph.nodes:
        return {}
    places = {name: shown[name] for name in graph.nodes if name in shown}
    x, y = middle_of(places.values()) if places else (0, 0)
    bottom = max((at[1] + _ROW for at in places.values()), default=0)
    unplaced = [name for name in graph.nodes if name not in places]
    places |= {name: (x, bottom + _ROW * row) for row, name in enumerate(unplaced)}
    edit = Edit(graph.toml.text)
    edit.move_nodes(places)
    for section in ("inputs", "outputs"):
        edit.unset((section,))
    fragment = GraphFile(graph.path, edit.text())
    corners = [fragment.positions[name] for name in places]
    corners += [panel.at for panel in fragment.panels.values()]
    left, top = (min(axis) for axis in zip(*corners, strict=True))
    return paste_nodes(outer, fragment, (spot[0] + left - x, spot[1] + top - y))
