"""The waveform and the spectrum."""

import math
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from ... import theme
from ...canvas.lettering import LEFT, MIDDLE, RIGHT, draw_text
from .meters import level_text
from .scales import BANDS, FLOOR, HIGHEST, LOWEST

TRACE, RESPONSE = "#5fd0e8", theme.WARNING
_BOTTOM, _TOP = -108.0, 6.0  # dB
_RESPONSE_ZERO = -24.0  # where on that scale a filter's 0 dB lies
_FALL = 60.0  # dB a second
_NAMED_HERTZ = 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000
_NOTES = "C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"
_MINUS = "\N{MINUS SIGN}"


def pitch_text(hertz: float) -> str:
    """With the nearest note, where A4 is 440 Hz."""
    octave, note = divmod(round(69 + 12 * math.log2(hertz / 440)), 12)
    return f"{hertz:,.{int(round(hertz, 1) < 1000)}f} Hz ({_NOTES[note]}{octave - 1})"


def _points(room: QRectF, ys: Sequence[float]) -> list[QPointF]:
    left, step = room.left(), room.width() / max(len(ys) - 1, 1)
    return [QPointF(left + at * step, y) for at, y in enumerate(ys)]


def _rule(painter: QPainter, room: QRectF, xs: Iterable[float], ys: Iterable[float]) -> None:
    for x in xs:
        painter.fillRect(QRectF(round(x), room.top(), 1, room.height()), QColor(theme.GRID))
    for y in ys:
        painter.fillRect(QRectF(room.left(), round(y), room.width(), 1), QColor(theme.GRID))


def _paint_wave(
    painter: QPainter, lane: QRectF, lows: Sequence[float], highs: Sequence[float], reach: float
) -> None:
    """One side, as the least and the most of each column. `reach` is at the lane's edges."""
    middle, scale = lane.center().y(), lane.height() / 2 / reach
    upper, lower = (_points(lane, [middle - v * scale for v in each]) for each in (highs, lows))
    painter.setPen(QPen(QColor(TRACE), 0))
    painter.setBrush(QColor(TRACE).darker(140))
    painter.drawPolygon(QPolygonF([*upper, *reversed(lower)]))


class Waveform(QWidget):
    """Left above right. Its scale goes by halves, to suit the signal."""

    def __init__(self) -> None:
        super().__init__()
        self.sides: Sequence[Sequence[Sequence[float]]] = ()
        self.seconds, self.reach = 0.0, 1.0
        self._loudest = 0.0

    def show_sides(
        self, sides: Sequence[Sequence[Sequence[float]]], span: float, passed: float
    ) -> None:
        """`span` is the seconds across it, and `passed` those since the last call."""
        peak = max((max(-min(lows), *highs) for lows, highs in sides), default=0.0)
        self._loudest = max(peak, self._loudest * 0.7**passed) if self.sides else peak
        if self._loudest:
            self.reach = 2.0 ** max(-7, math.ceil(math.log2(self._loudest) - 1e-3))
        self.sides, self.seconds = sides, span
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            room = QRectF(self.rect()).adjusted(34, 4, -8, -4)
            tenths = [room.left() + room.width() * at / 10 for at in range(11)]
            for side, name in enumerate("LR"):
                half = room.height() / 2
                lane = QRectF(room.left(), room.top() + side * (half + 1), room.width(), half - 2)
                _rule(painter, lane, tenths, [lane.center().y()])
                letter = QRectF(0, lane.top(), 26, lane.height())
                draw_text(painter, letter, name, theme.DIM, RIGHT, 9)
                if self.sides:
                    _paint_wave(painter, lane, self.sides[side][0], self.sides[side][1], self.reach)
            if self.sides:
                words = f"±{self.reach:.3g}    {self.seconds * 100:g} ms a division"
                _caption(painter, room, words, theme.DIM)


