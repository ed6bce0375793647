"""A box on the canvas."""

import math
from typing import Any, NamedTuple

from NodeGraphQt.qgraphics.node_abstract import AbstractNodeItem
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem

from ...nodes.port_types import COLOR
from .. import theme
from ..diagram.model import Box, End, Socket
from ..diagram.values import hex_color
from ..plain_text import tooltip
from .port_item import SocketItem

ROW, PADDING, RADIUS, GLOW = 20, 12, 6, 7
NARROWEST, WIDEST = 120, 270
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Row(NamedTuple):
    socket: Socket
    opposite: Socket | None  # an input that shares an output's row


class BoxItem(AbstractNodeItem):
    """A header, then a row for each output, then one for each input."""

    def __init__(self, box: Box) -> None:
        super().__init__(box.name)
        self.id = box.name
        self.sockets: dict[End, SocketItem] = {}
        self.is_active = False
        self.show_box(box)

    def show_box(self, box: Box) -> None:
        """Takes on a box's look. Sockets that stay keep their items, and so their wires."""
        self.prepareGeometryChange()
        self.box = box
        self._header = 36 if box.subtitle else 26
        shared = {each.beside: each for each in box.sockets if each.beside}
        own = [
            s for s in box.sockets if not s.beside and (s.end.is_output or s.end.role != "control")
        ]
        own.sort(key=lambda socket: not socket.end.is_output)
        self._rows = [_Row(socket, shared.get(socket.end)) for socket in own]
        self._height = self._header + ROW * len(self._rows) + 8
        self._width = self._fitting_width()
        self._place_sockets()
        self.setToolTip(tooltip(*(fault.message for fault in box.faults), box.doc))
        self.update()

    def set_active(self, is_active: bool) -> None:
        """Marks a state that the running game is in."""
        if is_active != self.is_active:
            self.is_active = is_active
            self.update()

    def _fitting_width(self) -> int:
        widths = [
            _width(self.box.name, theme.font(12, bold=True)) + 18,
            _width(self.box.subtitle, theme.font(10)),
        ]
        for socket, opposite in self._rows:
            other = socket.value or (opposite.label if opposite else "")
            widths.append(_width(socket.label) + (_width(other) + 20 if other else 0))
        return min(WIDEST, max(NARROWEST, math.ceil((max(widths) + 2 * PADDING) / 10) * 10))

    def _place_sockets(self) -> None:
        heights = {
            socket.end: self._row_rect(index).center().y()
            for index, row in enumerate(self._rows)
            for socket in row
            if socket
        }
        for end in self.sockets.keys() - {socket.end for socket in self.box.sockets}:
            self.scene().removeItem(self.sockets.pop(end))
        for socket in self.box.sockets:
            if item := self.sockets.get(socket.end):
                item.show_socket(socket)
            else:
                item = self.sockets[socket.end] = SocketItem(self, socket)
            x = self._width if socket.end.is_output else 0
            item.setPos(x, heights.get(socket.end, self._header / 2))
            item.setVisible(not socket.is_setting)

    def _row_rect(self, index: int) -> QRectF:
        return QRectF(PADDING, self._header + 4 + index * ROW, self._width - 2 * PADDING, ROW)

    def _body(self) -> QRectF:
        return QRectF(0, 0, self._width, self._height)

    def boundingRect(self) -> QRectF:
        return self._body().adjusted(-GLOW, -GLOW, GLOW, GLOW)

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.addRoundedRect(self._body(), RADIUS, RADIUS)
        return path

    def itemChange(self, change: QGraphicsItem.GraphicsItemChange, value: Any) -> Any:
        if change == QGraphicsItem.GraphicsItemChange.ItemSelectedHasChanged:
            self.setZValue(2 if value else 1)
            for socket in self.sockets.values():
                for wire in socket.connected_pipes:
                    wire.update()
        return value

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        painter.setOpacity(0.5 if self.box.bypass else 1)
        self._paint_body(painter)
        if option.levelOfDetailFromTransform(painter.worldTransform()) > 0.42:
            self._paint_header(painter)
            for index, row in enumerate(self._rows):
                _paint_row(painter, self._row_rect(index), row)
        else:  # too far away to read anything but a large name
            title = QRectF(6, 0, self._width - 10, self._header)
            _text(painter, title, self.box.name, "white", _LEFT, theme.font(24))

    def _mark(self) -> str | None:
        if not self.box.faults:
            return None
        is_error = any(fault.severity == "error" for fault in self.box.faults)
        return theme.ERROR if is_error else theme.WARNING

    def _paint_body(self, painter: QPainter) -> None:
        outline = self.shape()
        halo = QColor(theme.ACTIVE if self.is_active else "black")
        halo.setAlpha(26)
        for width in (12, 8, 4):
            painter.strokePath(outline, QPen(halo, width))
        painter.fillPath(outline, QColor(theme.RAISED))
        painter.save()
        painter.setClipRect(QRectF(0, 0, self._width, self._header))
        painter.fillPath(outline, QColor(theme.CATEGORIES[self.box.category]))
        painter.restore()
        edge = "white" if self.isSelected() else self._mark() or (self.is_active and theme.ACTIVE)
        pen = QPen(QColor(edge), 1.6) if edge else QPen(QColor(theme.SEAM), 1)
        if self.box.category == "unknown":
            pen.setStyle(Qt.PenStyle.DashLine)
        painter.strokePath(outline, pen)

    def _paint_header(self, painter: QPainter) -> None:
        width = self._width - 2 * PADDING
        title = QRectF(PADDING, 4, width - 14, 18)
        _text(painter, title, self.box.name, "white", _LEFT, theme.font(12, bold=True))
        subtitle = QRectF(PADDING, 20, width, 13)
        _text(painter, subtitle, self.box.subtitle, "#b4ffffff", _LEFT, theme.font(10))
        mark, centre = self._mark(), QPointF(self._width - 14, 13)
        if mark or self.is_active:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(mark or theme.ACTIVE))
            painter.drawEllipse(centre, *((7, 7) if mark else (4, 4)))
        if mark:
            badge, middle = QRectF(centre.x() - 7, 6, 14, 14), Qt.AlignmentFlag.AlignCenter
            _text(painter, badge, "!", theme.SEAM, middle, theme.font(11, bold=True))


