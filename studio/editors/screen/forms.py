"""The inspector's rows for a screen: widgets' classes and style keys, and the file's own."""

import dataclasses
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

import tomlrt

from ....compiler.kinds.screen.ports import STYLE, component_of
from ....graphs import EditError
from ....graphs.edits import Edit, plain
from ....nodes.port_types import BOOL, INT, STR, Choice
from ....nodes.ports import Port
from ....runtime.ui.styles import SUFFIX, Theme
from ....runtime.ui.styles.theme import EVERY, ROOT
from ....runtime.ui.styles.values import Wrong, color
from ...diagram.model import Box
from ...graph_editor import GraphEditor
from ...inspector.fields import is_computed
from ...inspector.rows import Action, Entry, Heading, Key, Member, Note, Row
from ...inspector.slots import FILE, Slot
from .edits import can_hold, put_key
from .fields import ClassesField, ColorEntry, StyleColorField
from .places import SIDES, is_box
from .sizing import BOTH, CENTER, anchor_of
from .style_keys import classes_of, keys_under, plain_keys, table_of, theme_of
from .style_rows import StyleTables, apply_edit

if TYPE_CHECKING:
    from ...window import StudioWindow
    from .page import ScreenPage

_SETTINGS = (
    Port("layer", INT, 0, "A higher one is in front."),
    Port("modal", BOOL, False, "No input goes past it. It takes the focus."),
    Port("keeps_focus", BOOL, False, "Its next run begins with the focus where the last left it."),
    Port("while_paused", BOOL, False, "An attached screen goes on during a pause."),
    Port("theme", STR, "", "A file of colours and classes.", asset=(SUFFIX,), asset_form="media"),
)
_USUAL = "width", "height", "grow", "align_self", "margin", "position", "padding", "background"
_USUAL += "radius", "border", "opacity", "color", "font_size"
_OF_BOXES = "direction", "justify", "align", "gap"
_FILLED = "ui.bar", "ui.slider", "ui.checkbox", "ui.choice"
_OF_TEXT = "font_weight", "text_align"


def widget_rows(editor: GraphEditor, boxes: Sequence[Box], rows: Sequence[Row]) -> list[Row]:
    """Some nodes' usual rows, with proper ones for `classes` and `style` if all are widgets."""
    if not all(map(_is_styled, boxes)):
        return list(rows)
    theme = theme_of(editor, boxes[0])
    tables = StyleTables(
        editor,
        theme,
        (STYLE,),
        {box.location: table_of(box.keys.get(STYLE)) for box in boxes},
        [keys_under(editor, box) for box in boxes],
        (STYLE,),
    )
    usual = set[str](_USUAL)
    parents = set(editor.document.graph.parents.values())
    if all(
        b.name in parents or (can_hold(b.node_type) and is_box(b.subtitle, classes_of(b)))
        for b in boxes
    ):
        usual.update(_OF_BOXES)
    if all(box.node_type and "text" in box.node_type.inputs for box in boxes):
        usual.update(_OF_TEXT)
    if all(box.subtitle in _FILLED or not box.subtitle.startswith("ui.") for box in boxes):
        usual.update(("accent", "track"))
    for under, own in zip(tables.under, tables.written.values(), strict=True):
        usual.update(SIDES if {**under, **own}["position"] == "absolute" else ())
    kept: list[Row] = []
    for row in rows:
        if editor.page and _is_of_children(row):
            continue  # the outline has them
        if not (isinstance(row, Entry) and row.key[0] in (STYLE, "classes")):
            kept.append(row)
        elif row.key == ("classes",):
            kept.append(_classes_row(editor, boxes, row, theme))
    for row in tables.rows(usual, has_headings=True):
        kept.append(row)
        if isinstance(row, Entry) and row.key == (STYLE, "position") and "left" in usual:
            kept += _anchor_rows(editor, tables, boxes)
    if len(boxes) == 1 and boxes[0].node_type and not component_of(boxes[0].node_type):
        doc = "Type a name, to move its own keys to a class that other widgets can have."
        write = functools.partial(_make_class, editor, boxes[0])
        kept.append(_name_row("make class", doc, write))
    return kept


