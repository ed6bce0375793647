"""The bar, for health and progress."""

import math
from typing import Annotated, Literal

from ... import Range
from ...widgets import Painter, Widget, widget

_SEGMENT_GAP = 3.0
_SHEEN = 1.18  # the brightness of a fill's upper edge


@widget("ui.bar", children=True)
class Bar(Widget):
    """Shows how far a number is between two ends, in its style's `accent` over its `track`.

    Its children, such as a label, lie over it.
    """

    value: Annotated[float, "Past an end, it shows as that end."] = 0.0
    low: Annotated[float, "The value at which it is empty."] = 0.0
    high: Annotated[float, "The value at which it is full."] = 1.0
    towards: Annotated[Literal["right", "left", "up", "down"], "The way it fills."] = "right"
    segments: Annotated[int, Range(1, 100), "How many pieces it is cut into."] = 1

    def paint(self, painter: Painter) -> None:
        style, count = painter.style, min(max(self.segments, 1), 100)
        length = painter.content.height if self.towards in ("up", "down") else painter.content.width
        gap = min(_SEGMENT_GAP, length / count / 4)
        piece = (length + gap) / count - gap
        radius = [max(each - max(painter.content[:2]), 0.0) for each in style.radius]
        for index in range(count):
            start, filled = index * (piece + gap), min(self.share * count - index, 1.0)
            area = self._stretch(painter, start, piece)
            if filled < 1 or style.accent.w < 1:
                painter.box(area, style.track, radius=radius)
            if filled > 0:
                with painter.clipped(self._stretch(painter, start, piece * filled)):
                    top = painter.brightened(style.accent, _SHEEN)
                    painter.box(area, top, gradient=style.accent, radius=radius)

    @property
    def share(self) -> float:
        """From 0 to 1."""
        share = (self.value - self.low) / (self.high - self.low) if self.high != self.low else 0.0
        return 0.0 if math.isnan(share) else min(max(share, 0.0), 1.0)

    def reading(self) -> float:
        return self.value

    def _stretch(self, painter: Painter, start: float, length: float) -> tuple[float, ...]:
        x, y, width, height = painter.content
        return {
            "right": (x + start, y, length, height),
            "left": (x + width - start - length, y, length, height),
            "down": (x, y + start, width, length),
            "up": (x, y + height - start - length, width, length),
        }[self.towards]
