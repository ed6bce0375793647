"""A link on the canvas."""

from collections.abc import Iterable, Iterator
from typing import Any

from NodeGraphQt.qgraphics.pipe import PipeItem
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsItem

from .. import theme
from ..diagram.model import Link
from .port_item import SocketItem

_CLEARANCE, _CORNER, _GAP = 16, 12, 6


def curve(start: QPointF, end: QPointF) -> QPainterPath:
    """A wire that leaves to the right and arrives from the left."""
    offset = end - start
    handle = QPointF(max(abs(offset.x()) / 2, min(abs(offset.y()) / 2, 36)), 0)
    path = QPainterPath(start)
    path.cubicTo(start + handle, end - handle, end)
    return path


def _detour(source: SocketItem, target: SocketItem, boxes: Iterable[QRectF]) -> QPainterPath:
    """A wire that runs backward takes the nearest level that is clear of nodes."""
    start, end = source.scenePos(), target.scenePos()
    spread = (2 - source.y() // 20 % 3) * 6  # so that the wires of one node don't share a lane
    right, left = start.x() + _CLEARANCE + spread, end.x() - _CLEARANCE - spread
    crossed = [box for box in boxes if box.right() > left and box.left() < right]
    lane = min(
        _clear_levels(crossed, spread),
        key=lambda y: abs(y - start.y()) + abs(y - end.y()),
        default=start.y(),
    )
    turns = (right, start.y()), (right, lane), (left, lane), (left, end.y())
    points = [start, *(QPointF(*turn) for turn in turns), end]
    path = QPainterPath(start)
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        path.lineTo(_toward(corner, before))
        path.quadTo(corner, _toward(corner, after))
    path.lineTo(end)
    return path


def _clear_levels(boxes: list[QRectF], spread: float) -> Iterator[float]:
    if not boxes:
        return
    boxes = sorted(boxes, key=QRectF.top)
    yield boxes[0].top() - _GAP - spread
    floor = boxes[0].bottom()
    for box in boxes[1:]:
        if box.top() > floor:
            yield min(floor + _GAP + spread, (floor + box.top()) / 2)
        floor = max(floor, box.bottom())
    yield floor + _GAP + spread


def _toward(corner: QPointF, other: QPointF) -> QPointF:
    line = QLineF(corner, other)
    return line.pointAt(min(0.5, _CORNER / (line.length() or 1)))


class WireItem(PipeItem):
    """It has the colour of what it carries, and is brighter while one of its nodes is selected."""

    def __init__(
        self, link: Link, source: SocketItem, target: SocketItem, boxes: Iterable[QGraphicsItem]
    ) -> None:
        super().__init__()
        self._boxes = boxes  # a live view of all that it should go round
        self.link, self.source, self.target = link, source, target
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsSelectable, False)
        self.set_connections(source, target)
        self.draw_path()

    def draw_path(
        self, start_port: Any = None, end_port: Any = None, cursor_pos: Any = None
    ) -> None:
        start, end = self.source.scenePos(), self.target.scenePos()
        self.is_backward = end.x() <= start.x()
        if self.is_backward:
            boxes = (box.sceneBoundingRect() for box in self._boxes)
            self.setPath(_detour(self.source, self.target, boxes))
        else:
            self.setPath(curve(start, end))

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
