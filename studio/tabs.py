"""The tabs of open graphs."""

from pathlib import Path

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QTabBar, QTabWidget

from ..compiler.finding import stem_of
from ..graphs import GraphError
from . import saving
from .graph_editor import GraphEditor
from .icons import icon_button, kind_icon
from .open_project import OpenProject
from .plain_text import caption, tell, tooltip
from .scripts.editor import ScriptEditor
from .scripts.script import Script


class Tabs(QTabWidget):
    """Only the graph in front is kept up to date. The signals are those of its editor."""

    shown = Signal()
    refused = Signal(str)
    opened = Signal(str)
    menu_requested = Signal(QPoint)

    def __init__(self, project: OpenProject) -> None:
        super().__init__(movable=True)
        self._project = project
        project.changed.connect(self._refresh)
        self.currentChanged.connect(self._refresh)

    @property
    def editor(self) -> GraphEditor | None:
        """The one in front."""
        widget = self.currentWidget()
        return widget if isinstance(widget, GraphEditor) else None

    def editors(self) -> list[GraphEditor]:
        """All of them, from left to right."""
        widgets = map(self.widget, range(self.count()))
        return [widget for widget in widgets if isinstance(widget, GraphEditor)]

    def open(self, path: Path) -> GraphEditor | None:
        """Brings a graph to the front, or says why it can't be read."""
        try:
            document = self._project.open(path)
        except GraphError as error:
            tell(self, f"{error}\n\nMend the file in a text editor, and open it again.")
            return None
        editor = next((each for each in self.editors() if each.document is document), None)
        if editor is None:
            editor = GraphEditor(self._project, document)
            self._add(editor)
        self.setCurrentWidget(editor)
        editor.setFocus()
        return editor

    def open_script(self, path: Path, line: int | None = None) -> ScriptEditor | None:
        """Brings a text file to the front, or says why it can't be read."""
        editor = ScriptEditor(Script(path))
        self.setCurrentIndex(self.addTab(editor, caption(path.name)))
        if line:
            editor.go_to(line)
        return editor

    def save(self, editors: list[GraphEditor]) -> None:
        """Saves some graphs."""
        for editor in editors:
            saving.save(self, editor.document)
        self._project.recompile()

    def close_editor(self, editor: GraphEditor) -> None:
        """Closes a tab, unless the user keeps it for its unsaved work."""
        editor.setFocus()  # which enters whatever is being typed
        if saving.may_close(self, [editor.document]):
            self.removeTab(self.indexOf(editor))
            self._project.close(editor.document)
            editor.deleteLater()
        else:
            self._project.recompile()

    def _add(self, editor: GraphEditor) -> None:
        editor.shown.connect(self.shown)
        editor.refused.connect(self.refused)
        editor.opened.connect(self.opened)
        index = self.addTab(editor, kind_icon(editor.document.graph.kind), "")
        self.setTabToolTip(index, tooltip(str(editor.document.path)))
        button = icon_button("close")
        button.clicked.connect(lambda: self.close_editor(editor))
        self.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, button)
        self._retitle()

    def _retitle(self) -> None:
        for index, editor in enumerate(self.editors()):
            document = editor.document
            self.setTabText(index, caption(stem_of(document.path)) + " •" * document.modified)

    def _refresh(self) -> None:
        self._retitle()
        if self.editor:
            self.editor.refresh()
        else:
            self.shown.emit()
