"""Turns rows into widgets."""

from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QMenu, QToolButton, QWidget

from .. import theme
from ..icons import icon_button
from ..plain_text import label, tooltip
from .fields import FIELDS, Field, TomlField, bare
from .rows import Entry, Heading, Note, Row

Key = tuple[str | int, ...]
_LABEL_WIDTH = 96


class Form(QWidget):
    """The widgets for some rows. It takes new values in place, so the focus stays where it is."""

    refused = Signal(str)
    toml_requested = Signal(object)  # an entry's key

    def __init__(self, rows: Sequence[Row], as_toml: Collection[Key]) -> None:
        super().__init__()
        self.fields: dict[Key, Field] = {}
        self.buttons: dict[str | Key, QToolButton] = {}
        self._labels: dict[Key, QLabel] = {}
        self._entries: dict[Key, Entry] = {}
        self._rows, self._classes = list(rows), _field_classes(rows, as_toml)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(10, 4, 4, 10)
        self._grid.setHorizontalSpacing(3)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        for index, row in enumerate(rows):
            if isinstance(row, Entry):
                self._add_entry(index, row)
            elif isinstance(row, Heading):
                self._add_heading(index, row)
            else:
                self._add_note(index, row)
        self._grid.setRowStretch(len(rows), 1)
        self.show_values(rows)

    def can_show(self, rows: Sequence[Row], as_toml: Collection[Key]) -> bool:
        """Whether some rows differ from its own only in their values."""
        return list(rows) == self._rows and _field_classes(rows, as_toml) == self._classes

    def show_values(self, rows: Sequence[Row]) -> None:
        """A value that the file doesn't give has a dimmer label."""
        self._entries = {row.key: row for row in rows if isinstance(row, Entry)}
        for key, entry in self._entries.items():
            self.fields[key].show_value(entry.shown)
            color = theme.DIM if entry.value is None else theme.TEXT
            self._labels[key].setStyleSheet(f"QLabel {{ color: {color} }}")

    def _add_note(self, index: int, note: Note) -> None:
        text = label(note.text, note.look, wrap=True)
        text.setContentsMargins(0, 2, 0, 6)
        self._grid.addWidget(text, index, 0, 1, 3)

    def _add_heading(self, index: int, heading: Heading) -> None:
        title = label(heading.text, "heading", wrap=True)
        title.setContentsMargins(0, 7, 0, 3)
        self._grid.addWidget(title, index, 0, 1, 2)
        if heading.press:
            button = self.buttons[heading.hint] = icon_button(heading.icon)
            button.setToolTip(tooltip(heading.hint))
            button.clicked.connect(lambda: heading.press and heading.press())
            self._grid.addWidget(button, index, 2)

    def _add_entry(self, index: int, entry: Entry) -> None:
        key = entry.key
        name = self._labels[key] = label()
        name.setFixedWidth(_LABEL_WIDTH)
        elide = Qt.TextElideMode.ElideRight
        name.setText(name.fontMetrics().elidedText(entry.label, elide, _LABEL_WIDTH - 4))
        name.setToolTip(tooltip(entry.help or entry.label))
        field = self.fields[key] = self._classes[key](bare(entry.type))
        field.edited.connect(lambda value: self._write(key, value))
        field.refused.connect(self.refused)
        self._grid.addWidget(name, index, 0)
        self._grid.addWidget(field, index, 1)
        if entry.reset:
            button = self.buttons[key] = icon_button("more")
            menu = QMenu(button)
            menu.addAction(entry.reset, lambda: self._write(key, None))
            if type(field) is not TomlField and entry.is_port:
                menu.addAction("Type as TOML", lambda: self.toml_requested.emit(key))
            button.setMenu(menu)
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
            self._grid.addWidget(button, index, 2)

    def _write(self, key: Key, value: Any) -> None:
        self._entries[key].write(value)


def _field_classes(rows: Sequence[Row], as_toml: Collection[Key]) -> dict[Key, type[Field]]:
    return {
        row.key: TomlField
        if row.key in as_toml
        else next(each for each in FIELDS if each.suits(bare(row.type), row.shown))
        for row in rows
        if isinstance(row, Entry)
    }
