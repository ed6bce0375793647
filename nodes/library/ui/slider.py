"""The slider."""

import math
from typing import Annotated

from ... import Range
from ...widgets import Key, Painter, State, Tied, Touch, Widget, widget

_KNOB, _RAIL, _LENGTH = 1.1, 0.3, 10.0  # ems
_KEY_STEPS, _PAGES = 20, 5  # from end to end


@widget("ui.slider", exits=["changed"])
class Slider(Widget):
    """A number between two ends, which the player drags, or steps with left and right."""

    FOCUSABLE = True

    value: Annotated[float, Tied, "Where it stands."] = 0.0
    low: Annotated[float, "The value at its left end."] = 0.0
    high: Annotated[float, "The value at its right end."] = 1.0
    step: Annotated[
        float, Range(0), "It stops at multiples of this from `low`. With 0, anywhere."
    ] = 0.0
    grip: Annotated[float, State] = 0.0  # how far from the knob's middle it was taken

    def measure(self, width: float | None) -> tuple[float, float]:
        em = self.look.font_size
        return (_LENGTH if width is None or width else 3 * _KNOB) * em, _KNOB * em

    def paint(self, painter: Painter) -> None:
        style, (x, y, width, height) = painter.style, painter.content
        knob, rail = _KNOB * style.font_size, _RAIL * style.font_size
        at, top = self._place_of(self.value), y + (height - rail) / 2
        left, right = at - knob / 2 + 1, at + knob / 2 - 1  # or it would show through a faded knob
        painter.box((right, top, x + width - right, rail), style.track, radius=(0, rail, rail, 0))
        filled = x, top, left - x, rail
        painter.box(filled, style.accent, radius=(rail, 0, 0, rail), brightness=style.brightness)
        area = at - knob / 2, y + (height - knob) / 2, knob, knob
        painter.shadow(area, "black 45%", 5, radius=knob, offset=(0, 1))
        painter.box(area, style.color, radius=knob, brightness=style.brightness)

    def on_press(self, touch: Touch) -> bool:
        off = touch.x - self._place_of(self.value)
        self.grip = off if abs(off) <= _KNOB * self.look.font_size / 2 else 0.0
        return self.grip != 0 or self.on_drag(touch)

    def on_drag(self, touch: Touch) -> bool:
        start, length = self._travel()
        self._go_to((touch.x - self.grip - start) / length)
        return True

    def on_step(self, right: int, down: int) -> bool:
        return bool(right) and self._go_by(right / _KEY_STEPS)

    def on_key(self, key: Key) -> bool:
        if key.name in ("home", "end"):
            self._go_to(float(key.name == "end"))
        elif way := {"page_up": 1, "page_down": -1}.get(key.name):
            self._go_by(way / _PAGES, is_page=True)
        return key.name in ("home", "end", "page_up", "page_down")

    def reading(self) -> float:
        return self.value

    def aim(self, wanted: object) -> tuple[float, float]:
        least, most = sorted((self.low, self.high))
        if not (isinstance(wanted, int | float) and least <= wanted <= most):
            raise ValueError(f"it goes from {self.low:g} to {self.high:g}")
        return self._place_of(wanted), self.rect.height / 2

    def _travel(self) -> tuple[float, float]:
        knob = _KNOB * self.look.font_size
        return self.content.x + knob / 2, max(self.content.width - knob, 1.0)

    def _share_of(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high != self.low else 0.0
        return min(max(share, 0.0), 1.0) if math.isfinite(share) else 0.0

    def _place_of(self, value: float) -> float:
        start, length = self._travel()
        return start + self._share_of(value) * length

    def _go_by(self, share: float, *, is_page: bool = False) -> bool:
        """With a `step`, it goes to the next stop, or by a page's worth of them."""
        now, span = self._share_of(self.value), abs(self.high - self.low)
        if not (self.step and span):
            return self._go_to(now + share)
        one = self.step / span
        count, stop = max(round(abs(share) / one), 1) if is_page else 1, round(now / one, 6)
        return self._go_to(
            one * (math.floor(stop) + count if share > 0 else math.ceil(stop) - count)
        )

    def _go_to(self, share: float) -> bool:
        """The far end is a stop too, even if no whole number of steps leads there."""
        span = abs(self.high - self.low)
        gone = min(max(share, 0.0), 1.0) * span
        if self.step:
            below = gone // self.step * self.step
            gone = min(below, min(below + self.step, span), key=lambda stop: abs(stop - gone))
        digits = 9 - math.floor(math.log10(span)) if 0 < span < math.inf else 0
        value = round(self.low + math.copysign(gone, self.high - self.low), digits) + 0.0
        if value == self.value or not math.isfinite(value):
            return False
        self.value = value
        self.fire("changed")
        return True
