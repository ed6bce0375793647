"""What a scroll area and a list share: bars, the wheel, dragging and the stick."""

from typing import Annotated

from ...widgets import Painter, Rect, State, Touch, Widget

Pair = tuple[float, float]

_STRIP, _THUMB, _INSET, _SHORTEST = 14.0, 6.0, 4.0, 28.0  # of a bar, in units


class Scrolling(Widget):
    """Axis 0 is across, and 1 is down. A bar shows only while there is something to scroll to."""

    scroll: Annotated[tuple[float, float], State] = (0.0, 0.0)  # pyright: ignore[reportIncompatibleVariableOverride]
    dragged_from: Annotated[tuple[float, float], State] = (0.0, 0.0)
    held_bar: Annotated[int, State] = -1  # its axis

    def limits(self) -> Pair:
        """How far it can be scrolled."""
        return self.scroll_range

    def offset(self) -> Pair:
        """How far it is. What is in it may have shrunk since it was scrolled."""
        return self._within(*self.scroll)

    def scroll_to(self, x: float, y: float) -> bool:
        """Says whether it has moved."""
        before, self.scroll = self.offset(), self._within(x, y)
        return self.scroll != before

    def paint_over(self, painter: Painter) -> None:
        for axis in (0, 1):
            if self.limits()[axis]:
                is_held = self.is_pressed and self.held_bar == axis
                color = painter.style.color if is_held else painter.style.muted
                painter.box(self._thumb(axis), color, radius=_THUMB)

    def is_on_rim(self, x: float, y: float) -> bool:
        return self._bar_at(x, y) >= 0

    def on_press(self, touch: Touch) -> bool:
        """A press beside the thumb brings the thumb there."""
        self.held_bar = axis = self._bar_at(touch.x, touch.y)
        if axis >= 0:
            thumb = self._thumb(axis)
            if abs(off := touch[axis] - thumb[axis] - thumb[axis + 2] / 2) > thumb[axis + 2] / 2:
                self._move_thumb(axis, self.offset(), off)
        self.dragged_from = self.offset()
        return self.FOCUSABLE or any(self.limits())

    def on_take_over(self, touch: Touch) -> bool:
        self.held_bar, self.dragged_from = -1, self.offset()
        return bool(self.limits()[abs(touch.y - touch.from_y) > abs(touch.x - touch.from_x)])

    def on_drag(self, touch: Touch) -> bool:
        gone, (x, y) = (touch.x - touch.from_x, touch.y - touch.from_y), self.dragged_from
        if self.held_bar >= 0:
            self._move_thumb(self.held_bar, (x, y), gone[self.held_bar])
        elif touch.has_moved:
            self.scroll_to(x - gone[0], y - gone[1])
        return any(self.limits())

    def on_release(self, touch: Touch) -> None:
        self.held_bar = -1

    def on_wheel(self, notches: float) -> bool:
        far = -notches * self.UNITS_A_NOTCH
        return self.on_scroll(0, far) if self.limits()[1] else self.on_scroll(far, 0)

    def on_scroll(self, right: float, down: float) -> bool:
        x, y = self.offset()
        return self.scroll_to(x + right, y + down)

    def _within(self, x: float, y: float) -> Pair:
        across, down = self.limits()
        return min(max(x, 0.0), across), min(max(y, 0.0), down)

    def _bar_at(self, x: float, y: float) -> int:
        (_, _, width, height), (across, down) = self.rect, self.limits()
        if down and width - _STRIP <= x < width:
            return 1
        return 0 if across and height - _STRIP <= y < height else -1

    def _travel(self, axis: int) -> Pair:
        """The thumb's length, and how far it can go."""
        side, limits = self.rect[axis + 2], self.limits()
        rail = side - 2 * _INSET - _THUMB * bool(limits[1 - axis])
        length = min(max(rail * side / (side + limits[axis]), _SHORTEST), rail)
        return length, max(rail - length, 1e-3)

    def _thumb(self, axis: int) -> Rect:
        length, travel = self._travel(axis)
        along = _INSET + travel * self.offset()[axis] / self.limits()[axis]
        edge = self.rect[3 - axis] - _INSET - _THUMB
        return Rect(edge, along, _THUMB, length) if axis else Rect(along, edge, length, _THUMB)

    def _move_thumb(self, axis: int, start: Pair, by: float) -> None:
        if limit := self.limits()[axis]:
            far = by * limit / self._travel(axis)[1]
            self.scroll_to(start[0] + far * (1 - axis), start[1] + far * axis)
