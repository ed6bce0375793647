"""What the Plot dock keeps of one number."""

import bisect
from collections import deque
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Literal

from ...nodes.port_types import FLOAT, INT, Maybe, Plain
from ...runtime.debugging.texts import AXES

# `dots` suits readings that come now and then, `steps` a bool, and `marks` events. A threshold
# turns on at its `limit`, and off at its `reset`.
Style = Literal["line", "dots", "steps", "marks", "limit", "reset"]
Point = tuple[float, Any]  # seconds, and a number or an event's name


@dataclass(eq=False)
class Series:
    """One number's history."""

    name: str
    color: str
    style: Style
    points: deque[Point]
    groups: set[object] = field(default_factory=set)  # what was picked, to bring it here
    curve: Any = None
    drawn: list[Point] = field(default_factory=list)  # which stays while the plot is held

    @property
    def is_aid(self) -> bool:
        """Whether it only explains others, and so goes when they do."""
        return self.style in ("marks", "limit", "reset")

    def cut(self, seconds: float) -> None:
        """Forgets what came after a time that the game has gone back to."""
        while self.points and self.points[-1][0] > seconds:
            self.points.pop()

    def text_at(self, seconds: float, reach: float) -> str:
        """What was drawn for a time. Dots and marks count if they are within `reach` of it."""
        if self.style in ("dots", "marks"):
            start, end = (self.index_after(seconds + each) for each in (-reach, reach))
            values = [value for _, value in self.drawn[start:end]]
        else:
            end = self.index_after(seconds)
            values = [value for _, value in self.drawn[max(0, end - 1) : end]]
        texts = list(dict.fromkeys(map(self._text, values)))
        return ", ".join(texts[:3] + ["…"] * (len(texts) > 3))

    def index_after(self, seconds: float) -> int:
        """That of the first point that was drawn after a time."""
        return bisect.bisect(self.drawn, seconds, key=itemgetter(0))

    def _text(self, value: Any) -> str:
        if self.style == "steps":
            return "true" if value else "false"
        return value if self.style == "marks" else f"{value:.4g}"


def axes_of(port_type: object) -> list[str]:
    """What ends the key of each number in a value of some type."""
    inner = port_type.item if isinstance(port_type, Maybe) else port_type
    if inner in (INT, FLOAT):
        return [""]
    return [f".{axis}" for axis in AXES.get(inner.python, "")] if isinstance(inner, Plain) else []
