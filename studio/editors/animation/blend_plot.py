"""A blend's poses at their places, and the point among them, which can be dragged."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ... import theme
from ...canvas.lettering import LEFT, MIDDLE, RIGHT, draw_text, text_width
from ...plain_text import tooltip

_MARGINS = 34, 38, -34, -44
_NAME_WIDTH = 110
_NONE = 1e-6  # of a share


class Blend(NamedTuple):
    """One node, at one moment."""

    name: str
    axes: Sequence[str]  # what drives each, of which there are one or two
    point: Sequence[float]
    poses: Sequence[tuple[str, float, float, float]]  # each one's name, x, y and share
    is_held: bool
    weight: float  # its own share of the final pose


class BlendPlot(QWidget):
    """It spans the poses, so a point beyond them is drawn at the edge."""

    dragged = Signal(list)  # to this x and y
    let_go = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.blend: Blend | None = None
        self.setMinimumSize(170, 110)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setToolTip(tooltip("Drag the point. Right-click to give it back to its wires."))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def show_blend(self, blend: Blend | None) -> None:
        """With None it is hidden."""
        if blend != self.blend:
            self.blend = blend
            self.update()
        self.setVisible(blend is not None)

    def place_of(self, x: float, y: float) -> QPointF:
        """Where a point is in the widget."""
        area, shares = self._area(), []
        for value, (low, high) in zip((x, y), self._spans(), strict=True):
            is_known = high > low and not math.isnan(value)
            shares.append(min(1.0, max(0.0, (value - low) / (high - low))) if is_known else 0.5)
        return area.bottomLeft() + QPointF(shares[0] * area.width(), -shares[1] * area.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if (blend := self.blend) is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            self._paint_axes(painter, blend)
            point = self.place_of(*blend.point)
            # Along a line, every other name goes above it, so that neighbours don't collide.
            for rank, pose in enumerate(sorted(blend.poses, key=lambda each: each[1])):
                self._paint_pose(painter, blend, pose, len(blend.axes) == 1 and rank % 2 == 1)
            painter.setPen(QPen(QColor(theme.SEAM), 1.5))
            painter.setBrush(QColor(theme.WARNING if blend.is_held else "white"))
            painter.drawEllipse(point, 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.let_go.emit()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self.blend and event.buttons() & Qt.MouseButton.LeftButton):
            return
        area, at = self._area(), event.position()
        for _, x, y, _ in self.blend.poses:
            if QLineF(self.place_of(x, y), at).length() < 5:
                self.dragged.emit([x, y])
                return
        shares = (at.x() - area.left()) / area.width(), (area.bottom() - at.y()) / area.height()
        point = (
            low + (high - low) * min(1.0, max(0.0, share))
            for share, (low, high) in zip(shares, self._spans(), strict=True)
        )
        self.dragged.emit([float(f"{each:.3g}") for each in point])

    def _area(self) -> QRectF:
        area = QRectF(self.rect()).adjusted(*_MARGINS)
        spare = max(0.0, area.width() - 1.5 * area.height()) / 2
        return area.adjusted(spare, 0, -spare, 0) if self.blend and self.blend.axes[1:] else area

    def _spans(self) -> list[tuple[float, float]]:
        poses = self.blend.poses if self.blend else ()
        axes = [x for _, x, _, _ in poses], [y for _, _, y, _ in poses]
        return [(min(each, default=0.0), max(each, default=0.0)) for each in axes]

    def _paint_pose(
        self, painter: QPainter, blend: Blend, pose: tuple[str, float, float, float], above: bool
    ) -> None:
        name, x, y, share = pose
        at, has_share = self.place_of(x, y), share > _NONE
        color = QColor(theme.ACTIVE if blend.weight > _NONE else theme.DIM)
        color.setAlphaF(0.3 * has_share)
        painter.setPen(QPen(color, 1.5))
        painter.setBrush(color)
        painter.drawLine(at, self.place_of(*blend.point))
        painter.drawEllipse(at, *[4 + 14 * math.sqrt(max(0.0, share))] * 2)
        painter.setBrush(theme.type_color(None))
        painter.drawEllipse(at, 3.5, 3.5)
        text = f"{name} {share:.0%}" if has_share else name
        width = min(text_width(text, 10), _NAME_WIDTH)
        left = max(2, min(at.x() - width / 2, self.width() - width - 2))
        room = QRectF(left, at.y() + 8 - 30 * above, width, 14)
        draw_text(painter, room, text, theme.TEXT if has_share else theme.DIM, MIDDLE, 10)
        if len(blend.axes) == 1:
            room = QRectF(at.x() - 30, room.top() + (-13 if above else 13), 60, 14)
            draw_text(painter, room, f"at {x:g}", theme.DIM, MIDDLE, 10)

    def _paint_axes(self, painter: QPainter, blend: Blend) -> None:
        area, origin = self._area(), self.place_of(0, 0)
        painter.setPen(QPen(QColor(theme.HOVER), 1))
        painter.drawLine(QLineF(area.left(), origin.y(), area.right(), origin.y()))
        if len(blend.axes) > 1:
            painter.drawLine(QLineF(origin.x(), area.top(), origin.x(), area.bottom()))
            painter.drawRect(area)
        top = QRectF(8, 4, self.width() - 16, 18)
        draw_text(painter, top, blend.name, theme.TEXT, LEFT, 12, bold=True)
        notes = ["held"] * blend.is_held + ["not showing"] * (blend.weight <= _NONE)
        draw_text(painter, top, ", ".join(notes), theme.WARNING, RIGHT)
        values = (
            f"{axis} {round(at, 3) + 0.0:.3g}"
            for axis, at in zip(blend.axes, blend.point, strict=False)
        )
        foot = top.translated(0, self.height() - 24)
        draw_text(painter, foot, "    ".join(values), theme.DIM, MIDDLE)
