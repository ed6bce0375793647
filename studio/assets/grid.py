"""The thumbnails."""

import bisect
from collections.abc import Collection
from pathlib import Path
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QHideEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QListView

from ...compiler.finding import source_name
from .. import theme
from ..plain_text import tooltip
from .drops import ASSETS_MIME, accept_copy, carrying, files_in
from .entries import Entry
from .library import Library
from .tiles import Tiles

Index = QModelIndex | QPersistentModelIndex
_FLAG, _ROLE = Qt.ItemFlag, Qt.ItemDataRole
_FLAGS = _FLAG.ItemIsEnabled | _FLAG.ItemIsSelectable | _FLAG.ItemIsDragEnabled


class _Entries(QAbstractListModel):
    def __init__(self, library: Library) -> None:
        super().__init__(library)
        self._library = library
        self.entries: list[Entry] = []

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.entries)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == _ROLE.ToolTipRole:
            facts = self._library.facts.get(entry.path)
            rows = [f"{name}: {text}" for name, text in facts.rows().items()] if facts else []
            return tooltip(entry.folder + entry.path.name, *rows, facts.fault if facts else "")
        return entry.path.name if role == _ROLE.DisplayRole else None


class Grid(QListView):
    """It asks the library for what is in sight, and then for the next screenful."""

    dropped = Signal(object, object)  # the event, and the folder that it is on, or None

    def __init__(self, root: Path, library: Library) -> None:
        super().__init__()
        self._root, self._library = root, library
        self._model = _Entries(library)
        self.tiles = Tiles(library, self._model.entries, self)
        self.emptiness = ""  # what it says when it has nothing to list
        self._is_offered = False  # files from the desktop
        self.setModel(self._model)
        self.setItemDelegate(self.tiles)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setSelectionRectVisible(True)
        self.setDragDropMode(QListView.DragDropMode.DragDrop)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setViewportMargins(6, 4, 0, 0)
        self.setMouseTracking(True)
        library.learned.connect(self._repaint)

    @property
    def entries(self) -> list[Entry]:
        """What it lists."""
        return self._model.entries

    def selected(self) -> list[Entry]:
        """In the order of the list."""
        chosen = self.selectionModel().selection()
        ranges = map(chosen.at, range(chosen.count()))
        rows = {row for each in ranges for row in range(each.top(), each.bottom() + 1)}
        return [self.entries[row] for row in sorted(rows)]

    def show_entries(self, entries: list[Entry]) -> None:
        """What was selected stays so."""
        if entries != self.entries:
            chosen = {each.path for each in self.selected()}
            scrolled = self.verticalScrollBar().value()
            self._model.beginResetModel()
            self.entries[:] = entries
            self._model.endResetModel()
            self.select(chosen)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def select(self, paths: Collection[Path]) -> None:
        """Selects those of some files that it lists, and brings the first into sight."""
        model, chosen, flag = self._model, QItemSelection(), QItemSelectionModel.SelectionFlag
        rows = [row for row, each in enumerate(self.entries if paths else ()) if each.path in paths]
        for row in rows:
            chosen.select(model.index(row), model.index(row))
        self.selectionModel().select(chosen, flag.ClearAndSelect)
        if rows:
            self.selectionModel().setCurrentIndex(model.index(rows[0]), flag.NoUpdate)

    def resize_tiles(self, side: int) -> None:
        """Sets the thumbnails' size."""
        self.tiles.side = side
        self.setGridSize(self.tiles.cell())
        self.verticalScrollBar().setSingleStep(side // 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        room, rows = self.viewport().rect(), range(len(self.entries))

        def first_below(y: int) -> int:
            return bisect.bisect(rows, y, key=lambda r: self.visualRect(self._model.index(r)).y())

        start, end = first_below(-self.gridSize().height()), first_below(2 * room.height())
        self._library.want("grid", [each.path for each in self.entries[start:end] if each.is_file])
        with QPainter(self.viewport()) as painter:
            if not self.entries:
                painter.setPen(QColor(theme.FAINT))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(room, flags, self.emptiness)
            if self._is_offered and self.tiles.target is None:
                painter.setPen(QColor(theme.ACCENT))
                painter.drawRoundedRect(room.adjusted(0, 0, -7, -5), 6, 6)

    def hideEvent(self, event: QHideEvent) -> None:
        self._library.want("grid", [])

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        if chosen := self.selected():
            drag = QDrag(self)
            drag.setMimeData(carrying([source_name(each.path, self._root) for each in chosen]))
            if picture := self._library.pixmap(chosen[0].path, QSize(48, 48)):
                drag.setPixmap(picture)
                drag.setHotSpot(QPoint(-12, -12))
            drag.exec(Qt.DropAction.CopyAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_copy(event, event.mimeData().hasFormat(ASSETS_MIME) or files_in(event.mimeData()))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._offer(self._folder_at(event), not event.mimeData().hasFormat(ASSETS_MIME))
        accept_copy(event, self._is_offered or self.tiles.target)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._offer(None, False)

    def dropEvent(self, event: QDropEvent) -> None:
        self._offer(None, False)
        self.dropped.emit(event, self._folder_at(event))

    def _folder_at(self, event: QDropEvent) -> Path | None:
        index = self.indexAt(event.position().toPoint())
        entry = self.entries[index.row()] if index.isValid() else None
        return entry.path if entry and not entry.is_file else None

    def _offer(self, folder: Path | None, is_from_desktop: bool) -> None:
        self.tiles.target, self._is_offered = folder, is_from_desktop
        self._repaint()

    def _repaint(self) -> None:
        self.viewport().update()
