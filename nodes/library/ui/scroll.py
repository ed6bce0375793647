"""The scroll area."""

from ....runtime.ui.routing.reach import shown_in
from ...widgets import Key, widget
from ._scrolling import Scrolling

_LINE, _PAGE = 2.0, 0.9  # in ems, and of its height


@widget("ui.scroll", children=True)
class Scroll(Scrolling):
    """Shows a part of its children, and scrolls to the rest. Give it a height, or let it grow.

    It follows the focus. If nothing in it can take that, it does itself, and the arrows scroll it.
    """

    def takes_focus(self) -> bool:
        inside = (each for child in self.children for each in shown_in(child))
        return not any(each.takes_focus() and each.is_enabled for each in inside)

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
