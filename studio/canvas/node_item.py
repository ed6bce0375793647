"""A box on the canvas."""

import itertools
import math
from collections.abc import Collection
from typing import Any, NamedTuple

from NodeGraphQt.qgraphics.node_abstract import AbstractNodeItem
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem

from ...graphs import Diagnostic
from .. import theme
from ..diagram.model import Box, End, Point, Socket
from ..plain_text import tooltip
from .gauge import Gauge, paint_gauge, paint_gauge_from_afar
from .lettering import LEFT, MIDDLE, RIGHT, draw_text, text_width
from .port_item import SocketItem
from .value_field import field_rect, field_width, paint_field
from .wire_item import WireItem

ROW, PADDING, RADIUS, GLOW = 20, 12, 6, 7
NARROWEST, WIDEST = 120, 270
THUMBNAIL_ROOM = 80  # below a box that has none inside
SWATCH, _SWATCH_GAP = 104, 6  # the side of a material node's picture, and the room below it
_WITH_CORNER = 150  # the least width of a pass with several images, for a thumbnail beside them
_LEAST_CORNER = 72, 50  # in which a thumbnail is worth having
READABLE, NAMED = 0.42, 0.18  # the zooms below which rows, and then names, are left out


def fault_color(faults: Collection[Diagnostic]) -> str | None:
    """The colour of the worst."""
    if not faults:
        return None
    return theme.ERROR if any(fault.severity == "error" for fault in faults) else theme.WARNING


