"""Turns rows into widgets."""

import functools
from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractButton,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ...nodes.ports import Port
from ..icons import icon_button
from ..plain_text import caption, label, tooltip
from .fields import Field, TomlField, built_in_field
from .line import mark_faulty
from .number_line import spelled
from .rows import Action, Buttons, Entry, Heading, Key, Row, TypeIn
from .widgets import Widgets

_LABEL_WIDTH, _ITEM_WIDTH, _BUTTON_WIDTH = 94, 18, 20
_TOP = Qt.AlignmentFlag.AlignTop


class Form(QWidget):
    """The widgets for some rows. It takes new values in place, so the focus stays where it is."""

    edited = Signal(object, object)  # an entry, and its new value
    dragged = Signal(object, object)
    cancelled = Signal()
    toml_requested = Signal(object)  # an entry's key
    typing_requested = Signal(object)

    def __init__(
        self,
        rows: Sequence[Row],
        as_toml: Collection[Key],
        widgets: Widgets,
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self.fields: dict[Key, Field] = {}
        self.buttons: dict[str | Key, QAbstractButton] = {}
        self._labels: dict[Key, QLabel] = {}
        self._ends: dict[Key, int] = {}  # where each entry ends in the column
        self._marked: list[QLineEdit] = []
        self.refusal = label(look="error", wrap=True)
        self.refusal.setParent(self)
        self._rows, self._widgets = list(rows), widgets
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(10, 4, 4, 10)
        self._column.setSpacing(3)
        for index, row in enumerate(rows):
            if isinstance(row, Entry):
                self._add_entry(index, row, widgets.field_class(row, as_toml))
                self._ends[row.key] = self._column.count()
            elif isinstance(row, Heading):
                self._add_heading(index, row)
            elif isinstance(row, Buttons):
                self._add_buttons(index, row)
            else:
                text = label(row.text, row.look, wrap=True)
                text.setContentsMargins(0, 0, 0, 6)
                self._column.addWidget(text)
        self._column.addStretch(1)
        self.show_values(rows)

    def can_show(self, rows: Sequence[Row], as_toml: Collection[Key]) -> bool:
        """Whether some rows differ from its own only in their values."""
        return list(rows) == self._rows and all(
            type(self.fields[row.key]) is self._widgets.field_class(row, as_toml)
            for row in rows
            if isinstance(row, Entry)
        )

    def show_values(self, rows: Sequence[Row]) -> None:
        """A value that the file doesn't give has a dimmer label, and a mixed one a slanted."""
        self._rows = list(rows)
        self._forget_refusal()
        for entry in (row for row in rows if isinstance(row, Entry)):
            self._show_entry(entry)

    def follow_values(self, rows: Sequence[Row]) -> None:
        """For values that change by themselves. It keeps a refusal, and what is being typed."""
        focus = self.window().focusWidget()
        is_typing = isinstance(focus, QLineEdit) and (focus.isModified() or focus.hasSelectedText())
        for index, (old, new) in enumerate(zip(self._rows, rows, strict=True)):
            if not (isinstance(old, Entry) and isinstance(new, Entry)) or old.values == new.values:
                continue
            if not (is_typing and focus and self.fields[new.key].isAncestorOf(focus)):
                self._rows[index] = new
                self._show_entry(new)

    def _show_entry(self, entry: Entry) -> None:
        field, name = self.fields[entry.key], self._labels[entry.key]
        self._widgets.guarded(type(field), functools.partial(field._show_entry, entry))
        look = "mixed" if entry.is_mixed else ""
        look += "" if entry.is_written and not entry.is_item else " unwritten"
        if name.property("look") != look:
            name.setProperty("look", look)
            if name.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
                name.style().polish(name)

    def refuse(self, key: Key, reason: str) -> None:
        """Marks a field, and says below it why its input can't be taken."""
        self._forget_refusal()
        lines = self.fields[key].findChildren(QLineEdit)
        self._marked = [line for line in lines if line.hasFocus()] or lines
        for line in self._marked:
            mark_faulty(line, True)
        self.refusal.setText(reason)
        self._column.insertWidget(self._ends[key], self.refusal)
        self.refusal.show()

    def _forget_refusal(self) -> None:
        while self._marked:
            mark_faulty(self._marked.pop(), False)
        self.refusal.clear()
        self.refusal.hide()
        self._column.removeWidget(self.refusal)

    def _add_heading(self, index: int, heading: Heading) -> None:
        line = QHBoxLayout()
        line.setContentsMargins(0, 8 if heading.look == "heading" else 4, 0, 1)
        line.addWidget(label(heading.text, heading.look, wrap=True), 1)
        for action in heading.actions:
            line.addWidget(self._button(index, action, action.name))
        self._column.addLayout(line)

    def _add_buttons(self, index: int, row: Buttons) -> None:
        grid = QGridLayout()
        grid.setContentsMargins(0, 3, 6, 0)
        for number, action in enumerate(row.actions):
            button = self.buttons[action.name] = QPushButton(caption(action.name))
            button.setObjectName("narrow")
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setToolTip(tooltip(action.name))
            button.clicked.connect(lambda _=False, action=action: self._run(index, action))
            grid.addWidget(button, *divmod(number, 2))
        self._column.addLayout(grid)

    def _add_entry(self, index: int, entry: Entry, field_class: type[Field]) -> None:
        key, width = entry.key, _ITEM_WIDTH if entry.is_item else _LABEL_WIDTH
        field = self._widgets.guarded(field_class, lambda: field_class(entry))
        field = self.fields[key] = field or built_in_field(entry)(entry)
        field.edited.connect(lambda value: self.edited.emit(self._rows[index], value))
        field.dragged.connect(lambda value: self.dragged.emit(self._rows[index], value))
        field._cancelled.connect(self.cancelled)
        field.refused.connect(lambda reason: self.refuse(key, reason))
        name = self._labels[key] = label()
        name.setFixedSize(width, 24)
        name.setText(
            name.fontMetrics().elidedText(entry.label, Qt.TextElideMode.ElideRight, width - 2)
        )
        name.setToolTip(_help(entry.port))
        field.setAccessibleName(entry.label)
        line = QHBoxLayout()
        line.setContentsMargins(0, 9 * entry.starts_group, 0, 0)
        line.addWidget(name, 0, _TOP)
        if field._IS_WIDE:
            line.addStretch(1)
        else:
            line.addWidget(field, 1)
        for action in (each for each in entry.actions if each.icon):
            line.addWidget(self._button(index, action, (*key, action.name)))
        if entry.actions or entry.scope:
            line.addWidget(self._menu_button(index, entry), 0, _TOP)
        else:
            line.addSpacing(_BUTTON_WIDTH + self._column.spacing())
        self._column.addLayout(line)
        if field._IS_WIDE:
            self._column.addWidget(field)

    def _button(self, index: int, action: Action, key: str | Key) -> QToolButton:
        is_shape = action.icon.isascii()
        button = self.buttons[key] = icon_button(action.icon if is_shape else "add")
        if not is_shape:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            button.setText(action.icon)
        button.setToolTip(tooltip(action.name))
        button.clicked.connect(lambda: self._run(index, action))
        return button

    def _menu_button(self, index: int, entry: Entry) -> QToolButton:
        button = self.buttons[entry.key] = icon_button("more")
        button.setFixedHeight(24)
        menu = QMenu(button)
        for action in (each for each in entry.actions if not each.icon):
            menu.addAction(action.name, lambda action=action: self._run(index, action))
        field = self.fields[entry.key]
        if type(field) is not TomlField and field._IS_VALUE and not entry.starts_group:
            menu.addAction("Type as TOML", lambda: self.toml_requested.emit(entry.key))
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return button

    def _run(self, index: int, action: Action) -> None:
        """Runs the row's present action, since the one from before holds old values."""
        if (focus := self.focusWidget()) and focus.hasFocus():
            focus.clearFocus()  # which enters what is half typed
            focus.setFocus()
        row = self._rows[index]
        if isinstance(row, Entry | Heading | Buttons) and not self.isHidden():
            result = row.actions[row.actions.index(action)].run()
            if isinstance(result, TypeIn):
                self.typing_requested.emit(result.key)


def _help(port: Port) -> str:
    bounds = f", {spelled(port.range)}" if port.range else ""
    return tooltip(f"{port.name}: {port.type}{bounds}", port.doc)
