"""One open script."""

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ..open_project import OpenProject
from ..plain_text import label
from . import typing_aids
from .faults import shader_faults, syntax_faults
from .find_bar import FindBar
from .script import Script
from .text_area import TextArea

PAUSE_MS = 350  # so that a line isn't marked while it is being typed


class ScriptEditor(QWidget):
    """A tab. Only what is saved reaches the catalog and the game."""

    edited = Signal()

    def __init__(self, project: OpenProject, script: Script) -> None:
        super().__init__()
        self._project, self.script = project, script
        self.area = TextArea(script)
        self.find_bar = FindBar(self.area)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        self.notice = label(look="dim", wrap=True)
        self.notice.setMargin(6)
        self.notice.setAutoFillBackground(True)
        column.addWidget(self.notice)
        self._lock()
        column.addWidget(self.find_bar)
        column.addWidget(self.area)
        self.setFocusProxy(self.area)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self.refresh)
        self.area.textChanged.connect(self._pause.start)
        self.area.textChanged.connect(self.edited)
        for widget in (self.area, self.find_bar.line):
            widget.installEventFilter(self)

    def refresh(self) -> None:
        """Marks the faults of the text as it is, and those that the saved file had."""
        self._lock()
        path, text = self.script.path, self.script.text
        faults = syntax_faults(path, text)
        if not faults:
            faults = [*self._project.problems_of_script(path)]
            faults += shader_faults(path, text, self._project.run_faults)
        self.area.show_faults(faults)

    def toggle_comment(self) -> None:
        """Of the selected lines."""
        if not self.area.isReadOnly():
            typing_aids.toggle_comment(self.area.textCursor(), self.area.language)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes Find from the menus, where it looks for nodes."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Find):
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self.find_bar.open()
            return True
        return False

    def _lock(self) -> None:
        script, reason = self.script, ""
        graph = self._project.documents.get(script.path)
        if script.read_only:
            reason = f"Read-only, as it is not the project's own: {script.path}"
        elif graph and graph.modified and not script.modified:
            reason = "Read-only, as the graph's tab has unsaved edits. Save or undo those first."
        if self.area.isReadOnly() != bool(reason):
            self.area.setReadOnly(bool(reason))
        self.notice.setText(reason)
        self.notice.setVisible(bool(reason))
