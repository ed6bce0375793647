"""A tree of a graph's nodes, with an eye on each row: a scene's objects, or a screen's widgets."""

from collections.abc import Sequence
from typing import ClassVar

from PySide6.QtCore import QMimeData, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDrag,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QMouseEvent,
)
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ..assets.drops import accept_copy
from ..panels.dragging_tree import NODE_TYPE_MIME

NAME = Qt.ItemDataRole.UserRole
EYE = 1  # the column


def name_of(item: QTreeWidgetItem) -> str:
    """That of its node."""
    return item.data(0, NAME)


class NodeTree(QTreeWidget):
    """It mirrors the file, and never moves a row itself."""

    ROWS_MIME: ClassVar[str]  # what its own drags carry: the rows are those that are selected

    opened = Signal(str)
    renamed = Signal(str, str)
    menu_requested = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, QTreeWidgetItem] = {}
        self._selected: set[str] = set()
        self._is_mirroring = False
        self.setHeaderHidden(True)
        self.setColumnCount(2)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(26)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(EYE, 26)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QTreeWidget.DragDropMode.DragDrop)
        self.setAutoExpandDelay(600)
        self.ensurePolished()
        self.itemSelectionChanged.connect(self._report_selection)
        self.itemChanged.connect(self._report_name)
        self.itemDoubleClicked.connect(lambda item: self.opened.emit(name_of(item)))

    def _selection(self) -> Sequence[str]:
        """The nodes that the editor has selected, the newest last."""
        raise NotImplementedError

    def _select(self, names: list[str]) -> None:
        """The user has selected these rows."""
        raise NotImplementedError

    def _toggle_eye(self, name: str) -> None:
        """The user has clicked this row's eye."""
        raise NotImplementedError

    def start_renaming(self) -> None:
        """Lets the last selected node's name be typed."""
        if names := self._selection():
            self.setFocus()
            self.editItem(self.rows[names[-1]], 0)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and _has_eye(index):
            self._toggle_eye(index.siblingAtColumn(0).data(NAME))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        is_eye = _has_eye(self.indexAt(event.position().toPoint()))
        (self.mousePressEvent if is_eye else super().mouseDoubleClickEvent)(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())

    def mimeTypes(self) -> list[str]:
        return [self.ROWS_MIME, NODE_TYPE_MIME, "text/uri-list"]

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        data, drag = QMimeData(), QDrag(self)
        data.setData(self.ROWS_MIME, b"")
        drag.setMimeData(data)
        drag.exec(Qt.DropAction.CopyAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        super().dragEnterEvent(event)
        accept_copy(event, any(map(event.mimeData().hasFormat, self.mimeTypes())))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)
        accept_copy(event)

    def _end_drag(self, event: QDropEvent) -> None:
        """Does what Qt's own drop would, but for moving rows."""
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)
        self.viewport().update()
        self.setFocus()
        event.accept()

    def _mirror_selection(self) -> None:
        names = [name for name in self._selection() if name in self.rows]
        for name in set(names) ^ (self._selected & self.rows.keys()):
            self.rows[name].setSelected(name not in self._selected)
        if new := [name for name in names if name not in self._selected]:
            self.scrollToItem(self.rows[new[-1]])
        self._selected = set(names)

    def _report_selection(self) -> None:
        if not self._is_mirroring:
            names = [name_of(item) for item in self.selectedItems()]
            self._selected = set(names)
            self._select(names)

    def _report_name(self, item: QTreeWidgetItem) -> None:
        if not self._is_mirroring and (typed := item.text(0)) != (name := name_of(item)):
            item.setText(0, name)
            self.renamed.emit(name, typed)


def _has_eye(index: QModelIndex) -> bool:
    return index.column() == EYE and bool(index.data(Qt.ItemDataRole.DecorationRole))
