"""The adapter: a diagram goes in, and gestures come out as signals. It never edits anything."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
)
from PySide6.QtWidgets import QGraphicsPathItem

from ..assets.drops import accept_copy, files_in, take_drop
from ..diagram.model import MATERIAL, Diagram, Dot, Link, Point, Thing
from ..editors.statechart.model import CHART, TRANSITIONS, Arrow, ArrowId
from ..panels.dragging_tree import NODE_TYPE_MIME
from .bubble import Bubble
from .gestures import Gesture, Moving, Resizing, Scrubbing
from .lighting import Lighting
from .marks import Mark, Marked, Marks
from .minimap import Minimap
from .mirror import Mirror
from .node_item import READABLE, BoxItem
from .panel_item import PanelItem
from .picking import arrow_at, item_at
from .port_item import SocketItem
from .states.arrow_item import ArrowItem, LabelItem
from .states.gestures import grab_arrow, grab_state, is_at_border
from .states.state_item import StateItem
from .viewer import Viewer
from .weights import show_weights
from .wire_item import DotItem, WireItem
from .wiring import Wiring

if TYPE_CHECKING:
    from ..play.live import Live, Weights

_SOCKETS_FROM = 0.25  # zoom
_LEFT = Qt.MouseButton.LeftButton


class Canvas(Viewer):
    """One graph's nodes and wires."""

    moved = Signal(object)  # {Thing: position}
    inserted = Signal(object, str, object)  # a Link, the node that was dropped on it, and where
    resized = Signal(str, object)  # a panel's key, and its size
    connected = Signal(object, object)  # the End of an output, and of an input
    reconnected = Signal(object, object)  # a Link, and its new End
    disconnected = Signal(object)  # [Link or Arrow]
    dot_requested = Signal(object, object)  # a Dot, and where
    value_clicked = Signal(object)  # an End
    value_dragged = Signal(object, object)  # an End, and its value
    value_scrubbed = Signal(object, object)  # an End, and its value on the way, or at last None
    type_dropped = Signal(str, QPoint)
    menu_requested = Signal(QPoint)  # on a node, in global coordinates
    search_requested = Signal(QPoint, object)  # with the End that a wire was dragged from, or None
    opened = Signal(str)  # a node was double-clicked
    wire_clicked = Signal(object)  # a Link
    thumbnail_clicked = Signal(str)
    panel_opened = Signal(str)
    selected = Signal()
    marked = Signal()  # a layer of marks is new
    carried = Signal(object, object, str)  # as `moved`, then the states with a new parent, and it
    linked = Signal(str, object)  # a state, and another or the place for a new one
    retargeted = Signal(object, object, object)  # an Arrow, the target it leaves or None, as above
    arrow_opened = Signal(object)  # an ArrowId was double-clicked
    transition_selected = Signal(str, int)  # a state, and an index in its `transitions`

    def __init__(self) -> None:
        super().__init__()
        self.mirror = Mirror(self.scene())
        self.marks = Marks(self.mirror)
        self._unmarked_updates = self.viewportUpdateMode()
        self.minimap = Minimap(self, self.mirror)
        self.bubble = Bubble(self)
        self.loose_wire = QGraphicsPathItem()
        self.loose_wire.setZValue(10)
        self.scene().addItem(self.loose_wire)
        self._gesture: Gesture | None = None
        self._wire: WireItem | None = None  # the selected one
        self._selection: tuple[list[Thing], Link | None, ArrowId | None] = [], None, None
        self._lighting = Lighting(self.mirror, self)
        self._values: Mapping[str, str] = {}
        self._weights: Weights | None = None
        self.looked.connect(lambda: self.mirror.set_detail(self.zoom >= _SOCKETS_FROM))

    def show_diagram(self, diagram: Diagram, positions: Mapping[str, Point]) -> None:
        """Mirrors a diagram."""
        self._end_gesture()
        self.mirror.show(diagram, positions)
        if self._wire and self.mirror.wires.get(self._wire.link) is not self._wire:
            self._wire = None
        self.mirror.chart.choose(self.mirror.chart.chosen)
        self.show_values(self._values)
        if self._weights:
            show_weights(self.mirror, self._weights)
        self.minimap.follow()
        self._report_selection()

    def show_live(self, live: "Live | None") -> None:
        """Lights the active states and the running nodes, and flashes what has just happened."""
        self._lighting.show(live)
        if self._weights or (live and live.weights):
            self._weights = live.weights if live else None
            show_weights(self.mirror, self._weights)

    def show_marks(self, layer: str, marks: Mapping[Marked, Mark]) -> None:
        """Outlines and badges boxes, sockets, wires and arrows, in place of that layer's last."""
        if marks != self.marks.layers.get(layer, {}):
            self.marks.show(layer, marks)
            whole = self.ViewportUpdateMode.FullViewportUpdate  # marks reach outside their items
            self.setViewportUpdateMode(whole if self.marks.layers else self._unmarked_updates)
            self.viewport().update()
            self.marked.emit()

    def show_values(self, values: Mapping[str, str]) -> None:
        """Writes on the data wires that leave each `node` or `node.port`, and on states."""
        if values or self._values:
            for link, wire in self.mirror.wires.items():
                node, _, role, path = link.source
                if role == "data":
                    wire.show_value(values.get(f"{node}.{path[0]}", values.get(node, "")))
            for name, item in self.mirror.boxes.items():
                if isinstance(item, StateItem):
                    item.show_head_count(values.get(name, ""))
        self._values = dict(values)

    def selection(self) -> list[str]:
        """The names of the selected boxes."""
        return sorted(name for name, item in self.mirror.boxes.items() if item.isSelected())

    def selected_things(self) -> list[Thing]:
        """The selected boxes, frames, notes and dots."""
        return [thing for thing, item in self.mirror.things().items() if item.isSelected()]

    def selected_link(self) -> Link | None:
        """The selected wire. Nothing else is selected along with one."""
        return self._wire.link if self._wire else None

    def selected_arrow(self) -> Arrow | None:
        """The selected arrow, or row of a transition. Its state is selected along with it."""
        key = self.mirror.chart.chosen
        return self.mirror.diagram.chart.arrows[key] if key else None

    @property
    def selected_transition(self) -> tuple[str, int] | None:
        """The state of the selected transition, and its index in that state's `transitions`."""
        key = self.mirror.chart.chosen
        return (key.state, key.number) if key and key.key == TRANSITIONS else None

    def select_arrow(self, key: ArrowId) -> None:
        """Selects an arrow, and its state."""
        self.select([key.state] if key.state != CHART else (), arrow=key)

    def select(
        self, things: Collection[Thing], wire: WireItem | None = None, arrow: ArrowId | None = None
    ) -> None:
        """Selects these alone."""
        self._choose_wire(wire)
        self.mirror.chart.choose(arrow)
        chosen = set(things)
        for thing, item in self.mirror.things().items():
            if item.isSelected() != (thing in chosen):
                item.setSelected(thing in chosen)
        self._report_selection()

    def frame_boxes(self, things: Collection[Thing] = ()) -> None:
        """Brings some things into view, or with none the whole graph."""
        items = self.mirror.things()
        chosen = [items[thing] for thing in things if thing in items]
        lines = *self.mirror.wires.values(), *self.mirror.chart.arrows.values()
        chosen = chosen or [*items.values(), *lines]
        rects = [each.sceneBoundingRect() for each in chosen]
        self.frame([*rects, *self.mirror.thumbnails.foreseen(chosen)])

    def click_wire(self, wire: WireItem) -> None:
        """Selects a wire, and says so even if it was selected already."""
        self.select((), wire)
        self.wire_clicked.emit(wire.link)

    def pointer(self) -> QPoint:
        """Where the mouse was last seen in the view."""
        return self._previous_pos if self.rect().contains(self._previous_pos) else QPoint(40, 40)

    def box_at(self, at: QPoint) -> BoxItem | None:
        """The topmost box at a point of the view."""
        return next((item for item in self.items(at) if isinstance(item, BoxItem)), None)

    def drawForeground(self, painter: QPainter, rect: Any) -> None:
        if self.marks.layers:
            self.marks.paint(painter, QRectF(rect), self.zoom)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._end_gesture()
        self.bubble.hide()
        self.let_go()
        self.setFocus()
        at = self._previous_pos = event.position().toPoint()
        if event.button() == _LEFT and not event.modifiers():
            self._gesture = self._grab(at)
        if self._gesture is None:
            if event.button() == _LEFT and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
                self._choose_wire(None)
                self.mirror.chart.choose(None)
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture is None:
            super().mouseMoveEvent(event)
            if self.mirror.diagram.chart.states and not event.buttons():
                self._show_cursor(event.position().toPoint())
        else:
            self._previous_pos = event.position().toPoint()
            self._gesture.follow(self._previous_pos, event.modifiers())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (gesture := self._gesture) is None:
            super().mouseReleaseEvent(event)
            self._report_selection()
            return
        self._end_gesture()
        if gesture.has_moved:
            gesture.drop(self._previous_pos)
        else:
            gesture.click()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        item, point = item_at(self, at), self.mapToScene(at)
        if event.button() != _LEFT or event.modifiers():
            self.mousePressEvent(event)
        elif key := arrow_at(item, point):
            self.select_arrow(key)
            self.arrow_opened.emit(key)
        elif isinstance(item, BoxItem) and not item.field_at(point):
            self.opened.emit(item.box.name)
        elif isinstance(item, PanelItem):
            self.panel_opened.emit(item.key)
        elif isinstance(item, WireItem):
            dot = Dot(item.link.route, item.leg_at(point))
            self.dot_requested.emit(dot, (point.x(), point.y()))
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._previous_pos = event.pos()
        item = self.box_at(event.pos()) or item_at(self, event.pos())
        if key := arrow_at(item_at(self, event.pos()), self.mapToScene(event.pos())):
            self.select_arrow(key)
            self.menu_requested.emit(event.globalPos())
        elif isinstance(item, BoxItem | PanelItem | DotItem):
            self._hold(item)
            self.menu_requested.emit(event.globalPos())
        else:
            self.search_requested.emit(event.pos(), None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._end_gesture()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        data, takes_files = event.mimeData(), self.mirror.diagram.kind in (MATERIAL, "audio")
        accept_copy(event, data.hasFormat(NODE_TYPE_MIME) or (takes_files and files_in(data)))

    def dropEvent(self, event: QDropEvent) -> None:
        at = self._previous_pos = event.position().toPoint()
        take_drop(self, event, lambda sources: sources and self.type_dropped.emit(sources[0], at))

    def _show_cursor(self, at: QPoint) -> None:
        item = item_at(self, at)
        if isinstance(item, StateItem) and is_at_border(self, item, at):
            self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        else:
            self.viewport().unsetCursor()

    def _grab(self, at: QPoint) -> Gesture | None:
        item, point = item_at(self, at), self.mapToScene(at)
        if isinstance(item, SocketItem):
            wires = item.connected_pipes
            if item.socket.end.is_output or not wires:
                return Wiring(self, at, item)
            return Wiring(self, at, wires[-1].source, wires[-1], by_its_end=True)
        if isinstance(item, WireItem):
            return Wiring(self, at, item.source, item)
        if isinstance(item, ArrowItem | LabelItem):
            return grab_arrow(self, at, item)
        name = self.mirror.thumbnails.at(point)
        is_pass = name is not None and self.mirror.boxes[name].box.has_thumbnail
        if (
            name
            and is_pass
            and (item is self.mirror.boxes[name] or not isinstance(item, BoxItem | DotItem))
        ):
            self._hold(self.mirror.boxes[name])
            return Moving(self, at, lambda: self.thumbnail_clicked.emit(name))
        if not isinstance(item, BoxItem | PanelItem | DotItem):
            return None
        thing = self._hold(item)
        if isinstance(item, StateItem):
            return grab_state(self, at, item)
        if isinstance(item, PanelItem) and item.grip().contains(item.mapFromScene(point)):
            return Resizing(self, at, item)
        socket = item.field_at(point) if isinstance(item, BoxItem) else None
        if socket is None or self.zoom < READABLE:
            return Moving(self, at, lambda: self.select([thing]))
        if socket.editor == "number":
            return Scrubbing(self, at, lambda: self.value_clicked.emit(socket.end), socket)
        return Moving(self, at, lambda: self.value_clicked.emit(socket.end))

    def _hold(self, item: BoxItem | PanelItem | DotItem) -> Thing:
        """Selects an item alone, unless it is one of the selection already."""
        thing = item.dot if isinstance(item, DotItem) else str(item.id)
        if not item.isSelected() or self.mirror.chart.chosen:
            self.select([thing])
        return thing

    def _choose_wire(self, wire: WireItem | None) -> None:
        for each in filter(None, (self._wire, wire)):
            each.set_chosen(each is wire)
        self._wire = wire

    def _end_gesture(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture and gesture.has_moved:
            gesture.put_back()

    def _on_pipes_sliced(self, path: QPainterPath) -> None:
        items = self.scene().items(path)
        arrows = [each.arrow for each in items if isinstance(each, ArrowItem)]
        cut = [arrow for arrow in arrows if arrow.id.key == TRANSITIONS]
        if cut := [*cut, *(each.link for each in items if isinstance(each, WireItem))]:
            self.disconnected.emit(cut)

    def _items_near(
        self, pos: QPointF, item_type: object = None, width: int = 0, height: int = 0
    ) -> list:
        """The library's own reaches 20 pixels up and left, and so picks nodes that were missed."""
        at = self.mapFromScene(pos)
        item = self.box_at(at) or item_at(self, at)
        return [item] if isinstance(item, BoxItem | PanelItem | DotItem) else []

    def _report_selection(self) -> None:
        selection = self.selected_things(), self.selected_link(), self.mirror.chart.chosen
        if selection != self._selection:
            self._selection = selection
            self.minimap.update()
            self.selected.emit()
            if transition := self.selected_transition:
                self.transition_selected.emit(*transition)
