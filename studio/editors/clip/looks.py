"""The timeline's colours, and the shapes of its keys."""

import functools
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from ....compiler.kinds.clip.reading import TrackReading
from ....runtime.clips.curves import numbers
from ....runtime.maths import linear_to_srgb
from ... import theme
from ..scene.painting import AXIS_COLORS

KEY, CHOSEN, PLAYHEAD = "#cfd4de", theme.WARNING, theme.ACCENT
SPRITE = 16  # pixels across
_PARTS = (*AXIS_COLORS, KEY)
_ALONE = "#c79bf2"


def faded(color: str, alpha: int) -> QColor:
    """A colour that what is under it shows through."""
    made = QColor(color)
    made.setAlpha(alpha)
    return made


def parts_of(track: TrackReading) -> list[tuple[str, str]]:
    """The name and the colour of each of a track's curves."""
    names = track.channel.components if track.channel else ()
    names = names[: len(numbers(track.keys[0].value))] if names and track.keys else ()
    return [("", _ALONE)] if len(names) == 1 else list(zip(names, _PARTS, strict=False))


def shown_color(linear: Sequence[float]) -> QColor:
    """A key's colour, as a screen has it."""
    return QColor.fromRgbF(*(min(linear_to_srgb(max(each, 0.0)), 1.0) for each in linear[:3]))


@functools.cache
def sprite(shape: str, color: str, ratio: float) -> QPixmap:
    """A key: a square for `step`, a circle for `cubic`, a flag for a `mark`, or else a diamond."""
    pixmap = QPixmap(round(SPRITE * ratio), round(SPRITE * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(SPRITE / 2 + 0.5, SPRITE / 2)
        painter.setPen(QPen(QColor(theme.SEAM), 1))
        painter.setBrush(QColor(color))
        if shape == "step":
            painter.drawRoundedRect(QRectF(-4.5, -4.5, 9, 9), 1.5, 1.5)
        elif shape in ("cubic", "point"):
            painter.drawEllipse(QPointF(), *[5.0 if shape == "cubic" else 3.8] * 2)
        else:
            flag = (-4.5, -6.5), (4.5, -6.5), (4.5, 2), (0, 7), (-4.5, 2)
            corners = flag if shape == "mark" else ((0, -6), (6, 0), (0, 6), (-6, 0))
            painter.drawPolygon(QPolygonF([QPointF(*each) for each in corners]))
    return pixmap


def draw_key(painter: QPainter, x: float, y: float, shape: str, color: str) -> None:
    """With its middle at a point."""
    picture = sprite(shape, color, painter.device().devicePixelRatioF())
    painter.drawPixmap(round(x) - SPRITE // 2, round(y) - SPRITE // 2, picture)


def draw_text(painter: QPainter, box: QRectF, text: str, color: str) -> None:
    """From a box's left, as much as fits."""
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.setPen(QColor(color))
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, fitted)
