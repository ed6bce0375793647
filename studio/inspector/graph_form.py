"""The rows that edit the graph itself: its help, and all that it declares."""

import functools
from collections.abc import Iterator
from typing import Any

from ...compiler.kinds import kinds
from ...graphs.model import BOUNDARIES
from ...nodes.port_types import STR
from ...nodes.ports import Port
from ..graph_editor import GraphEditor
from ..kind_titles import kind_title
from .declarations import NEW, Declaration, name_row
from .events_form import event_rows
from .fields import NamesField
from .node_form import Requests
from .rows import Action, Entry, Heading, Row


def graph_rows(editor: GraphEditor, requests: Requests) -> Iterator[Row]:
    """What is shown while no node is selected."""
    graph = editor.document.graph
    kind = kinds().get(graph.kind)
    states = sorted(editor.diagram.chart.states)
    yield Heading(f"{kind_title(graph.kind)} graph" if kind else "Graph")
    for key in ("doc", *(kind.settings if kind else ("kind",))):

        def write(value: Any, key: str = key) -> None:
            editor.apply(
                f"Set {key}", lambda c: c.edit.set((key,), value) if value else c.edit.unset((key,))
            )

        names = {"initial": states.copy, "kind": lambda: list(kinds())}.get(key)
        widget, values = NamesField if key == "initial" else None, (graph.toml.data.get(key),)
        yield Entry((key,), key, Port(key, STR), values, write, names=names, widget=widget)
    for section in BOUNDARIES:
        if getattr(graph, section) or (kind and section in kind.sections):
            yield from section_rows(editor, section, requests)
    if graph.events or (kind and "events" in kind.sections):
        yield from event_rows(editor, requests)


def section_rows(editor: GraphEditor, section: str, requests: Requests) -> Iterator[Row]:
    """The declarations of `inputs`, `variables` or `outputs`."""
    one = section[:-1]
    table = {"type": "float"} if section == "outputs" else NEW
    ports = getattr(editor.project.unit(editor.document.path).interface, section)

    def add() -> None:
        editor.apply(f"Add {one}", lambda changes: changes.edit.declare(section, one, table))

    def remove(name: str) -> None:
        editor.apply(f"Remove {name}", lambda c: c.edit.remove_declaration(section, name))

    yield Heading(section.capitalize(), (Action(f"Add {one}", add, "add"),))
    for name, written in getattr(editor.document.graph, section).items():
        rename = functools.partial(requests.rename, section, name)
        yield name_row((section, name), "name", rename, functools.partial(remove, name))
        yield from Declaration(editor, (section, name), written, ports.get(name)).rows()
