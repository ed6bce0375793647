"""The small things that are drawn on a state or a label."""

from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from ... import theme
from ...editors.statechart.model import State
from ..lettering import MIDDLE, RIGHT, draw_text
from ..port_item import SocketItem

TRAY = 52  # the width that each spare socket has


def paint_badge(
    painter: QPainter, centre: QPointF, text: str, fill: str | None, color: str = theme.SEAM
) -> None:
    """A priority, or the mark of a fault, in a small disc."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill or theme.DIM))
    painter.drawEllipse(centre, 6.5, 6.5)
    rect = QRectF(centre.x() - 10, centre.y() - 7, 20, 14)
    draw_text(painter, rect, text, color, MIDDLE, 9, bold=True)


def paint_icon(painter: QPainter, centre: QPointF, state: State) -> None:
    """The mark of a parallel, a final or a history state."""
    painter.setPen(QPen(QColor(theme.TEXT), 1.3))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if state.shape == "parallel":
        for x in (-7, 1):
            painter.drawRoundedRect(QRectF(centre.x() + x, centre.y() - 6, 5, 12), 1, 1)
    elif state.shape == "final":
        painter.drawEllipse(centre, 7.5, 7.5)
        painter.setBrush(QColor(theme.TEXT))
        painter.drawEllipse(centre, 4, 4)
    else:
        painter.drawEllipse(centre, 10, 10)
        rect = QRectF(centre.x() - 12, centre.y() - 10, 24, 20)
        draw_text(painter, rect, "H*" if state.is_deep else "H", "white", MIDDLE, 10, bold=True)


class Tray(QGraphicsItem):
    """Names the spare sockets above a selected state."""

    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._rect, self._names = QRectF(), list[tuple[str, QPointF]]()
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def show_sockets(self, sockets: list[SocketItem]) -> None:
        """Lies under some sockets, or with none hides."""
        self.prepareGeometryChange()
        self._names = [(each.socket.label, each.pos()) for each in sockets]
        self._rect = QRectF()
        for _, at in self._names:
            self._rect |= QRectF(at.x() + 12 - TRAY, at.y() - 10, TRAY, 20)
        self.setVisible(bool(sockets))

    def boundingRect(self) -> QRectF:
        return self._rect.adjusted(-1, -1, 1, 1)

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        painter.setPen(QColor(theme.HOVER))
        painter.setBrush(QColor(theme.SEAM))
        painter.drawRoundedRect(self._rect, 6, 6)
        for name, at in self._names:
            rect = QRectF(at.x() - TRAY + 8, at.y() - 10, TRAY - 16, 20)
            draw_text(painter, rect, name, theme.DIM, RIGHT, 10)
