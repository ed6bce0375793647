"""The Python that the graph in front compiles to."""

from pathlib import Path

from pygments.lexers.python import PythonLexer
from pygments.token import Token
from PySide6.QtGui import QColor, QShowEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from .. import theme
from ..open_project import OpenProject
from ..tabs import Tabs

MAX_COLORED = 200_000  # characters; colouring more would hold up editing
_COLORS = {
    Token.Comment: "#7d8696",
    Token.Literal.String.Doc: "#7d8696",
    Token.Literal.String: "#a3d48a",
    Token.Literal.Number: "#f0b46a",
    Token.Keyword: "#c49bf5",
    Token.Operator.Word: "#c49bf5",
    Token.Name.Function: "#74b3ff",
    Token.Name.Class: "#f0cf7a",
    Token.Name.Builtin: "#62c9c3",
}


class CodeView(QPlainTextEdit):
    """It does no work while it is hidden."""

    def __init__(self, project: OpenProject, tabs: Tabs) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self._project, self._tabs = project, tabs
        self._path: Path | None = None
        self.setFont(theme.font(11, fixed=True))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.document().setDocumentMargin(8)
        project.settled.connect(self._refresh)
        tabs.currentChanged.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        path = self._tabs.editor.document.path if self._tabs.editor else None
        code = self._project.shipped_code(path) if path else ""
        self.setPlaceholderText("There is no code while the graph has errors." if path else "")
        if code != self.toPlainText():
            scrolled = self.verticalScrollBar().value() if path == self._path else 0
            self._write(code)
            self.verticalScrollBar().setValue(scrolled)
        self._path = path

    def _write(self, code: str) -> None:
        if not code or len(code) > MAX_COLORED:
            self.setPlainText(code)
            return
        self.clear()
        cursor, look = QTextCursor(self.document()), QTextCharFormat()
        cursor.beginEditBlock()
        for token, text in PythonLexer().get_tokens(code):
            color = next((color for kind, color in _COLORS.items() if token in kind), theme.TEXT)
            look.setForeground(QColor(color))
            cursor.insertText(text, look)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
