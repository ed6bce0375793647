"""The inspector's rows for a table of style keys."""

import dataclasses
import functools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from ....graphs import EditError
from ....graphs.diagnostics import Location
from ....graphs.edits import Edit
from ....nodes.port_types import ANY
from ....nodes.ports import Port
from ....runtime.maths import Color
from ....runtime.ui.styles import PROPERTIES, STATES, Theme, check_style
from ...graph_editor import GraphEditor
from ...inspector.fields import is_computed
from ...inspector.names import names_for
from ...inspector.rows import Action, Entry, Heading, Key, Row, TypeIn
from ...inspector.scopes import scope_of
from .edits import put_key
from .fields import ColorEntry, LengthField, NewKeyField, StyleColorField
from .style_keys import GROUPS, port_of, table_of


@dataclasses.dataclass(frozen=True)
class StyleTables:
    """Some tables of style keys, which are edited together: widgets' own, or one class."""

    editor: GraphEditor
    theme: Theme
    key: Key  # of their rows
    written: Mapping[Location, dict[str, Any]]  # by what holds each
    under: Sequence[Mapping[str, Any]]
    inside: Location = ()  # the way from that to the table

    def rows(self, usual: Collection[str], *, has_headings: bool) -> Iterator[Row]:
        """The usual keys, all that are written, and a way to add another."""
        given = {key for table in self.written.values() for key in table}
        for title, keys in GROUPS.items():
            shown = [key for key in keys if key in usual or key in given]
            yield from [Heading(title)] * bool(shown and has_headings)
            yield from (self._entry((key,)) for key in shown)
        for state in STATES:
            keys = {k for table in self.written.values() for k in table_of(table.get(state))}
            yield from [Heading(f"On {state}", look="dim")] * bool(keys)
            yield from (self._entry((state, key)) for key in sorted(keys))
        yield from (self._entry((key,)) for key in sorted(given - {*PROPERTIES, *STATES}))
        port = Port("more", ANY, doc="Any other style key, or one for a state such as hover.")
        yield Entry((*self.key, "+"), "more", port, (None,), self._add, False, widget=NewKeyField)

    def _entry(self, path: tuple[str, ...]) -> Entry:
        key, write = path[-1], functools.partial(self._write, path)
        own = [_at(table, path) for table in self.written.values()]
        values = tuple(b if a is None else a for a, b in zip(own, self._beneath(path), strict=True))
        actions = [Action("Reset to Default", lambda: write(None))]
        row = (*self.key, *path), key
        if key not in PROPERTIES:
            return Entry(*row, Port(key, ANY), values, write, actions=tuple(actions))
        port, kind = port_of(key), PROPERTIES[key].kind
        if is_bindable := bool(self.inside) and len(path) == 1 and key != "font":
            actions.append(Action("Use an Expression", lambda: self._bind(path, values[0])))
        return ColorEntry(
            *row,
            port,
            values,
            write,
            any(each is not None for each in own),
            tuple(actions),
            {float: LengthField, Color: StyleColorField}.get(kind),
            names=names_for(self.editor, port),
            scope=scope_of(self.editor, ANY) if is_bindable else None,
            go_to=self.editor.go_to,
            palette=self.theme.palette,
        )

    def _beneath(self, path: tuple[str, ...]) -> list[Any]:
        found = [(_at(table, path), table.get(path[-1])) for table in self.under]
        return [whole if exact is None else exact for exact, whole in found]

    def _bind(self, path: tuple[str, ...], value: Any) -> TypeIn:
        if not is_computed(value):
            self._write(
                path, {"expr": str(value).lower() if type(value) is bool else repr(value or 0)}
            )
        return TypeIn((*self.key, *path))

    def _add(self, path: list[str]) -> None:
        if any(_at(table, path) is None for table in self.written.values()):
            value, is_color = self._beneath(tuple(path))[0], PROPERTIES[path[-1]].kind is Color
            value = ("accent" if is_color else "auto") if value is None else value
            self._write(tuple(path), value, keeps_blank=True)

    def _write(self, path: tuple[str, ...], value: Any, *, keeps_blank: bool = False) -> None:
        value = None if value == "" and not keeps_blank else value

        def change(edit: Edit) -> None:
            is_typed = value is not None and not is_computed(value)
            for fault in check_style({path[-1]: value}, self.theme.palette) if is_typed else ():
                raise EditError(fault.message)
            for home in self.written:
                put_key(edit, home, (*self.inside, *path), value)

        apply_edit(self.editor, f"Set {path[-1]}", change)


def apply_edit(editor: GraphEditor, label: str, change: Callable[[Edit], object]) -> None:
    """Makes one step of undo."""
    editor.apply(label, lambda changes: change(changes.edit))


def _at(table: Mapping[str, Any], path: Sequence[str]) -> Any:
    return table_of(table.get(path[0])).get(path[1]) if len(path) > 1 else table.get(path[0])
