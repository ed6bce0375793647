"""An arrow on the canvas, and its label."""

import math
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsItem

from ... import theme
from ...editors.statechart.geometry import Point, Rect
from ...editors.statechart.label_placing import tether
from ...editors.statechart.model import Arrow
from ...editors.statechart.nesting import MARK
from ...editors.statechart.routing import Course
from ...plain_text import tooltip
from ..node_item import READABLE, fault_color
from ..wire_paths import arrowhead, rounded_line
from .ornaments import paint_badge
from .wording import LINE, draw_words, width_of, wrapped

_REACH = 12  # the width in which a click hits it
_INK, _FLASH = "#aab0c4", theme.ACTIVE
_PADDING, _BADGE = 6, 16


def label_size(arrow: Arrow) -> Point | None:
    """The room for its label, if it has one."""
    if not (arrow.words or arrow.priority):
        return None
    lines = wrapped(arrow.words)
    width = max(map(width_of, lines), default=-8) + _BADGE * bool(arrow.priority) + 2 * _PADDING
    return math.ceil(width / 2) * 2, max(1, len(lines)) * LINE + 5


def qt_rect(rect: Rect) -> QRectF:
    """The same, for Qt."""
    return QRectF(*rect.corner, *rect.size)


class ArrowItem(QGraphicsItem):
    """Its label is an item of its own, so that it lies over every line."""

    def __init__(self, arrow: Arrow) -> None:
        super().__init__()
        self.label = LabelItem(self)
        self.course = Course(())
        self.is_chosen = False
        self.glow = 0.0  # 1 when it has just fired
        self._path, self._heads, self._bounds = QPainterPath(), QPainterPath(), QRectF()
        self._shape: QPainterPath | None = None
        self.setZValue(-0.8)
        self.show_arrow(arrow)

    def show_arrow(self, arrow: Arrow) -> None:
        """Takes on an arrow's words and faults."""
        self.arrow, self.label_size = arrow, label_size(arrow)
        words = " ".join(word.text for word in arrow.words)
        for item in (self, self.label):
            item.setToolTip(tooltip(*(fault.message for fault in arrow.faults), words, arrow.doc))
            item.update()

    def show_course(self, course: Course) -> None:
        """Takes on the way that it goes."""
        self.prepareGeometryChange()
        self.course, self._shape = course, None
        self._path, self._heads = QPainterPath(), QPainterPath()
        self._heads.setFillRule(Qt.FillRule.WindingFill)
        for index, line in enumerate(course.lines):
            self._path.addPath(rounded_line(line, short_by=6))
            self._heads.addPath(arrowhead(line))
            if index:
                self._heads.addEllipse(QPointF(*line[0]), 3.5, 3.5)
        if self.arrow.id.key == "initial":
            start, toward = (QPointF(*point) for point in course.lines[0][:2])
            leg = QLineF(start, toward)
            self._heads.addEllipse(leg.pointAt(-MARK / 2 / (leg.length() or 1)), MARK / 2, MARK / 2)
        self._tether = course.label and tether(course.lines[0], course.label)
        self._bounds = (self._path.boundingRect() | self._heads.boundingRect()).adjusted(
            -8, -8, 8, 8
        )
        if course.label:
            self._bounds |= qt_rect(course.label)
        self.label.show_rect(course.label)

    def set_chosen(self, is_chosen: bool) -> None:
        """Marks it as the selection."""
        self.is_chosen = is_chosen
        self._repaint()

    def set_glow(self, glow: float) -> None:
        """Lights it, from 0 to 1."""
        self.glow = glow
        self._repaint()

    def path(self) -> QPainterPath:
        """Its lines."""
        return self._path

    def spot(self) -> Rect:
        """Where its label is, or would be."""
        if self.course.label:
            return self.course.label
        line = self.course.lines[0]
        return Rect.about(Rect.between(*line[len(line) // 2 - 1 :][:2]).centre, (0, 0))

    def distance_to(self, point: QPointF) -> float:
        """How near it comes to a point."""
        at = point.x(), point.y()
        return min(math.dist(leg.nearest(at), at) for leg in self.course.legs())

    def head_at(self, point: QPointF, reach: float) -> str | None:
        """The target whose head is near a point of the scene."""
        tips = zip(self.course.lines, self.arrow.targets, strict=True)
        distance, target = min((math.dist(line[-1], (point.x(), point.y())), t) for line, t in tips)
        return target if distance <= reach else None

    def has_head_in(self, rect: QRectF) -> bool:
        """Whether a rectangle of the scene covers some of a head."""
        return self._heads.intersects(rect)

    def ink(self) -> QColor:
        """Its colour at present."""
        color = QColor(fault_color(self.arrow.faults) or (theme.ACCENT if self.is_chosen else _INK))
        parts = zip(color.getRgbF(), QColor(_FLASH).getRgbF(), strict=True)  # pyright: ignore[reportArgumentType]
        return QColor.fromRgbF(*(a + (b - a) * self.glow for a, b in parts))

    def _repaint(self) -> None:
        self.setZValue(-0.7 if self.is_chosen or self.glow else -0.8)
        self.update()
        self.label.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def shape(self) -> QPainterPath:
        if self._shape is None:
            stroker = QPainterPathStroker()
            stroker.setWidth(_REACH)
            whole = QPainterPath(self._path)
            whole.addPath(self._heads)
            self._shape = stroker.createStroke(whole)
        return self._shape

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        ink, zoom = self.ink(), painter.worldTransform().m11()
        if self.is_chosen or self.glow:
            halo = QColor(_FLASH if self.glow else theme.ACCENT)
            halo.setAlphaF(0.3 * (self.glow or 1))
            painter.strokePath(self._path, QPen(halo, 8))
        pen = QPen(ink, 1.5 + max(self.glow, self.is_chosen / 2) if zoom > READABLE else 0)
        if self.arrow.id.key == "default":
            pen.setDashPattern([4, 3])
        painter.strokePath(self._path, pen)
        painter.fillPath(self._heads, ink)
        if self._tether:
            painter.setPen(QPen(ink, 1, Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(*self._tether[0], *self._tether[1]))
        if not self.course.label and (mark := fault_color(self.arrow.faults)):
            paint_badge(painter, QPointF(*self.spot().centre), "!", mark)


class LabelItem(QGraphicsItem):
    """When an arrow fires, and what it does."""

    def __init__(self, owner: ArrowItem) -> None:
        super().__init__()
        self.owner, self._rect = owner, QRectF()
        self.setZValue(-0.4)

    def show_rect(self, rect: Rect | None) -> None:
        """Takes its place, or hides."""
        self.prepareGeometryChange()
        self._rect = qt_rect(rect) if rect else QRectF()

    def boundingRect(self) -> QRectF:
        return self._rect.adjusted(-1, -7, 7, 1) if self._rect else QRectF()

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.addRect(self._rect)
        return path

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        owner, rect = self.owner, self._rect
        if not rect or painter.worldTransform().m11() <= READABLE * 0.7:
            return
        arrow, mark = owner.arrow, fault_color(owner.arrow.faults)
        is_marked = owner.is_chosen or owner.glow or mark
        painter.setPen(QPen(owner.ink() if is_marked else QColor(theme.HOVER), 1))
        painter.setBrush(QColor("#16171c"))
        painter.drawRoundedRect(rect, 6, 6)
        text = QRectF(rect.left() + _PADDING, rect.top() + 2.5, rect.width() - 2 * _PADDING, LINE)
        if arrow.priority:
            centre = QPointF(rect.left() + 10, rect.center().y())
            paint_badge(painter, centre, str(arrow.priority), None)
            text.setLeft(text.left() + _BADGE)
        for line in wrapped(arrow.words):
            draw_words(painter, text, line)
            text.translate(0, LINE)
        if mark:
            paint_badge(painter, rect.topRight(), "!", mark)
