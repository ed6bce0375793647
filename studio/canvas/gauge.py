"""Paints a pose node's weight, and a clip's playhead, on its box."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from .. import theme
from .lettering import MIDDLE, RIGHT, draw_text

_FILL = "#2c8a5c"


class Gauge(NamedTuple):
    """Its numbers are rounded as they are shown, so that a small change repaints nothing."""

    weight: float
    seconds: float | None = None
    length: float = 0.0
    marks: tuple[float, ...] = ()  # as shares of the length


def paint_gauge(painter: QPainter, header: QRectF, room: QRectF, gauge: Gauge) -> None:
    """The weight goes in the room beside the output, and the playhead along the header's foot."""
    bar = room.adjusted(0, 3, 0, -2)
    painter.setPen(Qt.PenStyle.NoPen)
    for color, share in ((theme.FIELD, 1.0), (_FILL, gauge.weight)):
        painter.setBrush(QColor(color))
        painter.drawRoundedRect(_part_of(bar, share), 3, 3)
    draw_text(painter, bar, f"{gauge.weight:.0%}", "white", MIDDLE, 10, bold=True)
    if gauge.seconds is None:
        return
    track = QRectF(header.left() + 1, header.bottom() - 1, header.width() - 2, 4)
    painter.fillRect(track, QColor(theme.SEAM))
    painter.fillRect(_part_of(track, gauge.seconds / (gauge.length or 1)), QColor(theme.TEXT))
    for phase in gauge.marks:
        left = track.left() + (track.width() - 3) * phase
        painter.fillRect(QRectF(left, track.top() - 1, 3, 6), QColor(theme.WARNING))
    time = QRectF(header.left(), header.bottom() - 16, header.width() - 7, 13)
    draw_text(painter, time, f"{gauge.seconds:.2f}", "white", RIGHT, 10)


def paint_gauge_from_afar(painter: QPainter, body: QRectF, gauge: Gauge) -> None:
    """Only the weight, along the foot."""
    foot = QRectF(body.left(), body.bottom() - 16, body.width(), 16)
    painter.fillRect(foot, QColor(theme.FIELD))
    painter.fillRect(_part_of(foot, gauge.weight), QColor(theme.ACTIVE))


def _part_of(bar: QRectF, share: float) -> QRectF:
    return QRectF(bar.left(), bar.top(), bar.width() * min(1.0, share), bar.height())
