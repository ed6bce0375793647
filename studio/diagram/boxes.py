"""The box of one node or boundary: its sockets, before any wire is followed."""

import copy
import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

from ...compiler.kinds.scene.contents import is_attached, prefab_of
from ...compiler.kinds.scene.prefabs import written_keys
from ...compiler.units import Unit
from ...graphs import GraphFile, Node
from ...graphs.model import wires_in
from ...nodes.library import behavior
from ...nodes.node_types import NodeType
from ...nodes.port_types import COLOR
from ...nodes.ports import Port
from ...nodes.probing import is_field, is_probe
from ...nodes.shaders import TEXTURE
from ..editors.statechart.model import SHAPES, State
from ..editors.statechart.sockets import state_sockets
from .animation_marks import ANIMATION, arranged
from .material_marks import has_surface, surface_ports, texture_name
from .model import MATERIAL, Box, Category, End, Socket
from .render_marks import RENDER, is_renderer, is_tree, shown_value
from .screen_marks import SCREEN, tree_sockets
from .typed_values import editor_for
from .values import default_of, hex_color, short_text

TRANSITIONS = "transitions"

TREE = "behavior"  # the kind


def node_box(node: Node, node_type: NodeType | None, kind: str, state: State | None = None) -> Box:
    """With no type it is a placeholder, whose ports are the keys that the file gives it."""
    keys = _upgraded(node, node_type)
    doc = node.doc or (node_type.doc if node_type else "")
    if node.type in SHAPES:
        state = state or State(SHAPES[node.type])
        own = tuple(state_sockets(node, state))
        return Box(node.name, node.type, "state", own, doc, node.bypass, (), node_type, keys, state)
    category = _category(node_type)
    sockets = list(_links_in_tree(node, node_type, category, kind))
    if node_type:
        sockets += [_data(node.name, True, name, port) for name, port in node_type.outputs.items()]
    exits = node_type.exits if node_type and kind != TREE else ()
    inputs = node_type.inputs if node_type else {}
    sockets += [Socket(End(node.name, True, "control", (name,)), name) for name in exits]
    sockets += [_data(node.name, False, n, port, keys.get(n)) for n, port in inputs.items()]
    for key, value in keys.items():
        if key in inputs or key in exits:
            continue
        if any(wire.direction == "to" for wire in wires_in(value, ())):
            sockets.append(Socket(End(node.name, True, "control", (key,)), key))
        else:
            end = End(node.name, False, "data", (key,))
            sockets.append(Socket(end, key, value=short_text(value), is_unknown=True))
    if kind == ANIMATION:
        sockets = arranged(node, sockets)
    box = Box(node.name, node.type, category, tuple(sockets), doc, node.bypass, (), node_type, keys)
    return dataclasses.replace(box, has_swatch=True) if kind == MATERIAL else box


def boundary_box(section: str, graph: GraphFile, unit: Unit) -> Box:
    """The graph's own inputs, variables or outputs."""
    declared: Mapping[str, Any] = getattr(graph, section)
    ports: Mapping[str, Port] = getattr(unit.interface, section)
    is_source = section != "outputs"
    is_fixed = not is_source and has_surface(graph)
    if is_fixed:
        ports = surface_ports(graph)
    sockets = []
    for name, written in {**dict.fromkeys(ports if is_fixed else ()), **declared}.items():
        if isinstance(written, dict):
            written = written.get("default" if is_source else "value", _computed(written))
        if name in ports:
            sockets.append(_data(section, is_source, name, ports[name], written, is_fixed))
        else:
            end = End(section, is_source, "data", (name,))
            sockets.append(Socket(end, name, value=short_text(written), is_unknown=True))
    is_full = is_fixed or (graph.kind == ANIMATION and not is_source and declared)
    if section != "variables" and not is_full:
        doc = f"Wire this to add an {section[:-1]}."
        sockets.append(Socket(End(section, is_source, "data"), "new", is_spare=True, doc=doc))
    return Box(section, "", "boundary", tuple(sockets), keys=declared)


def _computed(table: Mapping[str, Any]) -> Mapping[str, Any] | None:
    return table if table.keys() & {"from", "expr"} else None


def _upgraded(node: Node, node_type: NodeType | None) -> Mapping[str, Any]:
    if node_type is None or not 1 <= node.version <= node_type.version:
        return node.keys
    if prefab := prefab_of(node_type):  # TOML takes a bare override, `a.b = 1`, for a table
        keys = {".".join(map(str, at)): value for at, value in written_keys(prefab, node.keys)}
        return node.keys if keys.keys() == node.keys.keys() else keys
    if node.version == node_type.version:
        return node_type.upgraded(node.keys, node.version)
    try:
        return node_type.upgraded(copy.deepcopy(node.keys), node.version)
    except Exception:  # noqa: BLE001 - the compiler reports it, and the node stays as written
        return node.keys


def _category(node_type: NodeType | None) -> Category:
    if node_type is None:
        return "unknown"
    if isinstance(node_type.definition, Unit):
        return "graph"
    if node_type.name.startswith(f"{TREE}.") and node_type.definition is not behavior.condition:
        return "branch"
    if node_type.declaration.is_action:
        return "action"
    if is_field(node_type) or is_probe(node_type):
        return "field" if is_field(node_type) else "probe"
    needs = node_type.needs
    return "object" if "Place" in needs else "pass" if "Frame" in needs else "value"


def _links_in_tree(
    node: Node, node_type: NodeType | None, category: Category, kind: str
) -> Iterator[Socket]:
    """The sockets that no key stands for: where control and parents arrive, and children leave."""
    is_action = node_type is not None and node_type.declaration.is_action
    if node_type and is_action and kind != TREE:
        if not node_type.declaration.trigger:
            yield Socket(End(node.name, False, "control"), "", doc="Control arrives here.")
        for entry in node_type.declaration.entries:
            yield Socket(End(node.name, False, "control", (entry,)), entry)
    if kind == SCREEN:
        yield from tree_sockets(node.name, node_type, bool(node.children))
        return
    children = End(node.name, True, "child", ("children",))
    is_parent = category in ("object", "branch") or bool(node.children) or is_tree(node_type)
    if is_parent:
        yield Socket(children, "children")
    is_child = kind == "scene" and node_type and is_attached(node_type)
    is_member = (is_action and kind == TREE) or (kind == RENDER and is_renderer(node_type))
    if is_parent or is_child or is_member:
        beside = children if is_parent else None
        if kind == RENDER and not is_parent and node_type and len(node_type.outputs) == 1:
            beside = End(node.name, True, "data", tuple(node_type.outputs))
        yield Socket(End(node.name, False, "child"), "parent", beside=beside)


def _data(
    node: str, is_output: bool, name: str, port: Port, written: Any = None, is_fixed: bool = False
) -> Socket:
    value = default_of(port) if written is None and not is_output else written
    is_editable = node in ("inputs", "variables") if is_output else is_fixed or node != "outputs"
    editor = "code" if port.language and isinstance(value, str) else editor_for(port.type, value)
    return Socket(
        End(node, is_output, "data", (name,)),
        name,
        port.type,
        shown_value(port, value)
        or (port.type == TEXTURE and texture_name(value))
        or (port.type == COLOR and hex_color(value))
        or short_text(value, port.unit),
        is_default=written is None,
        is_setting=port.setting,
        doc=port.doc,
        editor=editor if is_editable else None,
        held=value,
        port=port,
    )
