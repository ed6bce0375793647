"""The Python that the graph in front compiles to."""

import re
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QShowEvent, QTextCharFormat, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from .. import theme
from ..open_project import OpenProject
from ..tabs import Tabs
from .code_colors import CodeColors


class CodeView(QPlainTextEdit):
    """It marks the selected nodes' lines, and a click selects a line's node.

    It does no work while it is hidden.
    """

    def __init__(self, project: OpenProject, tabs: Tabs) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self._project, self._tabs = project, tabs
        self._path: Path | None = None
        self._lines: dict[int, str] = {}  # the node of each line, from 1
        self._selection: list[str] = []
        self._place = 0, 0  # where it was scrolled to when it last had code
        self.setFont(theme.font(11, fixed=True))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.document().setDocumentMargin(8)
        self._colors = CodeColors(self)
        project.settled.connect(self._refresh)
        tabs.currentChanged.connect(self._refresh)
        tabs.shown.connect(self._mark_selection)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        editor, cursor = self._tabs.editor, self.textCursor()
        if editor and event.button() == Qt.MouseButton.LeftButton and not cursor.hasSelection():
            node = self._lines.get(cursor.blockNumber() + 1)
            if node is not None and node in editor.diagram.boxes:
                editor.go_to(node)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        path = self._tabs.editor.document.path if self._tabs.editor else None
        unit = self._project.shipped_unit(path) if path else None
        code, lines = (unit.code, unit.lines) if unit else ("", {})
        # A render subgraph is flattened, so its lines belong to paths such as `bloom/blur`.
        # A material's may belong to one output, such as `outputs.color`.
        self._lines = {line: re.split("[/.]", node)[0] for line, node in lines.items()}
        self.setPlaceholderText("There is no code while the graph has errors." if path else "")
        across, down = self.horizontalScrollBar(), self.verticalScrollBar()
        if path != self._path:
            self._place, self._selection = (0, 0), []
        elif not self.document().isEmpty():
            self._place = across.value(), down.value()
        if code != self.toPlainText():
            self._colors.show(code)
            down.setValue(self._place[1])
            across.setValue(self._place[0])
        self._path = path
        self._mark_selection()

    def _mark_selection(self) -> None:
        editor = self._tabs.editor
        if not (self.isVisible() and editor and editor.document.path == self._path):
            self.setExtraSelections([])
            return
        selection = editor.canvas.selection()
        chosen = set(selection)
        numbers = sorted(line - 1 for line, node in self._lines.items() if node in chosen)
        self.setExtraSelections([self._mark(number) for number in numbers])
        if selection != self._selection and numbers:
            top, rows = self.verticalScrollBar().value(), self.verticalScrollBar().pageStep()
            if not any(top <= number < top + rows for number in numbers):
                # A node's last line is its work; earlier ones only set it up.
                self.verticalScrollBar().setValue(numbers[-1] - rows // 2)
        self._selection = selection

    def _mark(self, number: int) -> QTextEdit.ExtraSelection:
        look = QTextCharFormat()
        look.setBackground(QColor(theme.SELECTION).darker(120))
        look.setProperty(QTextFormat.Property.FullWidthSelection, True)
        mark = QTextEdit.ExtraSelection()
        mark.cursor, mark.format = QTextCursor(self.document().findBlockByNumber(number)), look
        return mark
