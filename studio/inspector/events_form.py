"""The rows that edit a graph's `[events]`."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

from ...compiler.dataflow.declarations import PORT_KEYS
from ...compiler.dataflow.events import EventType
from ...graphs import EditError
from ...nodes.node_types import RESULT
from ...nodes.port_types import ANY, BOOL, STR
from ...nodes.ports import Port
from ..diagram.changes import Changes
from ..graph_editor import GraphEditor
from .declarations import NEW, Declaration, declare, name_row
from .node_form import Requests
from .rows import Action, Heading, Row, TypeIn
from .scopes import events_of
from .slots import FILE, Slot

_OUTSIDE = Port("outside", BOOL, doc="A host program or a test sends or hears it.")
_OF_VALUE = {*PORT_KEYS, "default"} - {"doc"}  # in the short form, which has one field


def event_rows(editor: GraphEditor, requests: Requests) -> Iterator[Row]:
    """Each event that the graph declares, and its fields."""
    graph = editor.document.graph
    known = events_of(editor.project.workspace, graph)
    add = functools.partial(declare, editor, "events", {})
    yield Heading("Events", (Action("Add event", add, "add"),))
    for name, written in graph.events.items():
        slot = Slot(editor, ("events", name), {FILE: written})
        rename = functools.partial(requests.rename, "events", name)
        remove = functools.partial(slot.write, None)
        if isinstance(written, dict) and isinstance(written.get("fields", {}), dict):
            add_field = Action("Add Field", functools.partial(_add_field, slot), "add")
            yield name_row(slot.path, "event", rename, remove, add_field)
            yield from _rows_of_one(slot, known.get(name, EventType()))
        else:
            yield name_row(slot.path, "event", rename, remove)
            yield slot.entry("table", Port(name, ANY), (*slot.path, "table"))


def _rows_of_one(slot: Slot, event: EventType) -> Iterator[Row]:
    editor, table = slot.editor, slot.written[FILE]
    ports = {name: each.port for name, each in event.fields.items()}
    for port in (Port("doc", STR), _OUTSIDE):
        inner = slot.inner(port.name)
        yield inner.entry(port.name, port, write=lambda new, at=inner: at.write(new or None))
    if table.keys() & _OF_VALUE:
        yield from Declaration(editor, slot.path, table, ports.get(RESULT)).rows(has_doc=False)
    fields = slot.inner("fields")
    for name, written in table.get("fields", {}).items():
        field = fields.inner(name)
        remove = functools.partial((field if len(table["fields"]) > 1 else fields).write, None)
        yield name_row(field.path, "field", functools.partial(_rename_field, field), remove)
        yield from Declaration(editor, field.path, written, ports.get(name)).rows()


def _add_field(slot: Slot) -> TypeIn:
    table: dict[str, Any] = slot.written[FILE]
    names = (f"field_{number}" if number > 1 else "field" for number in itertools.count(1))
    name = next(each for each in names if each not in table.get("fields", {}))

    def change(changes: Changes) -> None:
        edit, location = changes.edit, (*slot.path, "fields")
        if "fields" not in table:
            short = {key: value for key, value in table.items() if key in _OF_VALUE}
            edit.set(location, {RESULT: short} if short else {})
            for key in short:
                edit.unset((*slot.path, key))
        edit.set((*location, name), dict(NEW))

    slot.editor.apply("Add Field", change)
    return TypeIn((*slot.path, "fields", name))


def _rename_field(slot: Slot, new: str) -> None:
    def change(changes: Changes) -> None:
        if not new.isidentifier():
            raise EditError("A field's name is one word, since expressions read it.")
        changes.edit.rename_key(slot.path, new)

    if new != slot.path[-1]:
        slot.editor.apply("Rename Field", change)
