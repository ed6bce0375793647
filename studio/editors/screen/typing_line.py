"""A line in which a widget's text is typed, over the widget."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from ... import theme

_LEAST_WIDTH, _HEIGHT = 140, 28
_BREAK = "\N{DOWNWARDS ARROW WITH CORNER LEFTWARDS}"


class TypingLine(QLineEdit):
    """Enter or looking away takes the text, and Escape drops it. Shift+Enter breaks a line."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self._take: Callable[[str], object] | None = None
        self.setFont(theme.font(14))
        self.hide()
        self.editingFinished.connect(self.finish)

    def open(self, over: QRectF, text: str, take: Callable[[str], object]) -> None:
        """`take` gets the text, if that has been changed."""
        room, width = self._view.rect(), max(_LEAST_WIDTH, round(over.width()))
        x = max(0, min(round(over.left()), room.width() - width))
        y = max(0, min(round(over.center().y() - _HEIGHT / 2), room.height() - _HEIGHT))
        self.setGeometry(x, y, min(width, room.width()), _HEIGHT)
        self.setText(text.replace("\n", _BREAK))
        self.selectAll()
        self.show()
        self.setFocus()
        self._take = take

    def finish(self) -> None:
        """Closes it."""
        take, self._take = self._take, None
        if self.hasFocus():
            self._view.setFocus()
        self.hide()
        if take and self.isModified():
            take(self.text().replace(_BREAK, "\n"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insert(_BREAK)
        elif is_enter or event.key() == Qt.Key.Key_Escape:
            self._take = self._take if is_enter else None
            self.finish()
        else:
            super().keyPressEvent(event)
        event.accept()
