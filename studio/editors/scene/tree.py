"""The tree of a scene's objects."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QDropEvent,
)
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem

from ... import theme
from ...assets.drops import take_drop
from ...icons import icon
from ...plain_text import tooltip
from ..node_tree import EYE, NAME, NodeTree, name_of
from .arrangement import Arrangement
from .open_scene import OpenScene
from .symbols import symbol_of

_FEW = 20  # rows: such a tree starts open
_PLACE = QTreeWidget.DropIndicatorPosition


class _Row(NamedTuple):
    name: str
    parent: str | None
    type: str
    model: str
    is_shown: bool
    eye: str  # its icon, if it can be hidden
    fault: str


class ObjectTree(NodeTree):
    """Its rows can be dragged, renamed and hidden."""

    ROWS_MIME = "application/x-wirework-scene-rows"

    hide_requested = Signal(object)  # [name]
    moved = Signal(object, str)  # the selection: to this parent or None, before this child
    dropped = Signal(object, object)  # a type's name or files' paths, and the parent or None

    def __init__(self, scene: OpenScene) -> None:
        super().__init__()
        self._scene = scene
        self._made_from: Arrangement | None = None
        self._visible: Mapping[str, bool] = {}
        self._listed: list[_Row] = []
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setObjectName("filter")
        self.filter.textChanged.connect(self._narrow)
        scene.changed.connect(self._follow)

    def show_visible(self, visible: Mapping[str, bool]) -> None:
        """Gives some nodes' eyes a clip's values."""
        if visible != self._visible:
            self._visible, self._made_from = visible, None
            self._follow()

    def _selection(self) -> Sequence[str]:
        return self._scene.objects

    def _select(self, names: list[str]) -> None:
        self._scene.select(names)

    def _toggle_eye(self, name: str) -> None:
        chosen = self._scene.objects
        self.hide_requested.emit(chosen if name in chosen else [name])

    def dropEvent(self, event: QDropEvent) -> None:
        parent, before = self._place_of(self.itemAt(event.position().toPoint()))
        self._end_drag(event)
        if event.mimeData().hasFormat(self.ROWS_MIME):
            self.moved.emit(parent, before)
        else:
            take_drop(self, event, lambda sources: self.dropped.emit(sources, parent))

    def _place_of(self, item: QTreeWidgetItem | None) -> tuple[str | None, str]:
        """The parent that a drop means, and the child that it goes before."""
        if item is None:
            return None, ""
        name, graph, place = (
            name_of(item),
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
        self._mirror_selection()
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
            item.setData(0, NAME, row.name)
            if not scene.is_copy(row.name):
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setIcon(0, symbol_of(scene.boxes[row.name]))
            item.setToolTip(0, tooltip(row.type, row.model, row.fault))
            if row.fault or not row.is_shown:
                item.setForeground(0, QBrush(QColor(theme.ERROR if row.fault else theme.FAINT)))
            if row.eye:
                item.setIcon(EYE, icon(row.eye, theme.FAINT if row.eye == "eye" else theme.TEXT))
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


def _row_of(scene: Arrangement, name: str) -> _Row:
    box, ports = scene.boxes[name], scene.ports(name)
    eye = ("hidden" if scene.is_hidden(name) else "eye") * ("visible" in ports)
    fault = next((each.message for each in box.faults if each.severity == "error"), "")
    model = str(box.keys.get("model", ""))
    return _Row(name, scene.parent(name), box.subtitle, model, name in scene.shown, eye, fault)
