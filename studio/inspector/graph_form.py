"""The rows that edit the graph itself: its help, and its inputs, variables and outputs."""

from collections.abc import Iterator
from typing import Any

from ...compiler.kinds import kinds
from ...graphs.model import BOUNDARIES
from ...nodes.port_types import STR
from ...nodes.ports import Port
from ..diagram.changes import Changes
from ..graph_editor import GraphEditor
from .rows import Entry, Heading, Row

_NEW = {"type": "float", "default": 0.0}


def graph_rows(editor: GraphEditor) -> Iterator[Row]:
    """What is shown while no node is selected."""
    graph = editor.document.graph
    kind = kinds().get(graph.kind)
    yield Heading(f"{graph.kind.capitalize()} graph" if kind else "Graph")
    for key in ("doc", *(kind.settings if kind else ("kind",))):

        def write(value: Any, key: str = key) -> None:
            editor.apply(
                f"Set {key}", lambda c: c.edit.set((key,), value) if value else c.edit.unset((key,))
            )

        yield Entry((key,), key, STR, graph.toml.data.get(key), write, reset="")
    for section in BOUNDARIES:
        if getattr(graph, section) or (kind and section in kind.sections):
            yield from section_rows(editor, section)


def section_rows(editor: GraphEditor, section: str) -> Iterator[Row]:
    """The declarations of `inputs`, `variables` or `outputs`."""
    one = section[:-1]
    table = {"type": "float"} if section == "outputs" else _NEW

    def add() -> None:
        editor.apply(f"Add {one}", lambda changes: changes.edit.declare(section, one, table))

    yield Heading(section.capitalize(), "add", f"Add {one}", add)
    ports = getattr(editor.project.unit(editor.document.path).interface, section)
    for name, written in getattr(editor.document.graph, section).items():
        yield from _declaration_rows(editor, section, name, written, ports.get(name))


def _declaration_rows(
    editor: GraphEditor, section: str, name: str, written: Any, port: Port | None
) -> Iterator[Row]:
    value_key = "value" if section == "outputs" else "default"
    table = written if isinstance(written, dict) else {value_key: written}

    def rename(new_name: str | None) -> None:
        if new_name is None:
            editor.apply(f"Remove {name}", lambda c: c.edit.remove_declaration(section, name))
        else:
            new = new_name.strip()
            editor.apply("Rename", lambda c: c.edit.rename_declaration(section, name, new))

    def write(key: str, value: Any) -> None:
        def change(changes: Changes) -> None:
            if table is not written:
                changes.set(section, (name,), table)
            changes.set(section, (name, key), value)

        editor.apply(f"Set {name}", change)

    def retype(text: str | None) -> None:
        write("type", text or None)

    types = ", ".join(editor.project.workspace.catalog.port_types)
    yield Entry((section, name), section[:-1], STR, name, rename, reset="Remove")
    yield Entry(
        (section, name, "type"),
        "    type",
        STR,
        table.get("type"),
        retype,
        default=str(port.type) if port else None,
        help=f"One of {types}; or such as list[float].",
    )
    if section != "outputs":
        key, value = (section, name, "default"), table.get("default")
        kind = port.type if port else None
        yield Entry(
            key, "    default", kind, value, lambda new: write("default", new), reset="Remove"
        )
