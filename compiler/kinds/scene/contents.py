"""What a compiled scene holds, for the scenes that place it as a prefab and for checks."""

import dataclasses
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ....graphs.diagnostics import listing, suggestion
from ....nodes.node_types import NodeType
from ....nodes.port_types import BOOL
from ....nodes.ports import Port
from ...report import Problem
from ...units import Unit

BYPASS, TABLE = "bypass", "table"
Rows = Mapping[str, Mapping[str, Any]]  # the filled cells of each row, by its name and its port


@dataclass(frozen=True)
class Inner:
    """One object, prefab or attached graph."""

    type: NodeType
    parent: str | None
    values: Mapping[str, Any]  # of the ports that are given one. None stands for a computed one
    rows: Rows | None = None  # if it places a prefab for each row of a table

    @property
    def prefab(self) -> Unit | None:
        """The scene that it places, if it does."""
        return prefab_of(self.type)

    @property
    def is_object(self) -> bool:
        """Whether it is no attached graph."""
        return "Place" in self.type.needs


@dataclass
class Contents:
    """The nodes that a scene places, parents first."""

    nodes: dict[str, Inner] = field(default_factory=dict)
    root: str | None = None  # its outer object, if it has just one


class Override(NamedTuple):
    """A port inside a prefab, as the node that places it has it."""

    port: Port
    keyword: str  # its name in generated code
    scene: Unit  # that has the node
    node: str


def prefab_of(node_type: NodeType) -> Unit | None:
    """The scene that a type of node places, if it does."""
    unit = node_type.definition
    return unit if isinstance(unit, Unit) and unit.kind == "scene" else None


def is_attached(node_type: NodeType) -> bool:
    """Whether a type of node is a graph that acts on its parent."""
    unit = node_type.definition
    return isinstance(unit, Unit) and (bool(unit.interface.exits) or unit.kind == "animation")


def contents_of(scene: Unit) -> Contents:
    """It is empty if the scene hasn't compiled."""
    return scene.contents or Contents()


def override_of(scene: Unit, key: str) -> Override:
    """What `node.port`, or `prefab.node.port`, stands for inside a scene. Raises `Problem`."""
    name, _, rest = key.partition(".")
    contents = contents_of(scene)
    if (inner := contents.nodes.get(name)) is None:
        raise Problem(_why_absent(scene, name))
    if inner.prefab and "." in rest:
        found = override_of(inner.prefab, rest)
        default = inner.values.get(rest)
        port = _as(found.port, key, default)
        return found._replace(port=port, keyword=f"{name}.{found.keyword}")
    if rest == BYPASS:
        if name == contents.root:
            raise Problem(f"{name!r} is all of {scene.source}. Bypass the node that places it.")
        port = Port(key, BOOL, False, "Whether it is left out, with its children.")
        return Override(port, key, scene, name)
    if rest not in (ports := inner.type.inputs):
        known = [*_own_ports(inner), BYPASS]
        advice = suggestion(rest, known, f"Its ports are {listing(known)}.")
        raise Problem(f"{name!r} in {scene.source} has no port {rest[:80]!r}.{advice}")
    if rest not in _own_ports(inner):
        raise Problem(f"{rest!r} decides what {name!r} is made of, so only {scene.source} sets it.")
    unit = inner.type.definition
    keyword = unit.interface.keywords.get(rest, rest) if isinstance(unit, Unit) else rest
    port = _as(ports[rest], key, inner.values.get(rest))
    return Override(port, f"{name}.{keyword}", scene, name)


def overridable(scene: Unit) -> Iterator[str]:
    """Every key that `override_of` takes."""
    contents = contents_of(scene)
    for name, inner in contents.nodes.items():
        ports = [*_own_ports(inner), *[BYPASS] * (name != contents.root)]
        ports += overridable(inner.prefab) if inner.prefab else ()
        yield from (f"{name}.{port}" for port in ports)


def paths_in(scene: Unit) -> Iterator[tuple[tuple[str, ...], Unit, str]]:
    """The path of each object and graph, also in prefabs, with the scene and node that it is from.

    A placed prefab's outer object comes twice: as the node that places it, and as its own.
    """
    paths: dict[str | None, tuple[str, ...]] = {None: ()}
    for name, inner in contents_of(scene).nodes.items():
        path = paths[name] = (*paths[inner.parent], name)
        yield path, scene, name
        if prefab := inner.prefab:
            has_root = contents_of(prefab).root is not None
            inside = [(each[has_root:], unit, node) for each, unit, node in paths_in(prefab)]
            for start in [path] if inner.rows is None else [(*path, row) for row in inner.rows]:
                yield from [(start, scene, name)] * (start != path and not has_root)
                yield from (((*start, *each), unit, node) for each, unit, node in inside)


def _own_ports(inner: Inner) -> list[str]:
    compute = inner.type.declaration.ports
    fixed = [*inspect.signature(compute).parameters] if compute else []
    if inner.prefab:
        fixed = [TABLE, *(name for name in inner.type.inputs if "." in name)]
    return [name for name in inner.type.inputs if name not in fixed]


def _as(port: Port, name: str, value: Any) -> Port:
    return dataclasses.replace(port, name=name, default=port.default if value is None else value)


def _why_absent(scene: Unit, name: str) -> str:
    placed = contents_of(scene).nodes
    if (node_type := scene.nodes.get(name)) is None:
        advice = suggestion(name, placed, f"It has {listing(placed)}.")
        return f"{scene.source} has no node {name[:80]!r}.{advice}"
    if "Place" in node_type.needs or is_attached(node_type):
        return f"{name!r} is bypassed in {scene.source}, so there is nothing to override."
    return (
        f"{name!r} only computes a value in {scene.source}. Override the port that it feeds, "
        "or wire it to one of that scene's `[inputs]`."
    )
