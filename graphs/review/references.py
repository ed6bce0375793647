"""Finds, renames and removes what a graph's parts say of each other, all in one pass."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from ..layout import Route, route_of
from ..model import items_of, split_reference
from .values import Data, frozen, table_at

NAMED = ("inputs", "variables", "events", "nodes", "outputs")
_READABLE = ("inputs", "variables")
_EXPRESSIONS = ("expr", "if")
_NAMING_KEYS = {"variable": "variables", "event": "events", "on": "events"}
_DONE = "done.state."
_TERM = re.compile(
    r"""(?<![\w.]) In\(\s* (?P<quote>['"]?) (?P<state>[^'"()\s][^'"()]*?) (?P=quote) \s*\)
    | '[^']*' | "[^"]*"
    | (?<![\w.]) (?P<name>[^\W\d]\w*) (?=(?P<dot>\.)?)""",
    re.VERBOSE,
)


class Part(NamedTuple):
    """A node or a declaration."""

    section: str
    name: str

    def __str__(self) -> str:
        return f"{self.section[:-1]} {self.name!r}"


GRAPH = Part("", "")  # it holds the top-level `initial`


class Use(NamedTuple):
    """One mention of a part: by a wire, as a child, in an expression, or by its name."""

    holder: Part
    key: str
    target: Part
    settings: Hashable = None  # of the wire


def parts_of(data: Data) -> dict[Part, Any]:
    """Every node and declaration, with its value."""
    return {Part(s, name): value for s in NAMED for name, value in table_at(data, s).items()}


def children_in(node: Any) -> list[str]:
    """The names that a node's table lists."""
    children = node.get("children") if isinstance(node, dict) else None
    return [c for c in children if isinstance(c, str)] if isinstance(children, list) else []


def parents_in(data: Data) -> dict[str, str]:
    """Each child's parent."""
    nodes = table_at(data, "nodes")
    return {child: name for name in sorted(nodes) for child in children_in(nodes[name])}


def uses_in(data: Data) -> Iterator[Use]:
    """Every mention, whether or not it leads anywhere."""
    parts = parts_of(data)

    def named(holder: Part, port: str, key: str, value: Any) -> Iterator[Use]:
        found: list[Part] = []
        if key in _EXPRESSIONS and isinstance(value, str):
            found = [part for term in _TERM.finditer(value) for part in _meanings(term)]
        elif key in _NAMING_KEYS:
            found = [Part(_NAMING_KEYS[key], str(name)) for _, name in items_of(value, ())]
        return (Use(holder, port, part) for part in found if part in parts)

    def walk(holder: Part, port: str, value: Any) -> Iterator[Use]:
        if isinstance(value, list):
            for item in value:
                yield from walk(holder, port, item)
        elif isinstance(value, dict):
            for key, inner in value.items():
                if targets := _references(key, inner):
                    settings = frozen({k: v for k, v in value.items() if k != key})
                    yield from (Use(holder, port, _part(each), settings) for each in targets)
                else:
                    yield from named(holder, port, key, inner)
                    yield from walk(holder, port, inner)

    for name, node in table_at(data, "nodes").items():
        holder = Part("nodes", name)
        yield from (Use(holder, "children", Part("nodes", child)) for child in children_in(node))
        for key, value in table_at(node).items():
            yield from named(holder, key, key, value)
            yield from walk(holder, key, value)
    for name, value in table_at(data, "outputs").items():
        yield from walk(Part("outputs", name), "", value)
    for _, name in items_of(data.get("initial"), ()):
        if isinstance(name, str):
            yield Use(GRAPH, "initial", Part("nodes", name))


