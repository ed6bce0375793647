"""A line for a number, which can also be dragged."""

import math
import re

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from ...graphs import EditError
from ...nodes.ports import Range
from .. import theme
from ..diagram.typed_values import dragged_pitch
from .expression_line import ExpressionLine

_SLACK = 4  # pixels that a click may move
_PIXELS_ACROSS = 200  # for the whole of a range


def parse_number(text: str, bounds: Range | None = None, *, is_whole: bool = False) -> float:
    """Takes `.5`, `2.` and `1,5` too, which TOML doesn't. Raises `EditError`."""
    typed = text.strip().replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", typed):
        whole, decimal = typed.replace(",", ""), typed.replace(",", ".")
        raise EditError(f"{text!r} could be {whole} or {decimal}. Write one of those.")
    try:
        is_digits = re.fullmatch(r"[-+]?\d{1,18}", typed)
        number = int(typed) if is_digits else float(typed.replace(",", "."))
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise EditError(f"{text[:40]!r} is not a number. Write one such as 2 or -1.5.")
    if is_whole:
        if number % 1 != 0 or abs(number) >= 2**63:
            raise EditError(f"{text[:40]!r} is not a whole number. Write one such as 2 or -10.")
        number = int(number)
    if bounds and not bounds.low <= number <= bounds.high:
        raise EditError(f"{text[:40]!r} is out of range. It must be {spelled(bounds)}.")
    return number


def spelled(bounds: Range) -> str:
    """A range in words."""
    if bounds.high == math.inf:
        return f"{bounds.low:g} or more"
    if bounds.low == -math.inf:
        return f"{bounds.high:g} or less"
    return f"from {bounds.low:g} to {bounds.high:g}"


class NumberLine(ExpressionLine):
    """A click starts typing. A drag changes the number: finely with Shift, coarsely with Ctrl."""

    dragged = Signal(object)
    dropped = Signal(object)
    cancelled = Signal()

    def __init__(
        self, bounds: Range | None, *, is_whole: bool = False, is_pitch: bool = False
    ) -> None:
        super().__init__()
        self._is_pitch = is_pitch
        self._bounds, self._is_whole = bounds or Range(), is_whole
        self._span = self._bounds.high - self._bounds.low
        self._number: float | None = None
        self._last_x: float | None = None  # while the button is down
        self._start = self._exact = 0.0
        self._is_dragging = False
        self._set_typing(False)

    def show_number(self, number: float | None) -> None:
        """Shows a value, unless another is being dragged."""
        if not self._is_dragging:
            self._show(number)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_typing or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        else:
            self._last_x = event.position().x()
            number = self._number or 0.0
            self._start = self._exact = number if math.isfinite(number) else 0.0

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._last_x is None:
            if self._is_typing:
                super().mouseMoveEvent(event)
            return
        moved = event.position().x() - self._last_x
        if not self._is_dragging and abs(moved) < _SLACK:
            return
        self._is_dragging, self._last_x = True, event.position().x()
        if self._is_pitch:
            is_fine = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._show(number := self._clamped(dragged_pitch(self._exact, moved, is_fine=is_fine)))
            self._exact = number
            self.dragged.emit(number)
            return
        step = self._step()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            step /= 10
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            step *= 10
        self._exact = self._clamped(self._exact + moved * step)
        digits = None if self._is_whole else max(0, -math.floor(math.log10(step)))
        if (number := self._clamped(round(self._exact, digits))) != self._number:
            self._show(number)
            self.dragged.emit(number)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_armed, was_dragging = self._last_x is not None, self._is_dragging
        self._last_x, self._is_dragging = None, False
        if was_dragging:
            self.dropped.emit(self._number)
        elif was_armed:
            self._set_typing(True)
            self.selectAll()
        else:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._last_x is not None:
            if event.key() == Qt.Key.Key_Escape:
                self._last_x, self._is_dragging = None, False
                self.cancelled.emit()
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._set_typing(False)
            self.deselect()
        elif event.text():
            self._set_typing(True)
        super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._set_typing(False)
        super().focusOutEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A number with two bounds fills its share of the line."""
        super().paintEvent(event)
        if self._number is None or self._is_typing or not 0 < self._span < math.inf:
            return
        bar = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        part, whole = self._clamped(self._number) - self._bounds.low, self._span
        if self._is_pitch:
            part, whole = (math.log1p(each / max(self._bounds.low, 1)) for each in (part, whole))
        bar.setWidth(bar.width() * part / whole)
        color = QColor(theme.ACCENT)
        color.setAlpha(60)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color)
            painter.drawRoundedRect(bar, 3, 3)

    def _show(self, number: float | None) -> None:
        self._number = number
        self.show_text("" if number is None else str(number))
        self.update()

    def _step(self) -> float:
        if 0 < self._span < math.inf:
            return self._span / _PIXELS_ACROSS
        magnitude = 10 ** math.floor(math.log10(max(1.0, abs(self._start))))
        return max(magnitude / 100, 0.1 if self._is_whole else 0.0)

    def _clamped(self, number: float) -> float:
        return max(self._bounds.low, min(number, self._bounds.high))

    def _set_typing(self, is_typing: bool) -> None:
        self._is_typing = is_typing
        self.setCursor(Qt.CursorShape.IBeamCursor if is_typing else Qt.CursorShape.SizeHorCursor)
        self.update()
