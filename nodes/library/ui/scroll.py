"""The scroll area."""

from typing import Annotated, Any

from ...widgets import Key, widget
from ._scrolling import Scrolling

_LINE, _PAGE = 2.0, 0.9  # in ems, and of its height
_END = 1e9  # further than anything scrolls, so it is still the end when more is added


@widget("ui.scroll", entries=["to_start", "to_end"], children=True)
class Scroll(Scrolling):
    """Shows a part of its children, and scrolls to the rest. Give it a height, or let it grow.

    It follows the focus. If nothing in it can take that, it does itself, and the arrows scroll it.
    """

    follows_end: Annotated[
        bool, "It starts at its end, and from there follows what is added, as a chat does."
    ] = False

    def __init__(self, *arguments: Any, **fields: Any) -> None:
        start = {"scroll": (0.0, _END)} if fields.get("follows_end") else {}
        super().__init__(*arguments, **(start | fields))

    def to_start(self) -> None:
        """Scrolls to its top left."""
        self.scroll = 0.0, 0.0

    def to_end(self) -> None:
        """Scrolls to its bottom, and stays there until it is scrolled again."""
        self.scroll = self.scroll[0], _END

    def scroll_to(self, x: float, y: float) -> bool:
        has_moved = super().scroll_to(x, y)
        if self.follows_end and y >= self.limits()[1]:
            self.to_end()
        return has_moved

    def takes_focus(self) -> bool:
        inside = (each for child in self.children for each in child.walk())
        return not any(each.takes_focus() and each.is_enabled and each.is_shown for each in inside)

    def on_step(self, right: int, down: int) -> bool:
        far = _LINE * self.look.font_size
        return self.is_focused and self.on_scroll(right * far, down * far)

    def on_key(self, key: Key) -> bool:
        page, end = _PAGE * self.rect.height, self.limits()[1]
        far = {"page_up": -page, "page_down": page, "home": -end, "end": end}.get(key.name)
        return far is not None and self.on_scroll(0, far)

    def reveal(self, left: float, top: float, right: float, bottom: float) -> None:
        """Of what is too large, it shows the start."""
        across = min(left, max(right - self.rect.width, 0.0))
        self.on_scroll(across, min(top, max(bottom - self.rect.height, 0.0)))

    def reading(self) -> tuple[float, float]:
        return self.offset()
