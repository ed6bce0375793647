"""A socket on the canvas."""

from typing import Any

from NodeGraphQt.constants import PortTypeEnum
from NodeGraphQt.qgraphics.port import PortItem
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from ...nodes.port_types import ListOf
from .. import theme
from ..diagram.model import Socket
from ..plain_text import tooltip

REACH = 10  # how near a click must be


class SocketItem(PortItem):
    """A circle for data, a square for a list, an arrow for control, and a diamond for a child."""

    itemChange: Any = QGraphicsItem.itemChange  # the mirror redraws wires, once for each move

    def __init__(self, parent: Any, socket: Socket) -> None:
        super().__init__(parent)
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemSendsScenePositionChanges, False)
        self.port_type = (PortTypeEnum.OUT if socket.end.is_output else PortTypeEnum.IN).value
        self.show_socket(socket)

    def show_socket(self, socket: Socket) -> None:
        """Takes on a socket's colour and help."""
        self.socket = socket
        role = socket.end.role
        self.tint = theme.type_color(socket.type) if role == "data" else QColor(theme.ROLES[role])
        title = f"{socket.label}: {socket.type}" if socket.type else socket.label
        self.setToolTip(tooltip(title, socket.doc))
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(-REACH, -REACH, 2 * REACH, 2 * REACH)

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        socket, size = self.socket, 6.0 if self.hovered else 4.5
        is_hollow = socket.is_spare or (socket.end.role != "data" and not self.connected_pipes)
        edge = QColor(theme.FAINT) if socket.is_spare else self.tint
        painter.setPen(QPen(edge, 1.2) if is_hollow else QPen(QColor(theme.SEAM), 1))
        painter.setBrush(QColor(theme.PANEL) if is_hollow else self.tint)
        if socket.end.role == "control":
            corners = (-0.8, -1.1), (1.2, 0), (-0.8, 1.1)
        elif socket.end.role == "child":
            corners = (-1.1, 0), (0, -1.1), (1.1, 0), (0, 1.1)
        elif isinstance(socket.type, ListOf):
            corners = (-1, -1), (1, -1), (1, 1), (-1, 1)
        else:
            painter.drawEllipse(QPointF(), size, size)
            return
        painter.drawPolygon([QPointF(x * size, y * size) for x, y in corners])
