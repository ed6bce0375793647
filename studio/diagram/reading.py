"""Draws any graph, however faulty, as a diagram."""

import dataclasses
from collections.abc import Iterable, Iterator
from os.path import normpath
from pathlib import Path

from ...compiler.dataflow.binding import type_of_graph
from ...compiler.kinds import kinds
from ...compiler.units import Unit
from ...graphs import Diagnostic, GraphFile, Node, Wire
from ...graphs.diagnostics import Location
from ...graphs.model import BOUNDARIES, wires_in
from ...nodes.node_types import RESULT, NodeType
from ...nodes.port_types import Generic, Plain, core
from ..editors.statechart.model import Chart
from ..editors.statechart.reading import chart_of, is_arrow
from .boxes import TREE, boundary_box, node_box
from .fuzzy_marks import FUZZY, trimmed
from .model import Box, Diagram, End, Link, Socket
from .render_marks import RENDER, marked
from .screen_marks import SCREEN, pared


def diagram_of(graph: GraphFile, unit: Unit, faults: Iterable[Diagnostic] = ()) -> Diagram:
    """A wire to a port that doesn't exist gains a socket. One to no node shows as a value."""
    sections = kinds()[graph.kind].sections if graph.kind in kinds() else ()
    boxes = {
        section: boundary_box(section, graph, unit)
        for section in BOUNDARIES
        if getattr(graph, section) or (section in sections and section != "variables")
    }
    marks: dict[str | None, list[Diagnostic]] = {}
    for fault in faults:
        # Without its line, or else an edit further up the file would count as a change here.
        marks.setdefault(box_at_fault(fault, graph), []).append(dataclasses.replace(fault, line=0))
    chart = chart_of(graph, marks)
    for name, node in graph.nodes.items():
        if name not in BOUNDARIES:
            node_type = unit.nodes.get(name) or _faulty_subgraph(node, unit)
            boxes[name] = node_box(node, node_type, graph.kind, chart.states.get(name))
    sockets = {name: {each.end: each for each in box.sockets} for name, box in boxes.items()}
    links = tuple(_links(graph, boxes, chart))
    for link in links:
        for end in (link.source, link.target):
            if end not in sockets[end.node]:
                sockets[end.node][end] = _extra_socket(end)
        if link.target.role == "data":
            fed = sockets[link.target.node][link.target]
            sockets[link.target.node][link.target] = dataclasses.replace(
                fed, value="", held=None, editor=None, is_wired=True
            )
            _leave_to_wires(sockets[link.target.node], fed, sockets[link.source.node][link.source])
    tree = _tree(graph) if graph.kind in (TREE, SCREEN) else {}
    for children in tree.values():
        for number, child in enumerate(children if len(children) > 1 else (), 1):
            socket = sockets[child][End(child, False, "child")]
            label = f"{number} of {len(children)}"
            sockets[child][socket.end] = dataclasses.replace(socket, label=label)
    for name, box in boxes.items():
        found = tuple(sockets[name].values())
        boxes[name] = dataclasses.replace(box, sockets=found, faults=tuple(marks.get(name, ())))
    if graph.kind == RENDER:
        boxes = marked(boxes, graph, unit)
    if graph.kind == FUZZY:
        boxes = trimmed(boxes, links)
    if graph.kind == SCREEN:
        boxes = pared(boxes, links)
    return Diagram(boxes, links, graph.panels, graph.routes, chart, tree, graph.kind)


def _leave_to_wires(sockets: dict[End, Socket], fed: Socket, source: Socket) -> None:
    """An error upstream leaves a type variable open, though its wire says that it is an image."""
    variable, given = (each.type and core(each.type) for each in (fed, source))
    is_handle = isinstance(given, Plain) and given.is_handle
    if is_handle and isinstance(variable, Generic) and variable.name:
        for end, each in sockets.items():
            if each.type and core(each.type) == variable and each.held is None:
                sockets[end] = dataclasses.replace(each, editor=None)


def _tree(graph: GraphFile) -> dict[str, tuple[str, ...]]:
    parents = sorted(set(graph.parents.values()) - set(BOUNDARIES))
    return {n: tuple(c for c in graph.children_of(n) if c not in BOUNDARIES) for n in parents}


def _faulty_subgraph(node: Node, user: Unit) -> NodeType | None:
    """A graph with errors still has the ports that could be read."""
    for inner in user.subgraphs.values():
        is_it = node.type == inner.source or inner.path == Path(
            normpath(user.path.parent / node.type)
        )
        if is_it and inner.kind:
            return type_of_graph(
                inner, node.type, user.kind in kinds() and kinds()[user.kind].has_actions
            )
    return None


def box_at_fault(fault: Diagnostic, graph: GraphFile) -> str | None:
    """The node or boundary that a fault of this graph is about, if any."""
    if fault.node is not None:
        return fault.node
    for section in BOUNDARIES:
        if any(graph.toml.line_of((section, n)) == fault.line for n in getattr(graph, section)):
            return section
    return None


def _links(graph: GraphFile, boxes: dict[str, Box], chart: Chart) -> Iterator[Link]:
    for name, box in boxes.items():
        if name in ("inputs", "variables"):
            continue
        for wire in (w for key, value in box.keys.items() for w in wires_in(value, (key,))):
            if wire.node not in boxes:
                continue
            location = (*box.location, *wire.location)
            if wire.direction == "from":
                path = wire.location[:1] if name == "outputs" else _port_path(wire.location)
                target = End(name, False, "data", path)
                yield Link(_output(boxes[wire.node], wire), target, location)
            elif not (box.state and is_arrow(wire.location, wire.node, chart.states)):
                source = End(name, True, "control", _port_path(wire.location))
                target = End(wire.node, False, "control", (wire.port,) if wire.port else ())
                yield Link(source, target, location, wire.index)
        for index, child in enumerate(graph.nodes[name].children if name != "outputs" else ()):
            if child in boxes and not (box.state and child in box.state.children):
                source = End(name, True, "child", ("children",))
                yield Link(source, End(child, False, "child"), (*box.location, "children", index))


def _port_path(path: Location) -> Location:
    """The wires of a list share one socket."""
    return _port_path(path[:-1]) if isinstance(path[-1], int) else path


def _output(box: Box, wire: Wire) -> End:
    names = data_outputs(box)
    port = wire.port
    if port is None:
        port = names[0] if len(names) == 1 else RESULT
    elif port not in names and box.node_type:
        port = box.node_type.declaration.former_ports.get(port, port)
    return End(box.name, True, "data", (port,))


def data_outputs(box: Box) -> list[str]:
    """The names of the values that a box is known to give."""
    if box.name in ("inputs", "variables"):
        return list(box.keys)
    return list(box.node_type.outputs) if box.node_type else []


def _extra_socket(end: End) -> Socket:
    if not end.path:
        return Socket(end, "parent" if end.role == "child" else "")
    label = " ".join(str(key + 1 if isinstance(key, int) else key) for key in end.path)
    return Socket(end, label, is_unknown=len(end.path) == 1)
