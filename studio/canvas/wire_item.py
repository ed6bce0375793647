"""A link on the canvas."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from NodeGraphQt.qgraphics.node_abstract import AbstractNodeItem
from NodeGraphQt.qgraphics.pipe import PipeItem
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsItem

from .. import theme
from ..diagram.model import Dot, Link, Point
from ..plain_text import tooltip
from .lettering import MIDDLE, draw_text, text_width
from .port_item import SocketItem
from .wire_paths import arrowhead, branch, curve, detour, distance, rounded_line, straight

_REACH = 12  # the width in which a click hits a wire
_PLAIN_BELOW = 0.25  # the zoom at which a wire is one thin line
_AMONG_STATES = "#d39a6e"


class Weight(NamedTuple):
    """How a wire into a network's neuron or layer looks."""

    text: str
    color: str
    share: float  # of the largest weight's size
    details: str


class DotItem(AbstractNodeItem):
    """A point that a wire is led through."""

    def __init__(self, dot: Dot) -> None:
        super().__init__()
        self.dot, self._tint = dot, QColor()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsMovable, False)
        self.setZValue(0)

    def show_dot(self, at: QPointF, tint: QColor) -> None:
        """Takes on a place, and its wire's colour."""
        if (at, tint) != (self.pos(), self._tint):
            self._tint = tint
            self.setPos(at)
            self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(-9, -9, 18, 18)

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        painter.setPen(QPen(QColor("white" if self.isSelected() else theme.SEAM), 1.5))
        painter.setBrush(self._tint)
        painter.drawEllipse(QPointF(), 5, 5)


class ValueTag(QGraphicsItem):
    """What a wire carries in the running game."""

    def __init__(self, wire: "WireItem") -> None:
        super().__init__(wire)
        self.text, self.wire = "", wire

    def boundingRect(self) -> QRectF:
        width = min(180, text_width(self.text, 10)) + 14
        return QRectF(-width / 2, -9, width, 18)

    def show_text(self, text: str) -> None:
        self.prepareGeometryChange()
        self.text = text
        self.setVisible(bool(text))
        self.update()

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        rect = self.boundingRect().adjusted(1, 1, -1, -1)
        painter.setPen(QPen(self.wire.source.tint, 1))
        painter.setBrush(QColor(theme.SEAM))
        painter.drawRoundedRect(rect, 8, 8)
        draw_text(painter, rect.adjusted(4, 0, -4, 0), self.text, theme.TEXT, MIDDLE, 10)


class WeightTag(ValueTag):
    """A wire's weight. It is no child of its wire, or the wires drawn later would cross it out."""

    def __init__(self, wire: "WireItem") -> None:
        super().__init__(wire)
        self.setParentItem(None)  # pyright: ignore[reportArgumentType]
        self.setZValue(-0.4)
        self.along = 0.5  # how far along the wire it lies
        self.is_quiet = False  # it shows only while the wire is lit

    def boundingRect(self) -> QRectF:
        width = text_width(self.text, 11) + 10
        return QRectF(-width / 2, -8, width, 16)

    def shape(self) -> QPainterPath:
        return super().shape() if self.is_seen() else QPainterPath()

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        if (weight := self.wire.weight) and self.is_seen():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.SEAM))
            painter.drawRoundedRect(self.boundingRect(), 3, 3)
            draw_text(painter, self.boundingRect(), self.text, weight.color, MIDDLE, 11)

    def is_seen(self) -> bool:
        """Whether it is drawn at present. It gives way to a running game's value."""
        wire = self.wire
        is_wanted = wire.is_chosen if wire.value else not self.is_quiet or wire.is_lit()
        return wire.weight is not None and is_wanted


