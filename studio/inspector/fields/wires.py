"""Ports that hold no value of their own."""

from typing import Any

from PySide6.QtWidgets import QPushButton, QSizePolicy

from ....graphs.model import split_reference
from ....nodes.ports import Port
from ... import theme
from ...icons import icon_button
from ...plain_text import caption, label
from .base import MIXED, Field


class WireField(Field):
    """The far end of a wire, which a click goes to, and a button that removes the wire."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        if not isinstance(value, dict):
            return value is None
        return len(value) == 1 and isinstance(value.get("from", value.get("to")), str)

    def build(self) -> None:
        self._far_end = ""
        self.link = QPushButton()
        self.link.setToolTip("Go to it")
        self.link.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.link.setStyleSheet(
            f"QPushButton {{ text-align: left; padding: 4px 6px; color: {theme.ACCENT} }}"
            f"QPushButton:disabled {{ background: transparent; color: {theme.FAINT} }}"
        )
        self.link.clicked.connect(self._go)
        self.cut = icon_button("close")
        self.cut.setToolTip("Disconnect")
        self.cut.clicked.connect(lambda: self.edited.emit(None))
        self.row.addWidget(self.link, 1)
        self.row.addWidget(self.cut)

    def show_value(self, value: Any) -> None:
        if value is None:
            self._show("", "not wired")
        elif "from" in value:
            self._show(split_reference(value["from"])[0], f"← {value['from']}")
        else:
            self._show(value["to"], f"→ {value['to']}")
        self.cut.setVisible(value is not None)

    def _show_mixed(self, values: tuple[Any, ...]) -> None:
        self._show("", MIXED)

    def _show(self, far_end: str, text: str) -> None:
        self._far_end = far_end
        self.link.setText(caption(text))
        self.link.setEnabled(bool(far_end))

    def _go(self) -> None:
        if self._entry.go_to:
            self._entry.go_to(self._far_end)


class ChildField(WireField):
    """One of a node's children."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return isinstance(value, str)

    def show_value(self, value: Any) -> None:
        self._show(value, value)


class OutputField(Field):
    """The name of an output's type."""

    _IS_VALUE = False

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return True

    def build(self) -> None:
        self._text = label(wrap=True)
        color = theme.type_color(self.port.type).name()
        self._text.setStyleSheet(f"QLabel {{ color: {color}; padding-left: 3px }}")
        self.row.addWidget(self._text)

    def show_value(self, value: Any) -> None:
        self._text.setText(value)
