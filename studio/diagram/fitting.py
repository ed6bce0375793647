"""Which sockets a wire can join, and why not."""

import dataclasses
import functools
from collections.abc import Iterator
from typing import Any

import networkx as nx

from ...compiler.dataflow.sorting import spelled
from ...compiler.expressions.conversions import fits, widen
from ...nodes.library import field, rules, structure
from ...nodes.library.audio.delays import Delay
from ...nodes.library.render.structure import last_frame
from ...nodes.node_types import RESULT, NodeType, declaration_of, node_type_of
from ...nodes.port_types import (
    ANY,
    BOOL,
    COLOR,
    FLOAT,
    INT,
    VEC2,
    VEC3,
    Generic,
    ListOf,
    Maybe,
    PortType,
    core,
)
from .model import MATERIAL, Box, Diagram, End, Link, Socket

_CARRIES = {"control": "control", "child": "a parent's link"}
_DELAYS = structure.previous, rules.fact, last_frame, Delay


def refusal(diagram: Diagram, one: End, other: End) -> str | None:
    """Why two sockets can't be wired together, or None if they can."""
    if one.is_output == other.is_output:
        sides = "outputs" if one.is_output else "inputs"
        return f"These are both {sides}. A wire runs from an output to an input."
    source, target = (one, other) if one.is_output else (other, one)
    giver, taker = diagram.socket(source), diagram.socket(target)
    given, wanted = giver.type, declared_type(diagram.boxes[target.node], taker)
    fit = _accepts_in_material if diagram.kind == MATERIAL else accepts
    if source.role != target.role or not fit(wanted, given):
        takes, gives = _carried(taker, wanted), _carried(giver, given)
        return f"{_title(target)} takes {takes}, but {_title(source)} gives {gives}."
    if source.role == "child" and source.node == target.node:
        return f"{source.node!r} can't be its own parent."
    if diagram.boxes[source.node].state and diagram.boxes[target.node].state:
        return f"{_title(source)} leads to an action. For a transition, drag from the border."
    if source.role != "data":
        return None
    if not (source.path or target.path):
        return "One end must be a port that exists."
    if taker.is_setting:
        return f"{_title(target)} is a setting, so it can't be wired. Type its value."
    if cycle := _cycle(diagram, source.node, target.node):
        advice = (
            f"Put a {'render.last_frame' if giver.is_image else 'time.previous'} node in the loop."
        )
        return f"The data would go round in a cycle: {spelled(cycle)}. {advice}"
    return _clash_with_siblings(diagram, giver, taker)


def accepts(wanted: PortType | None, given: PortType | None) -> bool:
    """Whether a port takes a wire. An unknown type fits, and one item fits a list."""
    if wanted is None or given is None:
        return True
    if isinstance(given, Generic):
        return not given.options or any(accepts(wanted, each) for each in given.options)
    if isinstance(wanted, Generic):
        options = wanted.options
        return not options or any(widen(given, each, splat=True) == each for each in options)
    if isinstance(wanted, Maybe):
        return accepts(wanted.item, given.item if isinstance(given, Maybe) else given)
    if isinstance(wanted, ListOf):
        return accepts(wanted.item, given.item if isinstance(given, ListOf) else given)
    return fits(given, wanted) or (given, wanted) == (INT, FLOAT)


def _accepts_in_material(wanted: PortType | None, given: PortType | None) -> bool:
    """A colour and a vec3 fit each other, and a number fills any vector."""
    fills = given in (BOOL, INT, FLOAT) and wanted in (VEC2, VEC3, COLOR)
    return fills or {wanted, given} == {VEC3, COLOR} or accepts(wanted, given)


def is_list(port_type: PortType | None) -> bool:
    """Whether it is a list, or a list that may be absent."""
    return isinstance(port_type.item if isinstance(port_type, Maybe) else port_type, ListOf)


def declared_type(box: Box, socket: Socket) -> PortType | None:
    """A socket's type before any was inferred, since a new wire may change the inference."""
    end, node_type = socket.end, box.node_type
    if box.name == "outputs" and end.path:
        table = box.keys.get(str(end.path[0]))
        is_fixed = not any(each.is_spare for each in box.sockets)
        return socket.type if is_fixed or (isinstance(table, dict) and "type" in table) else None
    if node_type is None or len(end.path) != 1 or not declaration_of(node_type.definition):
        return socket.type
    if node_type.definition is structure.expression and not socket.is_setting:
        return ANY
    if node_type.definition is field.expression and end.path[0] not in field.NOT_IN_FORMULAS:
        return ANY
    declared = _as_defined(node_type.definition)
    port = (declared.outputs if end.is_output else declared.inputs).get(str(end.path[0]))
    return port.type if port else socket.type


