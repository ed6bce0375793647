"""A graph file, read. The model is the same for every kind, and knows none of them.

Reading is lenient: whatever has the wrong shape is left out and listed in `faults`, so that a
faulty graph can still be shown, edited and saved.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .conflicts import CONFLICTS, read_conflicts
from .diagnostics import Diagnostic, Location, Severity, suggestion
from .files import decode, read_bytes
from .layout import read_panels, read_routes
from .migrations import migrated
from .toml_file import TomlFile

NUMBERS = int, float  # which a walk passes quickly, since a clip has a great many
SUFFIXES = (".graph.toml", ".scene.toml")
SECTIONS = ("inputs", "variables", "events", "nodes", "outputs", "layout")
HEADER = ("format", "kind", "doc")
# A wire can start or end at these as at a node, so no node can have their names.
BOUNDARIES = ("inputs", "variables", "outputs")
MAX_DEPTH = 64

RESERVED_KEYS: dict[str, tuple[type, str]] = {
    "type": (str, 'text, such as "math.add"'),
    "version": (int, "a whole number"),
    "doc": (str, "text"),
    "children": (list, "a list of names"),
    "bypass": (bool, "true or false"),
}


@dataclass(frozen=True, slots=True)
class Node:
    """One `[nodes.name]` table. `keys` holds its ports and settings, as they are written."""

    name: str
    type: str
    keys: Mapping[str, Any]
    version: int = 1
    doc: str = ""
    children: tuple[str, ...] = ()
    bypass: bool = False

    @property
    def location(self) -> Location:
        """Where its table is."""
        return "nodes", self.name


@dataclass(frozen=True, slots=True)
class Wire:
    """One `{ from = … }` or `{ to = … }`. With `to = ["a", "b"]`, each target is a wire."""

    location: Location  # of the table that holds it
    direction: Literal["from", "to"]
    node: str  # at the far end
    port: str | None
    index: int | None = None  # in a list of targets

    @property
    def end(self) -> Location:
        """Where the name of its far end is written."""
        return *self.location, self.direction, *(() if self.index is None else (self.index,))


def split_reference(reference: str) -> tuple[str, str | None]:
    """The node and port of `node.port`."""
    node, dot, port = reference.partition(".")
    return node, port if dot else None


def items_of(value: Any, location: Location) -> list[tuple[Location, Any]]:
    """A port's values with their locations, whether it holds a list, one value or none."""
    if isinstance(value, list):
        return [((*location, index), item) for index, item in enumerate(value)]
    return [] if value is None else [(location, value)]


