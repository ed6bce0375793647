"""A place in the file that a row edits, and the rows that any value needs."""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...compiler.expressions.folding import value_of
from ...compiler.expressions.literals import zero
from ...compiler.report import Problem
from ...graphs.diagnostics import Location
from ...nodes.port_types import FLOAT, Generic, ListOf, PortType, type_of
from ...nodes.ports import Port
from ...runtime.render import Need
from ..diagram.changes import Changes
from ..diagram.values import default_of
from ..graph_editor import GraphEditor
from .fields import ChecklistField, bare
from .names import names_for, part_names_for
from .rows import Action, Entry, Key, Member, Part
from .scopes import scope_of

MAX_ITEM_ROWS = 40  # a longer list is one line of TOML
FILE = ""  # in place of a box, for a path from the top of the file
_NEED = type_of(Need)


@dataclass(frozen=True)
class Slot:
    """The same place in one or more boxes. Each write is one step of undo."""

    editor: GraphEditor
    path: Location
    written: Mapping[str, Any]  # by box; None where the file has nothing
    defaults: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    outer: "Slot | None" = None

    @property
    def values(self) -> dict[str, Any]:
        """What is in force in each box."""
        return {b: self.defaults.get(b) if v is None else v for b, v in self.written.items()}

    def inner(self, key: str | int) -> "Slot":
        """An item of its list, or a key of its table."""

        def part(whole: Any) -> Any:
            return whole.get(key) if isinstance(whole, dict) else whole and whole[key]

        written = {box: part(whole) for box, whole in self.written.items()}
        defaults = {b: part(v) for b, v in self.values.items() if self.written[b] is None}
        return Slot(self.editor, (*self.path, key), written, defaults, self)

    def write(self, value: Any) -> None:
        """Sets the value, or with None removes it."""
        name = next(key for key in reversed(self.path) if isinstance(key, str))
        if (page := self.editor.page) and len(self.path) == 1 and FILE not in self.written:
            is_part = isinstance(value, Part | Member)
            new = {b: {name: value.put_in(v) if is_part else value} for b, v in self.values.items()}
            if page.divert(new):
                return
        self.editor.apply(f"Set {name}", lambda changes: self._put_in_all(changes, value))

    def item_actions(self, index: int) -> tuple[Action, ...]:
        """What can be done to one item of its list."""
        items = next(iter(self.values.values()))

        def swap(other: int) -> None:
            def change(changes: Changes) -> None:
                for box, written in self.written.items():
                    if written is None:
                        self._put(changes, box, items)
                    put(changes, box, (*self.path, index), items[other])
                    put(changes, box, (*self.path, other), items[index])

            self.editor.apply("Reorder", change)

        def remove() -> None:
            if len(items) == 1 and any(self.defaults.values()):
                self.write([])  # with nothing written, the default would come back
            else:
                self.inner(index).write(None)

        return (
            *[Action("Move Up", lambda: swap(index - 1), "↑")] * (index > 0),
            *[Action("Move Down", lambda: swap(index + 1), "↓")] * (index + 1 < len(items)),
            Action("Remove", remove, "close"),
        )

    def append(self, item: Any) -> None:
        """Adds to the end of its list."""

        def change(changes: Changes) -> None:
            for box, items in self.values.items():
                if self.written[box] is None:
                    self._put(changes, box, [*(items or ()), item])
                elif box == FILE:
                    changes.edit.append(self.path, item)
                else:
                    changes.set(box, ("",), None)  # brings an old node's keys up to date
                    location = self.editor.diagram.boxes[box].location
                    changes.edit.append((*location, *self.path), item)

        self.editor.apply("Add Item", change)

    def entry(self, label: str, port: Port, key: Key = (), **more: Any) -> Entry:
        """Its one row."""
        names = names_for(self.editor, port, next(iter(self.written), ""))
        more = {"names": names, "write": self.write} | more
        return Entry(
            key or self.path,
            label,
            port,
            tuple(self.values.values()),
            is_written=any(each is not None for each in self.written.values()),
            part_names=part_names_for(self.editor, port),
            go_to=self.editor.go_to,
            **more,
        )

    def entries(self, label: str, port: Port, key: Key = (), **more: Any) -> Iterator[Entry]:
        """Its row, and one for each item if it is a list."""
        whole, kind = self.entry(label, port, key, **more), bare(port.type)
        if port.refers == "effect" or (isinstance(kind, ListOf) and kind.item == _NEED):
            yield dataclasses.replace(whole, widget=ChecklistField)
            return
        items = whole.values[0] or []
        is_list = isinstance(kind, ListOf) and isinstance(items, list)
        if not (isinstance(kind, ListOf) and is_list) or whole.is_mixed:
            yield whole
            return
        if (new := items[-1] if items else zero_of(kind.item)) is not None:
            add = Action("Add Item", lambda: self.append(new), "add")
            whole = dataclasses.replace(whole, actions=(*whole.actions, add))
        yield whole
        for index in range(len(items) if len(items) <= MAX_ITEM_ROWS else 0):
            yield self.inner(index).entry(
                str(index + 1),
                dataclasses.replace(port, type=kind.item, default=None),
                (*whole.key, index),
                actions=tuple(Action(each.name, each.run) for each in self.item_actions(index)),
                is_item=True,
                scope=whole.scope and scope_of(self.editor, kind.item),
            )

    def _put_in_all(self, changes: Changes, value: Any) -> None:
        for box, old in self.values.items():
            new = value.put_in(old) if isinstance(value, Part | Member) else value
            is_default = isinstance(value, Member) and new == self.defaults.get(box)
            self._put(changes, box, None if is_default else new)

    def _put(self, changes: Changes, box: str, value: Any) -> None:
        if self.outer and self.outer.written[box] is None:
            self.outer._put(changes, box, self.outer.values[box])
        put(changes, box, self.path, value)


def put(changes: Changes, box: str, path: Location, value: Any) -> None:
    """Writes a value in a box or in the `FILE`, or with None removes it."""
    if box != FILE:
        changes.set(box, path, value)
    elif value is None:
        changes.edit.unset(path)
    else:
        changes.edit.set(path, value)


def zero_of(port_type: PortType) -> Any:
    """A value to start from, as a file writes it. None if the type can only be wired."""
    try:
        value = value_of(zero(FLOAT if isinstance(port_type, Generic) else port_type))
    except (Problem, ValueError):  # a user's dataclass may refuse zeros
        return None
    return default_of(Port("", port_type, value))
