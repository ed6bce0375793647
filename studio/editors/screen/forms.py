"""The inspector's rows for a screen: widgets' classes and style keys, and the file's own."""

import dataclasses
import functools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import tomlrt

from ....compiler.kinds.screen.ports import STYLE, component_of
from ....graphs import EditError
from ....graphs.diagnostics import Location
from ....graphs.edits import Edit, plain
from ....nodes.port_types import ANY, BOOL, INT, STR
from ....nodes.ports import Port
from ....runtime.maths import Color
from ....runtime.ui.styles import PROPERTIES, STATES, SUFFIX, Theme, check_style
from ....runtime.ui.styles.values import Wrong, color
from ...diagram.model import Box
from ...graph_editor import GraphEditor
from ...inspector.fields import is_computed
from ...inspector.names import names_for
from ...inspector.rows import Action, Entry, Heading, Key, Member, Note, Row, TypeIn
from ...inspector.scopes import scope_of
from ...inspector.slots import FILE, Slot
from .edits import can_hold, put_key
from .fields import ClassesField, ColorEntry, LengthField, NewKeyField, StyleColorField
from .places import SIDES
from .style_keys import GROUPS, classes_of, keys_under, plain_keys, port_of, table_of, theme_of

_SETTINGS = (
    Port("layer", INT, 0, "A higher one is in front."),
    Port("modal", BOOL, False, "No input goes past it. It takes the focus."),
    Port("while_paused", BOOL, False, "An attached screen goes on during a pause."),
    Port("theme", STR, "", "A file of colours and classes.", asset=(SUFFIX,), asset_form="media"),
)
_USUAL = "width", "height", "grow", "align_self", "margin", "position", "padding", "background"
_USUAL += "radius", "border", "opacity", "color", "font_size"
_OF_BOXES = "direction", "justify", "align", "gap"
_OF_TEXT = "font_weight", "text_align"


@dataclasses.dataclass(frozen=True)
class _Tables:
    """Some tables of style keys, which are edited together: widgets' own, or one class."""

    editor: GraphEditor
    theme: Theme
    key: Key  # of their rows
    written: Mapping[Location, dict[str, Any]]  # by what holds each
    under: Sequence[Mapping[str, Any]]
    inside: Location = ()  # the way from that to the table

    def rows(self, usual: Collection[str], *, has_headings: bool) -> Iterator[Row]:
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

        _apply(self.editor, f"Set {path[-1]}", change)


def widget_rows(editor: GraphEditor, boxes: Sequence[Box], rows: Sequence[Row]) -> list[Row]:
    """Some nodes' usual rows, with proper ones for `classes` and `style` if all are widgets."""
    if not all(map(_is_styled, boxes)):
        return list(rows)
    theme = theme_of(editor, boxes[0])
    tables = _Tables(
        editor,
        theme,
        (STYLE,),
        {box.location: table_of(box.keys.get(STYLE)) for box in boxes},
        [keys_under(editor, box) for box in boxes],
        (STYLE,),
    )
    usual = set(_USUAL)
    if all(can_hold(box.node_type) and box.subtitle != "ui.button" for box in boxes):
        usual.update(_OF_BOXES)
    if all(box.node_type and "text" in box.node_type.inputs for box in boxes):
        usual.update(_OF_TEXT)
    for under, own in zip(tables.under, tables.written.values(), strict=True):
        usual.update(SIDES if {**under, **own}["position"] == "absolute" else ())
    kept: list[Row] = []
    for row in rows:
        if not (isinstance(row, Entry) and row.key[0] in (STYLE, "classes")):
            kept.append(row)
        elif row.key == ("classes",):
            kept.append(_classes_row(editor, boxes, row, theme))
    kept += tables.rows(usual, has_headings=True)
    if len(boxes) == 1 and boxes[0].node_type and not component_of(boxes[0].node_type):
        doc = "Type a name, to move its own keys to a class that other widgets can have."
        write = functools.partial(_make_class, editor, boxes[0])
        kept.append(_name_row("make class", doc, write))
    return kept


def screen_rows(editor: GraphEditor, rows: Sequence[Row]) -> list[Row]:
    """The graph's usual rows, with proper ones for its settings, colours and classes."""
    data, theme = editor.document.graph.toml.data, theme_of(editor)
    ports = {(port.name,): port for port in _SETTINGS}
    kept: list[Row] = []
    for row in rows:
        if isinstance(row, Entry) and (port := ports.get(row.key)):
            slot = Slot(editor, row.key, {FILE: data.get(port.name)}, {FILE: port.default})
            write = functools.partial(lambda slot, value: slot.write(value or None), slot)
            kept.append(slot.entry(port.name, port, write=write))
        elif not (isinstance(row, Entry) and row.key in (("colors",), ("styles",))):
            kept.append(row)
    return [*kept, *_color_rows(editor, theme), *_class_rows(editor, theme)]


