"""Writes the values that a drag passes through, as one step of undo."""

from typing import Any

from PySide6.QtCore import QObject, QTimer

from ..graph_editor import GraphEditor
from .rows import Entry

PERIOD_MS = 100  # each write compiles the graph, and reloads a running game


class Drag(QObject):
    """Each value takes the place of the last in the history."""

    def __init__(self, editor: GraphEditor, entry: Entry, parent: QObject) -> None:
        super().__init__(parent)
        self.entry = entry  # as it was before the drag, which is what each write starts from
        self._editor = editor
        self._made: str | None = None  # the text that the last write gave
        self._undivert = editor.page.checkpoint() if editor.page else lambda: None
        self._value: Any = None
        self._timer = QTimer(self, singleShot=True, interval=PERIOD_MS)
        self._timer.timeout.connect(self._write)

    def move(self, value: Any) -> None:
        """Writes a value soon."""
        self._value = value
        if not self._timer.isActive():
            self._timer.start()

    def drop(self, value: Any) -> None:
        """Ends on a value."""
        self._value = value
        self._write()

    def cancel(self) -> None:
        """Ends with the document and its history as they were."""
        self._take_back()
        self._editor.project.recompile()

    def abandon(self) -> None:
        """Ends with the document as it is."""
        self._timer.stop()

    def _write(self) -> None:
        self._take_back()
        document = self._editor.document
        before = document.text
        self.entry.write(self._value)
        self._made = document.text if document.text != before else None

    def _take_back(self) -> None:
        self._timer.stop()
        if self._editor.document.text == self._made:
            self._editor.document.retract()
        self._made = None
        self._undivert()
