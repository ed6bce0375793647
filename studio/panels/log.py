"""What the game prints."""

from PySide6.QtWidgets import QPlainTextEdit

from .. import theme

MAX_LINES = 5_000


class Log(QPlainTextEdit):
    """It keeps the last lines."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, maximumBlockCount=MAX_LINES)
        self.setFont(theme.font(11, fixed=True))
        self.setPlaceholderText("What the game prints appears here.")

    def add(self, text: str) -> None:
        """Adds a line or more."""
        self.appendPlainText(text.removesuffix("\n"))