def _paint_row(painter: QPainter, rect: QRectF, row: _Row) -> None:
    socket = row.socket
    color = theme.FAINT if socket.is_spare else theme.DIM if socket.is_unknown else theme.TEXT
    _text(painter, rect, socket.label, color, _RIGHT if socket.end.is_output else _LEFT)
    if row.opposite:
        _text(painter, rect, row.opposite.label, theme.TEXT, _LEFT)
    taken = _width(socket.label) + 8
    if not socket.value or taken > rect.width() - 20:
        return
    field = (
        rect.adjusted(-3, 2, -taken, -2) if socket.end.is_output else rect.adjusted(taken, 2, 3, -2)
    )
    is_color = socket.type == COLOR and hex_color(socket.value)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.hex_to_color(socket.value) if is_color else QColor(theme.PANEL))
    if is_color:
        painter.setPen(QColor(theme.FAINT))
    painter.drawRoundedRect(field, 3, 3)
    if not is_color:
        color = theme.DIM if socket.is_default else theme.TEXT
        _text(painter, field.adjusted(5, 0, -5, 0), socket.value, color, _RIGHT)


def _width(text: str, font: QFont | None = None) -> float:
    return QFontMetricsF(font or theme.font(11)).horizontalAdvance(text)


def _text(
    painter: QPainter,
    rect: QRectF,
    text: str,
    color: str,
    alignment: Qt.AlignmentFlag,
    font: QFont | None = None,
) -> None:
    font = font or theme.font(11)
    painter.setFont(font)
    painter.setPen(QColor(color))
    fitted = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, rect.width() + 1)
    painter.drawText(rect, alignment | Qt.TextFlag.TextSingleLine, fitted)