def loose_end(diagram: Diagram, end: End) -> Socket:
    """A socket that a wire is dragged from. An input has the type of all that it could take."""
    socket = diagram.socket(end)
    if end.is_output:
        return socket
    return dataclasses.replace(socket, type=declared_type(diagram.boxes[end.node], socket))


def is_exact(socket: Socket, anchor: Socket) -> bool:
    """Whether a socket has the very type that a loose end has at present, or is meant for it."""
    if anchor.meant_for:
        return socket.label in anchor.meant_for
    return socket.type == (anchor.port.type if anchor.port else anchor.type)


def is_far_fetched(box: Box, socket: Socket, anchor: Socket) -> bool:
    """Whether a socket suits a loose end only as it suits anything, or as a list of one item."""
    own, other = declared_type(box, socket), anchor.type
    if socket.label in anchor.meant_for:
        return False
    if own is None or other is None or (_is_anything(other) and not is_list(other)):
        return False
    if is_list(own):
        return not is_list(other)
    return _is_anything(own)


def partners(box: Box, anchor: Socket) -> list[Socket]:
    """The sockets of a box whose types suit a wire from `anchor`, the likeliest first."""

    def suits(socket: Socket) -> bool:
        if box.state:  # a wire that is dropped on one means the state itself, or its entry
            is_whole = socket.end.path in ((), ("entry",))
            return is_whole and anchor.end.meets(socket.end)
        if socket.is_setting or not anchor.end.meets(socket.end):
            return False
        types = declared_type(box, socket), anchor.type
        fit = _accepts_in_material if box.has_swatch else accepts
        return fit(*(types if anchor.end.is_output else types[::-1]))

    def rank(socket: Socket) -> tuple[bool, ...]:
        return socket.label not in anchor.meant_for, socket.is_wired, not is_exact(socket, anchor)

    return sorted(filter(suits, box.sockets), key=rank)


def insertion(diagram: Diagram, link: Link, name: str) -> tuple[End, End] | None:
    """The input and output by which a box with no wires would go into a wire, if it can."""
    box = diagram.boxes[name]
    if box.category in ("boundary", "state"):
        return None
    inputs = partners(box, diagram.socket(link.source))
    outputs = partners(box, loose_end(diagram, link.target))
    return (inputs[0].end, outputs[0].end) if inputs and outputs else None


@functools.lru_cache(maxsize=512)
def _as_defined(definition: Any) -> NodeType:
    return node_type_of(definition)


def _cycle(diagram: Diagram, source: str, target: str) -> list[str]:
    def passes_on(name: str) -> bool:
        node_type = diagram.boxes[name].node_type
        is_delayed = node_type and node_type.definition in _DELAYS
        return not is_delayed and diagram.boxes[name].category not in ("action", "state", "branch")

    if not passes_on(target):
        return []
    flow = nx.DiGraph(edge for edge in _data_edges(diagram) if passes_on(edge[1]))
    flow.add_nodes_from((source, target))
    return (
        [source, *nx.shortest_path(flow, target, source)]
        if nx.has_path(flow, target, source)
        else []
    )


def _data_edges(diagram: Diagram) -> Iterator[tuple[str, str]]:
    return (
        (each.source.node, each.target.node) for each in diagram.links if each.source.role == "data"
    )


def _clash_with_siblings(diagram: Diagram, giver: Socket, taker: Socket) -> str | None:
    """Ports that share a type variable must be given types that go together."""
    box = diagram.boxes[taker.end.node]
    variable = declared_type(box, taker)
    if not (isinstance(variable, Generic) and variable.name and _is_known(giver.type)):
        return None
    for link in diagram.links:
        if link.target.node != box.name or link.target == taker.end:
            continue
        rival = diagram.socket(link.source).type
        is_tied = declared_type(box, diagram.socket(link.target)) == variable
        if (
            giver.type
            and rival
            and is_tied
            and _is_known(rival)
            and not widen(rival, giver.type, splat=bool(variable.options))
        ):
            return (
                f"{_title(giver.end)} gives {giver.type}, which doesn't go with the {rival} "
                f"on {_title(link.target)}."
            )
    return None


def _is_anything(port_type: PortType) -> bool:
    return isinstance(inner := core(port_type), Generic) and not inner.options


def _is_known(port_type: PortType | None) -> bool:
    return port_type is not None and not isinstance(port_type, Generic)


def _carried(socket: Socket, port_type: PortType | None) -> str:
    return _CARRIES.get(socket.end.role) or (str(port_type) if port_type else "data")


def _title(end: End) -> str:
    is_whole = not end.path or (end.is_output and end.path == (RESULT,))
    key = end.path[-1] if end.path[:1] == ("transitions",) else end.path and end.path[0]
    return repr(end.node if is_whole else f"{end.node}.{key}")
