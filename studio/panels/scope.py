"""Draws the Plot dock's series: numbers above, and a lane for each bool under them."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem, QLabel, QVBoxLayout, QWidget

from .. import theme
from .series import Series

_LANE, _AXIS_WIDTH = 16, 44  # pixels
_REACH = 5  # pixels, within which the pointer is on a dot or a mark
_MOST_MARKS = 300  # of a series. More would hide all else
_DASHES = {"limit": Qt.PenStyle.DashLine, "reset": Qt.PenStyle.DotLine}


class Scope(QWidget):
    """The two charts share their time."""

    moved = Signal()  # by hand

    def __init__(self, make_chart: Callable[[], Any]) -> None:
        super().__init__()
        self.chart, self.lanes = make_chart(), make_chart()
        self.readout = QLabel(self)
        self._series: Sequence[Series] = ()
        self._bands: list[tuple[Any, Series, Series]] = []
        self._pointer: QPointF | None = None
        self._cursors = [pyqtgraph.InfiniteLine(pen=theme.DIM) for _ in range(2)]
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for each in (self.chart, self.lanes):
            column.addWidget(each, each is self.chart)
            each.hideButtons()
            each.getAxis("left").setWidth(_AXIS_WIDTH)
            each.getViewBox().sigRangeChangedManually.connect(self.moved)
            each.viewport().installEventFilter(self)
        self.chart.getViewBox().setAutoVisible(y=True)
        self.lanes.setXLink(self.chart)
        self.lanes.setMouseEnabled(y=False)
        self.lanes.hideAxis("bottom")
        self.lanes.showGrid(x=False, y=False)
        self.lanes.getAxis("left").setTicks([])
        self.readout.setTextFormat(Qt.TextFormat.RichText)
        self.readout.setFont(theme.font(11))
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.setStyleSheet("background: rgba(17, 18, 22, 215); padding: 3px")
        self.readout.hide()

    def arrange(self, series: Sequence[Series]) -> None:
        """Makes a curve for each. A `reset` comes straight after its `limit`."""
        self._series, self._bands = series, []
        for chart, cursor in zip((self.chart, self.lanes), self._cursors, strict=True):
            chart.clear()
            chart.addItem(cursor, ignoreBounds=True)
            cursor.hide()
        for before, each in zip([None, *series], series, strict=False):
            each.curve = self._curve_for(each)
            if before and (before.style, each.style) == ("limit", "reset"):
                band = QGraphicsPathItem()
                band.setPen(Qt.PenStyle.NoPen)
                band.setBrush(_faded(each.color, 45))
                self.chart.addItem(band, ignoreBounds=True)
                self._bands.append((band, before, each))
        count = sum(each.style == "steps" for each in series)
        self.lanes.setVisible(count > 0)
        self.lanes.setFixedHeight(_LANE * count + 2)
        self.lanes.setYRange(-count + 0.9, 0.9, padding=0)

    def draw(self, now: float, span: float) -> None:
        """Shows each series' `drawn`, over the span of seconds before now."""
        start = max(0.0, now - span)
        self.chart.setXRange(start, start + span, padding=0)
        self.chart.enableAutoRange(axis="y")
        self.fill(now, start)

    def fill(self, now: float, start: float = 0.0) -> None:
        """Gives the curves their points from some time on."""
        lane = 0
        for each in self._series:
            points = each.drawn[max(0, each.index_after(start) - 1) :]
            if each.style == "marks":
                each.curve.setXVals([seconds for seconds, _ in points[-_MOST_MARKS:]])
                continue
            if points and each.style in ("steps", "limit", "reset"):
                points = _corners([*points, (now, points[-1][1])])
            times, values = np.array(points, float).reshape(-1, 2).T
            if each.style == "steps":
                values, lane = 0.7 * values - lane, lane + 1
            each.curve.setData(times, values)
        for band, *edges in self._bands:
            band.setPath(_between(*(each.curve for each in edges)))
        self._read_out()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) or event.type() == QEvent.Type.Leave:
            self._pointer = event.position() if isinstance(event, QMouseEvent) else None
            self._read_out()
        return False

    def _curve_for(self, series: Series) -> Any:
        color, style = series.color, series.style
        if style == "marks":
            marks = pyqtgraph.VTickGroup(yrange=[0, 1], pen=_faded(color, 170))
            self.chart.addItem(marks, ignoreBounds=True)
            return marks
        if style == "dots":
            return self.chart.plot(
                pen=None, symbol="o", symbolSize=5, symbolPen=None, symbolBrush=color
            )
        pen = pyqtgraph.mkPen(color, style=_DASHES.get(style, Qt.PenStyle.SolidLine))
        if style == "steps":
            lane = [each for each in self._series if each.style == style].index(series)
            return self.lanes.plot(pen=pen, fillLevel=-lane, brush=_faded(color, 70))
        return self.chart.plot(pen=pen, connect="finite")

    def _read_out(self) -> None:
        at = self._pointer
        for each in (self.readout, *self._cursors):
            each.setVisible(at is not None)
        if at is None:
            return
        view = self.chart.getViewBox()
        seconds, reach = view.mapSceneToView(at).x(), _REACH * view.viewPixelSize()[0]
        for cursor in self._cursors:
            cursor.setValue(seconds)
        rows = (
            f'<span style="color: {each.color}">{html.escape(each.name)}</span>&nbsp; '
            + html.escape(text)
            for each in self._series
            if (text := each.text_at(seconds, reach))
        )
        self.readout.setText("<br>".join([f"{seconds:.3f} s", *rows]))
        self.readout.adjustSize()
        x, width = round(at.x()), self.readout.width()
        self.readout.move(x + 10 if x + 10 + width < self.width() else max(0, x - 10 - width), 4)
        self.readout.raise_()


def _faded(color: str, alpha: int) -> QColor:
    made = QColor(color)
    made.setAlpha(alpha)
    return made


def _corners(points: Sequence[tuple[float, Any]]) -> list[tuple[float, Any]]:
    """Of a line that holds each value until the next."""
    corners = [points[0]]
    for seconds, value in points:
        if value != corners[-1][1]:
            corners += [(seconds, corners[-1][1]), (seconds, value)]
    return [*corners, points[-1]]


def _between(upper: Any, lower: Any) -> QPainterPath:
    if upper.xData is None or lower.xData is None:
        return QPainterPath()
    times, values = (
        np.concatenate([a, b[::-1]])
        for a, b in ((upper.xData, lower.xData), (upper.yData, lower.yData))
    )
    return pyqtgraph.arrayToQPath(times, values)
