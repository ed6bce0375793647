"""Colours."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QPushButton

from ....graphs import EditError
from ....nodes.port_types import COLOR
from ....nodes.ports import Port
from ....runtime.maths import srgb_to_linear
from ... import theme
from ...diagram.values import hex_color, toml_line
from .text import TomlField


class ColorField(TomlField):
    """A swatch that opens a picker, beside `#rrggbb` or linear numbers."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return port.type == COLOR and (value is None or hex_color(value) is not None)

    def build(self) -> None:
        self._value: Any = None
        self.swatch = QPushButton()
        self.swatch.setFixedSize(30, 22)
        self.swatch.clicked.connect(self._pick)
        self.row.addWidget(self.swatch)
        super().build()

    def show_value(self, value: Any) -> None:
        self._value = value
        color = _shown(value).name() if value else "transparent"
        self.swatch.setStyleSheet(f"QPushButton {{ background: {color}; border: 1px solid gray }}")
        super().show_value(value)

    def text_of(self, value: Any) -> str:
        return value if isinstance(value, str) else toml_line(value)

    def parse(self, text: str) -> Any:
        if text.strip()[:1] in ("", "{", "[", '"', "="):
            return super().parse(text)
        if color := hex_color("#" + text.strip().removeprefix("#")):
            return color
        raise EditError(f"{text[:40]!r} is not a colour. Write #rrggbb, or linear [r, g, b].")

    def _pick(self) -> None:
        old = self._value
        dialog = QColorDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setOption(QColorDialog.ColorDialogOption.ShowAlphaChannel)
        dialog.setCurrentColor(_shown(old))
        dialog.currentColorChanged.connect(lambda color: self.dragged.emit(picked(old, color)))
        dialog.colorSelected.connect(lambda color: self._finish(old, picked(old, color)))
        dialog.rejected.connect(self._cancelled)
        dialog.open()

    def _finish(self, old: Any, new: Any) -> None:
        if new == old:
            self._cancelled.emit()
        else:
            self.edited.emit(new)


def picked(old: Any, color: QColor) -> Any:
    """A picker's colour, written as the old one is. What the picker didn't change is exact."""
    was, now = _bytes(_shown(old)), _bytes(color)
    if old is not None and was == now:
        return old
    if not isinstance(old, list):
        return "#" + (now if now[3] < 255 else now[:3]).hex()
    new = [*(srgb_to_linear(each / 255) * _brightness(old) for each in now[:3]), now[3] / 255]
    kept = [*old, 1.0][:4]
    parts = [kept[i] if was[i] == now[i] else float(f"{new[i]:.4g}") for i in range(4)]
    return parts if len(old) == 4 or now[3] < 255 else parts[:3]


def _bytes(color: QColor) -> bytes:
    return bytes([color.red(), color.green(), color.blue(), color.alpha()])


def _brightness(linear: list[float]) -> float:
    return max(1.0, *linear[:3])


def _shown(value: Any) -> QColor:
    """A colour that is brighter than white is shown dimmed, and so keeps its hue."""
    if isinstance(value, list):
        value = [*(each / _brightness(value) for each in value[:3]), *value[3:]]
    return theme.hex_to_color(hex_color(value) or "#000000")
