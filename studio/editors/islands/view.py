"""The widget that shows a sheet, and turns the mouse and the keys into gestures."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from ....runtime.assets.transforms import Doubles
from ... import theme
from .painting import backdrop, paint_islands, paint_square
from .sheet import Gesture, Mask, Sheet

Tool = Literal["move", "rotate", "scale"]
TITLES: dict[Tool, str] = {"move": "Move", "rotate": "Turn", "scale": "Scale"}

_STEP, _TURN_STEP, _SCALE_STEP = 1 / 64, 15.0, 0.125  # of snapping
_NUDGE = 1 / 1024
_REACH = 5  # pixels from a border within which a click finds it
_NEAREST = 8  # pixels from the centre, inside which a scale would leap
_QUICK_WIRES = 15_000  # that are drawn during a drag
_Key, _Button, _Held = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
_ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}


@dataclass
class _Drag:
    sort: Literal["pan", "box", "islands"]
    start: Doubles  # in UV, as `end` is
    end: Doubles
    before: Mask  # the selection
    has_moved: bool = False
    gesture: Gesture | None = None


class IslandsView(QWidget):
    """It edits nothing: a gesture is signalled, and comes back as a new sheet."""

    gestured = Signal(str, object)  # a label for undo, and a `Gesture` on the selection
    changed = Signal()  # the selection, or the gesture in hand

    def __init__(self) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.sheet: Sheet | None = None
        self.chosen: Mask = np.zeros(0, np.bool_)
        self.tool: Tool = "move"
        self.snaps = False
        self.backdrop = backdrop(None)
        self._middle, self._span = np.full(2, 0.5), 1.1  # in UV, across the shorter side
        self._drag: _Drag | None = None

    @property
    def gesture(self) -> Gesture | None:
        """That of the drag in hand."""
        return self._drag and self._drag.gesture

    def show_sheet(self, sheet: Sheet | None) -> None:
        """The islands that were selected stay so, by name."""
        former = self.sheet.survey.islands if self.sheet else ()
        names = {each.name for each, is_in in zip(former, self.chosen, strict=True) if is_in}
        self.sheet, self._drag = sheet, None
        islands = sheet.survey.islands if sheet else ()
        self.select(np.array([each.name in names for each in islands], np.bool_))

    def select(self, chosen: Mask) -> None:
        """Those of them that are shown."""
        self.chosen = chosen & self.sheet.shown if self.sheet else chosen
        self.update()
        self.changed.emit()

    def place_of(self, uvs: Doubles) -> Doubles:
        """In the widget."""
        return (uvs - self._middle) * self._zoom + (self.width() / 2, self.height() / 2)

    def frame(self, *, only_selected: bool = True) -> None:
        """Brings the selection into view, or else the square and every island."""
        corners = np.array([[0.0, 0], [1, 1]])
        if self.sheet and only_selected and self.chosen.any():
            corners = self.sheet.bounds(self.chosen)
        elif self.sheet:
            corners = np.vstack([corners, self.sheet.bounds(self.sheet.shown)])
        self._middle = corners.min(axis=0) + np.ptp(corners, axis=0) / 2
        self._set_span(1.1 * float(np.ptp(corners, axis=0).max()))

    def flip(self, scale: tuple[float, float]) -> None:
        """Mirrors the selection about its middle."""
        if self.chosen.any():
            self.gestured.emit("Flip Islands", Gesture(self._centre(), scale=scale))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            paint_square(painter, self._rect(np.zeros(2), np.ones(2)), self.backdrop)
            if (sheet := self.sheet) is None:
                return
            drag, gesture = self._drag, self.gesture
            points = sheet.points_after(gesture, self.chosen) if gesture else sheet.points
            most = _QUICK_WIRES if drag and drag.has_moved else math.inf
            outside = sheet.outside(points)
            paint_islands(painter, sheet, self.place_of(points), self.chosen, outside, most)
            painter.setPen(QPen(QColor(theme.ACCENT), 1, Qt.PenStyle.DashLine))
            if drag and drag.sort == "box":
                painter.drawRect(self._rect(drag.start, drag.end))
            elif drag and gesture and self.tool != "move":
                ends = self.place_of(np.array([gesture.centre, drag.end]))
                painter.drawLine(QPointF(*ends[0]), QPointF(*ends[1]))

    def wheelEvent(self, event: QWheelEvent) -> None:
        held = self._uv_at(event.position())
        self._set_span(self._span * 0.8 ** (event.angleDelta().y() / 120))
        self._middle = self._middle + held - self._uv_at(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self._uv_at(event.position())
        if self._drag:
            self._cancel()
        elif event.button() != _Button.LeftButton or event.modifiers() & _Held.AltModifier:
            self._drag = _Drag("pan", at, at, self.chosen)
        elif self.sheet:
            under = self.sheet.under(at, _REACH / self._zoom)
            is_box = bool(event.modifiers() & _Held.ShiftModifier) or not under.any()
            self._drag = _Drag("box" if is_box else "islands", at, at, self.chosen)
            if not (is_box or (under & self.chosen).any()):
                self.select(self._next_under(at, self.chosen))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (drag := self._drag) is None:
            return
        drag.end = self._uv_at(event.position())
        pixels = math.dist(drag.start, drag.end) * self._zoom
        drag.has_moved |= pixels >= QApplication.startDragDistance() / 2
        if drag.sort == "pan":
            self._middle = self._middle + drag.start - drag.end
        elif drag.has_moved and drag.sort == "box" and self.sheet:
            adds = bool(event.modifiers() & _Held.ShiftModifier)
            self.select(self.sheet.within(drag.start, drag.end) | (drag.before & adds))
        elif drag.has_moved:
            snaps = self.snaps != bool(event.modifiers() & _Held.ControlModifier)
            drag.gesture = self._gesture_of(drag, snaps)
            self.changed.emit()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        drag, self._drag = self._drag, None
        if drag and drag.gesture:
            self.gestured.emit(f"{TITLES[self.tool]} Islands", drag.gesture)
            self.changed.emit()
        elif drag and drag.sort != "pan" and not drag.has_moved:
            if event.modifiers() & _Held.ShiftModifier:
                self.select(drag.before ^ self._next_under(drag.start, drag.before & False))
            else:
                self.select(self._next_under(drag.start, drag.before))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._cancel()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == _Key.Key_Escape and self._drag:
            self._cancel()
        elif event.key() == _Key.Key_Escape:
            self.select(self.chosen & False)
        elif self._drag:
            return
        elif event.key() in _ARROWS and self.chosen.any():
            step = _STEP if event.modifiers() & _Held.ShiftModifier else _NUDGE
            u, v = _ARROWS[_Key(event.key())]
            self.gestured.emit("Move Islands", Gesture(self._centre(), (u * step, v * step)))
        else:
            event.ignore()

    @property
    def _zoom(self) -> float:
        return max(1, min(self.width(), self.height())) / self._span

    def _set_span(self, span: float) -> None:
        self._span = min(max(span, 1e-3), 1e4)
        self.update()

    def _uv_at(self, place: QPointF) -> Doubles:
        offset = np.array([place.x() - self.width() / 2, place.y() - self.height() / 2])
        return self._middle + offset / self._zoom

    def _rect(self, a: Doubles, b: Doubles) -> QRectF:
        return QRectF(QPointF(*self.place_of(a)), QPointF(*self.place_of(b))).normalized()

    def _centre(self) -> Doubles:
        """One island turns about its own pivot, so that its entry gains no move."""
        assert self.sheet
        if np.count_nonzero(self.chosen) == 1:
            return self.sheet.pivots[self.chosen][0]
        return self.sheet.bounds(self.chosen).mean(axis=0)

    def _next_under(self, at: Doubles, before: Mask) -> Mask:
        """One island at most. Clicking again goes through those that lie on one another."""
        assert self.sheet
        under = np.flatnonzero(self.sheet.under(at, _REACH / self._zoom))
        had = np.flatnonzero(before[under])
        chosen = np.zeros_like(before)
        chosen[np.roll(under, -had[0] - 1 if len(had) == 1 else 0)[:1]] = True
        return chosen

    def _gesture_of(self, drag: _Drag, snaps: bool) -> Gesture:
        def snapped(value: float, step: float, fine: float) -> float:
            return round(value / (step if snaps else fine)) * (step if snaps else fine)

        centre = drag.gesture.centre if drag.gesture else self._centre()
        start, end = (complex(*(each - centre)) for each in (drag.start, drag.end))
        if self.tool == "move":
            fine = 10.0 ** math.floor(-math.log10(self._zoom))  # no digits past a pixel's
            u, v = (snapped(each, _STEP, fine) for each in drag.end - drag.start)
            return Gesture(centre, move=(u, v))
        if self.tool == "rotate":
            turn = float(np.angle(start * end.conjugate(), deg=True))
            return Gesture(centre, turn=snapped(turn, _TURN_STEP, 0.1))
        nearest = _NEAREST / self._zoom
        ratio = max(abs(end), nearest) / max(abs(start), nearest)
        scale = snapped(ratio, _SCALE_STEP, 0.001) or _SCALE_STEP
        return Gesture(centre, scale=(scale, scale))

    def _cancel(self) -> None:
        if drag := self._drag:
            self._drag = None
            self.select(drag.before)
