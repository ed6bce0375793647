"""The widgets that edit one value. `FIELDS` chooses among them by the port's type."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QComboBox,
    QHBoxLayout,
    QPushButton,
    QWidget,
)

from ...compiler.expressions.conversions import choices_of
from ...graphs import EditError
from ...nodes.port_types import BOOL, COLOR, FLOAT, INT, QUAT, STR, VEC2, VEC3, Maybe, PortType
from .. import theme
from ..diagram.values import hex_color, is_number, is_vector, parse_line, toml_line
from .line import Line


class Field(QWidget):
    """Values are as a file writes them, and None is no value."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(self, port_type: PortType | None) -> None:
        super().__init__()
        self.port_type = port_type
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.row.setSpacing(3)
        self.build()

    @classmethod
    def suits(cls, port_type: PortType | None, value: Any) -> bool:
        """Whether it can edit a port of this type, and show this value without loss."""
        raise NotImplementedError

    def build(self) -> None:
        """Adds its widgets to `row`."""
        raise NotImplementedError

    def show_value(self, value: Any) -> None:
        """Shows a value, without emitting `edited`."""
        raise NotImplementedError


class TomlField(Field):
    """Any value at all, as one line of TOML."""

    @classmethod
    def suits(cls, port_type: PortType | None, value: Any) -> bool:
        return True

    def build(self) -> None:
        self.line = Line()
        self.line.entered.connect(self._enter)
        self.row.addWidget(self.line)
        self.setFocusProxy(self.line)

    def show_value(self, value: Any) -> None:
        self.line.show_text(toml_line(value))

    def parse(self, text: str) -> Any:
        """The value that some typing stands for. Raises `EditError`."""
        return parse_line(text)

    def _enter(self, text: str) -> None:
        try:
            value = self.parse(text)
        except EditError as error:
            self.refused.emit(str(error))
        else:
            self.edited.emit(value)


def _number(text: str) -> float:
    """Takes `.5` and `2.` too, which TOML doesn't."""
    try:
        return int(text) if text.strip().lstrip("+-").isdecimal() else float(text)
    except ValueError:
        raise EditError(f"{text[:40]!r} is not a number. Write one such as 2 or -1.5.") from None


class NumberField(TomlField):
    """A number. Typing `{ expr = … }` or a list in it makes the port that instead."""

    @classmethod
    def suits(cls, port_type: PortType | None, value: Any) -> bool:
        return port_type in (INT, FLOAT) and (value is None or is_number(value))

    def parse(self, text: str) -> Any:
        return parse_line(text) if text.strip()[:1] in ("", "{", "[") else _number(text)


class TextField(TomlField):
    """One line of text, with no quotes round it."""

    @classmethod
    def suits(cls, port_type: PortType | None, value: Any) -> bool:
        is_line = isinstance(value, str) and value.isprintable()
        return port_type == STR and (value is None or is_line)

    def show_value(self, value: Any) -> None:
        self.line.show_text(value or "")

    def parse(self, text: str) -> Any:
        return text


class ColorField(TomlField):
    """A swatch that opens a picker, beside `#rrggbb` or linear numbers."""

    @classmethod
    def suits(cls, port_type: PortType | None, value: Any) -> bool:
        return port_type == COLOR and (value is None or hex_color(value) is not None)

    def build(self) -> None:
        self.swatch = QPushButton()
        self.swatch.setFixedSize(34, 22)
        self.swatch.clicked.connect(self._pick)
        self.row.addWidget(self.swatch)
        super().build()

    def show_value(self, value: Any) -> None:
        self._color = theme.hex_to_color(hex_color(value) or "#000000")
        self.swatch.setStyleSheet(f"background: {self._color.name()}; border: 1px solid gray")
        self.line.show_text(value if isinstance(value, str) else toml_line(value))

    def parse(self, text: str) -> Any:
        if text.strip()[:1] in ("", "{", "[", '"'):
            return parse_line(text)
        if color := hex_color("#" + text.strip().removeprefix("#")):
            return color
        raise EditError(f"{text[:40]!r} is not a colour. Write #rrggbb, or linear [r, g, b].")

    def _pick(self) -> None:
        option = QColorDialog.ColorDialogOption.ShowAlphaChannel
        if (color := QColorDialog.getColor(self._color, self, "Colour", option)).isValid():
            self.edited.emit(color.name() + f"{color.alpha():02x}" * (color.alpha() < 255))


class VectorField(Field):
    """A number for each axis. A rotation is three angles, in degrees."""

    @classmethod
    def suits(cls, port_type: PortType | None, value: Any) -> bool:
        length = 2 if port_type == VEC2 else 3
        return port_type in (VEC2, VEC3, QUAT) and (value is None or is_vector(value, length))

    def build(self) -> None:
        self.lines = [Line() for _ in range(2 if self.port_type == VEC2 else 3)]
        for axis, line in zip("xyz", self.lines, strict=False):
            line.setPlaceholderText(axis)
            line.entered.connect(self._enter)
            self.row.addWidget(line)
        self.setFocusProxy(self.lines[0])

    def show_value(self, value: Any) -> None:
        for index, line in enumerate(self.lines):
            line.show_text(toml_line(value[index]) if value else "")

    def _enter(self) -> None:
        try:
            value = [_number(line.text() or "0") for line in self.lines]
        except EditError as error:
            self.refused.emit(str(error))
        else:
            self.edited.emit(value)


class BoolField(Field):
    """A tick box."""

    @classmethod
    def suits(cls, port_type: PortType | None, value: Any) -> bool:
        return port_type == BOOL and (value is None or isinstance(value, bool))

    def build(self) -> None:
        self.box = QCheckBox()
        self.box.clicked.connect(lambda: self.edited.emit(self.box.isChecked()))
        self.row.addWidget(self.box)
        self.setFocusProxy(self.box)

    def show_value(self, value: Any) -> None:
        self.box.setChecked(bool(value))


class _Choices(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the form must not change a value


class ChoiceField(Field):
    """One of a `Literal`'s texts, or of an enum's members."""

    @classmethod
    def suits(cls, port_type: PortType | None, value: Any) -> bool:
        choices = list(choices_of(port_type)) if port_type else []
        return bool(choices) and (value is None or value in choices)

    def build(self) -> None:
        self.choices = _Choices()
        self.choices.setMinimumWidth(40)
        self.choices.addItems(list(choices_of(self.port_type or STR)))
        self.choices.textActivated.connect(lambda text: self.edited.emit(text))
        self.row.addWidget(self.choices)
        self.setFocusProxy(self.choices)

    def show_value(self, value: Any) -> None:
        self.choices.setCurrentIndex(self.choices.findText(value or ""))


# The first that suits is used.
FIELDS: list[type[Field]] = [
    *(NumberField, BoolField, TextField, ChoiceField, VectorField, ColorField),
    TomlField,
]


def bare(port_type: PortType | None) -> PortType | None:
    """A field treats `float | None` as `float`: leaving it blank is None."""
    return port_type.item if isinstance(port_type, Maybe) else port_type
