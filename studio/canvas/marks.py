"""Paints on the canvas what others have to say of it: a diff, coverage, breakpoints, times.

Marks lie over the items and are none themselves, so they take no clicks and outlast any edit.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from .. import theme
from ..diagram.model import End, Link, Point
from ..editors.statechart.model import ArrowId
from .lettering import MIDDLE, draw_text, text_width
from .mirror import Mirror
from .node_item import READABLE
from .states.arrow_item import qt_rect
from .wire_paths import arrowhead, curve

_BADGE = 16
GHOST_SIZE = 150, 46


@dataclass(frozen=True)
class GhostBox:
    """A node that isn't in the graph."""

    name: str
    subtitle: str
    at: Point

    @property
    def rect(self) -> QRectF:
        """Where it is in the scene."""
        return QRectF(*self.at, *GHOST_SIZE)


@dataclass(frozen=True)
class GhostLine:
    """A wire or an arrow that isn't in the graph. An end is a socket, or the name of a box."""

    source: End | str
    target: End | str
    number: int = 0  # among those with the same ends


# A box by its name, a socket, a wire, a transition (an arrow, or a row of its state), or a ghost.
Marked = str | End | Link | ArrowId | GhostBox | GhostLine


@dataclass(frozen=True)
class Mark:
    """How one thing is marked. The badges of several layers stand side by side."""

    color: str
    badge: str = ""  # a word or two
    is_outlined: bool = True
    is_dashed: bool = False