class Spectrum(QWidget):
    """A sine reads as its peak level. A filter's scale is on the right."""

    def __init__(self) -> None:
        super().__init__()
        self.bands: Sequence[float] = ()
        self.response: Sequence[float] = ()
        self.strongest: Sequence[float] = ()
        self.note = ""  # in place of a signal
        self._pointer: float | None = None
        self.setMouseTracking(True)

    def show_bands(self, bands: Sequence[float], passed: float) -> None:
        """Each falls slowly enough to be seen."""
        if bands and self.bands:
            fall = _FALL * passed
            bands = [max(new, old - fall) for new, old in zip(bands, self.bands, strict=True)]
        self.bands = bands
        self.update()

    @property
    def room(self) -> QRectF:
        """Inside the axes."""
        return QRectF(self.rect()).adjusted(34, 4, -28 if self.response else -8, -17)

    def x_of(self, hertz: float) -> float:
        """Each octave is as wide as any other."""
        share = math.log(hertz / LOWEST) / math.log(HIGHEST / LOWEST)
        return self.room.left() + self.room.width() * share

    def readout(self) -> str:
        """Of the band under the pointer, or else of the strongest."""
        if self._pointer is not None and self.bands:
            share = min(1.0, max(0.0, (self._pointer - self.room.left()) / self.room.width()))
            band = round(share * (BANDS - 1))
            hertz = LOWEST * (HIGHEST / LOWEST) ** (band / (BANDS - 1))
            gain = f"   filter {level_text(self.response[band])} dB" if self.response else ""
            return f"{pitch_text(hertz)}   {level_text(self.bands[band])} dB{gain}"
        if self.strongest and self.strongest[1] > _BOTTOM:
            return f"Peak {pitch_text(self.strongest[0])}   {level_text(self.strongest[1])} dB"
        return ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().x()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.room
        scale = room.height() / (_TOP - _BOTTOM)

        def ys(levels: Iterable[float], zero: float = 0.0) -> list[float]:
            top = room.top() + (_TOP - zero) * scale
            return [top - max(each, FLOOR) * scale for each in levels]

        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            ticks = range(0, int(_BOTTOM), -12 if scale > 1.1 else -24)
            lines = [digit * 10**power for power in range(1, 5) for digit in range(1, 10)]
            _rule(painter, room, (self.x_of(e) for e in lines if LOWEST <= e <= HIGHEST), ys(ticks))
            for tick, y in zip(ticks, ys(ticks), strict=True):
                text = str(tick).replace("-", _MINUS)
                draw_text(painter, QRectF(0, y - 7, 29, 14), text, theme.DIM, RIGHT, 9)
            for hertz in _NAMED_HERTZ if room.width() > 260 else _NAMED_HERTZ[2::3]:
                place = QRectF(min(self.x_of(hertz) - 14, self.width() - 26), room.bottom(), 28, 16)
                text = f"{hertz // 1000}k" if hertz >= 1000 else str(hertz)
                draw_text(painter, place, text, theme.DIM, MIDDLE, 9)
            for tick, y in zip(ticks, ys(ticks), strict=True) if self.response else ():
                text = level_text(tick - _RESPONSE_ZERO).removesuffix(".0")
                draw_text(painter, QRectF(room.right() + 3, y - 7, 26, 14), text, RESPONSE, LEFT, 9)
            painter.setClipRect(room)
            if self.bands:
                _paint_bands(painter, room, ys(self.bands))
            if self.response:
                painter.setPen(QPen(QColor(RESPONSE), 0))
                painter.drawPolyline(_points(room, ys(self.response, _RESPONSE_ZERO)))
            if self._pointer is not None and self.bands:
                painter.fillRect(QRectF(self._pointer, 0, 1, room.bottom()), QColor(theme.DIM))
            _caption(painter, room, self.readout(), theme.TEXT)
            painter.setPen(QColor(theme.DIM))
            painter.setFont(theme.font(12))
            painter.drawText(
                room.adjusted(12, 0, -12, 0), MIDDLE | Qt.TextFlag.TextWordWrap, self.note
            )


def _paint_bands(painter: QPainter, room: QRectF, ys: Sequence[float]) -> None:
    points, fill = _points(room, ys), QColor(TRACE)
    fill.setAlpha(60)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawPolygon(QPolygonF([room.bottomLeft(), *points, room.bottomRight()]))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(TRACE), 0))
    painter.drawPolyline(points)


def _caption(painter: QPainter, room: QRectF, text: str, color: str) -> None:
    if text:
        painter.setFont(theme.font(11))
        width = min(room.width(), painter.fontMetrics().horizontalAdvance(text) + 10)
        place, shade = QRectF(room.right() - width, room.top(), width, 16), QColor(theme.CANVAS)
        shade.setAlpha(200)
        painter.fillRect(place, shade)
        draw_text(painter, place, text, color, MIDDLE, 11)
