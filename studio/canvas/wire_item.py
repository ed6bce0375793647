"""A link on the canvas."""

from typing import Any

from NodeGraphQt.qgraphics.pipe import PipeItem
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsItem

from .. import theme
from ..diagram.model import Link
from .port_item import SocketItem

_CLEARANCE, _CORNER = 16, 12


def curve(start: QPointF, end: QPointF) -> QPainterPath:
    """A wire that leaves to the right and arrives from the left."""
    offset = end - start
    handle = QPointF(max(abs(offset.x()) / 2, min(abs(offset.y()) / 2, 36)), 0)
    path = QPainterPath(start)
    path.cubicTo(start + handle, end - handle, end)
    return path


def _detour(source: SocketItem, target: SocketItem) -> QPainterPath:
    """A wire that runs backward goes between its two nodes, or else over them."""
    start, end = source.scenePos(), target.scenePos()
    a, b = source.parentItem().sceneBoundingRect(), target.parentItem().sceneBoundingRect()
    upper, lower = (a, b) if a.top() < b.top() else (b, a)
    spread = source.y() / 4 % 20  # so that the wires of one node don't share a lane
    if lower.top() > upper.bottom():
        lane = (lower.top() + upper.bottom()) / 2
    else:
        lane = upper.top() - spread
    right, left = start.x() + _CLEARANCE + spread, end.x() - _CLEARANCE
    turns = (right, start.y()), (right, lane), (left, lane), (left, end.y())
    points = [start, *(QPointF(*turn) for turn in turns), end]
    path = QPainterPath(start)
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        path.lineTo(_toward(corner, before))
        path.quadTo(corner, _toward(corner, after))
    path.lineTo(end)
    return path


def _toward(corner: QPointF, other: QPointF) -> QPointF:
    line = QLineF(corner, other)
    return line.pointAt(min(0.5, _CORNER / (line.length() or 1)))


class WireItem(PipeItem):
    """It has the colour of what it carries, and is brighter while one of its nodes is selected."""

    def __init__(self, link: Link, source: SocketItem, target: SocketItem) -> None:
        super().__init__()
        self.link, self.source, self.target = link, source, target
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsSelectable, False)
        self.set_connections(source, target)
        self.draw_path()

    def draw_path(
        self, start_port: Any = None, end_port: Any = None, cursor_pos: Any = None
    ) -> None:
        start, end = self.source.scenePos(), self.target.scenePos()
        is_forward = end.x() > start.x()
        self.setPath(curve(start, end) if is_forward else _detour(self.source, self.target))

    def shape(self) -> QPainterPath:
        stroker = QPainterPathStroker()
        stroker.setWidth(8)
        return stroker.createStroke(self.path())

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        ends = self.source.parentItem(), self.target.parentItem()
        is_lit = self.active() or any(end.isSelected() for end in ends)
        color = QColor(self.source.tint)
        color.setAlpha(255 if is_lit else 170)
        painter.setPen(QPen(QColor(theme.CANVAS), 4))
        painter.drawPath(self.path())
        pen = QPen(color, 2.2 if is_lit else 1.7)
        if self.link.source.role == "child":
            pen.setStyle(Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.drawPath(self.path())

    def set_pipe_styling(self, color: Any, width: int = 2, style: int = 0) -> None:
        self.setPen(QPen(QColor(), 8))  # only for the bounds
        self.update()

    def _draw_direction_pointer(self) -> None:
        self._dir_pointer.hide()
