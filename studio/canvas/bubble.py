"""A message beside the pointer."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from .. import theme

_WIDEST, _SHOWN_MS = 380, 5_000


class Bubble(QLabel):
    """It goes by itself after a while."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setStyleSheet(
            f"background: {theme.SEAM}; border: 1px solid {theme.ERROR};"
            "border-radius: 4px; padding: 6px"
        )
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, at: QPoint) -> None:
        """Shows some text below a point, or above it if there is no room. Blank text hides it."""
        self.setText(text)
        self.setVisible(bool(text))
        width = min(_WIDEST, self.fontMetrics().horizontalAdvance(text) + 30)
        self.resize(width, self.heightForWidth(width))
        room = self._over.size() - self.size()
        y = at.y() + 20 if at.y() + 20 <= room.height() else at.y() - 12 - self.height()
        self.move(max(0, min(at.x() + 12, room.width())), max(0, min(y, room.height())))
        self.raise_()
        self._timer.start()
