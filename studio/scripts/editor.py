"""One open script."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from .script import Script


class ScriptEditor(QPlainTextEdit):
    """A tab."""

    def __init__(self, script: Script) -> None:
        super().__init__()
        self.script = script
        self.setDocument(script.buffer)

    def go_to(self, line: int) -> None:
        """Puts the cursor on a line."""
        self.setTextCursor(QTextCursor(self.document().findBlockByNumber(line - 1)))
