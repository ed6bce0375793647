"""The folders beside the thumbnails."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from ...compiler.finding import source_name
from .. import theme
from ..icons import icon
from .drops import ASSETS_MIME, accept_copy, carrying, files_in

_PATH = Qt.ItemDataRole.UserRole


class FolderTree(QTreeWidget):
    """Its top row is the project's own folder."""

    chosen = Signal(object)  # a folder
    dropped = Signal(object, object)  # the event, and the folder that it is on

    def __init__(self, root: Path) -> None:
        super().__init__()
        self._root = root
        self.rows: dict[Path, QTreeWidgetItem] = {}
        self.setHeaderHidden(True)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setDragDropMode(QTreeWidget.DragDropMode.DragDrop)
        self.setAutoExpandDelay(600)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.ensurePolished()
        # Not on a press, which may begin a drag to a folder of the grid.
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)

    @property
    def folder(self) -> Path:
        """That of the current row."""
        return self._folder_of(self.currentItem())

    def show_folders(self, folders: list[Path]) -> None:
        """Those that were open stay so."""
        if self.rows.keys() == {self._root, *folders}:
            return
        opened = {self._root, *(path for path, row in self.rows.items() if row.isExpanded())}
        self.clear()
        self.rows = {}
        for path in [self._root, *sorted(folders, key=lambda path: len(path.parts))]:
            parent = self.rows.get(path.parent, self.invisibleRootItem())
            row = self.rows[path] = QTreeWidgetItem(parent, [path.name])
            row.setIcon(0, icon("folder", theme.FAINT))
            row.setData(0, _PATH, str(path))
            row.setExpanded(path in opened)

    def mark(self, folder: Path) -> None:
        """Makes a folder's row the current one."""
        if row := self.rows.get(folder):
            with QSignalBlocker(self):
                self.setCurrentItem(row)
            row.setExpanded(True)

    def mimeTypes(self) -> list[str]:
        return [ASSETS_MIME, "text/uri-list"]

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        if self.folder != self._root:
            drag = QDrag(self)
            drag.setMimeData(carrying([source_name(self.folder, self._root)]))
            drag.exec(Qt.DropAction.CopyAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        super().dragEnterEvent(event)
        accept_copy(event, event.mimeData().hasFormat(ASSETS_MIME) or files_in(event.mimeData()))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)
        accept_copy(event, self.itemAt(event.position().toPoint()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)
        self.viewport().update()
        self.dropped.emit(event, self._folder_of(self.itemAt(event.position().toPoint())))

    def _choose(self, row: QTreeWidgetItem) -> None:
        self.chosen.emit(self._folder_of(row))

    def _folder_of(self, row: QTreeWidgetItem | None) -> Path:
        return Path(row.data(0, _PATH)) if row else self._root