class WireItem(PipeItem):
    """It has the colour of what it carries, and is brighter while one of its nodes is selected."""

    itemChange: Any = QGraphicsItem.itemChange  # Qt never selects it, or a band would too

    def __init__(
        self, link: Link, source: SocketItem, target: SocketItem, boxes: Iterable[QRectF]
    ) -> None:
        super().__init__()
        self._boxes = boxes  # a live view of all that it should go round
        self.link, self.source, self.target = link, source, target
        self._is_branch = link.source.role == "child"
        self.line: Sequence[Point] = ()  # its way round the boxes, in a graph with states
        self.dots: list[DotItem] = []
        self.stops: list[QPointF] = []  # where the dots were when it was drawn
        self.is_backward = self.is_target = self.is_chosen = self._is_tucked = False
        self.glow = 0.0  # 1 when control has just passed along it
        self.share: float | None = None  # of the final pose, for a wire that carries one
        self._tag: ValueTag | None = None
        self.weight: Weight | None = None
        self.weight_tag: WeightTag | None = None
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsSelectable, False)
        self.set_connections(source, target)

    @property
    def value(self) -> str:
        """What is written on it."""
        return self._tag.text if self._tag else ""

    def show_value(self, text: str) -> None:
        """Writes on it."""
        if text != self.value:
            self._tag = self._tag or ValueTag(self)
            self._tag.show_text(text)
            self.setZValue(-0.5 if text else -1)  # so that plain wires pass under the text
            self.place_tags()

    def place_tags(self) -> None:
        """Puts what is written on it in its place."""
        along = self.weight_tag.along if self.weight_tag else 0.5
        for tag in filter(None, (self._tag, self.weight_tag)):
            tag.setPos(self.path().pointAtPercent(along))
            tag.update()

    def show_weight(self, weight: Weight | None) -> None:
        """Takes a weight's colour and thickness, or with None its own again."""
        if weight == self.weight:
            return
        self.weight = weight
        if self.weight_tag is None:
            self.weight_tag = WeightTag(self)
            self.place_tags()
        self.weight_tag.show_text(weight.text if weight else "")
        for item in (self, self.weight_tag):
            item.setToolTip(tooltip(weight.details if weight else ""))
        self.update()

    def delete(self) -> None:
        if self.weight_tag and self.scene():
            self.scene().removeItem(self.weight_tag)
        super().delete()

    def lead(self, line: Sequence[Point]) -> None:
        """Gives it a way to go, which it takes while it has no dots."""
        if line != self.line:
            self.line = line
            self.draw_path()

    def set_target(self, is_target: bool) -> None:
        """Marks it as the wire that a node would be dropped into."""
        self.is_target = is_target
        self.update()

    def set_chosen(self, is_chosen: bool) -> None:
        """Marks it as the selection."""
        self.is_chosen = is_chosen
        self.place_tags()
        self.update()

    def set_glow(self, glow: float) -> None:
        """Lights it, from 0 to 1."""
        self.glow = glow
        self.update()

    def set_share(self, share: float | None) -> None:
        """Makes it as bright and as thick as a share from 0 to 1, or with None as usual."""
        if share != self.share:
            self.share = share
            self.update()

    def set_tucked(self, is_tucked: bool) -> None:
        """Makes it show only while it, or one of its nodes, is selected."""
        if is_tucked != self._is_tucked:
            self._is_tucked = is_tucked
            self.update()

    @property
    def is_out_of_sight(self) -> bool:
        """Whether it is tucked away at present."""
        return self._is_tucked and not self.is_lit()

    def is_lit(self) -> bool:
        """Whether it, or one of its nodes, is selected or marked."""
        ends = self.source.parentItem(), self.target.parentItem()
        is_marked = self.is_target or self.is_chosen or self.active()
        return is_marked or any(end.isSelected() for end in ends)

    def band(self, width: float) -> QPainterPath:
        """The area along it."""
        stroker = QPainterPathStroker()
        stroker.setWidth(width)
        return stroker.createStroke(self.path())

    def distance_to(self, point: QPointF) -> float:
        """Roughly how near it comes to a point."""
        return distance(self.path(), point)

    def leg_at(self, point: QPointF) -> int:
        """How many of its dots come before a point on it."""
        distances = [distance(leg, point) for leg in self._legs()]
        return distances.index(min(distances))

    def draw_path(
        self, start_port: Any = None, end_port: Any = None, cursor_pos: Any = None
    ) -> None:
        self.stops = [dot.pos() for dot in self.dots]
        self.line = () if self.dots else self.line
        is_free = not (self.dots or self.line)
        self.is_backward = is_free and self.target.scenePos().x() <= self.source.scenePos().x()
        path, *later = self._legs()
        for leg in later:
            path.connectPath(leg)
        self.setPath(path)
        self.place_tags()

    def _legs(self) -> list[QPainterPath]:
        if self.line:
            return [rounded_line(self.line)]
        if self.is_backward:
            return [detour(self.source, self.target, self._boxes)]
        if self._is_branch and not self.dots:
            return [branch(self.source, self.target)]
        points = self.source.scenePos(), *self.stops, self.target.scenePos()
        return [curve(a, b) if a.x() < b.x() else straight(a, b) for a, b in pairwise(points)]

    def shape(self) -> QPainterPath:
        return QPainterPath() if self.is_out_of_sight else self.band(_REACH)

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        if not self.is_out_of_sight:
            self._paint_line(painter)
        if self.glow:
            flash = QColor(theme.ACTIVE)
            for width, alpha in ((8, 0.3), (2.5, 1)):
                flash.setAlphaF(alpha * self.glow)
                painter.strokePath(self.path(), QPen(flash, width))
            if self.line and self.target.socket.is_setting:
                painter.fillPath(arrowhead(self.line), flash)

    def _paint_line(self, painter: QPainter) -> None:
        if self.is_chosen:
            painter.strokePath(self.path(), QPen(QColor(theme.ACCENT), 8))
        if painter.worldTransform().m11() < _PLAIN_BELOW:
            painter.strokePath(self.path(), QPen(self.source.tint.darker(150), 0))
            return
        is_lit = self.is_lit()
        tint = self.weight.color if self.weight else self.source.tint
        color = QColor("white" if self.is_target else tint)
        color.setAlpha(255 if is_lit else 170)
        if self.line:
            self._paint_among_states(painter, color, is_lit=is_lit)
            return
        painter.strokePath(self.path(), QPen(QColor(theme.CANVAS), 4))
        pen = QPen(color, 3.5 if self.is_target else 2.2 if is_lit else 1.7)
        if self.weight:
            pen.setWidthF(0.8 + 5.2 * self.weight.share)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if self.share is not None and not self.is_target:
            color.setAlpha(round(140 + 115 * self.share) if self.share else 130 if is_lit else 75)
            pen = QPen(color, 1.2 + 3.3 * self.share, c=Qt.PenCapStyle.FlatCap)
        if self.link.source.role == "child":
            pen.setStyle(Qt.PenStyle.DashLine)
        painter.strokePath(self.path(), pen)

    def _paint_among_states(self, painter: QPainter, color: QColor, *, is_lit: bool) -> None:
        """Fainter than a transition, and in the colour of actions."""
        if self.link.source.role == "control" and not self.is_target:
            color = QColor(_AMONG_STATES)
        is_transition = self.target.socket.is_setting
        color.setAlpha(255 if is_lit or is_transition else 110)
        painter.strokePath(self.path(), QPen(color, 2.2 if is_lit else 1.3))
        if is_transition:
            painter.fillPath(arrowhead(self.line), color)

    def set_pipe_styling(self, color: Any, width: int = 2, style: int = 0) -> None:
        self.setPen(QPen(QColor(), _REACH))  # only for the bounds
        self.update()

    def _draw_direction_pointer(self) -> None:
        self._dir_pointer.hide()
