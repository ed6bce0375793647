"""A gradient's bar, drawn by the node's own function."""

from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen

from ....compiler.expressions.folding import value_of
from ....compiler.expressions.literals import literal
from ....nodes import GradientStop
from ....nodes.library.color import gradient
from ....nodes.port_types import COLOR, ListOf, type_of
from ....nodes.ports import Port
from ... import theme
from ...diagram.values import hex_color
from .points import Point, PointsField, is_finite


class GradientField(PointsField):
    """A list of `GradientStop`."""

    HEIGHT = 36

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        is_gradient = port.type == ListOf(type_of(GradientStop)) and isinstance(value, list)
        return is_gradient and all(
            isinstance(stop, dict) and is_finite(stop.get("at")) and hex_color(stop.get("color"))
            for stop in value
        )

    def place_of(self, point: Point) -> QPointF:
        return QPointF(self.x_of(point["at"]), self.area.center().y())

    def keys_at(self, place: QPointF) -> Point:
        low, high = self._across
        return {"at": max(low, min(super().keys_at(place)["at"], high))}

    def new_point(self, place: QPointF) -> Point:
        at = self.keys_at(place)["at"]
        return {"at": at, "color": _color_at(at, self._stops())}

    def paintEvent(self, event: QPaintEvent) -> None:
        area, stops, (low, high) = self.area, self._stops(), self._across
        with QPainter(self) as painter:
            for x in range(0, round(area.width()), 2):
                color = _color_at(low + (high - low) * x / area.width(), stops)
                strip = QRectF(area.left() + x, 4, 2, self.height() - 8)
                painter.fillRect(strip, theme.hex_to_color(color))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for stop in self.points:
                painter.setBrush(theme.hex_to_color(hex_color(stop["color"]) or "#000000"))
                for color, width in ((theme.SEAM, 3.5), (theme.TEXT, 1.5)):
                    painter.setPen(QPen(QColor(color), width))
                    painter.drawEllipse(self.place_of(stop), 6, 6)

    def _stops(self) -> list[GradientStop]:
        return [
            GradientStop(each["at"], value_of(literal(each["color"], COLOR)))
            for each in self.points
        ]


def _color_at(at: float, stops: list[GradientStop]) -> str:
    return (hex_color(gradient(at, stops).to_list()) if stops else None) or "#000000"
