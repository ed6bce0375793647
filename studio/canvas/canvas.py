"""The adapter: a diagram goes in, and gestures come out as signals. It never edits anything."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainterPath, QPen
from PySide6.QtWidgets import QApplication, QGraphicsPathItem

from ..diagram.model import Diagram, Point
from .mirror import Mirror
from .node_item import BoxItem
from .port_item import SocketItem
from .viewer import Viewer
from .wire_item import WireItem, curve

_SNAP = 12  # pixels


@dataclass
class _Drag:
    """A wire in the hand: a new one, or the far end of one that was picked up."""

    anchor: SocketItem
    pressed: QPoint
    lifted: WireItem | None = None
    has_moved: bool = False


class Canvas(Viewer):
    """One graph's nodes and wires."""

    moved = Signal(object)  # {name: position}
    connected = Signal(object, object)  # the End of an output, and of an input
    reconnected = Signal(object, object)  # a Link, and its new End
    disconnected = Signal(object)  # [Link]
    menu_requested = Signal(QPoint)  # on a node, in global coordinates
    search_requested = Signal(QPoint)
    opened = Signal(str)  # a node was double-clicked
    selected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.mirror = Mirror(self.scene())
        self._drag: _Drag | None = None
        self._selection: list[str] = []
        self._loose_wire = QGraphicsPathItem()
        self._loose_wire.setZValue(10)
        self.scene().addItem(self._loose_wire)

    def show_diagram(self, diagram: Diagram, positions: Mapping[str, Point]) -> None:
        """Mirrors a diagram."""
        self._drop_wire()
        self.mirror.show(diagram, positions)
        self._report_selection()

    def show_active(self, names: Collection[str]) -> None:
        """Lights the states that the running game is in."""
        for name, item in self.mirror.boxes.items():
            item.set_active(name in names)

    def show_values(self, values: Mapping[str, str]) -> None:
        """Writes on the wires that leave each `node` or `node.port`."""
        for link, wire in self.mirror.wires.items():
            node, _, role, path = link.source
            is_data = role == "data"
            wire.setToolTip(values.get(f"{node}.{path[0]}", values.get(node, "")) if is_data else "")

    def selection(self) -> list[str]:
        """The names of the selected boxes."""
        return sorted(name for name, item in self.mirror.boxes.items() if item.isSelected())

    def select(self, names: Collection[str]) -> None:
        """Selects these boxes alone."""
        for name, item in self.mirror.boxes.items():
            item.setSelected(name in names)
        self._report_selection()

    def frame_boxes(self, names: Collection[str] = ()) -> None:
        """Brings some boxes into view, or with none the whole graph."""
        boxes = self.mirror.boxes
        chosen = [boxes[name] for name in names if name in boxes]
        self.frame(chosen or [*boxes.values(), *self.mirror.wires.values()])

    def pointer(self) -> QPoint:
        """Where the mouse was last seen in the view."""
        return self._previous_pos if self.rect().contains(self._previous_pos) else QPoint(40, 40)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drop_wire()
        if event.button() == Qt.MouseButton.LeftButton and not event.modifiers():
            self._drag = self._grab(event.position().toPoint())
        if self._drag is None:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            super().mouseMoveEvent(event)
            return
        at = self._previous_pos = event.position().toPoint()
        if (at - self._drag.pressed).manhattanLength() >= QApplication.startDragDistance():
            self._drag.has_moved = True
        if self._drag.has_moved:
            self._draw_loose_wire(self._drag, at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (drag := self._drag) is None:
            super().mouseReleaseEvent(event)
            self._report_move()
            self._report_selection()
            return
        self._drop_wire()
        if drag.has_moved:
            self._report_wire(drag, event.position().toPoint())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        boxes = self._items_near(self.mapToScene(event.position().toPoint()))
        if boxes and event.button() == Qt.MouseButton.LeftButton and not event.modifiers():
            self.opened.emit(boxes[0].box.name)
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if boxes := self._items_near(self.mapToScene(event.pos())):
            if not boxes[0].isSelected():
                self.select([boxes[0].box.name])
            self.menu_requested.emit(event.globalPos())
        else:
            self.search_requested.emit(event.pos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._drop_wire()
        else:
            super().keyPressEvent(event)

    def _grab(self, at: QPoint) -> _Drag | None:
        for item in self.items(at):
            if isinstance(item, SocketItem):
                wires = item.connected_pipes
                if item.socket.end.is_output or not wires:
                    return _Drag(item, at)
                return _Drag(wires[-1].source, at, wires[-1])
            if isinstance(item, WireItem):
                return _Drag(item.source, at, item)
            if isinstance(item, BoxItem):
                break
        return None

    def _socket_for(self, drag: _Drag, at: QPoint) -> SocketItem | None:
        """The nearest socket that the wire fits. Only data must be dropped near one."""
        anchor, point = drag.anchor.socket.end, self.mapToScene(at)
        near = self.items(at.x() - _SNAP, at.y() - _SNAP, 2 * _SNAP, 2 * _SNAP)
        sockets = [item for item in near if isinstance(item, SocketItem)]
        if anchor.is_output and anchor.role != "data":
            boxes = [box for box in self._items_near(point) if box.box.name != anchor.node]
            sockets += [socket for box in boxes for socket in box.sockets.values()]
        fitting = [item for item in sockets if anchor.meets(item.socket.end)]
        return min(fitting, key=lambda s: QLineF(s.scenePos(), point).length(), default=None)

    def _draw_loose_wire(self, drag: _Drag, at: QPoint) -> None:
        if drag.lifted:
            drag.lifted.hide()
        socket = self._socket_for(drag, at)
        ends = [drag.anchor.scenePos(), socket.scenePos() if socket else self.mapToScene(at)]
        self._loose_wire.setPen(QPen(drag.anchor.tint, 2.2))
        self._loose_wire.setPath(curve(*(ends if drag.anchor.socket.end.is_output else ends[::-1])))

    def _drop_wire(self) -> None:
        if self._drag and self._drag.lifted:
            self._drag.lifted.show()
        self._drag = None
        self._loose_wire.setPath(QPainterPath())

    def _report_wire(self, drag: _Drag, at: QPoint) -> None:
        socket = self._socket_for(drag, at)
        if socket and drag.lifted:
            self.reconnected.emit(drag.lifted.link, socket.socket.end)
        elif socket:
            ends = drag.anchor.socket.end, socket.socket.end
            self.connected.emit(*(ends if ends[0].is_output else ends[::-1]))
        elif drag.lifted:
            self.disconnected.emit([drag.lifted.link])

    def _on_pipes_sliced(self, path: QPainterPath) -> None:
        if links := [w.link for w in self.scene().items(path) if isinstance(w, WireItem)]:
            self.disconnected.emit(links)

    def _report_move(self) -> None:
        places = {name: (item.x(), item.y()) for name, item in self.mirror.boxes.items()}
        before = self.mirror.positions
        if moved := {n: at for n, at in places.items() if math.dist(at, before[n]) > 0.01}:
            self.moved.emit(moved)

    def _report_selection(self) -> None:
        if (selection := self.selection()) != self._selection:
            self._selection = selection
            self.selected.emit()
