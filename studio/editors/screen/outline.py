"""The tree of a screen's widgets."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QDropEvent,
)
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from ... import theme
from ...assets.drops import take_drop
from ...icons import icon
from ...plain_text import tooltip
from ..node_tree import EYE, NAME, NodeTree
from .open_screen import OpenScreen
from .places import Slot
from .symbols import symbol_of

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


class Outline(NodeTree):
    """Its rows can be dragged, renamed and hidden."""

    ROWS_MIME = "application/x-wirework-screen-rows"

    def __init__(self, screen: OpenScreen) -> None:
        super().__init__()
        self._screen = screen
        self._listed: list[_Row] = []
        screen.changed.connect(self.follow)

    def follow(self) -> None:
        """Catches up with the file and the selection."""
        self._is_mirroring, graph = True, self._screen.graph
        widgets = set(self._screen.widgets)
        roots = sorted(widgets - graph.parents.keys())
        listed = [row for root in roots for row in self._rows_from(root, widgets, False)]
        if listed != self._listed:
            self._fill(listed)
        self._mirror_selection()
        self._is_mirroring = False

    def _selection(self) -> Sequence[str]:
        return self._screen.selection

    def _select(self, names: list[str]) -> None:
        self._screen.select(set(names))

    def _toggle_eye(self, name: str) -> None:
        self._screen.toggle_eye([name])

    def dropEvent(self, event: QDropEvent) -> None:
        screen, slot = self._screen, self._slot_at(event)
        self._end_drag(event)
        if not event.mimeData().hasFormat(self.ROWS_MIME):
            take_drop(self, event, lambda sources: screen.add(sources, slot))
        elif slot:
            screen.apply("Move Widget", lambda changes: changes.move(screen.selection, slot))

    def _slot_at(self, event: QDropEvent) -> Slot | None:
        if (item := self.itemAt(event.position().toPoint())) is None:
            return Slot(self._listed[0].name) if self._listed else None
        name, graph, place = item.data(0, NAME), self._screen.graph, self.dropIndicatorPosition()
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
            item.setData(0, NAME, row.name)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            if not row.holds:
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDropEnabled)
            item.setIcon(0, symbol_of(row.type, row.classes))
            item.setToolTip(0, tooltip(row.type, row.fault))
            item.setIcon(EYE, icon("eye", theme.FAINT) if row.is_lit else icon("hidden"))
            item.setToolTip(EYE, "Show or hide it here. The game doesn't see this")
            if row.fault or row.is_dim:
                item.setForeground(0, QBrush(QColor(theme.ERROR if row.fault else theme.FAINT)))
        for name, item in self.rows.items():
            item.setExpanded(name not in folded)
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
