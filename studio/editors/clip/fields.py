"""A number on one of the timeline's bars."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from ....graphs import EditError
from ....nodes.ports import Range
from ...inspector.number_line import NumberLine, parse_number


class Number(NumberLine):
    """It is typed or dragged. With `clear`, it may be left blank."""

    refused = Signal(str)
    finished = Signal()

    def __init__(
        self,
        tip: str,
        take: Callable[[float], object],
        bounds: Range | None = None,
        *,
        width: int = 62,
        is_whole: bool = False,
        clear: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(Range(bounds.low) if bounds else None, is_whole=is_whole)
        self._take, self._clear, self._limits = take, clear, bounds
        self.setToolTip(tip)
        self.setFixedWidth(width)
        self.entered.connect(self._enter)
        self.dropped.connect(lambda number: self._enter(str(number)))
        self.returnPressed.connect(self.finished)

    def show_rounded(self, number: float | None, digits: int = 6) -> None:
        """A whole number has no point."""
        number = number and round(number, digits)
        self.show_number(int(number) if number is not None and number % 1 == 0 else number)

    def _enter(self, text: str) -> None:
        try:
            if self._clear and not text.strip():
                self._clear()
            else:
                self._take(parse_number(text, self._limits))
        except EditError as error:
            self.refused.emit(str(error))
        self.finished.emit()