def paint_thumbnail(painter: QPainter, rect: QRectF, image: QImage) -> None:
    """A picture with a thin frame."""
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(rect, image)
    painter.setPen(QPen(QColor(theme.HOVER), 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(rect)


def _paint_swatch(painter: QPainter, rect: QRectF, image: QImage) -> None:
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    brush, scale = QBrush(image), rect.width() / image.width()
    brush.setTransform(QTransform(scale, 0, 0, scale, rect.left(), rect.top()))
    painter.setPen(QPen(QColor(theme.SEAM), 1.5))  # which hides where the brush starts again
    painter.setBrush(brush)
    painter.drawRoundedRect(rect, 4, 4)


class _Row(NamedTuple):
    socket: Socket
    opposite: Socket | None  # an input that shares an output's row


class BoxItem(AbstractNodeItem):
    """A header, then a row for each output, then one for each input."""

    corner: QRectF | None = None  # the room beside its outputs, if a thumbnail fits there
    gauge: Gauge | None = None
    _inlaid: QImage | None = None
    _foot = 0  # the height that it has only while it shows a swatch

    def __init__(self, box: Box, *, has_detail: bool = True) -> None:
        super().__init__(box.name)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsMovable, False)  # a gesture does that
        self._has_detail = has_detail
        self._preview: Socket | None = None
        self.id = box.name
        self.sockets: dict[End, SocketItem] = {}
        self.is_active = False
        self.glow = 0.0  # 1 when it has just run
        self.show_box(box)

    def show_box(self, box: Box) -> None:
        """Takes on a box's look. Sockets that stay keep their items, and so their wires."""
        self.prepareGeometryChange()
        self.box = box
        self._header = 36 if box.subtitle else 26
        shared = {each.beside: each for each in box.sockets if each.beside}
        own = [s for s in box.sockets if not s.beside and (s.end.path or s.end.role != "control")]
        own.sort(key=lambda socket: not socket.end.is_output)
        self._rows = [_Row(socket, shared.get(socket.end)) for socket in own]
        self._height = self._header + ROW * len(self._rows) + 8
        self._width = self._fitting_width()
        self.corner = self._free_corner() if box.has_thumbnail else None
        self._foot = (SWATCH + _SWATCH_GAP) * box.has_swatch
        if self._foot:
            self.corner = QRectF((self._width - SWATCH) / 2, self._height - 2, SWATCH, SWATCH)
            self._height += self._foot
        below = THUMBNAIL_ROOM * (box.has_thumbnail and not self.corner)
        self.own_size: Point = self._width, self._height + below  # what a layout leaves free
        self._bounds = QRectF(0, 0, self._width, self._height).adjusted(-GLOW, -GLOW, GLOW, GLOW)
        self._place_sockets()
        culled = box.culled and f"Culled: {box.culled}."
        self.setToolTip(tooltip(*(fault.message for fault in box.faults), culled, box.doc))
        self.update()

    def set_active(self, is_active: bool) -> None:
        """Marks a state that the running game is in, or a node that is running."""
        if is_active != self.is_active:
            self.is_active = is_active
            self.update()

    def set_glow(self, glow: float) -> None:
        """Lights it, from 0 to 1."""
        self.glow = glow
        self.update()

    def set_gauge(self, gauge: Gauge | None) -> None:
        """Shows a pose node's weight, and a clip's playhead."""
        if gauge != self.gauge:
            self.gauge = gauge
            self.update()

    def inlay(self, image: QImage | None) -> None:
        """Paints a thumbnail in its `corner`."""
        if image is not self._inlaid:
            is_swapped, self._inlaid = image and self._inlaid, image
            self.update(self.corner if is_swapped and self.corner else QRectF())

    def set_detail(self, has_detail: bool) -> None:
        """Shows or hides its sockets."""
        self._has_detail = has_detail
        for item in self.sockets.values():
            item.setVisible(has_detail and not item.socket.is_setting)

    def preview(self, socket: Socket | None) -> None:
        """Draws one socket with a value that is not yet in the file."""
        self._preview = socket
        self.update()

    def wires(self) -> list[WireItem]:
        """All that leave or enter it."""
        return [wire for socket in self.sockets.values() for wire in socket.connected_pipes]

    def socket_at(self, point: QPointF) -> Socket | None:
        """The socket whose row a point of the scene is in."""
        index = int((point.y() - self.y() - self._row_rect(0).top()) // ROW)
        return self._rows[index].socket if 0 <= index < len(self._rows) else None

    def field_at(self, point: QPointF) -> Socket | None:
        """The socket whose value can be edited at a point of the scene."""
        socket = self.socket_at(point)
        return (
            socket
            if socket and socket.editor and self.field_of(socket.end).contains(point)
            else None
        )

    def field_of(self, end: End) -> QRectF:
        """Where a socket's value is in the scene."""
        index = [row.socket.end for row in self._rows].index(end)
        return self.mapRectToScene(field_rect(self._rows[index].socket, self._row_rect(index)))

    def _fitting_width(self) -> int:
        widths = [text_width(self.box.name, 12, bold=True) + 18, text_width(self.box.subtitle, 10)]
        for socket, opposite in self._rows:
            other = text_width(opposite.label) + 12 if opposite else field_width(socket)
            widths.append(text_width(socket.label) + other + 8)
        if sum(each.end.is_output and each.is_image for each in self.box.sockets) > 2:
            widths.append(_WITH_CORNER - 2 * PADDING)
        return min(WIDEST, max(NARROWEST, math.ceil((max(widths) + 2 * PADDING) / 10) * 10))

    def _free_corner(self) -> QRectF | None:
        rows = [i for i, row in enumerate(self._rows) if row.socket.is_image and not row.opposite]
        rows = list(itertools.takewhile(lambda i: self._rows[i].socket.end.is_output, rows))
        if not rows or rows[-1] - rows[0] >= len(rows):
            return None
        labels = max(text_width(self._rows[i].socket.label) for i in rows)
        free = (self._row_rect(rows[0]) | self._row_rect(rows[-1])).adjusted(-4, 1, -labels - 6, -1)
        is_enough = free.width() >= _LEAST_CORNER[0] and free.height() >= _LEAST_CORNER[1]
        return free if is_enough else None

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
            item.setVisible(self._has_detail and not socket.is_setting)

    def _row_rect(self, index: int) -> QRectF:
        return QRectF(PADDING, self._header + 4 + index * ROW, self._width - 2 * PADDING, ROW)

    def _body(self) -> QRectF:
        return QRectF(0, 0, self._width, self._height - self._foot * (self._inlaid is None))

    def boundingRect(self) -> QRectF:
        return self._bounds

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.addRoundedRect(self._body(), RADIUS, RADIUS)
        return path

    def itemChange(self, change: QGraphicsItem.GraphicsItemChange, value: Any) -> Any:
        if change == QGraphicsItem.GraphicsItemChange.ItemSelectedHasChanged:
            self.setZValue(2 if value else 1)
            for wire in self.wires():
                wire.update()
        return value

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        is_unseen = self.gauge is not None and not (self.gauge.weight or self.isSelected())
        painter.setOpacity(0.5 if self.box.bypass or self.box.culled else 0.7 if is_unseen else 1)
        zoom = option.levelOfDetailFromTransform(painter.worldTransform())
        if zoom > READABLE:
            self._paint_body(painter)
            self._paint_header(painter)
            for index, (socket, opposite) in enumerate(self._rows):
                shown = (
                    self._preview if self._preview and self._preview.end == socket.end else socket
                )
                _paint_row(painter, self._row_rect(index), shown, opposite)
            if self.gauge and self._rows:
                self._paint_gauge(painter, self.gauge)
        else:
            self._paint_from_afar(painter, zoom)
            if self.gauge:
                paint_gauge_from_afar(painter, self._body(), self.gauge)
        if self.corner and self._inlaid and self._foot:
            _paint_swatch(painter, self.corner, self._inlaid)
        elif self.corner and self._inlaid:
            size = self._inlaid.size().toSizeF()
            size.scale(self.corner.size(), Qt.AspectRatioMode.KeepAspectRatio)
            paint_thumbnail(painter, QRectF(self.corner.topLeft(), size), self._inlaid)
        if self.glow:
            flash = QColor(theme.ACTIVE)
            for width, alpha in ((10, 0.25), (2, 1)):
                flash.setAlphaF(alpha * self.glow)
                painter.strokePath(self.shape(), QPen(flash, width))

    def _paint_gauge(self, painter: QPainter, gauge: Gauge) -> None:
        room = self._row_rect(0).adjusted(0, 0, -text_width(self._rows[0].socket.label) - 8, 0)
        paint_gauge(painter, QRectF(0, 0, self._width, self._header), room, gauge)

    def _paint_from_afar(self, painter: QPainter, zoom: float) -> None:
        painter.fillRect(self._body(), theme.CATEGORIES[self.box.category])
        if self.glow:  # its outline alone is too thin to see from here
            flash = QColor(theme.ACTIVE)
            flash.setAlphaF(0.5 * self.glow)
            painter.fillRect(self._body(), flash)
        if edge := self._edge():
            painter.setPen(QPen(QColor(edge), 1.5 / zoom))
            painter.drawRect(self._body())
        if zoom > NAMED:
            pixels = int(
                max(18, min(30, 24 * (self._width - 12) / text_width(self.box.name or " ", 24)))
            )
            room = self._body().adjusted(4, 0, -4, 0)
            if self.corner and self._inlaid:
                room.setBottom(self.corner.top())
            draw_text(painter, room, self.box.name, "white", MIDDLE, pixels)

    def _edge(self) -> str | None:
        return (
            "white"
            if self.isSelected()
            else self.mark() or (theme.ACTIVE if self.is_active else None)
        )

    def mark(self) -> str | None:
        """The colour of its worst fault."""
        return fault_color(self.box.faults)

    def _paint_body(self, painter: QPainter) -> None:
        outline = self.shape()
        halo = QColor(theme.ACTIVE if self.is_active else "black")
        halo.setAlpha(26)
        for width in (12, 8, 4):
            painter.strokePath(outline, QPen(halo, width))
        painter.fillPath(outline, QColor(theme.RAISED))
        header = QPainterPath()  # a shape and not a clip, which Qt's SVG would lose
        header.setFillRule(Qt.FillRule.WindingFill)
        header.addRoundedRect(0, 0, self._width, self._header, RADIUS, RADIUS)
        header.addRect(0, RADIUS, self._width, self._header - RADIUS)
        painter.fillPath(header, QColor(theme.CATEGORIES[self.box.category]))
        edge = self._edge()
        pen = QPen(QColor(edge), 1.6) if edge else QPen(QColor(theme.SEAM), 1)
        if self.box.category == "unknown":
            pen.setStyle(Qt.PenStyle.DashLine)
        painter.strokePath(outline, pen)

    def _paint_header(self, painter: QPainter) -> None:
        width = self._width - 2 * PADDING
        title = QRectF(PADDING, 4, width - 14, 18)
        draw_text(painter, title, self.box.name, "white", pixels=12, bold=True)
        subtitle = QRectF(PADDING, 20, width, 13)
        found = filter(None, (fault.in_shader for fault in self.box.faults))
        if shader := next((each for each in found if each.line), None):
            text = f"line {shader.line}: {shader.problem}".partition("\n")[0]
            draw_text(painter, subtitle, text, theme.WARNING, pixels=10)
        else:
            draw_text(painter, subtitle, self.box.subtitle, "#b4ffffff", pixels=10)
        mark, centre = self.mark(), QPointF(self._width - 14, 13)
        if mark or self.is_active:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(mark or theme.ACTIVE))
            painter.drawEllipse(centre, *((7, 7) if mark else (4, 4)))
        if mark:
            draw_text(
                painter, QRectF(centre.x() - 7, 6, 14, 14), "!", theme.SEAM, MIDDLE, bold=True
            )


def _paint_row(painter: QPainter, rect: QRectF, socket: Socket, opposite: Socket | None) -> None:
    color = theme.FAINT if socket.is_spare else theme.DIM if socket.is_unknown else theme.TEXT
    draw_text(painter, rect, socket.label, color, RIGHT if socket.end.is_output else LEFT)
    if opposite:
        draw_text(painter, rect, opposite.label, theme.TEXT)
    if not (field := field_rect(socket, rect)).isEmpty():
        paint_field(painter, field, socket)
