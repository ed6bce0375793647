"""Lets the arrow keys move through a list while the cursor stays in its search field."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLineEdit

_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class _Steering(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in _KEYS:
            if view := self.parent():
                QApplication.sendEvent(view, event)
            return True
        return False


def steer(field: QLineEdit, view: QAbstractItemView) -> None:
    """Hands a field's up and down keys to a list."""
    field.installEventFilter(_Steering(view))
