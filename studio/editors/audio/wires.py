"""Small meters on the canvas's signal wires."""

from collections.abc import Container, Mapping
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem

from ....nodes.port_types import SIGNAL, core
from ... import theme
from ...canvas.canvas import Canvas
from ...canvas.wire_item import WireItem
from ...diagram.model import Diagram, End
from .meters import Needle, share_of, zones
from .scales import WIRE

_BODY = QRectF(-19, -6, 38, 12)
_BARS = _BODY.adjusted(3, 2.5, -3, -2.5)


class WireMeter(QGraphicsItem):
    """A click goes through it, to its wire."""

    def __init__(self, wire: WireItem) -> None:
        super().__init__(wire)
        self.shares: tuple[float, ...] = ()  # of the scale, for each side
        self._is_over = False

    def show_needle(self, needle: Needle) -> None:
        """It is painted again only if it would look different."""
        look = tuple(round(share_of(each), 2) for each in needle.peaks), max(needle.holds) > 0
        if look != (self.shares, self._is_over):
            self.shares, self._is_over = look
            self.update()

    def boundingRect(self) -> QRectF:
        return _BODY.adjusted(-1, -1, 1, 1)

    def shape(self) -> QPainterPath:
        return QPainterPath()

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        painter.setPen(QPen(QColor(theme.ERROR if self._is_over else theme.FAINT), 1))
        painter.setBrush(QColor(theme.SEAM))
        painter.drawRoundedRect(_BODY, 3, 3)
        painter.setPen(Qt.PenStyle.NoPen)
        for side, share in enumerate(self.shares):
            bar = QRectF(_BARS.left(), _BARS.top() + 4 * side, _BARS.width() * share, 3)
            painter.fillRect(bar, zones(_BARS.topLeft(), _BARS.topRight()))


def name_of(diagram: Diagram, end: End, known: Container[str]) -> str:
    """What a reading calls an output. A bypassed node's is that of its first signal."""
    passed = set()
    while (box := diagram.boxes[end.node]).bypass and end.node not in passed:
        passed.add(end.node)
        sources = {link.target: link.source for link in reversed(diagram.links)}
        wired = (
            e.end for e in box.sockets if e.end in sources and e.type and core(e.type) == SIGNAL
        )
        end = next((sources[each] for each in wired), end)
    whole = f"{WIRE}{end.node}.{end.path[0]}" if end.path else ""
    return whole if whole in known else WIRE + end.node


def meter_of(wire: WireItem) -> WireMeter | None:
    """If it has had one."""
    return next((each for each in wire.childItems() if isinstance(each, WireMeter)), None)


def show_needles(canvas: Canvas, needles: Mapping[str, Needle]) -> None:
    """A wire with no needle has no meter."""
    for link, wire in canvas.mirror.wires.items():
        meter = meter_of(wire)
        if needle := needles.get(name_of(canvas.mirror.diagram, link.source, needles)):
            meter = meter or WireMeter(wire)
            meter.setPos(wire.path().pointAtPercent(0.5))
            meter.show_needle(needle)
            wire.setZValue(-0.5)
        if meter:
            meter.setVisible(needle is not None)
