"""A frame or a note on the canvas."""

from typing import Any

from NodeGraphQt.qgraphics.node_abstract import AbstractNodeItem
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem

from ...graphs.layout import Panel, is_frame
from .. import theme
from ..diagram.model import Point
from .lettering import draw_text

TITLE, GRIP = 30, 16
LEAST = 80, 40
_NOTE, _NOTE_EDGE, _NOTE_TEXT = "#3b3724", "#6b6236", "#efe3b0"


class PanelItem(AbstractNodeItem):
    """A frame is held by its title, so that what is inside it can still be selected."""

    def __init__(self, key: str, panel: Panel) -> None:
        super().__init__(key)
        self.id = self.key = key
        self.is_frame = is_frame(key)
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsMovable, False)  # a gesture does that
        self.show_panel(panel)

    def show_panel(self, panel: Panel) -> None:
        """Takes on a panel's text, place and size."""
        self.shown = panel
        self.setPos(*panel.at)
        self.resize(panel.size)

    def resize(self, size: Point) -> None:
        """Small frames lie on large ones, and all of them under the wires."""
        self.prepareGeometryChange()
        self._width, self._height = max(LEAST[0], size[0]), max(LEAST[1], size[1])
        self.setZValue(-3 - self._width * self._height / 1e6 if self.is_frame else -2)
        self.update()

    def body(self) -> QRectF:
        """All of it."""
        return QRectF(0, 0, self._width, self._height)

    def text_rect(self) -> QRectF:
        """Where its text goes."""
        return QRectF(0, 0, self._width, TITLE) if self.is_frame else self.body()

    def grip(self) -> QRectF:
        """The corner that resizes it."""
        return QRectF(self._width - GRIP, self._height - GRIP, GRIP, GRIP)

    def boundingRect(self) -> QRectF:
        return self.body().adjusted(-2, -2, 2, 2)

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addRect(self.text_rect())
        path.addRect(self.grip())
        return path

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        edge = QColor(
            "white" if self.isSelected() else theme.HOVER if self.is_frame else _NOTE_EDGE
        )
        painter.setPen(QPen(edge, 1.2))
        painter.setBrush(QColor("#128fa8d8" if self.is_frame else _NOTE))
        painter.drawRoundedRect(self.body(), 6, 6)
        corner = self.body().bottomRight() - QPointF(4, 4)
        painter.drawLines([QLineF(corner - QPointF(n, 0), corner - QPointF(0, n)) for n in (4, 8)])
        if self.is_frame:
            painter.fillRect(self.text_rect().adjusted(1, 1, -1, 0), QColor("#188fa8d8"))
            title = self.text_rect().adjusted(12, 0, -12, 0)
            draw_text(painter, title, self.shown.text, theme.TEXT, pixels=15, bold=True)
        else:
            painter.setFont(theme.font(12))
            painter.setPen(QColor(_NOTE_TEXT))
            painter.drawText(
                self.body().adjusted(10, 8, -10, -8), Qt.TextFlag.TextWordWrap, self.shown.text
            )
