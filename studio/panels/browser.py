"""The project's graphs, in their folders."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from ...compiler.finding import stem_of
from .. import theme
from ..icons import icon, kind_icon
from ..open_project import OpenProject
from ..plain_text import tooltip
from ..tabs import Tabs

_PATH = Qt.ItemDataRole.UserRole


class Browser(QTreeWidget):
    """A click or Enter opens a graph."""

    def __init__(self, project: OpenProject, tabs: Tabs) -> None:
        super().__init__()
        self._project, self._tabs = project, tabs
        self._listed: list[tuple[Path, str]] = []
        self.files: dict[Path, QTreeWidgetItem] = {}
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.itemClicked.connect(self._open)
        self.itemActivated.connect(self._open)
        project.settled.connect(self._refresh)
        tabs.currentChanged.connect(self._follow)
        self._refresh()

    def _refresh(self) -> None:
        project = self._project
        listed = [(path, project.unit(path).kind) for path in project.workspace.graphs]
        if listed == self._listed:
            return
        self._listed, self.files = listed, {}
        self.clear()
        folders: dict[tuple[str, ...], QTreeWidgetItem] = {(): self.invisibleRootItem()}
        for path, kind in listed:
            source = project.unit(path).source
            parts = tuple(source.split("/")[:-1])
            for depth, name in enumerate(parts, 1):
                if parts[:depth] not in folders:
                    folders[parts[:depth]] = QTreeWidgetItem(folders[parts[: depth - 1]], [name])
                    folders[parts[:depth]].setIcon(0, icon("folder", theme.FAINT))
            item = self.files[path] = QTreeWidgetItem(folders[parts], [stem_of(path)])
            item.setIcon(0, kind_icon(kind))
            item.setToolTip(0, tooltip(source, kind))
            item.setData(0, _PATH, str(path))
        self.expandAll()
        self._follow()

    def _follow(self) -> None:
        if (editor := self._tabs.editor) and (item := self.files.get(editor.document.path)):
            self.setCurrentItem(item)

    def _open(self, item: QTreeWidgetItem) -> None:
        if path := item.data(0, _PATH):
            self._tabs.open(Path(path))
