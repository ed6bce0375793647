"""A box to type in, over something on the canvas."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from .. import theme
from ..canvas.canvas import Canvas
from .completions import Completions

_LEAST_WIDTH, _LEAST_HEIGHT = 110, 24


class TypingBox(QObject):
    """Enter or looking away takes the text, and Escape drops it. Shift+Enter breaks a line."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._take: Callable[[str], object] | None = None
        self._first = ""
        self._entered: Callable[[], object] = lambda: None
        self._escaped = self._entered
        self.line, self.page = QLineEdit(canvas), QPlainTextEdit(canvas)
        self.page.setStyleSheet(f"background: {theme.FIELD}; border: 1px solid {theme.ACCENT}")
        self.completions = Completions(self.line, canvas)
        self._widget: QLineEdit | QPlainTextEdit = self.line
        for widget in (self.line, self.page):
            widget.hide()
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
            widget.installEventFilter(self)
        self.line.editingFinished.connect(self.finish)
        canvas.looked.connect(self.finish)

    def open(
        self,
        over: QRectF,
        text: str,
        take: Callable[[str], object],
        *,
        has_lines: bool = False,
        hint: str = "",
        entered: Callable[[], object] = lambda: None,
        escaped: Callable[[], object] = lambda: None,
    ) -> None:
        """Shows it over a rectangle of the scene. `take` gets the text, if that has changed.

        `entered` or `escaped` is called last, if a key closes it.
        """
        self.finish()
        rect = self._canvas.mapFromScene(over).boundingRect()
        spare = max(0, _LEAST_HEIGHT - rect.height()) // 2
        rect.adjust(0, -spare, max(0, _LEAST_WIDTH - rect.width()), spare)
        self._widget = self.page if has_lines else self.line
        (self.page.setPlainText if has_lines else self.line.setText)(text)
        self.line.setPlaceholderText(hint)
        rect.moveLeft(max(0, min(rect.left(), self._canvas.width() - rect.width())))
        self._widget.setGeometry(rect)
        self._widget.selectAll()
        self._widget.show()
        self._widget.setFocus()
        self._first, self._take = self._text(), take
        self._entered, self._escaped = entered, escaped

    def finish(self) -> None:
        """Takes what has been typed."""
        if take := self._take:
            self.abandon()
            if self._text() != self._first:
                take(self._text())

    def abandon(self) -> None:
        """Closes it."""
        self._take = None
        self.completions.withdraw()
        if self._widget.hasFocus():
            self._canvas.setFocus()
        self._widget.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.finish()
        elif isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
            is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            if event.type() == QEvent.Type.ShortcutOverride:
                if event.matches(QKeySequence.StandardKey.Save):
                    self.finish()
                elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Up, Qt.Key.Key_Down):
                    event.accept()  # these are the canvas's shortcuts too
            elif self.completions.takes(event.key()):
                return True
            elif event.key() == Qt.Key.Key_Escape:
                self.abandon()
                self._canvas.bubble.hide()
                self._escaped()
                return True
            elif event.key() == Qt.Key.Key_Tab or (
                is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            ):
                self.finish()
                if not self._take:  # or the text was refused, and is open again
                    self._entered()
                return True
        return False

    def _text(self) -> str:
        return self.page.toPlainText() if self._widget is self.page else self.line.text()
