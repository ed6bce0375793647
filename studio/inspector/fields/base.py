"""What every widget of the inspector is, ours and a node pack's alike."""

import dataclasses
from typing import Any, ClassVar

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QAbstractSlider, QAbstractSpinBox, QComboBox, QHBoxLayout, QWidget

from ....nodes.port_types import Maybe, PortType
from ....nodes.ports import Port
from ..rows import Entry

MIXED = "mixed"


class Field(QWidget):
    """Edits one port's value. Values are as a graph file writes them, and None is no value.

    Attributes:
        port: Has the port's `name`, `type`, `unit` and `range`.
        row: The layout that `build` adds widgets to.
        edited: Emit it with a new value, which is one step of undo.
        dragged: Emit it with each value on the way to `edited`. They share its step.
        refused: Emit it with the reason why some input can't be taken.
    """

    edited = Signal(object)
    dragged = Signal(object)
    refused = Signal(str)
    _cancelled = Signal()  # the drag
    _IS_WIDE: ClassVar = False  # it goes under its label
    _IS_VALUE: ClassVar = True

    def __init__(self, entry: Entry) -> None:
        super().__init__()
        self._entry = entry
        self.port = bare_port(entry.port)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.row.setSpacing(3)
        self.build()
        for child in self.findChildren(QWidget):
            if isinstance(child, QComboBox | QAbstractSpinBox | QAbstractSlider):
                is_scroll_bar = child.inherits("QScrollBar")
                if not is_scroll_bar:
                    child.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
                    child.installEventFilter(self)

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        """Whether it can edit this port, and show this value without loss."""
        return False

    def build(self) -> None:
        """Adds its widgets to `row`."""
        raise NotImplementedError("it needs a `build` method")

    def show_value(self, value: Any) -> None:
        """Shows a value. Nothing that it emits meanwhile counts as an edit."""
        raise NotImplementedError("it needs a `show_value` method")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel scrolls the form, and never changes a value."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _show_entry(self, entry: Entry) -> None:
        self._entry = entry
        was_blocked = self.blockSignals(True)
        try:
            if entry.is_mixed:
                self._show_mixed(entry.values)
            else:
                self.show_value(entry.values[0])
        finally:
            self.blockSignals(was_blocked)

    def _show_mixed(self, values: tuple[Any, ...]) -> None:
        self.show_value(values[0])


def bare(port_type: PortType) -> PortType:
    """A field treats `float | None` as `float`: leaving it blank is None."""
    return port_type.item if isinstance(port_type, Maybe) else port_type


def bare_port(port: Port) -> Port:
    """A port as a field sees it."""
    return dataclasses.replace(port, type=bare(port.type))
