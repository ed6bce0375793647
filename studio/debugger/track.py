"""The timeline's ruler: it shows ticks and their marks, and asks for the one under the mouse."""

import bisect
from collections.abc import Iterator

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from .. import theme
from ..plain_text import tooltip
from ..play.moments import NewMarks, Span, TimeMark

HEIGHT = 34
COLORS = {
    "event": "#6fc3f2",
    "state": "#b3a3ff",
    "change": "#f2a06b",
    "edit": theme.ACTIVE,
    "error": theme.ERROR,
}  # where they overlap, a later one shows
_EDGE, _BAND, _NEAR = 7, 19, 3  # pixels
_FEWEST = 30  # ticks in view
_LABEL_STEPS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600)  # seconds
_MOST_TOLD = 10
_HINT = (
    "Drag to scrub. Left and Right go by a tick, and with Shift by a second. "
    "Up and Down go by a mark. The wheel zooms."
)
_KEY = Qt.Key


def clock(seconds: float) -> str:
    """`2.5 s`, or from a minute on `1:05`."""
    minutes, rest = divmod(round(seconds, 2), 60)
    return f"{minutes:.0f}:{'0' * (rest < 10)}{rest:.4g}" if minutes else f"{rest:.4g} s"


def _tick_of(mark: TimeMark) -> int:
    return mark.tick


