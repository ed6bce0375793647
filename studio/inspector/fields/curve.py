"""A keyed curve, drawn by the node's own function."""

from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen

from ....nodes import CurveKey
from ....nodes.library.curve import keyed
from ....nodes.port_types import FLOAT, ListOf, type_of
from ....nodes.ports import Port
from ... import theme
from .points import Point, PointsField, is_finite, number_at, span_of


class CurveField(PointsField):
    """A list of `CurveKey`."""

    _up = 0.0, 1.0

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        is_curve = port.type == ListOf(type_of(CurveKey)) and isinstance(value, list)
        return is_curve and all(
            isinstance(key, dict) and is_finite(key.get("at")) and is_finite(key.get("value"))
            for key in value
        )

    def fit(self) -> None:
        super().fit()
        self._up = span_of([key["value"] for key in self.points])

    def place_of(self, point: Point) -> QPointF:
        low, high = self._up
        share = (point["value"] - low) / (high - low)
        return QPointF(self.x_of(point["at"]), self.area.bottom() - share * self.area.height())

    def keys_at(self, place: QPointF) -> Point:
        share = (self.area.bottom() - place.y()) / self.area.height()
        return super().keys_at(place) | {"value": number_at(share, self._up)}

    def paintEvent(self, event: QPaintEvent) -> None:
        color = theme.type_color(FLOAT)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_axes(painter)
            painter.setPen(QPen(color, 1.6))
            painter.drawPolyline(self._samples())
            for index, key in enumerate(self.points):
                painter.setBrush(color if index == self.held else QColor(theme.FIELD))
                painter.drawEllipse(self.place_of(key), 4, 4)

    def _samples(self) -> list[QPointF]:
        keys = [
            CurveKey(p["at"], p["value"], p.get("interpolation", "linear")) for p in self.points
        ]
        (low, high), count = self._across, max(2, round(self.area.width()))
        places = (low + (high - low) * index / count for index in range(count + 1) if keys)
        return [self.place_of({"at": at, "value": keyed(at, keys)}) for at in places]

    def _paint_axes(self, painter: QPainter) -> None:
        area, align = self.area, Qt.AlignmentFlag
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.FIELD))
        painter.drawRoundedRect(QRectF(self.rect()), 4, 4)
        painter.setPen(QColor(theme.GRID))
        for share in (0, 0.25, 0.5, 0.75, 1):
            x, y = area.left() + share * area.width(), area.top() + share * area.height()
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
        painter.setPen(QColor(theme.FAINT))
        painter.setFont(theme.font(10))
        room = area.adjusted(6, 1, -6, -1)
        painter.drawText(room, align.AlignLeft | align.AlignTop, f"{self._up[1]:g}")
        painter.drawText(room, align.AlignRight | align.AlignBottom, f"{self._across[1]:g}")
