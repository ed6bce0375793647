"""The tree of a screen's widgets."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from PySide6.QtCore import QMimeData, QPoint, Qt, Signal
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
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ... import theme
from ...assets.drops import accept_copy, take_drop
from ...icons import icon
from ...panels.dragging_tree import NODE_TYPE_MIME
from ...plain_text import tooltip
from .open_screen import OpenScreen
from .places import Slot
from .symbols import symbol_of

ROWS_MIME = "application/x-wirework-screen-rows"  # the rows are those that are selected
_NAME = Qt.ItemDataRole.UserRole
_EYE = 1  # the column
_PLACE = QTreeWidget.DropIndicatorPosition


class _Row(NamedTuple):
    name: str
    parent: str
    type: str
    classes: Any
    holds: bool
    is_lit: bool
    is_dim: bool
    fault: str


class Outline(QTreeWidget):
    """It mirrors the file, and never moves a row itself."""

    opened = Signal(str)
    renamed = Signal(str, str)
    menu_requested = Signal(QPoint)

    def __init__(self, screen: OpenScreen) -> None:
        super().__init__()
        self._screen = screen
        self.rows: dict[str, QTreeWidgetItem] = {}
        self._listed: list[_Row] = []
        self._selected: set[str] = set()
        self._is_mirroring = False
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
        self.itemSelectionChanged.connect(self._report_selection)
        self.itemChanged.connect(self._report_name)
        self.itemDoubleClicked.connect(lambda item: self.opened.emit(item.data(0, _NAME)))
        screen.changed.connect(self.follow)

    def follow(self) -> None:
        """Catches up with the file and the selection."""
        self._is_mirroring, graph = True, self._screen.graph
        widgets = set(self._screen.widgets)
        roots = sorted(widgets - graph.parents.keys())
        listed = [row for root in roots for row in self._rows_from(root, widgets, False)]
        if listed != self._listed:
            self._fill(listed)
        if (chosen := self.rows.keys() & self._screen.selection) != self._selected:
            for name in chosen ^ self._selected:
                self.rows[name].setSelected(name in chosen)
            if new := chosen - self._selected:
                self.scrollToItem(self.rows[min(new)])
            self._selected = chosen
        self._is_mirroring = False

    def start_renaming(self) -> None:
        """Lets the selected widget's name be typed."""
        if names := self._screen.selection:
            self.setFocus()
            self.editItem(self.rows[names[-1]], 0)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and index.column() == _EYE:
            self._screen.toggle_eye([index.siblingAtColumn(0).data(_NAME)])
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        is_eye = self.indexAt(event.position().toPoint()).column() == _EYE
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
        screen, slot = self._screen, self._slot_at(event)
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)
        self.viewport().update()
        self.setFocus()
        event.accept()
        if not event.mimeData().hasFormat(ROWS_MIME):
            take_drop(self, event, lambda sources: screen.add(sources, slot))
        elif slot:
            screen.apply("Move Widget", lambda changes: changes.move(screen.selection, slot))

    def _slot_at(self, event: QDropEvent) -> Slot | None:
        if (item := self.itemAt(event.position().toPoint())) is None:
            return Slot(self._listed[0].name) if self._listed else None
        name, graph, place = item.data(0, _NAME), self._screen.graph, self.dropIndicatorPosition()
        parent, children = graph.parents.get(name), graph.children_of(name)
        if place == _PLACE.OnItem or event.modifiers() & Qt.KeyboardModifier.AltModifier:
            return Slot(name)
        if not parent or (place == _PLACE.BelowItem and item.isExpanded() and children):
            return Slot(name, next(iter(children), ""))
        siblings = [*graph.children_of(parent), ""]
        return Slot(parent, siblings[siblings.index(name) + (place != _PLACE.AboveItem)])

    def _rows_from(self, name: str, widgets: set[str], is_dim: bool) -> Iterator[_Row]:
        screen, box = self._screen, self._screen.editor.diagram.boxes[name]
        is_lit, parent = screen.is_lit(name), screen.graph.parents.get(name, "")
        is_dim = is_dim or box.bypass or not is_lit
        fault = next((each.message for each in box.faults if each.severity == "error"), "")
        classes, holds = box.keys.get("classes"), screen.is_box(name)
        yield _Row(name, parent, box.subtitle, classes, holds, is_lit, is_dim, fault)
        for child in filter(widgets.__contains__, screen.graph.children_of(name)):
            yield from self._rows_from(child, widgets, is_dim)

    def _fill(self, listed: list[_Row]) -> None:
        folded = {n for n, item in self.rows.items() if item.childCount() and not item.isExpanded()}
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self.rows, self._listed, self._selected = {}, listed, set()
        for row in listed:
            above = self.rows[row.parent] if row.parent else self.invisibleRootItem()
            item = self.rows[row.name] = QTreeWidgetItem(above, [row.name])
            item.setData(0, _NAME, row.name)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            if not row.holds:
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDropEnabled)
            item.setIcon(0, symbol_of(row.type, row.classes))
            item.setToolTip(0, tooltip(row.type, row.fault))
            item.setIcon(_EYE, icon("eye", theme.FAINT) if row.is_lit else icon("hidden"))
            item.setToolTip(_EYE, "Show or hide it here. The game doesn't see this")
            if row.fault or row.is_dim:
                item.setForeground(0, QBrush(QColor(theme.ERROR if row.fault else theme.FAINT)))
        for name, item in self.rows.items():
            item.setExpanded(name not in folded)
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _report_selection(self) -> None:
        if not self._is_mirroring:
            self._selected = {item.data(0, _NAME) for item in self.selectedItems()}
            self._screen.select(self._selected)

    def _report_name(self, item: QTreeWidgetItem) -> None:
        if not self._is_mirroring and (typed := item.text(0)) != (name := item.data(0, _NAME)):
            item.setText(0, name)
            self.renamed.emit(name, typed)