class Track(QWidget):
    """The handle is where it was last put, without waiting for the game to get there."""

    sought = Signal(int, bool)  # a tick, and whether the mouse still holds the handle

    def __init__(self) -> None:
        super().__init__()
        self.span, self.rate = Span(), 60
        self.marks: list[TimeMark] = []
        self.handle = 0
        self._is_held = False
        self._awaited: int | None = None
        self._zoomed: tuple[float, float] | None = None  # the first tick in view, and how many
        self.setFixedHeight(HEIGHT)
        self.setMinimumWidth(60)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Timeline")

    def take(self, span: Span, new: NewMarks | None) -> None:
        """Follows the game."""
        if new:
            self.marks[bisect.bisect_left(self.marks, new.start, key=_tick_of) :] = new.items
        del self.marks[: bisect.bisect_left(self.marks, span.first, key=_tick_of)]
        self.span = span
        if self._awaited is not None and span.at == min(max(self._awaited, span.first), span.last):
            self._awaited = None
        if self._awaited is None and not self._is_held:
            self._put_handle(span.at)
        self.update()

    def let_go(self) -> None:
        """The game has been told to go elsewhere, so the handle waits for it no longer."""
        self._awaited = None

    def clear(self) -> None:
        """For another game."""
        self.span, self.marks, self.handle = Span(), [], 0
        self._awaited = self._zoomed = None

    def go_to(self, tick: float) -> None:
        """Puts the handle at the nearest tick that there is, and asks for it."""
        nearest = min(max(round(tick), self.span.first), self.span.last)
        if nearest != self._awaited:
            self._awaited = nearest
            self._put_handle(nearest)
            self.update()
            self.sought.emit(nearest, self._is_held)

    def x_of(self, tick: float) -> float:
        """Where a tick is."""
        first, count = self._view()
        return _EDGE + (tick - first) / count * (self.width() - 2 * _EDGE)

    def marks_near(self, x: float) -> list[TimeMark]:
        """Those that a point of the ruler stands for."""
        return self._between(self._tick_at(x - _NEAR), self._tick_at(x + _NEAR))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._is_held, tick = True, self._tick_at(event.position().x())
            near = self.marks_near(event.position().x()) if event.position().y() < _BAND else []
            self.go_to(min(map(_tick_of, near), key=lambda each: abs(each - tick), default=tick))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_held and round(tick := self._tick_at(event.position().x())) != self.handle:
            self.go_to(tick)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_held:
            self._is_held, self._awaited = False, None
            self.go_to(self.handle)

    def wheelEvent(self, event: QWheelEvent) -> None:
        (first, count), about = self._view(), self._tick_at(event.position().x())
        wanted = max(_FEWEST, count * 0.998 ** event.angleDelta().y())
        is_whole = wanted >= self.span.last - self.span.first
        self._zoomed = None if is_whole else (about - (about - first) * wanted / count, wanted)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        at, span = self.handle, self.span
        step = self.rate if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        earlier, later = self._between(span.first, at - 1), self._between(at + 1, span.last)
        ticks = {
            _KEY.Key_Left: at - step,
            _KEY.Key_Right: at + step,
            _KEY.Key_Up: earlier[-1].tick if earlier else span.first,
            _KEY.Key_Down: later[0].tick if later else span.last,
            _KEY.Key_Home: span.first,
            _KEY.Key_End: span.last,
        }
        if event.key() in ticks:
            self.go_to(ticks[_KEY(event.key())])
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.told_at(event.pos().x())), self)
            return True
        return super().event(event)

    def told_at(self, x: float) -> str:
        """What the tooltip says."""
        verbs, near = {"state": "entered ", "event": "heard "}, self.marks_near(x)
        lines = [
            f"Tick {mark.tick:,}: {mark.graph} {verbs.get(mark.kind, '')}{mark.text[:200]}"
            for mark in near[:_MOST_TOLD]
        ]
        more = [f"and {len(near) - _MOST_TOLD} more"] * (len(near) > _MOST_TOLD)
        return "\n".join([*(" ".join(line.split()) for line in lines), *more]) or _HINT

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.font(10))
            left, x = max(0, self.x_of(self.span.first)), self.x_of(self.handle)
            band = QRectF(left, 3, min(self.width(), self.x_of(self.span.last)) - left, _BAND - 3)
            painter.fillRect(band, QColor(theme.RAISED))
            is_past = self.handle < self.span.last
            if is_past:
                future = QRectF(QPointF(max(x, left), band.top()), band.bottomRight())
                painter.fillRect(future, QColor(theme.FIELD))
                painter.fillRect(future, _hatching())
            self._paint_marks(painter)
            for seconds, at in self._labels():
                painter.setPen(QColor(theme.FAINT))
                painter.drawLine(QLineF(at, _BAND, at, HEIGHT - 4))
                painter.setPen(QColor(theme.DIM))
                if at + painter.fontMetrics().horizontalAdvance(clock(seconds)) + 3 < self.width():
                    painter.drawText(QPointF(at + 3, HEIGHT - 4), clock(seconds))
            self._paint_handle(painter, x, QColor(theme.WARNING if is_past else theme.TEXT))

    def _view(self) -> tuple[float, float]:
        first, count = self.span.first, max(1, self.span.last - self.span.first)
        if self._zoomed is None or self._zoomed[1] >= count:
            return first, count
        return min(max(self._zoomed[0], first), self.span.last - self._zoomed[1]), self._zoomed[1]

    def _tick_at(self, x: float) -> float:
        first, count = self._view()
        return first + (x - _EDGE) / max(1, self.width() - 2 * _EDGE) * count

    def _between(self, first: float, last: float) -> list[TimeMark]:
        start = bisect.bisect_left(self.marks, first, key=_tick_of)
        return self.marks[start : bisect.bisect_right(self.marks, last, key=_tick_of)]

    def _put_handle(self, tick: int) -> None:
        self.handle = tick
        if self._zoomed:
            first, count = self._view()
            self._zoomed = min(max(first, tick - count), tick), count

    def _labels(self) -> Iterator[tuple[float, float]]:
        first, count = self._view()
        least = 56 / self.width() * count / self.rate
        step = next((each for each in _LABEL_STEPS if each >= least), least)
        for number in range(
            int(first / self.rate / step), int((first + count) / self.rate / step) + 1
        ):
            if (x := self.x_of(number * step * self.rate)) >= 0:
                yield number * step, x

    def _paint_marks(self, painter: QPainter) -> None:
        (first, count), width = self._view(), self.width() - 2 * _EDGE
        columns: dict[str, dict[int, TimeMark]] = {kind: {} for kind in COLORS}
        for mark in self._between(first, first + count):
            columns[mark.kind][_EDGE + round((mark.tick - first) * width / count)] = mark
        for kind, color in COLORS.items():
            top, bottom = {"event": (_BAND - 4, _BAND), "state": (3, _BAND - 5)}.get(
                kind, (0, _BAND)
            )
            painter.setPen(QPen(QColor(color), 1 if kind == "state" else 2))
            painter.drawLines([QLineF(x, top, x, bottom) for x in columns[kind]])
        starts = sorted(columns["state"])
        painter.setPen(QColor(theme.TEXT))
        for x, end in zip(starts, [*starts[1:], _EDGE + width], strict=False):
            text = columns["state"][x].text
            if end - x > 12 and painter.fontMetrics().horizontalAdvance(text) + 5 < end - x:
                painter.drawText(QPointF(x + 3, _BAND - 6), text)

    def _paint_handle(self, painter: QPainter, x: float, color: QColor) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(color, 2))
        painter.drawLine(QLineF(x, 1, x, _BAND + 4))
        painter.setPen(QPen(QColor(theme.ACCENT if self.hasFocus() else color), 2))
        painter.setBrush(color)
        painter.drawEllipse(QPointF(x, _BAND + 5), 4, 4)


def _hatching() -> QBrush:
    color = QColor(theme.WARNING)
    color.setAlpha(70)
    return QBrush(color, Qt.BrushStyle.BDiagPattern)
