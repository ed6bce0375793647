"""Scrolls a view while a drag is at its edge, or past it."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

_RIM = 6  # pixels inside the edge at which it starts, for a view at the screen's own edge
_FASTEST = 40  # pixels a step
_STEP_MS = 20


class EdgeScroll(QTimer):
    """`scroll` is given how far the picture should go, and the pointer's last move."""

    def __init__(self, view: QWidget, scroll: Callable[[QPointF, QMouseEvent], object]) -> None:
        super().__init__(view, interval=_STEP_MS)
        self._view, self._scroll = view, scroll
        self._step: tuple[QPointF, QMouseEvent] | None = None
        self.timeout.connect(self._go_on)

    def follow(self, event: QMouseEvent) -> None:
        """Call it at each move of a drag, and `stop` at its end."""
        at, view = event.position(), self._view
        by = QPointF(_pull(at.x(), view.width()), _pull(at.y(), view.height()))
        self._step = by, event.clone()
        if by.isNull():
            self.stop()
        elif not self.isActive():
            self.start()

    def _go_on(self) -> None:
        if self._step:
            self._scroll(*self._step)


def _pull(place: float, size: float) -> float:
    beyond = min(max(place, _RIM), size - _RIM) - place
    return min(max(beyond / 3, -_FASTEST), _FASTEST)
