"""The rows that edit the graph itself: its help, and its inputs, variables and outputs."""

import functools
from collections.abc import Iterator
from typing import Any

from ...compiler.expressions.literals import literal
from ...compiler.kinds import kinds
from ...compiler.report import Problem
from ...graphs.model import BOUNDARIES
from ...nodes.port_types import ANY, FLOAT, INT, STR, VEC2, VEC3, Choice, PortType, core
from ...nodes.ports import Port
from ..diagram.changes import Changes
from ..diagram.values import is_number
from ..graph_editor import GraphEditor
from .fields import NamesField
from .node_form import Requests
from .rows import Action, Entry, Heading, Row
from .slots import Slot, zero_of

_NEW = {"type": "float", "default": 0.0}
_MEASURED = (INT, FLOAT, VEC2, VEC3)
_CHOICES = Port("choices", STR, doc="The texts that it can be, with commas between them.")


def graph_rows(editor: GraphEditor, requests: Requests) -> Iterator[Row]:
    """What is shown while no node is selected."""
    graph = editor.document.graph
    kind = kinds().get(graph.kind)
    states = sorted(name for name, box in editor.diagram.boxes.items() if box.category == "state")
    yield Heading(f"{graph.kind.capitalize()} graph" if kind else "Graph")
    for key in ("doc", *(kind.settings if kind else ("kind",))):

        def write(value: Any, key: str = key) -> None:
            editor.apply(
                f"Set {key}", lambda c: c.edit.set((key,), value) if value else c.edit.unset((key,))
            )

        names = {"initial": states.copy, "kind": lambda: list(kinds())}.get(key)
        yield Entry((key,), key, Port(key, STR), (graph.toml.data.get(key),), write, names=names)
    for section in BOUNDARIES:
        if getattr(graph, section) or (kind and section in kind.sections):
            yield from section_rows(editor, section, requests)


def section_rows(editor: GraphEditor, section: str, requests: Requests) -> Iterator[Row]:
    """The declarations of `inputs`, `variables` or `outputs`."""
    one = section[:-1]
    table = {"type": "float"} if section == "outputs" else _NEW

    def add() -> None:
        editor.apply(f"Add {one}", lambda changes: changes.edit.declare(section, one, table))

    yield Heading(section.capitalize(), (Action(f"Add {one}", add, "add"),))
    for name in getattr(editor.document.graph, section):
        yield from _Declaration(editor, section, name).rows(requests)


class _Declaration:
    def __init__(self, editor: GraphEditor, section: str, name: str) -> None:
        self._editor, self._section, self._name = editor, section, name
        self._catalog = editor.project.workspace.catalog
        written = getattr(editor.document.graph, section)[name]
        self._is_bare = not isinstance(written, dict)  # as in `speed = 2.0`
        value_key = "value" if section == "outputs" else "default"
        self._table: dict[str, Any] = {value_key: written} if self._is_bare else written
        in_file = {section: None if self._is_bare else written}
        self._slot = Slot(editor, (name,), in_file, {section: self._table})
        ports = getattr(editor.project.unit(editor.document.path).interface, section)
        stated = self._catalog.port_type(str(self._table.get("type", "")))
        self._port: Port = ports.get(name) or Port(name, stated or ANY)

    def rows(self, requests: Requests) -> Iterator[Row]:
        section, name, port = self._section, self._name, self._port
        yield Entry(
            (section, name),
            "name",
            Port("name", STR),
            (name,),
            lambda new: requests.rename(section, name, new.strip()),
            actions=(Action("Remove", self._remove),),
            starts_group=True,
        )
        inferred = "str" if isinstance(port.type, Choice) else str(port.type)
        yield Entry(
            (section, name, "type"),
            "type",
            Port("type", STR, doc="Such as float, list[vec3] or str | None."),
            (self._table.get("type", inferred),),
            self._retype,
            is_written="type" in self._table,
            names=self._type_names,
        )
        if section != "outputs":
            default = self._slot.inner("default")
            remove = Action("Remove", lambda: default.write(None))
            yield from default.entries(
                "default", port, (section, name, "default"), actions=(remove,)
            )
        inner = core(port.type)
        for setting, suits in (
            (Port("min", FLOAT), inner in _MEASURED),
            (Port("max", FLOAT), inner in _MEASURED),
            (Port("unit", STR), inner in _MEASURED),
            (_CHOICES, inner == STR),
            (Port("doc", STR), True),
        ):
            if suits or setting.name in self._table:
                key = setting.name
                yield self._slot.inner(key).entry(
                    key,
                    setting,
                    (section, name, key),
                    write=functools.partial(self._set, key),
                    widget=NamesField if key == "choices" else None,
                )

    def _type_names(self) -> list[str]:
        names = list(self._catalog.port_types)
        return [*names, *(f"list[{each}]" for each in ("float", "int", "str", "vec3"))]

    def _remove(self) -> None:
        self._editor.apply(
            f"Remove {self._name}", lambda c: c.edit.remove_declaration(self._section, self._name)
        )

    def _set(self, key: str, value: Any) -> None:
        keys = {key: None if value == "" else value}
        if key == "choices" and value:
            keys[key] = choices = [value] if isinstance(value, str) else value
            if self._table.get("default") == "":
                keys["default"] = choices[0]
        self._write(keys)

    def _retype(self, text: str) -> None:
        """A default that the new type can't hold starts afresh."""
        keys: dict[str, Any] = {"type": text.strip() or None}
        if new := self._catalog.port_type(text.strip()):
            if "default" in self._table:
                keys["default"] = _as_type(self._table["default"], new)
            if core(new) != STR:
                keys["choices"] = None
        self._write(keys)

    def _write(self, keys: dict[str, Any]) -> None:
        def change(changes: Changes) -> None:
            if self._is_bare:
                changes.set(self._section, (self._name,), self._table)
            for key, value in keys.items():
                if repr(value) != repr(self._table.get(key)):
                    changes.set(self._section, (self._name, key), value)

        self._editor.apply(f"Set {self._name}", change)


def _as_type(value: Any, port_type: PortType) -> Any:
    if is_number(value) and port_type in (VEC2, VEC3):
        return [value] * (2 if port_type == VEC2 else 3)
    try:
        literal(value, port_type)
    except Problem:
        return zero_of(port_type)
    return value
