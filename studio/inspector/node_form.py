"""The rows that edit one node."""

import math
from collections.abc import Iterator
from typing import Any

from ...graphs.diagnostics import Location
from ...nodes.port_types import STR, PortType
from ...nodes.ports import Port
from ..diagram.boxes import TRANSITIONS
from ..diagram.model import Box
from ..diagram.values import default_of
from ..graph_editor import GraphEditor
from .rows import Entry, Heading, Note, Row


def node_rows(editor: GraphEditor, box: Box) -> Iterator[Row]:
    """Its name and help, its ports, and whatever else the file gives it."""
    node, node_type = editor.document.graph.nodes[box.name], box.node_type

    def entry(path: Location, label: str, kind: PortType | None, value: Any, **more: Any) -> Entry:
        def write(new: Any) -> None:
            new = (new or None) if path == ("doc",) else new
            editor.apply(f"Set {label}", lambda changes: changes.set(box.name, path, new))

        return Entry(path, label, kind, value, write, **more)

    def rename(new_name: str) -> None:
        editor.rename(box.name, new_name.strip())

    yield Heading(node.type or "No type")
    if node_type and node_type.doc:
        yield Note(" ".join(node_type.doc.partition("\n\n")[0].split()))
    yield Entry(("rename",), "name", STR, box.name, rename, reset="")
    yield entry(("doc",), "doc", STR, node.doc or None, reset="")
    if node_type is None:
        yield entry(("type",), "type", STR, node.type, reset="")

    inputs = node_type.inputs if node_type else {}
    exits = node_type.exits if node_type else ()
    if inputs:
        yield Heading("Inputs")
    for name, port in inputs.items():
        label = f"{name} ({port.unit})" if port.unit else name
        value, default = box.keys.get(name), default_of(port)
        yield entry(
            (name,), label, port.type, value, default=default, help=_help(port), is_port=True
        )
    if exits:
        yield Heading("Control")
    for name in exits:
        value = box.keys.get(name)
        if name == TRANSITIONS and isinstance(value, list) and value:
            for index, table in enumerate(value):
                yield entry((name, index), f"transition {index + 1}", None, table, reset="Remove")
        else:
            yield entry((name,), name, None, value, reset="Remove")
    if node.children:
        yield entry(("children",), "children", None, list(node.children), reset="Remove")
    if others := [key for key in box.keys if key not in inputs and key not in exits]:
        yield Heading("Unknown keys" if node_type else "Values")
    for key in others:
        yield entry((key,), key, None, box.keys[key], reset="Remove")


def _help(port: Port) -> str:
    bounds = ""
    if port.range:
        low, high = port.range.low, port.range.high
        bounds = f", {low:g} or more" if high == math.inf else f", from {low:g} to {high:g}"
    return f"{port.name}: {port.type}{bounds}\n{port.doc}".strip()