def wires_in(value: Any, location: Location) -> Iterator[Wire]:
    """Every wire in a port's value, however deep in lists and tables."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            if key in ("from", "to") and isinstance(inner, str):
                yield Wire(location, key, *split_reference(inner))
            elif key == "to" and _is_names(inner):
                for index, target in enumerate(inner):
                    yield Wire(location, "to", *split_reference(target), index)
            elif type(inner) not in NUMBERS:
                yield from wires_in(inner, (*location, key))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            if type(inner) not in NUMBERS:
                yield from wires_in(inner, (*location, index))


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def name_fault(name: str) -> str | None:
    """Why a node can't have a name, if it can't."""
    if not name.strip() or "." in name or "/" in name:
        return "a node's name can't be blank, or have '.' or '/' in it."
    if name in BOUNDARIES:
        return f"{name!r} stands for the graph's own {name}, so it can't be a node's name."
    return None


def conflict_faults(file: TomlFile) -> list[Diagnostic]:
    """An error for each conflict that a merge has left."""
    advice = f"Choose a side in the studio, or edit the file and delete its [[{CONFLICTS}]] table."
    return [
        file.diagnostic(each.at or (CONFLICTS,), f"merge conflict: {each.problem} {advice}")
        for each in read_conflicts(file.data.get(CONFLICTS))
    ]


class GraphFile:
    """The content of a graph file. Raises `GraphError` for bad TOML or a newer format."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.toml = migrated(TomlFile(path, text))
        self.faults = conflict_faults(self.toml)
        data = self.toml.data
        self.conflicts = read_conflicts(data.get(CONFLICTS))
        self.kind: str = self._typed(data, ("kind",), str, "text") or ""
        self.doc: str = self._typed(data, ("doc",), str, "text") or ""
        self.inputs = self._section("inputs")
        self.variables = self._section("variables")
        self.events = self._section("events")
        self.outputs = self._section("outputs")
        # Top-level keys that are the kind's own, such as `initial`, or unknown.
        self.settings = {k: v for k, v in data.items() if k not in (*HEADER, *SECTIONS, CONFLICTS)}
        self.nodes = {name: self._node(name, t) for name, t in self._section("nodes").items()}
        self.parents: dict[str, str] = {}
        self._link_children()
        layout = self._section("layout", "warning")
        self.panels, self.routes = read_panels(layout), read_routes(layout)
        self.positions: dict[str, tuple[float, float]] = {
            name: (place[0], place[1])
            for name, place in layout.items()
            if isinstance(place, list) and [type(n) in (int, float) for n in place] == [True] * 2
        }

    @classmethod
    def read(cls, path: Path) -> "GraphFile":
        """Reads a file from disk."""
        return cls(path, decode(read_bytes(path), path))

    def children_of(self, name: str) -> list[str]:
        """A node's children, less any that are faulty."""
        children = dict.fromkeys(self.nodes[name].children)
        return [child for child in children if self.parents.get(child) == name]

    def wires(self) -> Iterator[Wire]:
        """Every wire, whether or not it leads anywhere."""
        for node in self.nodes.values():
            for key, value in node.keys.items():
                yield from wires_in(value, (*node.location, key))
        for name, value in self.outputs.items():
            yield from wires_in(value, ("outputs", name))

    def _fault(self, location: Location, message: str, severity: Severity = "error") -> None:
        self.faults.append(self.toml.diagnostic(location, message, severity))

    def _typed(self, table: Mapping[str, Any], location: Location, kind: type, wanted: str) -> Any:
        value = table.get(str(location[-1]))
        if value is None or type(value) is kind:
            return value
        self._fault(location, f"`{location[-1]}` must be {wanted}.")
        return None

    def _section(self, name: str, severity: Severity = "error") -> dict[str, Any]:
        section = self.toml.data.get(name, {})
        if isinstance(section, dict):
            return section
        self._fault((name,), f"`{name}` must be a table, with names for keys.", severity)
        return {}

    def _node(self, name: str, table: Any) -> Node:
        location = "nodes", name
        if fault := name_fault(name):
            self._fault(location, f"{fault} Rename it.")
        if not isinstance(table, dict):
            self._fault(location, "a node must be a table, with a `type`.")
            return Node(name, "", {})
        if table.get("type", "") == "":
            dotted = any(isinstance(inner, dict) and "type" in inner for inner in table.values())
            advice = "A node's name can't have '.' in it." if dotted else 'Add `type = "…"`.'
            self._fault(location, f"it has no type. {advice}")
        keys, reserved = {}, {"type": ""}
        for key, value in table.items():
            if key not in RESERVED_KEYS:
                keys[key] = value
            elif self._typed(table, (*location, key), *RESERVED_KEYS[key]) is not None:
                reserved[key] = value
        fields: dict[str, Any] = reserved
        if "children" in fields:
            if not all(isinstance(child, str) for child in fields["children"]):
                self._fault((*location, "children"), "`children` must be a list of names.")
            fields["children"] = tuple(c for c in fields["children"] if isinstance(c, str))
        return Node(name=name, keys=keys, **fields)

    def _link_children(self) -> None:
        for name in sorted(name for name, node in self.nodes.items() if node.children):
            for child in self.nodes[name].children:
                if fault := self._adoption_fault(name, child):
                    self._fault(("nodes", name, "children"), fault)
                else:
                    self.parents[child] = name
        level = [name for name in dict.fromkeys(self.parents.values()) if name not in self.parents]
        reached = set(level)
        for _ in range(MAX_DEPTH - 1):
            level = [child for name in level for child in self.children_of(name)]
            reached.update(level)
        if beyond := sorted(self.parents.keys() - reached):
            self._report_unreached(beyond[0])
            for name in beyond:
                del self.parents[name]

    def _adoption_fault(self, parent: str, child: str) -> str | None:
        if child not in self.nodes:
            # Each suggestion searches every name, so a flood of faults goes without.
            nearest = suggestion(child, self.nodes) if len(self.faults) < 20 else ""
            return f"its child {child!r} doesn't exist.{nearest}"
        if child in self.parents:
            return f"{child!r} is already a child of {self.parents[child]!r}. Remove one of them."
        return None

    def _report_unreached(self, name: str) -> None:
        """A node that no root reaches in time is too deep, or under a loop."""
        path: dict[str, None] = {}
        while name in self.parents and name not in path:
            path[name] = None
            name = self.parents[name]
        if name in path:
            loop = [*list(path)[list(path).index(name) :], name]
            message = f"it contains itself: {' -> '.join(reversed(loop))}. Remove one link."
        else:
            message = f"its children nest deeper than the limit of {MAX_DEPTH}."
        self._fault(("nodes", name, "children"), message)
