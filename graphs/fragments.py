"""Some nodes as TOML text, for the clipboard. The text is itself a graph file."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from .diagnostics import EditError, GraphError
from .edits import Edit
from .files import MAX_FILE_BYTES
from .layout import FARTHEST, Panel, Point, Route
from .migrations import current_format
from .model import BOUNDARIES, GraphFile, Node, Wire

_FENCED = re.compile(r"^[ \t]*```[^\n]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)
_UNCURLED = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ")


def with_descendants(graph: GraphFile, names: Collection[str]) -> set[str]:
    """Some names, and those of all the nodes under them."""
    found, level = set(names), [name for name in names if name in graph.nodes]
    while level := [child for name in level for child in graph.children_of(name)]:
        found.update(level)
    return found


def copy_nodes(
    graph: GraphFile,
    names: Collection[str],
    *,
    keep_sources: bool = False,
    positions: Mapping[str, Point] | None = None,
) -> str:
    """The nodes and their descendants, with comments, places, and the declarations that they use.

    Data wires from other nodes are left out, unless `keep_sources` is given for a duplicate in the
    same graph. `names` may include the keys of frames and notes. `positions` stands in for those
    that the file gives.
    """
    names = with_descendants(graph, names)
    chosen = sorted(name for name in names if name in graph.nodes)
    source, fragment = Edit(graph.toml.text), Edit(f"format = {current_format()}\n")
    fragment.set(("kind",), graph.kind)
    used = {word for name in chosen for word in _words_of(graph.nodes[name])}
    for section in ("inputs", "variables"):
        declared = getattr(graph, section)
        for name in declared:
            if name in used or (len(declared) == 1 and section in used):
                fragment.set((section, name), declared[name])
    for name in (name for name in graph.events if name in used):
        fragment.set(("events", name), graph.events[name])
    for name in chosen:
        fragment.copy_node(source, name)
        if not (children := graph.children_of(name)):
            fragment.unset(("nodes", name, "children"))
        elif tuple(children) != graph.nodes[name].children:
            fragment.set(("nodes", name, "children"), children)
    for wire in reversed(list(graph.wires())):
        is_ours = wire.location[0] == "nodes" and wire.location[1] in names
        if is_ours and wire.node in BOUNDARIES and wire.port is None:
            ports = list(getattr(graph, wire.node))  # the other graph may have several
            fragment.set(wire.end, ".".join([wire.node, *ports[:1]]))
        elif is_ours and wire.node not in (*names, *BOUNDARIES):
            is_guard = wire.location[-1] in ("if", "after")  # it stays, to be reported
            if not (is_guard or keep_sources or wire.direction == "to"):
                fragment.disconnect(wire.location)
    positions = positions or graph.positions
    if places := {name: positions[name] for name in chosen if name in positions}:
        fragment.move_nodes(places)
    _copy_decoration(graph, fragment, {name: name for name in names}, (0, 0))
    return fragment.text()


def _copy_decoration(graph: GraphFile, edit: Edit, names: Mapping[str, str], shift: Point) -> None:
    """Copies the frames and notes among `names`, and the dots of the wires between its nodes."""

    def shifted(point: Point) -> Point:
        return point[0] + shift[0], point[1] + shift[1]

    for key, panel in graph.panels.items():
        if key in names:
            edit.add_panel(key.partition("/")[0], Panel(panel.text, shifted(panel.at), panel.size))
    for (source, target, port), dots in graph.routes.items():
        if all(end in names and end in graph.nodes for end in (source, target)):
            edit.reroute(Route(names[source], names[target], port), list(map(shifted, dots)))


def _words_of(node: Node) -> set[str]:
    """Whatever might be the name of an input, a variable or an event, anywhere in a node."""
    found: set[str] = set()
    for key, value in node.keys.items():
        is_formula = (node.type, key) == ("math.expression", "expression")
        for text in _texts_in(value):
            words = {text, *re.findall(r"\w+", text)}
            found |= words - node.keys.keys() if is_formula else words  # its ports hide names
            if text.startswith(BOUNDARIES):
                found.add(text.partition(".")[2])
    return found


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _texts_in(item)
    elif isinstance(value, Mapping):
        for key, item in value.items():
            names_a_node = key in ("from", "to") and not str(item).startswith(BOUNDARIES)
            if not names_a_node and key != "doc":
                yield from _texts_in(item)


def read_fragment(text: str) -> GraphFile:
    """Pasted text, also as a chat window leaves it: in a code fence, or with curled quotes."""
    if len(text) > MAX_FILE_BYTES:
        raise EditError("the pasted text is too long.")
    text = found[1] if (found := _FENCED.search(text)) else text.lstrip("\ufeff")
    try:
        try:
            fragment = GraphFile(Path("clipboard"), text)
        except GraphError:
            fragment = GraphFile(Path("clipboard"), text.translate(_UNCURLED))
    except GraphError as error:
        raise EditError(f"the pasted text is not nodes: {error.diagnostics[0].message}") from None
    if not (fragment.nodes or fragment.panels):
        raise EditError("the pasted text has no `[nodes.…]` table.")
    if faults := [each for each in fragment.faults if "doesn't exist" not in each.message]:
        raise EditError(f"the pasted text is faulty: {faults[0]}")
    return fragment


def paste_nodes(edit: Edit, fragment: GraphFile, corner: Sequence[float]) -> dict[str, str]:
    """Adds a fragment's nodes, with their top left at `corner`, and returns each one's new name.

    An input, a variable or an event that the graph lacks comes along. Control that leads to a node
    which the graph lacks is left out, but a transition stays, to be reported.
    """
    source = Edit(fragment.toml.text)
    for section, other in (("inputs", "variables"), ("variables", "inputs")):
        for name, declaration in getattr(fragment, section).items():
            if edit.get((other, name)) is not None:
                for wire in fragment.wires():
                    if (wire.node, wire.port) == (section, name):
                        source.set(wire.end, f"{other}.{name}")
            elif edit.get((section, name)) is None:
                is_table = isinstance(declaration, dict)
                edit.declare(section, name, declaration if is_table else {"default": declaration})
    for name, declaration in fragment.events.items():
        if edit.get(("events", name)) is None:
            edit.set(("events", name), declaration)
    taken = {*(edit.get(("nodes",)) or ()), *fragment.nodes}
    for wire in reversed(wires := list(fragment.wires())):
        if wire.direction == "to" and wire.node not in taken and not _is_transition(wire):
            source.cut(wire)
    taken.update(wire.node for wire in wires)  # a new name must not catch a wire that leads nowhere
    names = {name: name for name in fragment.nodes}
    for name in fragment.nodes:
        if edit.get(("nodes", name)) is not None:
            stem, number = re.sub(r"_\d+$", "", name), 2
            while f"{stem}_{number}" in taken:
                number += 1
            names[name] = f"{stem}_{number}"
            taken.add(names[name])
            source.rename_node(name, names[name])
    ids = [edit.get(("nodes", name, "id")) for name in edit.get(("nodes",)) or ()]
    for old, name in names.items():
        if (
            fragment.nodes[old].type.startswith("chart.")
            and source.get(("nodes", name, "id")) in ids
        ):
            source.unset(("nodes", name, "id"))  # no two states may share one
        edit.copy_node(source, name)
    given = {n: at for n, at in fragment.positions.items() if all(abs(v) < FARTHEST for v in at)}
    places = {name: given.get(name, (0, 140 * row)) for row, name in enumerate(names)}
    corners = [*places.values(), *(panel.at for panel in fragment.panels.values())]
    dx, dy = (corner[i] - min((place[i] for place in corners), default=0) for i in (0, 1))
    edit.move_nodes({names[name]: (x + dx, y + dy) for name, (x, y) in places.items()})
    _copy_decoration(fragment, edit, names | {key: key for key in fragment.panels}, (dx, dy))
    return names


def _is_transition(wire: Wire) -> bool:
    return wire.location[2:3] == ("transitions",)
