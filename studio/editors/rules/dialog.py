"""The window that has a rules graph's text above, and a trial of it below."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QSplitter, QVBoxLayout

from ....compiler.finding import stem_of
from ...graph_editor import GraphEditor
from .text_page import TextPage
from .trying import Trying


class RulesDialog(QDialog):
    """It stays beside the canvas. Closing only hides it, so typing is kept as long as the tab."""

    def __init__(self, editor: GraphEditor) -> None:
        super().__init__(editor)
        self.text, self.trying = TextPage(editor), Trying(editor)
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        halves.addWidget(self.text)
        halves.addWidget(self.trying)
        halves.setSizes([340, 280])
        QVBoxLayout(self).addWidget(halves)
        self.resize(1000, 640)


def open_rules(editor: GraphEditor) -> None:
    """Brings a graph's dialog to the front."""
    dialog = editor.findChild(RulesDialog) or RulesDialog(editor)
    dialog.setWindowTitle(f"Rules: {stem_of(editor.document.path)}")
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
    dialog.text.area.setFocus()
