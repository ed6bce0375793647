"""What is drawn over the picture."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPolygonF

from ... import theme
from .eye import Eye, Pixel
from .gizmo import ALL, Axes, Gizmo, Part
from .marks import Lines
from .picking import ICON_RADIUS
from .space import AXES, Array, unit

SELECTED, HOT = "#ffa230", "#fff3a0"
AXIS_COLORS = "#f2545b", "#8bd646", "#4f8dff"
COMPASS_RADIUS = 30.0
# The side that each end of the compass leads to.
_ENDS = {"Right": AXES[0], "Top": AXES[1], "Front": AXES[2]}
_ENDS |= {"Left": -AXES[0], "Bottom": -AXES[1], "Back": -AXES[2]}
_SHADE = QColor(17, 18, 22, 190)
_FAR = 1e5  # pixels. Qt is slow to clip longer lines


def draw_lines(painter: QPainter, eye: Eye, lines: Iterable[Lines], opacity: float = 1.0) -> None:
    """Lines in the world."""
    painter.setOpacity(opacity)
    for each in lines:
        painter.setPen(QPen(QColor(each.color), 1))
        pixels = eye.project_lines(each.segments)
        _segments(painter, pixels[(np.abs(pixels) < _FAR).all(axis=(1, 2))])
    painter.setOpacity(1)


def draw_icon(painter: QPainter, symbol: QIcon, at: Array, *, is_selected: bool) -> None:
    """On a dark disc."""
    x, y = at.clip(-_FAR, _FAR).round().astype(int).tolist()
    painter.setPen(QPen(QColor(SELECTED), 2) if is_selected else Qt.PenStyle.NoPen)
    painter.setBrush(_SHADE)
    painter.drawEllipse(QPointF(x, y), ICON_RADIUS, ICON_RADIUS)
    symbol.paint(painter, QRect(x - 8, y - 8, 16, 16))


def draw_grip(painter: QPainter, at: Array, *, is_hot: bool) -> None:
    """A handle's dot."""
    painter.setPen(QPen(_SHADE, 1.5))
    painter.setBrush(QColor(HOT if is_hot else SELECTED))
    painter.drawEllipse(QPointF(*at), 4.5 + is_hot, 4.5 + is_hot)


def draw_tether(painter: QPainter, start: Array, end: Pixel | None) -> None:
    """From where something will begin to the pointer."""
    if end:
        painter.setPen(QPen(QColor(SELECTED), 1.5, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(*start.clip(-_FAR, _FAR)), QPointF(*end))
    draw_grip(painter, start, is_hot=False)


def draw_border(painter: QPainter, room: QRect, color: str) -> None:
    """Round the whole view."""
    painter.setPen(QPen(QColor(color), 6))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(room)


def draw_gizmo(painter: QPainter, gizmo: Gizmo, hot: Axes | None, *, is_held: bool) -> None:
    """While a part is held, the others are faint."""
    for part in gizmo.parts():
        own = part.axes[0] if len(part.axes) == 1 else 3 - sum(part.axes)
        color = theme.TEXT if part.axes == ALL else AXIS_COLORS[own]
        painter.setOpacity(0.25 if is_held and part.axes != hot else 1)
        _draw_part(painter, part, QColor(HOT if part.axes == hot else color), gizmo.tool)
    painter.setOpacity(1)


def compass_ends(eye: Eye) -> list[tuple[str, Array]]:
    """The side and the pixel of each end of the axes in the corner, the farthest first."""
    centre = np.array([eye.size[0] - COMPASS_RADIUS - 16, COMPASS_RADIUS + 36])
    ends = sorted(_ENDS.items(), key=lambda end: float(end[1] @ eye.axes[:, 2]))
    return [(s, centre + way @ eye.axes[:, :2] * (1, -1) * COMPASS_RADIUS) for s, way in ends]


def draw_compass(painter: QPainter, eye: Eye) -> None:
    """The world's axes, as the eye sees them."""
    ends = compass_ends(eye)
    centre = QPointF(*np.mean([at for _, at in ends], axis=0))
    painter.setFont(theme.font(10, bold=True))
    for side, at in ends:
        is_negative, axis = divmod(list(_ENDS).index(side), 3)
        color, disc = QColor(AXIS_COLORS[axis]), QRectF(at[0] - 7, at[1] - 7, 14, 14)
        painter.setPen(QPen(color, 1 if is_negative else 2))
        if not is_negative:
            painter.drawLine(centre, disc.center())
        painter.setBrush(_SHADE if is_negative else color)
        painter.drawEllipse(disc)
        painter.setPen(QColor(theme.SEAM))
        painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, "" if is_negative else "XYZ"[axis])


def draw_note(painter: QPainter, room: QRect, text: str, at: Pixel, color: str) -> None:
    """Text on a dark ground, moved and wrapped so that it fits."""
    painter.setFont(theme.font(12))
    flags, inner = Qt.TextFlag.TextWordWrap, room.adjusted(14, 10, -14, -10)
    rect = painter.boundingRect(inner, flags, text)
    x, y = min(at[0], inner.right() - rect.width()), min(at[1], inner.bottom() - rect.height())
    rect.moveTo(max(inner.left(), round(x)), max(inner.top(), round(y)))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_SHADE)
    painter.drawRoundedRect(rect.adjusted(-7, -4, 7, 4), 4, 4)
    painter.setPen(QColor(color))
    painter.drawText(rect, flags, text)


def draw_band(painter: QPainter, corner: Pixel, other: Pixel) -> None:
    """The rectangle that selects."""
    painter.setPen(QPen(QColor(theme.TEXT), 1, Qt.PenStyle.DashLine))
    painter.setBrush(QColor(255, 255, 255, 24))
    painter.drawRect(QRectF(QPointF(*corner), QPointF(*other)).normalized())


def _draw_part(painter: QPainter, part: Part, color: QColor, tool: str) -> None:
    painter.setPen(QPen(color, 1.5 if part.axes == ALL or part.form == "square" else 2.5))
    painter.setBrush(QColor(color.red(), color.green(), color.blue(), 80))
    if part.form == "middle":
        painter.drawEllipse(QPointF(*part.points), 7, 7)
    elif part.form == "square":
        painter.drawPolygon(_polygon(part.points))
    else:
        _segments(painter, part.points.reshape(-1, 2, 2))
    if part.form == "arrow":
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        tip, way = part.points[1], unit(part.points[1] - part.points[0])
        side = way[::-1] * (5.5, -5.5)
        if tool == "scale":
            painter.drawRect(QRectF(tip[0] - 5, tip[1] - 5, 10, 10))
        else:
            painter.drawPolygon(
                _polygon([tip + 6 * way, tip - 9 * way + side, tip - 9 * way - side])
            )


def _segments(painter: QPainter, pixels: Array) -> None:
    painter.drawLines([QLineF(*ends) for ends in pixels.reshape(-1, 4).tolist()])


def _polygon(points: Iterable[Array]) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in points])
