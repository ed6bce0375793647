"""Where a graph may name files, also if its faults hide what its ports are."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...graphs import GraphError, GraphFile
from ...graphs.diagnostics import Location
from ...graphs.model import Node, items_of
from ...nodes.node_types import NodeType
from ...nodes.ports import Port
from ...nodes.shaders import TEXTURE
from ...runtime.file_names import cleaned
from ..kinds import kinds
from ..kinds.scene.contents import contents_of, overridable, override_of, prefab_of
from ..kinds.scene.prefabs import plain_ports, written_keys
from ..report import Problem
from ..units import Unit
from ..workspace import Workspace

_WIRE_KEYS = ("from", "to", "on", "if", "expr", "doc")


class Text(NamedTuple):
    """One text in a graph. It `is_path` unless its port is known to take other text."""

    location: Location
    written: str
    is_path: bool


def texts_in(workspace: Workspace, graph: GraphFile) -> Iterator[Text]:
    """The texts of its ports, defaults and settings."""
    unit, kind = workspace.compile(graph.path), kinds().get(graph.kind)
    own = (
        {at for at, role in kind.mentions(graph) if role == "path"}
        if kind and kind.mentions
        else ()
    )
    for key, value in graph.settings.items():
        for at, text in _strings(value, (key,)):
            yield Text(at, text, at in own or kind is None)
    for section in ("inputs", "variables"):
        for name, table in getattr(graph, section).items():
            for key in ("default", "choices") if isinstance(table, dict) else ():
                for at, text in _strings(table.get(key), (section, name, key)):
                    is_path = table.get("type") == TEXTURE.name
                    yield Text(at, text, is_path or _feeds_path(workspace, graph, section, name))
    for node in graph.nodes.values():
        if cleaned(node.type).lower().endswith(".toml"):
            yield Text((*node.location, "type"), node.type, True)
        for location, value, is_path in _ports(workspace, unit, node):
            direct = dict(items_of(value, location))
            # What stands deeper, in a record, has no port to go by.
            for at, text in _strings(value, location):
                yield Text(at, text, is_path or at not in direct)


def defaults_in(workspace: Workspace, graph: GraphFile) -> Iterator[Text]:
    """The files that its nodes take from the defaults in their Python."""
    for name, node_type in workspace.compile(graph.path).nodes.items():
        if name in graph.nodes and not isinstance(node_type.definition, Unit):
            for key, port in node_type.inputs.items():
                if port.asset is not None and key not in graph.nodes[name].keys:
                    default = list(port.default) if type(port.default) is tuple else port.default
                    found = _strings(default, ())
                    yield from (Text(("nodes", name, key), text, False) for _, text in found)


def columns_for(unit: Unit, node: str) -> dict[str, bool]:
    """The headings that the table of a node may have, and whether each takes a path."""
    prefab = node in unit.nodes and prefab_of(unit.nodes[node])
    ports: list[tuple[str, Port]] = []
    for name, node_type in [(node, unit.nodes[node])] if prefab else unit.nodes.items():
        if inner := prefab_of(node_type):
            ports += plain_ports(inner).items()
            ports += [(key, override_of(inner, key).port) for key in overridable(inner)]
            graphs = (each for each in contents_of(inner).nodes.values() if not each.is_object)
            ports += [item for each in graphs for item in each.type.inputs.items()]
        elif isinstance(node_type.definition, Unit):
            for key, port in node_type.inputs.items():
                ports += [(key, port), (f"{name}.{key}", port)]
    paths = {heading: True for heading, port in ports if _takes_path(port)}
    return {heading: False for heading, _ in ports} | paths | {"name": False}


def _strings(value: Any, location: Location) -> Iterator[tuple[Location, str]]:
    if isinstance(value, str):
        yield location, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in _WIRE_KEYS:
                yield from _strings(inner, (*location, key))


def _takes_path(port: Port) -> bool:
    names_file = port.asset is not None or port.result is not None
    return names_file or port.refers in ("level", "voice") or port.type == TEXTURE


def _ports(workspace: Workspace, unit: Unit, node: Node) -> Iterator[tuple[Location, Any, bool]]:
    node_type = unit.nodes.get(node.name)
    prefab = node_type and prefab_of(node_type)
    own = (((key,), value) for key, value in node.keys.items())
    for keys, value in written_keys(prefab, node.keys) if prefab else own:
        if _may_name_a_file(value) or keys[-1] == "voice":
            is_path = _may_take_path(workspace, node_type, ".".join(map(str, keys)))
            yield (*node.location, *keys), value, is_path


def _may_name_a_file(value: Any) -> bool:
    return isinstance(value, dict | list) or (isinstance(value, str) and "." in value)


def _may_take_path(workspace: Workspace, node_type: NodeType | None, key: str) -> bool:
    port = node_type and node_type.inputs.get(node_type.declaration.former_ports.get(key, key))
    if node_type is None or port is None or _takes_path(port):
        return True
    if isinstance(inner := node_type.definition, Unit):
        with contextlib.suppress(GraphError, Problem):
            if inner.kind == "scene" and "." in key:
                found = override_of(inner, key)
                inside = found.scene.nodes.get(found.node)
                return _may_take_path(workspace, inside, key.rpartition(".")[2])
            return _feeds_path(workspace, workspace.graph(inner.path), "inputs", key)
    return False


def _feeds_path(workspace: Workspace, graph: GraphFile, section: str, name: str) -> bool:
    """Whether an input or a variable is wired to a port that may take a path, at any depth."""
    unit = workspace.compile(graph.path)
    sources = [{"from": f"{section}.{name}"}, {"expr": name}]
    sources += [{"from": section}] * (len(getattr(graph, section)) == 1)
    return any(
        _may_take_path(workspace, unit.nodes.get(node.name), ".".join(map(str, at[2:])))
        for node in graph.nodes.values()
        for at, value in _leaves(dict(node.keys), node.location)
        if value in sources or (isinstance(value, list) and any(each in sources for each in value))
    )


def _leaves(table: dict[str, Any], location: Location) -> Iterator[tuple[Location, Any]]:
    for key, value in table.items():
        if isinstance(value, dict) and not value.keys() & _WIRE_KEYS:
            yield from _leaves(value, (*location, key))
        else:
            yield (*location, key), value
