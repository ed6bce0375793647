"""One line of text on the canvas."""

import functools

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from .. import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MIDDLE = Qt.AlignmentFlag.AlignCenter


@functools.lru_cache(maxsize=4096)
def text_width(text: str, pixels: int = 11, *, bold: bool = False) -> float:
    """How much room it needs."""
    return QFontMetricsF(theme.font(pixels, bold=bold)).horizontalAdvance(text)


def draw_text(
    painter: QPainter,
    rect: QRectF,
    text: str,
    color: str,
    alignment: Qt.AlignmentFlag = LEFT,
    pixels: int = 11,
    *,
    bold: bool = False,
) -> None:
    """Draws as much as fits."""
    font = theme.font(pixels, bold=bold)
    painter.setFont(font)
    painter.setPen(QColor(color))
    fitted = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, rect.width() + 1)
    painter.drawText(rect, alignment | Qt.TextFlag.TextSingleLine, fitted)
