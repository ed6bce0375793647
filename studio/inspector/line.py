"""The line of text that every typed field is made of."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit


def mark_faulty(line: QLineEdit, is_faulty: bool) -> None:
    """Gives or takes a red border."""
    line.setProperty("faulty", is_faulty)
    line.style().polish(line)
    line.update()


class Typing(NamedTuple):
    """Where the user stands in a line."""

    shown: str  # the value that they began from
    text: str
    anchor: int
    cursor: int


class Line(QLineEdit):
    """Reports its text on Enter or on losing the focus, if that has been changed."""

    entered = Signal(str)

    def __init__(self) -> None:
        super().__init__(maxLength=2**30)
        self.setMinimumWidth(30)
        self._shown = ""
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        """Shows a value, unless the user is in the middle of typing another."""
        if text != self._shown or not self.isModified():
            self._shown = text
            if text != self.text():
                self.setText(text)
                self.setCursorPosition(0)

    def typing(self) -> Typing:
        """What another line needs to take this one's place."""
        cursor = self.cursorPosition()
        ends = self.selectionStart() + self.selectionEnd()
        anchor = ends - cursor if self.hasSelectedText() else cursor
        return Typing(
            self._shown, self.text() if self.isModified() else self._shown, anchor, cursor
        )

    def resume(self, typing: Typing) -> None:
        """Goes on with that, unless the value has changed since."""
        if typing.shown == self._shown:
            self.setText(typing.text)
            self.setModified(typing.text != self._shown)
            self.setSelection(typing.anchor, typing.cursor - typing.anchor)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            history = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
            if not self.isModified() and any(map(event.matches, history)):
                return False  # with no typing to take back, they are the document's
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        else:
            super().keyPressEvent(event)

    def _finish(self) -> None:
        self.setModified(False)
        if self.text() != self._shown:
            self.entered.emit(self.text())
