"""The ways that wires take."""

from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainterPath

from ..diagram.model import Point
from .port_item import SocketItem

_CLEARANCE, _CORNER, _GAP = 16, 12, 6
_NEXT_COLUMN = 100


def curve(start: QPointF, end: QPointF) -> QPainterPath:
    """A wire that leaves to the right and arrives from the left."""
    offset = end - start
    handle = QPointF(max(abs(offset.x()) / 2, min(abs(offset.y()) / 2, 36)), 0)
    path = QPainterPath(start)
    path.cubicTo(start + handle, end - handle, end)
    return path


def detour(source: SocketItem, target: SocketItem, boxes: Iterable[QRectF]) -> QPainterPath:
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
    return _through(start, turns, end)


def branch(source: SocketItem, target: SocketItem) -> QPainterPath:
    """A parent's wire runs above its child's row, and so clear of the other children."""
    start, end = source.scenePos(), target.scenePos()
    trunk, drop = start.x() + _CLEARANCE, end.x() - _CLEARANCE
    if drop - trunk < _NEXT_COLUMN:
        return _through(start, [(trunk, start.y()), (trunk, end.y())], end)
    lane = target.parentItem().y() - 2 * _GAP
    return _through(start, [(trunk, start.y()), (trunk, lane), (drop, lane), (drop, end.y())], end)


def rounded_line(points: Sequence[Point], short_by: float = 0) -> QPainterPath:
    """A line with round corners. It may stop short, for an arrow's head."""
    last = QLineF(*points[-1], *points[-2])
    end = last.pointAt(min(0.9, short_by / (last.length() or 1)))
    return _through(QPointF(*points[0]), points[1:-1], end)


def arrowhead(points: Sequence[Point]) -> QPainterPath:
    """The tip of a line."""
    back = QLineF(*points[-1], *points[-2])
    path = QPainterPath(back.p1())
    for turn in (-24, 24):
        path.lineTo(back.p1() + QLineF.fromPolar(11, back.angle() + turn).p2())
    path.closeSubpath()
    return path


def _through(start: QPointF, turns: Iterable[tuple[float, float]], end: QPointF) -> QPainterPath:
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


def straight(start: QPointF, end: QPointF) -> QPainterPath:
    """A line."""
    path = QPainterPath(start)
    path.lineTo(end)
    return path


def distance(path: QPainterPath, point: QPointF) -> float:
    """Roughly how near a path comes to a point."""
    return min(QLineF(path.pointAtPercent(step / 40), point).length() for step in range(41))
