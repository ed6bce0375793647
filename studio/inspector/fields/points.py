"""What the curve and the gradient share: points that are dragged, added and removed."""

import math
from typing import Any, ClassVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from .base import Field

_REACH = 10  # pixels
Point = dict[str, Any]


class PointsField(Field):
    """A list of tables that each have an `at`. A double click adds one; a right click removes."""

    _IS_WIDE = True
    HEIGHT: ClassVar = 120

    def build(self) -> None:
        self.points: list[Point] = []
        self.held: int | None = None
        self._has_moved = False
        self._across = 0.0, 1.0
        self.setFixedHeight(self.HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setToolTip("Drag a point. Double-click to add one, and right-click to remove one.")

    def show_value(self, value: Any) -> None:
        if self.held is None:  # the axes hold still under a drag
            self.points = [dict(point) for point in value]
            self.fit()
        self.update()

    def fit(self) -> None:
        """Sets the axes."""
        self._across = span_of([point["at"] for point in self.points])

    def place_of(self, point: Point) -> QPointF:
        """Where a point is drawn."""
        raise NotImplementedError

    def keys_at(self, place: QPointF) -> Point:
        """What a point that is dragged to a place takes from it."""
        return {"at": number_at((place.x() - self.area.left()) / self.area.width(), self._across)}

    def new_point(self, place: QPointF) -> Point:
        """The point that a double click adds."""
        return self.keys_at(place)

    @property
    def area(self) -> QRectF:
        """What the axes cover."""
        return QRectF(self.rect()).adjusted(10, 10, -10, -10)

    def x_of(self, at: float) -> float:
        """Where a place along the list is drawn."""
        low, high = self._across
        return self.area.left() + self.area.width() * (at - low) / (high - low)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._point_near(event.position())
        if event.button() == Qt.MouseButton.LeftButton:
            self.held, self._has_moved = index, False
        elif event.button() == Qt.MouseButton.RightButton and index is not None:
            if len(self.points) > 1:
                self.edited.emit(self.points[:index] + self.points[index + 1 :])
            else:
                self.refused.emit("The last point can't be removed.")
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.held is not None:
            self._has_moved = True
            self.points[self.held] = self.points[self.held] | self.keys_at(event.position())
            self.dragged.emit(list(self.points))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self.held = self.held, None
        if held is not None and self._has_moved:
            self.edited.emit(_in_order(self.points))
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and self._point_near(event.position()) is None:
            self.edited.emit(_in_order([*self.points, self.new_point(event.position())]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.held is not None:
            self.held = None
            self._cancelled.emit()
        else:
            super().keyPressEvent(event)

    def _point_near(self, place: QPointF) -> int | None:
        gaps = [math.hypot(*(self.place_of(each) - place).toTuple()) for each in self.points]  # pyright: ignore[reportGeneralTypeIssues]
        return gaps.index(min(gaps)) if gaps and min(gaps) <= _REACH else None


def is_finite(value: Any) -> bool:
    """Whether it is a number that can be drawn."""
    return type(value) in (int, float) and abs(value) < 1e12


def span_of(numbers: list[float]) -> tuple[float, float]:
    """An axis that has some numbers on it, and 0 and 1."""
    return min([0.0, *numbers]), max([1.0, *numbers])


def number_at(share: float, span: tuple[float, float]) -> float:
    """The number at a share of an axis, to about a pixel."""
    low, high = span
    return round(low + share * (high - low), 2 - math.floor(math.log10(high - low))) + 0.0


def _in_order(points: list[Point]) -> list[Point]:
    return sorted(points, key=lambda point: point["at"])
