"""A note that floats over the foot of the canvas."""

from PySide6.QtCore import QEvent, QObject, QRect, Qt, Signal
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QHBoxLayout, QTextEdit, QVBoxLayout, QWidget

from .. import theme
from ..icons import icon_button
from ..plain_text import Elided

_WIDTH, _MARGIN = 440, 8
_TALLEST = 0.4  # of its parent


class Card(QFrame):
    """It takes no room from the canvas, which would move under the click that brought it."""

    closed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("search")
        self.subject = QRect()  # in its parent. It goes to the top rather than cover that
        self.ceiling = 0
        self.title, self.body = Elided(), QTextEdit(readOnly=True)
        self.body.setFrameShape(QFrame.Shape.NoFrame)
        self.body.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.body.setStyleSheet("QTextEdit { background: transparent }")
        self.body.document().setDocumentMargin(0)
        self.close_button = icon_button("close")
        self.close_button.clicked.connect(self.closed)
        top, column = QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.title, 1)
        top.addWidget(self.close_button)
        column.setContentsMargins(10, 3, 4, 6)
        column.setSpacing(0)
        column.addLayout(top)
        column.addWidget(self.body)
        parent.installEventFilter(self)
        self.hide()

    def tell(self, title: str, text: str, more: str = "", color: str = theme.TEXT) -> None:
        """`more` follows the text, and is fainter."""
        self.title.show_text(title, "heading")
        self.body.clear()
        cursor, look = QTextCursor(self.body.document()), QTextCharFormat()
        for part, shade in ((text, color), (more and f"\n{more}", theme.DIM)):
            look.setForeground(QColor(shade))
            cursor.insertText(part, look)
        self.body.moveCursor(QTextCursor.MoveOperation.Start)
        self._place()
        self.show()
        self.raise_()

    def fade(self) -> None:
        """Shows that what it says is about to be replaced."""
        self.title.show_text(self.title.text(), "dim")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        if room := self.parentWidget():
            width, measured = min(_WIDTH, room.width() - 2 * _MARGIN), self.body.document().clone()
            measured.setTextWidth(width - 16)
            tallest = max(40, round(room.height() * _TALLEST))
            self.body.setFixedHeight(min(round(measured.size().height()) + 2, tallest))
            self.resize(width, self.body.height() + 31)
            self.move(_MARGIN, room.height() - self.height() - _MARGIN)
            if self.geometry().intersects(self.subject):
                self.move(_MARGIN, self.ceiling + _MARGIN)
