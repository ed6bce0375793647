"""The tree of a scene's objects."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QContextMenuEvent,
    QDrag,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QMouseEvent,
)
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from ... import theme
from ...assets.drops import accept_copy, take_drop
from ...icons import icon
from ...panels.dragging_tree import NODE_TYPE_MIME
from ...plain_text import tooltip
from .arrangement import Arrangement
from .open_scene import OpenScene
from .symbols import symbol_of

ROWS_MIME = "application/x-wirework-scene-rows"  # the rows are those that are selected
_NAME = Qt.ItemDataRole.UserRole
_FEW = 20  # rows: such a tree starts open
_EYE = 1  # the column
_PLACE = QTreeWidget.DropIndicatorPosition


class _Row(NamedTuple):
    name: str
    parent: str | None
    type: str
    model: str
    is_shown: bool
    eye: str  # its icon, if it can be hidden
    fault: str


class ObjectTree(QTreeWidget):
    """It mirrors the file, and never moves a row itself."""

    opened = Signal(str)
    renamed = Signal(str, str)
    hide_requested = Signal(object)  # [name]
    moved = Signal(object, str)  # the selection: to this parent or None, before this child
    dropped = Signal(object, object)  # a type's name or files' paths, and the parent or None
    menu_requested = Signal(QPoint)

    def __init__(self, scene: OpenScene) -> None:
        super().__init__()
        self._scene = scene
        self.rows: dict[str, QTreeWidgetItem] = {}
        self._made_from: Arrangement | None = None
        self._visible: Mapping[str, bool] = {}
        self._listed: list[_Row] = []
        self._selected: set[str] = set()
        self._is_mirroring = False
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setObjectName("filter")
        self.setHeaderHidden(True)
        self.setColumnCount(2)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(26)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(_EYE, 26)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QTreeWidget.DragDropMode.DragDrop)
        self.setAutoExpandDelay(600)
        self.ensurePolished()
        self.filter.textChanged.connect(self._narrow)
        self.itemSelectionChanged.connect(self._report_selection)
        self.itemChanged.connect(self._report_name)
        self.itemDoubleClicked.connect(lambda item: self.opened.emit(_name_of(item)))
        scene.changed.connect(self._follow)

    def show_visible(self, visible: Mapping[str, bool]) -> None:
        """Gives some nodes' eyes a clip's values."""
        if visible != self._visible:
            self._visible, self._made_from = visible, None
            self._follow()

    def start_renaming(self) -> None:
        """Lets the last selected node's name be typed."""
        if names := self._scene.objects:
            self.setFocus()
            self.editItem(self.rows[names[-1]], 0)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, and the filter finds."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and self._has_eye(index):
            name, chosen = index.siblingAtColumn(0).data(_NAME), self._scene.objects
            self.hide_requested.emit(chosen if name in chosen else [name])
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        is_eye = self._has_eye(self.indexAt(event.position().toPoint()))
        (self.mousePressEvent if is_eye else super().mouseDoubleClickEvent)(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())

    def mimeTypes(self) -> list[str]:
        return [ROWS_MIME, NODE_TYPE_MIME, "text/uri-list"]

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        data, drag = QMimeData(), QDrag(self)
        data.setData(ROWS_MIME, b"")
        drag.setMimeData(data)
        drag.exec(Qt.DropAction.CopyAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        super().dragEnterEvent(event)
        accept_copy(event, any(map(event.mimeData().hasFormat, self.mimeTypes())))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)
        accept_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        parent, before = self._place_of(self.itemAt(event.position().toPoint()))
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)
        self.viewport().update()
        self.setFocus()
        event.accept()
        if event.mimeData().hasFormat(ROWS_MIME):
            self.moved.emit(parent, before)
        else:
            take_drop(self, event, lambda sources: self.dropped.emit(sources, parent))

    def _has_eye(self, index: QModelIndex) -> bool:
        return index.column() == _EYE and bool(index.data(Qt.ItemDataRole.DecorationRole))

    def _place_of(self, item: QTreeWidgetItem | None) -> tuple[str | None, str]:
        """The parent that a drop means, and the child that it goes before."""
        if item is None:
            return None, ""
        name, graph, place = (
            _name_of(item),
            self._scene.arrangement.graph,
            self.dropIndicatorPosition(),
        )
        if self._scene.arrangement.is_copy(name):
            return name, ""
        parent = graph.parents.get(name)
        if place == _PLACE.AboveItem:
            return parent, name
        if place != _PLACE.BelowItem:
            return name, ""
        if item.isExpanded() and item.childCount():
            return name, [*graph.children_of(name), ""][0]
        siblings = graph.children_of(parent) if parent else [name]
        return parent, [*siblings, ""][siblings.index(name) + 1]

    def _follow(self) -> None:
        self._is_mirroring = True
        if (scene := self._scene.arrangement) is not self._made_from:
            self._made_from, shown = scene, scene.posed({}, self._visible)
            listed = [_row_of(shown, name) for name in scene.names]
            if listed != self._listed:
                self._fill(scene, listed)
        if (chosen := set(self._scene.objects)) != self._selected:
            for name in chosen ^ (self._selected & self.rows.keys()):
                self.rows[name].setSelected(name in chosen)
            if new := [name for name in self._scene.objects if name not in self._selected]:
                self.scrollToItem(self.rows[new[-1]])
            self._selected = chosen
        self._is_mirroring = False

    def _fill(self, scene: Arrangement, listed: list[_Row]) -> None:
        opened = {name for name, item in self.rows.items() if item.isExpanded()}
        if not self.rows and len(listed) <= _FEW:
            opened = set(scene.names)
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self.rows, self._listed, self._selected = {}, listed, set()
        for row in listed:
            above = self.rows[row.parent] if row.parent else self.invisibleRootItem()
            item = self.rows[row.name] = QTreeWidgetItem(above, [row.name.rpartition("/")[2]])
            item.setData(0, _NAME, row.name)
            if not scene.is_copy(row.name):
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setIcon(0, symbol_of(scene.boxes[row.name]))
            item.setToolTip(0, tooltip(row.type, row.model, row.fault))
            if row.fault or not row.is_shown:
                item.setForeground(0, QBrush(QColor(theme.ERROR if row.fault else theme.FAINT)))
            if row.eye:
                item.setIcon(_EYE, icon(row.eye, theme.FAINT if row.eye == "eye" else theme.TEXT))
        for name in opened & self.rows.keys():
            self.rows[name].setExpanded(True)
        self._narrow()
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _narrow(self) -> None:
        """Leaves the rows that have every word in their name, type or model, and those above."""
        words, kept = self.filter.text().casefold().split(), set[str | None]()
        for row in reversed(self._listed):
            if words and row.name in kept:
                self.rows[row.name].setExpanded(True)
            text = f"{row.name} {row.type} {row.model}".casefold()
            if row.name in kept or all(word in text for word in words):
                kept |= {row.name, row.parent}
            self.rows[row.name].setHidden(row.name not in kept)

    def _report_selection(self) -> None:
        if not self._is_mirroring:
            names = [_name_of(item) for item in self.selectedItems()]
            self._selected = set(names)
            self._scene.select(names)

    def _report_name(self, item: QTreeWidgetItem) -> None:
        if not self._is_mirroring and (typed := item.text(0)) != (name := _name_of(item)):
            item.setText(0, name)
            self.renamed.emit(name, typed)


def _name_of(item: QTreeWidgetItem) -> str:
    return item.data(0, _NAME)


def _row_of(scene: Arrangement, name: str) -> _Row:
    box, ports = scene.boxes[name], scene.ports(name)
    eye = ("hidden" if scene.is_hidden(name) else "eye") * ("visible" in ports)
    fault = next((each.message for each in box.faults if each.severity == "error"), "")
    model = str(box.keys.get("model", ""))
    return _Row(name, scene.parent(name), box.subtitle, model, name in scene.shown, eye, fault)
