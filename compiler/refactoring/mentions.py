"""Where a graph's text has an expression, or names an event, an object, a variable or a file."""

import os
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...graphs import GraphFile
from ...graphs.diagnostics import Location
from ...graphs.model import NUMBERS, items_of
from ...nodes.library import field, structure
from ...nodes.node_types import NodeType
from ...nodes.ports import Port
from ...nodes.shaders import TEXTURE
from ...runtime.file_names import cleaned
from ...runtime.materials.graph import FROM_PIPELINE
from ..dataflow.events import Events
from ..finding import source_name
from ..kinds import kinds
from ..kinds.scene.contents import prefab_of
from ..kinds.scene.prefabs import written_keys
from ..places import why_read_only
from ..units import Unit
from ..workspace import Workspace
from .terms import terms_in


class Mention(NamedTuple):
    """One text. A `formula` is the expression of a node, whose ports hide names."""

    location: Location
    role: str  # expression, formula, event, action, object, variable, agent_variable or path
    text: str

    @property
    def is_expression(self) -> bool:
        """Whether its text is computed."""
        return self.role in ("expression", "formula")


def mentions(graph: GraphFile, unit: Unit) -> Iterator[Mention]:
    """Every mention that can be recognised. A node of an unknown type has only expressions."""
    kind = kinds().get(graph.kind)
    own = kind.mentions(graph) if kind and kind.mentions else ()
    for location, role in (*own, *_in_ports(graph, unit)):
        value: Any = graph.toml.data
        for key in location:
            value = value[key]
        if isinstance(value, str):
            yield Mention(location, role, value)


def _in_ports(graph: GraphFile, unit: Unit) -> Iterator[tuple[Location, str]]:
    yield from _expressions(graph.outputs, ("outputs",))
    for name, port in unit.interface.inputs.items():
        if port.refers and isinstance(table := graph.inputs.get(name), dict) and "default" in table:
            yield ("inputs", name, "default"), _role_of(port)
        if port.type == TEXTURE and isinstance(table := graph.inputs[name], dict):
            yield from _texture_path(table.get("default"), ("inputs", name, "default"))
    for node in graph.nodes.values():
        if cleaned(node.type).lower().endswith(".toml"):
            yield (*node.location, "type"), "path"
        node_type = unit.nodes.get(node.name)
        prefab = node_type and prefab_of(node_type)
        own = (((key,), value) for key, value in node.keys.items())
        for keys, value in written_keys(prefab, node.keys) if prefab else own:
            key, location = ".".join(map(str, keys)), (*node.location, *keys)
            yield from _expressions(value, location)
            if role := node_type and _role(node_type, key):
                yield from ((at, role) for at, _ in items_of(value, location))
            port = node_type.inputs.get(key) if node_type else None
            if port and port.type == TEXTURE:
                yield from _texture_path(value, location)
            if port and "SoundMark" in str(port.type):
                marks = ((at, m) for at, m in items_of(value, location) if isinstance(m, dict))
                yield from (((*at, "event"), "event") for at, mark in marks if "event" in mark)
            if (
                port
                and str(port.type) == "Objects"
                and isinstance(value, dict)
                and value.get("effect")
            ):
                yield (*location, "effect"), "path"


def _texture_path(value: Any, location: Location) -> Iterator[tuple[Location, str]]:
    if isinstance(value, Mapping):
        value, location = value.get("path"), (*location, "path")
    if value and isinstance(value, str) and not value.startswith(FROM_PIPELINE):
        yield location, "path"


def _role(node_type: NodeType, key: str) -> str | None:
    if node_type.definition in (structure.expression, field.expression) and key == "expression":
        return "formula"
    port = node_type.inputs.get(node_type.declaration.former_ports.get(key, key))
    return port and _role_of(port)


def _role_of(port: Port) -> str:
    return "path" if port.asset is not None or port.refers == "level" else port.refers or ""


def _expressions(value: Any, location: Location) -> Iterator[tuple[Location, str]]:
    if isinstance(value, Mapping | list):
        for key, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            if key == "expr" and isinstance(inner, str):
                yield (*location, key), "expression"
            elif type(inner) not in NUMBERS:
                yield from _expressions(inner, (*location, key))


def declared_reads(
    graph: GraphFile, mention: Mention, events: Events | None = None
) -> dict[str, str]:
    """The inputs and variables that an expression reads, by its names for them, as references."""
    if not mention.is_expression:
        return {}
    names = [term.name for term in terms_in(mention.text, events) if term.role == "value"]
    ports = graph.nodes[str(mention.location[1])].keys if mention.role == "formula" else ()
    hidden = {_normal(port) for port in ports}
    declared = {
        _normal(name): f"{section}.{name}"
        for section in ("inputs", "variables")
        for name in getattr(graph, section)
    }
    return {name: declared[name] for name in names if name in declared and name not in hidden}


def _normal(name: str) -> str:
    return unicodedata.normalize("NFKC", name)


def path_from(workspace: Workspace, user: Path, target: Path) -> str:
    """How a file should write the path of another: from the project, if nothing is in the way."""
    from_root = source_name(target, workspace.root)
    is_hidden = user.parent != workspace.root and os.path.exists(user.parent / from_root)
    if why_read_only(target, workspace.root) or (workspace.project and not is_hidden):
        return from_root
    return source_name(target, user.parent)
