"""The Try dock's log."""

from collections.abc import Iterable

from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor

from .. import theme
from ..panels.log import Log

_COLORS = {
    "heard": theme.ACCENT,
    "sent": "#e9a25f",
    "moved": theme.ACTIVE,
    "note": theme.WARNING,
    "error": theme.ERROR,
    "printed": theme.TEXT,
}


class History(Log):
    """Each line has its time, and a colour for what sort of thing happened."""

    def __init__(self) -> None:
        super().__init__()
        self.setPlaceholderText("What happens appears here.")

    def add_lines(self, lines: Iterable[tuple[int | None, str, str]], tick_rate: int) -> None:
        """Stays at the end, unless it has been scrolled away from there."""
        bar, cursor = self.verticalScrollBar(), QTextCursor(self.document())
        is_at_end = bar.value() == bar.maximum()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for tick, role, text in lines:
            if not cursor.atStart():
                cursor.insertBlock()
            time = "" if tick is None else f"{tick / tick_rate:.2f}"
            cursor.insertText(f"{time:>6} ", _colored(theme.FAINT))
            cursor.insertText(text, _colored(_COLORS.get(role, theme.DIM)))
        cursor.endEditBlock()
        if is_at_end:
            bar.setValue(bar.maximum())


def _colored(color: str) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setForeground(QColor(color))
    return look