def screen_rows(editor: GraphEditor, rows: Sequence[Row]) -> list[Row]:
    """The graph's usual rows, with proper ones for its settings, colours and classes."""
    data, theme = editor.document.graph.toml.data, theme_of(editor)
    ports: dict[Key, Port] = {(port.name,): port for port in _SETTINGS}
    kept: list[Row] = []
    for row in rows:
        if isinstance(row, Entry) and (port := ports.get(row.key)):
            slot = Slot(editor, row.key, {FILE: data.get(port.name)}, {FILE: port.default})
            write = functools.partial(lambda slot, value: slot.write(value or None), slot)
            actions = (Action("Edit the File", lambda: _edit_theme(editor)),) * bool(port.asset)
            kept.append(slot.entry(port.name, port, write=write, actions=actions))
        elif not (isinstance(row, Entry) and row.key in (("colors",), ("styles",))):
            kept.append(row)
    return [*kept, *_color_rows(editor, theme), *_class_rows(editor, theme)]


def _edit_theme(editor: GraphEditor) -> None:
    unit = editor.project.unit(editor.document.path)
    read = editor.project.workspace.read.get(unit.path, ())
    if file := next((each for each in read if each.name.lower().endswith(SUFFIX)), None):
        cast("StudioWindow", editor.window()).tabs.open_script(file)
    else:
        editor.say(f"It has no theme yet. That is a file whose name ends in {SUFFIX}.")


def _is_of_children(row: Row) -> bool:
    return row == Heading("Children") or (isinstance(row, Entry) and row.key[0] == "children")


def _anchor_rows(editor: GraphEditor, tables: StyleTables, boxes: Sequence[Box]) -> Iterator[Row]:
    """They need the widgets' places, which only the Layout page knows."""
    if (page := cast("ScreenPage | None", editor.page)) is None:
        return
    in_force = [{**a, **b} for a, b in zip(tables.under, tables.written.values(), strict=True)]
    for axis, label in enumerate(("anchor x", "anchor y")):
        choice = Choice((SIDES[axis], CENTER, SIDES[axis + 2], BOTH))
        values = tuple(anchor_of(keys, axis) for keys in in_force)
        doc = "The part of its parent that it follows. It stays where it is."
        write = functools.partial(page.anchor, [box.name for box in boxes], axis)
        yield Entry((label,), label, Port(label, choice, doc=doc), values, write)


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
        return sorted(theme.classes.keys() - implied - {ROOT, EVERY})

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

        apply_edit(editor, f"Set {name}", change)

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
        apply_edit(editor, f"Remove {name}", lambda edit: put_key(edit, (), ("styles", name), None))

    def add(name: str) -> None:
        apply_edit(editor, "Add Class", lambda edit: _add_class(edit, name, {}))

    def rename(name: str) -> None:
        cast("StudioWindow", editor.window()).refactoring.renames.rename_style(name)

    yield Heading("Classes")
    yield from [Note("Name a new class, or pick one of the theme's to change it here.")] * (not own)
    for name, table in own.items():
        renaming = Action(f"Rename {name}…", functools.partial(rename, name), "font")
        removal = Action(f"Remove {name}", functools.partial(remove, name), "close")
        yield Heading(name, (renaming, removal))
        under = [plain_keys() | dict(theme.classes.get(name, {}))]
        tables = StyleTables(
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

    apply_edit(editor, "Make Class", change)


def _add_class(edit: Edit, name: str, keys: Mapping[str, Any]) -> None:
    if edit.get(("styles", name)) is not None:
        raise EditError(f"there is already a class {name!r}.")
    edit.set(("styles", name), tomlrt.Table.section(dict(keys)))