def renamed(data: Data, names: Mapping[Part, str]) -> Data:
    """The graph with new names for some parts, and in every mention of them."""
    if not names:
        return data

    def term(found: re.Match[str]) -> str:
        new = next((names[part] for part in _meanings(found) if part in names), None)
        if new is None or found["name"]:
            return new or found[0]
        quote = found["quote"] or "'" * (not new.isidentifier())
        return f"In({quote}{new}{quote})"

    def event(name: Any) -> Any:
        if not isinstance(name, str):
            return name
        if (state := name.removeprefix(_DONE)) != name:
            return name if "id" in table_at(data, "nodes", state) else _DONE + node_name(state)
        family, dot, rest = name.partition(".")
        return (
            names.get(Part("events", name))
            or names.get(Part("events", family), family) + dot + rest
        )

    def node_name(name: Any) -> Any:
        return names.get(Part("nodes", name), name) if isinstance(name, str) else name

    def reference(written: str) -> str:
        node, port = split_reference(written)
        if port is None:
            return node_name(node)
        return (
            f"{node_name(node)}.{names.get(Part(node, port), port) if node in _READABLE else port}"
        )

    def walk(value: Any, key: str = "") -> Any:
        if _references(key, value):
            return _each(value, reference)
        if isinstance(value, dict):
            return {k: walk(inner, k) for k, inner in value.items()}
        if key == "on":
            return _each(value, event)
        if isinstance(value, list):
            return [walk(item) for item in value]
        if key in _EXPRESSIONS and isinstance(value, str):
            return _TERM.sub(term, value)
        return value

    def node(table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        return {k: _each(v, node_name) if k == "children" else walk(v) for k, v in table.items()}

    result = dict(data)
    for section in NAMED:
        if entries := table_at(data, section):
            change = {"nodes": node, "outputs": walk}.get(section, lambda value: value)
            result[section] = {
                names.get(Part(section, n), n): change(v) for n, v in entries.items()
            }
    if "initial" in data:
        result["initial"] = _each(data["initial"], node_name)
    if layout := table_at(data, "layout"):
        taken = {new for part, new in names.items() if part.section == "nodes"}
        kept = (key for key in layout if key not in taken or Part("nodes", key) in names)
        result["layout"] = {layout_key(key, names): layout[key] for key in kept}
    return result


def layout_key(key: str, names: Mapping[Part, str]) -> str:
    """What a position or a wire's dots are kept under, after some renames."""
    if (route := route_of(key)) is None:
        return names.get(Part("nodes", key), key)
    source, target = (names.get(Part("nodes", end), end) for end in route[:2])
    port = names.get(Part("outputs", route.port)) if target == "outputs" else None
    return Route(source, target, port or route.port).key


def without(data: Data, parts: Collection[Part]) -> Data:
    """The graph less some parts and the wires to them, as `Edit.remove_node` leaves it."""
    gone = {part for part in parts if part.name in table_at(data, part.section)}
    if not gone:
        return data
    nodes = table_at(data, "nodes")
    gone_nodes = {part.name for part in gone if part.section == "nodes"}

    def heirs(names: list[Any]) -> list[Any]:
        found, waiting, seen = [], names[::-1], set()
        while waiting:
            if not isinstance(name := waiting.pop(), str) or name not in gone_nodes:
                found.append(name)
            elif name not in seen:
                seen.add(name)
                waiting += children_in(nodes[name])[::-1]
        return found

    def cut(value: Any, key: str = "") -> Any:
        if isinstance(value, list):
            items = [kept for item in value if (kept := cut(item)) is not None]
            return items if items or not value else None
        if not isinstance(value, dict) or key in ("if", "after"):  # a guard stays, and is reported
            return value
        table = {}
        for k, inner in value.items():
            if targets := _references(k, inner):
                if not (left := [each for each in targets if _part(each) not in gone]):
                    return None
                table[k] = left if isinstance(inner, list) else inner
            elif (kept := cut(inner, k)) is not None:
                table[k] = kept
        return table

    def node(table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        keys = {k: cut(v, k) for k, v in table.items()}
        if gone_nodes.intersection(children_in(table)):
            keys["children"] = heirs(table["children"]) or None
        return {k: v for k, v in keys.items() if v is not None}

    def output(value: Any) -> Any:
        if (kept := cut(value)) is not None:
            return kept
        return {k: v for k, v in table_at(value).items() if k != "from"}

    result = dict(data)
    for section in NAMED:
        if entries := table_at(data, section):
            change = {"nodes": node, "outputs": output}.get(section, lambda value: value)
            result[section] = {n: change(v) for n, v in entries.items() if (section, n) not in gone}
    if "initial" in data:
        starts = [h for _, name in items_of(data["initial"], ()) for h in heirs([name])[:1]]
        if starts:
            result["initial"] = starts if isinstance(data["initial"], list) else starts[0]
        elif data["initial"]:
            del result["initial"]
    if layout := table_at(data, "layout"):
        ends = {key: (route_of(key) or (key,))[:2] for key in layout}
        result["layout"] = {k: v for k, v in layout.items() if gone_nodes.isdisjoint(ends[k])}
    return result


def _meanings(term: re.Match[str]) -> list[Part]:
    """What a name in an expression may be: `health`, `hurt.damage`, or `In("chase")`."""
    if term["state"]:
        return [Part("nodes", term["state"])]
    sections = (*_READABLE, "events") if term["dot"] else _READABLE
    return [Part(section, term["name"]) for section in sections] if term["name"] else []


def _references(key: str, value: Any) -> list[str]:
    if key in ("from", "to") and isinstance(value, str):
        return [value]
    is_names = key == "to" and isinstance(value, list) and all(type(v) is str for v in value)
    return value if is_names else []


def _part(reference: str) -> Part:
    node, port = split_reference(reference)
    return Part(node, port or "") if node in _READABLE else Part("nodes", node)


def _each(value: Any, change: Callable[[Any], Any]) -> Any:
    return [change(item) for item in value] if isinstance(value, list) else change(value)
