"""Keeps a scene's items equal to a diagram, touching only those that differ."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QGraphicsScene

from ..diagram.layout import Placement
from ..diagram.model import Diagram, End, Link, Point
from .node_item import BoxItem
from .port_item import SocketItem
from .wire_item import WireItem


class Mirror:
    """The only thing that adds or removes nodes and wires."""

    def __init__(self, scene: QGraphicsScene) -> None:
        self._scene = scene
        self.boxes: dict[str, BoxItem] = {}
        self.wires: dict[Link, WireItem] = {}
        self.placement = Placement()
        self.positions: dict[str, Point] = {}

    def socket(self, end: End) -> SocketItem:
        """The item of a socket."""
        return self.boxes[end.node].sockets[end]

    def show(self, diagram: Diagram, written: Mapping[str, Point]) -> None:
        """Brings the items up to date. `written` holds the positions that the file gives."""
        for link in self.wires.keys() - set(diagram.links):
            self.wires.pop(link).delete()
            self._repaint_ends(link)
        for name in self.boxes.keys() - diagram.boxes.keys():
            self.boxes.pop(name).delete()
        for name, box in diagram.boxes.items():
            if name not in self.boxes:
                self.boxes[name] = BoxItem(box)
                self._scene.addItem(self.boxes[name])
            elif self.boxes[name].box != box:
                self.boxes[name].show_box(box)
                for socket in self.boxes[name].sockets.values():
                    socket.redraw_connected_pipes()
        sizes = {name: item.size for name, item in self.boxes.items()}
        before, self.positions = self.positions, self.placement.positions(diagram, written, sizes)
        for name, position in self.positions.items():
            self.boxes[name].setPos(QPointF(*position))
        if self.positions != before:
            for wire in self.wires.values():
                if wire.is_backward:  # a node may have come into its way
                    wire.draw_path()
        for link in diagram.links:
            if link not in self.wires:
                ends = self.socket(link.source), self.socket(link.target)
                wire = WireItem(link, *ends, self.boxes.values())
                self.wires[link] = wire
                self._scene.addItem(wire)
                self._repaint_ends(link)

    def _repaint_ends(self, link: Link) -> None:
        self.socket(link.source).update()
        self.socket(link.target).update()
