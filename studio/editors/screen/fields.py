"""The inspector's widgets for style keys and classes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QMenu, QPushButton, QToolButton

from ....graphs import EditError
from ....nodes.ports import Port
from ....runtime.ui.styles import PROPERTIES, STATES
from ....runtime.ui.styles.values import Wrong, color
from ... import theme
from ...diagram.values import hex_color, is_number, toml_line
from ...inspector.fields import Field, is_computed
from ...inspector.fields.color import picked
from ...inspector.fields.numbers import NumberField
from ...inspector.fields.picking import PickField
from ...inspector.fields.text import TomlField
from ...inspector.number_line import NumberLine, parse_number
from ...inspector.rows import Entry, Member
from ...plain_text import caption
from .style_keys import GROUPS, is_whole

_TOML_STARTS = "{", "[", '"', "="


@dataclass(frozen=True)
class ColorEntry(Entry):
    """Knows the colours that it can name."""

    palette: Mapping[str, Any] = field(default_factory=dict, compare=False)


class LengthField(NumberField):
    """A number to drag, or as it is typed in CSS: `50%`, `auto`, or `8 16` for several sides."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return not is_computed(value)

    def build(self) -> None:
        self._numbers = NumberLine(self.port.range, is_whole=is_whole(self.port.name))
        self._numbers.dragged.connect(self.dragged)
        self._numbers.dropped.connect(self.edited)
        self._numbers.cancelled.connect(self._cancelled)
        self._add_line(self._numbers)

    def show_value(self, value: Any) -> None:
        super().show_value(value if is_number(value) else None)
        if value is None:
            self.line.setPlaceholderText("auto")
        elif not is_number(value):
            self.line.show_text(" ".join(map(str, value if isinstance(value, list) else [value])))

    def parse(self, text: str) -> Any:
        if not text.strip() or text.strip().startswith(_TOML_STARTS):
            return TomlField.parse(self, text)
        parts = [_length(word.rstrip(",")) for word in text.replace(" %", "%").split()]
        return parts if len(parts) > 1 else parts[0]


class StyleColorField(TomlField):
    """A swatch that opens a picker, any way of writing a colour, and the theme's by name."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return not is_computed(value)

    def build(self) -> None:
        self._shown = QColor(Qt.GlobalColor.transparent)
        self.swatch, self.menu = QPushButton(), QMenu(self)
        self.swatch.setFixedSize(22, 22)
        self.swatch.clicked.connect(self._pick)
        self.row.addWidget(self.swatch)
        super().build()
        self.menu.aboutToShow.connect(self._fill_menu)
        self.row.addWidget(_menu_button("▾", self.menu))

    def show_value(self, value: Any) -> None:
        self._shown = self._color_of(value)
        fill = self._shown.name(QColor.NameFormat.HexArgb)
        self.swatch.setStyleSheet(f"QPushButton {{ background: {fill}; border: 1px solid gray }}")
        super().show_value(value)

    def text_of(self, value: Any) -> str:
        return value if isinstance(value, str) else toml_line(value)

    def parse(self, text: str) -> Any:
        text = text.strip()
        if not text or text.startswith(_TOML_STARTS):
            return super().parse(text)
        return f"#{text}" if text not in self._palette and hex_color(f"#{text}") else text

    @property
    def _palette(self) -> Mapping[str, Any]:
        return self._entry.palette if isinstance(self._entry, ColorEntry) else {}

    def _color_of(self, value: Any) -> QColor:
        try:
            return theme.hex_to_color(hex_color(list(color(value, self._palette))) or "#000000")
        except Wrong:
            return QColor(Qt.GlobalColor.transparent)

    def _fill_menu(self) -> None:
        self.menu.clear()
        for name in (*self._palette, "transparent"):
            (swatch := QPixmap(14, 14)).fill(self._color_of(name))
            self.menu.addAction(QIcon(swatch), caption(name), lambda n=name: self.edited.emit(n))

    def _pick(self) -> None:
        dialog, start = QColorDialog(self), QColor(self._shown)
        start.setAlpha(start.alpha() or 255)  # or nothing that is picked would show
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setOption(QColorDialog.ColorDialogOption.ShowAlphaChannel)
        dialog.setCurrentColor(start)
        dialog.currentColorChanged.connect(lambda new: self.dragged.emit(picked(None, new)))
        dialog.colorSelected.connect(lambda new: self.edited.emit(picked(None, new)))
        dialog.rejected.connect(self._cancelled)
        dialog.open()


class ClassesField(PickField):
    """Names with spaces between, which its menu ticks."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return isinstance(value, list) and all(isinstance(n, str) and " " not in n for n in value)

    def build(self) -> None:
        super().build()
        self.line.setCompleter(None)  # pyright: ignore[reportArgumentType]

    def text_of(self, value: Any) -> str:
        return " ".join(value or ())

    def parse(self, text: str) -> Any:
        if text.strip().startswith(_TOML_STARTS):
            return TomlField.parse(self, text)
        return text.replace(",", " ").split() or None

    def _fill_menu(self) -> None:
        self.menu.clear()
        for name in self._names():
            is_in = all(name in value for value in self._entry.values)
            member = Member(name, not is_in)
            action = self.menu.addAction(caption(name), lambda m=member: self.edited.emit(m))
            action.setCheckable(True)
            action.setChecked(is_in)


class NewKeyField(Field):
    """Offers every style key, also for each state. It gives a state, if any, and the key."""

    _IS_VALUE = False

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return True

    def build(self) -> None:
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.row.addWidget(_menu_button("Add a key ▾", self.menu))
        self.row.addStretch()

    def show_value(self, value: Any) -> None:
        pass

    def _fill_menu(self) -> None:
        if self.menu.isEmpty():
            self._list(self.menu, ())
            self.menu.addSeparator()
            for state in STATES:
                self._list(self.menu.addMenu(f"On {state}"), (state,))

    def _list(self, menu: QMenu, state: tuple[str, ...]) -> None:
        for title, keys in GROUPS.items():
            (group := menu.addMenu(title)).setToolTipsVisible(True)
            for key in keys:
                action = group.addAction(key, lambda key=key: self.edited.emit([*state, key]))
                action.setToolTip(PROPERTIES[key].doc)


def _menu_button(text: str, menu: QMenu) -> QToolButton:
    button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setText(text)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setMenu(menu)
    return button


def _length(word: str) -> Any:
    """What is no number is left for the key's own reader to judge."""
    try:
        return parse_number(word.removesuffix("px"))
    except EditError:
        return word