class Marks:
    """Each layer belongs to whoever names it. What the canvas doesn't have is passed over."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self.layers: dict[str, Mapping[Marked, Mark]] = {}
        self._ghosts: dict[str, QRectF] = {}

    def show(self, layer: str, marks: Mapping[Marked, Mark]) -> None:
        """Replaces a layer."""
        self.layers = {name: each for name, each in (self.layers | {layer: marks}).items() if each}
        self._ghosts = {each.name: each.rect for each, _ in self._all() if type(each) is GhostBox}

    def named(self, layer: str) -> dict[str, Mark]:
        """A layer's marks on names, for an editor that shows nodes or typed rules itself."""
        return {
            name: mark for name, mark in self.layers.get(layer, {}).items() if type(name) is str
        }

    def rect_of(self, thing: Marked) -> QRectF | None:
        """Where something is in the scene."""
        shape = self._shape(thing)
        return shape.boundingRect() if isinstance(shape, QPainterPath) else shape

    def paint(self, painter: QPainter, seen: QRectF, zoom: float) -> None:
        """Draws those that are in a part of the scene."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        seen = seen.adjusted(-200, -40, 200, 40)
        badges: dict[Marked, tuple[QPointF, list[Mark]]] = {}
        rings: Counter[Marked] = Counter()
        for thing, mark in self._all():
            if (shape := self._shape(thing)) is None:
                continue
            bounds = shape if isinstance(shape, QRectF) else shape.boundingRect()
            if not seen.intersects(bounds.adjusted(-1, -1, 1, 1)):
                continue
            if mark.is_outlined:
                out = rings[thing] * max(3, 2 / zoom)  # past the outlines of earlier layers
                rings[thing] += 1
                ring = shape.adjusted(-out, -out, out, out) if isinstance(shape, QRectF) else shape
                painter.save()
                if label := self._label_of(thing):
                    around = QPainterPath()
                    around.addRect(seen)
                    around.addRect(label)
                    painter.setClipPath(around)
                _outline(painter, thing, ring, mark, zoom)
                painter.restore()
                if label:
                    _outline(painter, thing, label.adjusted(3, 3, -3, -3), mark, zoom)
            if mark.badge and zoom >= READABLE:
                badges.setdefault(thing, (self._badge_place(thing, shape), []))[1].append(mark)
        for corner, marks in badges.values():
            for mark in marks:
                corner += QPointF(_paint_badge(painter, corner, mark) + 3, 0)

    def _all(self) -> Iterator[tuple[Marked, Mark]]:
        return (each for layer in self.layers.values() for each in layer.items())

    def _shape(self, thing: Marked) -> QRectF | QPainterPath | None:
        mirror = self._mirror
        if isinstance(thing, GhostBox):
            return thing.rect
        if isinstance(thing, GhostLine):
            return self._ghost_line(thing)
        if isinstance(thing, Link):
            return mirror.wires[thing].path() if thing in mirror.wires else None
        if isinstance(thing, ArrowId):
            if item := mirror.chart.arrows.get(thing):
                return item.path()
            state = mirror.diagram.chart.states.get(thing.state)
            rows = [r for r in (state.rows if state else ()) if r.arrow and r.arrow.id == thing]
            return mirror.chart.state(thing.state).row_of(rows[0].path) if rows else None
        box = mirror.boxes.get(thing.node if isinstance(thing, End) else thing)
        if box is None or isinstance(thing, str):
            return box.mapRectToScene(box.shape().boundingRect()) if box else None
        socket = box.sockets.get(thing)
        return (
            QRectF(socket.scenePos() - QPointF(4, 4), socket.scenePos() + QPointF(4, 4))
            if socket
            else None
        )

    def _ghost_line(self, line: GhostLine) -> QPainterPath | None:
        source, target = self._end(line.source), self._end(line.target)
        if source is None or target is None:
            return None
        if isinstance(line.target, End) and source.right() < target.left():
            right = QPointF(source.right(), source.center().y())
            return curve(right, QPointF(target.left(), target.center().y()))
        # Bowed, so that it stays clear of an arrow that has taken its place.
        way = target.center() - source.center()
        bow = QPointF(way.y(), -way.x()) * (0.2 + 0.12 * line.number)
        middle = (source.center() + target.center()) / 2 + bow
        if source.contains(middle) or target.contains(middle):
            middle.setY(min(source.top(), target.top()) - 50 - 20 * line.number)
        start, end = _nearest(source, middle), _nearest(target, middle)
        path = QPainterPath(start)
        path.quadTo(middle, end)
        return path

    def _end(self, end: End | str) -> QRectF | None:
        name = end.node if isinstance(end, End) else end
        return self.rect_of(end) or self.rect_of(name) or self._ghosts.get(name)

    def _label_of(self, thing: Marked) -> QRectF | None:
        item = self._mirror.chart.arrows.get(thing) if isinstance(thing, ArrowId) else None
        return qt_rect(item.course.label) if item and item.course.label else None

    def _badge_place(self, thing: Marked, shape: QRectF | QPainterPath) -> QPointF:
        if label := self._label_of(thing):
            return label.topLeft() - QPointF(0, _BADGE)
        if isinstance(shape, QPainterPath):
            return shape.pointAtPercent(0.5) - QPointF(_BADGE, _BADGE / 2)
        if isinstance(thing, End | ArrowId):
            return QPointF(shape.right() + 8, shape.center().y() - _BADGE / 2)
        return shape.topLeft() + QPointF(4, -_BADGE - 5)


def _nearest(rect: QRectF, point: QPointF) -> QPointF:
    x = min(max(point.x(), rect.left()), rect.right())
    return QPointF(x, min(max(point.y(), rect.top()), rect.bottom()))


def _outline(
    painter: QPainter, thing: Marked, shape: QRectF | QPainterPath, mark: Mark, zoom: float
) -> None:
    color, is_ghost = QColor(mark.color), isinstance(thing, GhostBox | GhostLine)
    style = Qt.PenStyle.DashLine if mark.is_dashed or is_ghost else Qt.PenStyle.SolidLine
    painter.setPen(QPen(color, max(2.0, 1.5 / zoom), style))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if isinstance(thing, GhostBox):
        fill = QColor(theme.CANVAS)
        fill.setAlpha(190)
        painter.setBrush(fill)
        painter.drawRoundedRect(thing.rect, 7, 7)
        if zoom < READABLE:
            draw_text(painter, thing.rect, thing.name, mark.color, MIDDLE, 24)
            return
        draw_text(painter, thing.rect.adjusted(8, 4, -8, -20), thing.name, mark.color, pixels=13)
        draw_text(painter, thing.rect.adjusted(8, 22, -8, -4), thing.subtitle, theme.DIM)
    elif isinstance(shape, QRectF):
        painter.drawRoundedRect(shape.adjusted(-3, -3, 3, 3), 8, 8)
    elif isinstance(thing, GhostLine):
        painter.drawPath(shape)
        if isinstance(thing.target, str):
            last = [shape.pointAtPercent(share) for share in (0.9, 1)]
            painter.fillPath(arrowhead([(each.x(), each.y()) for each in last]), color)
    else:
        color.setAlpha(140)
        painter.setPen(QPen(color, max(6.0, 3 / zoom), style))
        painter.drawPath(shape)


def _paint_badge(painter: QPainter, corner: QPointF, mark: Mark) -> float:
    width = min(220, text_width(mark.badge, 10, bold=True)) + 12
    rect = QRectF(corner.x(), corner.y(), width, _BADGE)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(mark.color))
    painter.drawRoundedRect(rect, _BADGE / 2, _BADGE / 2)
    draw_text(painter, rect.adjusted(4, 0, -4, 0), mark.badge, theme.SEAM, MIDDLE, 10, bold=True)
    return width