def _is_styled(box: Box) -> bool:
    """A component's own inputs may hide those ports, and a faulty `style` is shown as it is."""
    if not (box.node_type and box.node_type.declaration.is_widget):
        return False
    unit, style = component_of(box.node_type), box.keys.get(STYLE, {})
    is_hidden = unit and unit.interface.inputs.keys() & {STYLE, "classes"}
    return not is_hidden and isinstance(style, dict) and not is_computed(style)


def _classes_row(editor: GraphEditor, boxes: Sequence[Box], row: Entry, theme: Theme) -> Entry:
    def offered() -> list[str]:
        types = editor.project.workspace.catalog.types.values()
        implied = {t.name.rpartition(".")[2] for t in types if t.declaration.is_widget}
        return sorted(theme.classes.keys() - implied - {"screen"})

    written = {box.name: classes_of(box) or None for box in boxes}
    slot = Slot(editor, ("classes",), written, {box.name: [] for box in boxes})

    def write(value: Any) -> None:
        if isinstance(value, Member) or len(boxes) > 1 or value != written[boxes[0].name]:
            slot.write(value)

    typed = [
        classes_of(b) if isinstance(v, str) else v for b, v in zip(boxes, row.values, strict=True)
    ]
    actions = tuple(each for each in row.actions if not each.icon)
    return dataclasses.replace(
        row, values=tuple(typed), write=write, widget=ClassesField, names=offered, actions=actions
    )


def _color_rows(editor: GraphEditor, theme: Theme) -> Iterator[Row]:
    own = table_of(editor.document.graph.settings.get("colors"))
    palette = {**theme.palette, **own}

    def write(name: str, value: Any) -> None:
        def change(edit: Edit) -> None:
            if value is None:
                put_key(edit, (), ("colors", name), None)
                return
            try:
                color(value, palette)
            except Wrong as wanted:
                raise EditError(f"It must be {wanted}") from None
            edit.set(("colors", name), value)

        _apply(editor, f"Set {name}", change)

    yield Heading("Colours")
    for name, value in palette.items():
        put = functools.partial(write, name)
        reset = (Action("Reset to Default", functools.partial(put, None)),)
        row = ("colors", name), name, Port(name, STR), (value,), put, name in own, reset
        yield ColorEntry(*row, StyleColorField, palette=palette)
    doc = "Type a name, to add a colour."
    yield _name_row("new colour", doc, lambda name: write(name, palette.get(name, "#ffffff")))


def _class_rows(editor: GraphEditor, theme: Theme) -> Iterator[Row]:
    own = table_of(editor.document.graph.settings.get("styles"))

    def remove(name: str) -> None:
        _apply(editor, f"Remove {name}", lambda edit: put_key(edit, (), ("styles", name), None))

    def add(name: str) -> None:
        _apply(editor, "Add Class", lambda edit: _add_class(edit, name, {}))

    yield Heading("Classes")
    yield from [Note("Name a new class, or pick one of the theme's to change it here.")] * (not own)
    for name, table in own.items():
        action = Action(f"Remove {name}", functools.partial(remove, name), "close")
        yield Heading(name, (action,))
        under = [plain_keys() | dict(theme.classes.get(name, {}))]
        tables = _Tables(
            editor, theme, ("styles", name), {("styles", name): table_of(table)}, under
        )
        yield from tables.rows((), has_headings=False)
    row = _name_row("new class", "Type a name, or pick a class to change.", add)
    yield dataclasses.replace(row, names=lambda: sorted(theme.classes.keys() - own.keys()))


def _name_row(label: str, doc: str, take: Callable[[str], object]) -> Entry:
    def write(name: Any) -> None:
        if isinstance(name, str) and name.split():
            take("_".join(name.split()))

    return Entry((label,), label, Port(label, STR, doc=doc), ("",), write, False, starts_group=True)


def _make_class(editor: GraphEditor, box: Box, name: str) -> None:
    """Bound keys stay with the widget."""

    def change(edit: Edit) -> None:
        if name in theme_of(editor).classes:
            raise EditError(f"there is already a class {name!r}.")
        if not isinstance(box.keys.get("classes", []), list | str):
            raise EditError("its classes are bound, so it can't be given another.")
        keys = {k: v for k, v in table_of(box.keys.get(STYLE)).items() if not is_computed(v)}
        _add_class(edit, name, plain(keys))
        for key in keys:
            put_key(edit, box.location, (STYLE, key), None)
        edit.set((*box.location, "classes"), [*classes_of(box), name])

    _apply(editor, "Make Class", change)


def _add_class(edit: Edit, name: str, keys: Mapping[str, Any]) -> None:
    if edit.get(("styles", name)) is not None:
        raise EditError(f"there is already a class {name!r}.")
    edit.set(("styles", name), tomlrt.Table.section(dict(keys)))


def _apply(editor: GraphEditor, label: str, change: Callable[[Edit], object]) -> None:
    editor.apply(label, lambda changes: change(changes.edit))


def _at(table: Mapping[str, Any], path: Sequence[str]) -> Any:
    return table_of(table.get(path[0])).get(path[1]) if len(path) > 1 else table.get(path[0])
