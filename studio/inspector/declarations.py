"""The rows that edit one input, variable or output, or one field of an event."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from ...compiler.dataflow.declarations import SCOPES
from ...compiler.expressions.literals import literal
from ...compiler.kinds import kinds
from ...compiler.report import Problem
from ...graphs.diagnostics import Location
from ...graphs.model import BOUNDARIES
from ...nodes.port_types import ANY, FLOAT, INT, STR, VEC2, VEC3, Choice, Plain, PortType, core
from ...nodes.ports import Port
from ..diagram.changes import Changes
from ..diagram.values import is_number
from ..graph_editor import GraphEditor
from .fields import NamesField
from .rows import Action, Entry, Row, TypeIn
from .slots import FILE, Slot, put, zero_of

NEW = {"type": "float", "default": 0.0}
_MEASURED = (INT, FLOAT, VEC2, VEC3)
_CHOICES = Port("choices", STR, doc="The texts that it can be, with commas between them.")
_SHARERS = "Who shares it: no one, an object's graphs, a squad, or the game, from level to level."
_SCOPE = Port("scope", Choice(SCOPES), doc=_SHARERS)


def declare(editor: GraphEditor, section: str, table: dict[str, Any]) -> TypeIn | None:
    """Adds an input, a variable, an output or an event, whose name is the next thing to type."""
    one, names = section[:-1], list[str]()
    is_done = editor.apply(
        f"Add {one}", lambda c: names.append(c.edit.declare(section, one, table))
    )
    return TypeIn((section, *names)) if is_done else None


def name_row(
    key: Location,
    label: str,
    rename: Callable[[str], object],
    remove: Callable[[], object],
    *actions: Action,
) -> Entry:
    """The row that starts a declaration."""
    return Entry(
        key,
        label,
        Port("name", STR),
        (key[-1],),
        lambda new: rename(new.strip()),
        actions=(*actions, Action("Remove", remove)),
        starts_group=True,
    )


class Declaration:
    """The table at a location. `port` is what the compiler has made of it, if anything."""

    def __init__(
        self, editor: GraphEditor, location: Location, written: Any, port: Port | None
    ) -> None:
        self._editor, self._location, self._section = editor, location, str(location[0])
        self._catalog = editor.project.workspace.catalog
        self._is_bare = not isinstance(written, dict)  # as in `speed = 2.0`
        value_key = "value" if self._section == "outputs" else "default"
        self._table: dict[str, Any] = {value_key: written} if self._is_bare else written
        is_box = self._section in BOUNDARIES
        self._box, path = (self._section, location[1:]) if is_box else (FILE, location)
        in_file = {self._box: None if self._is_bare else written}
        self._slot = Slot(editor, path, in_file, {self._box: self._table})
        stated = self._catalog.port_type(str(self._table.get("type", "")))
        self._port = port or Port(str(location[-1]), stated or ANY)

    def rows(self, *, has_doc: bool = True) -> Iterator[Row]:
        """All but its name."""
        at, port, inner = self._location, self._port, core(self._port.type)
        inferred = "str" if isinstance(port.type, Choice) else str(port.type)
        yield Entry(
            (*at, "type"),
            "type",
            Port("type", STR, doc="Such as float, list[vec3] or str | None."),
            (self._table.get("type", inferred),),
            self._retype,
            is_written="type" in self._table,
            names=self._type_names,
        )
        is_handle = isinstance(inner, Plain) and inner.is_handle
        if self._section != "outputs" and ("default" in self._table or not is_handle):
            default = self._slot.inner("default")
            remove = Action("Remove", lambda: default.write(None))
            yield from default.entries("default", port, (*at, "default"), actions=(remove,))
        kind, scope = kinds().get(self._editor.document.graph.kind), self._table.get("scope")
        if self._section == "variables" and (scope or (kind and kind.has_actions)):
            write = functools.partial(self._set, "scope")
            yield Entry((*at, "scope"), "scope", _SCOPE, (scope or SCOPES[0],), write, bool(scope))
        is_measured = inner in _MEASURED and self._section != "events"
        for setting, suits in (
            (Port("min", FLOAT), is_measured),
            (Port("max", FLOAT), is_measured),
            (Port("unit", STR), is_measured),
            (_CHOICES, inner == STR),
            (Port("doc", STR), has_doc),
        ):
            if suits or (setting.name in self._table and setting.name != "doc"):
                key = setting.name
                yield self._slot.inner(key).entry(
                    key,
                    setting,
                    (*at, key),
                    write=functools.partial(self._set, key),
                    widget=NamesField if key == "choices" else None,
                )

    def _type_names(self) -> list[str]:
        names = list(self._catalog.port_types)
        return [*names, *(f"list[{each}]" for each in ("float", "int", "str", "vec3"))]

    def _set(self, key: str, value: Any) -> None:
        keys = {key: None if value == "" or (key, value) == ("scope", SCOPES[0]) else value}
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
                put(changes, self._box, self._slot.path, self._table)
            for key, value in keys.items():
                if repr(value) != repr(self._table.get(key)):
                    put(changes, self._box, (*self._slot.path, key), value)

        self._editor.apply(f"Set {self._location[-1]}", change)


def _as_type(value: Any, port_type: PortType) -> Any:
    if is_number(value) and port_type in (VEC2, VEC3):
        return [value] * (2 if port_type == VEC2 else 3)
    try:
        literal(value, port_type)
    except Problem:
        return zero_of(port_type)
    return value
