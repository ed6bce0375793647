"""The checkbox."""

from typing import Annotated

from ...widgets import Painter, Sizes, Styles, Tied, Widget, widget

_SIDE, _INDENT = 1.15, 1.7  # of the box and of the text, in ems
_TICK = (0.26, 0.53), (0.43, 0.7), (0.75, 0.33)


@widget("ui.checkbox", exits=["changed"])
class Checkbox(Widget):
    """A box that the player ticks and clears, with a text beside it."""

    FOCUSABLE = True

    text: Annotated[str, Sizes, "What it says. A click there counts too."] = ""
    checked: Annotated[bool, Tied, Styles, "Whether it is ticked."] = False

    def measure(self, width: float | None) -> tuple[float, float]:
        side, indent = _SIDE * self.look.font_size, _INDENT * self.look.font_size
        if not self.text:
            return side, side
        across, down = self.measure_text(self.text, width and max(width - indent, 0))
        return indent + across, max(side, down)

    def paint(self, painter: Painter) -> None:
        style, (x, y, width, height) = painter.style, painter.content
        side, indent = _SIDE * style.font_size, _INDENT * style.font_size
        top = y + (height - side) / 2
        fill, line = (style.accent, style.accent) if self.checked else (style.track, style.muted)
        box, lit = (x, top, side, side), style.brightness
        painter.box(box, fill, radius=side / 4, border=1.5, border_color=line, brightness=lit)
        if self.checked:
            points = [(x + across * side, top + down * side) for across, down in _TICK]
            painter.line(points, style.on_accent, side / 8)
        painter.text(self.text, (x + indent, y, width - indent, height))

    def on_accept(self) -> bool:
        self.checked = not self.checked
        self.fire("changed")
        return True

    def reading(self) -> bool:
        return self.checked

    def caption(self) -> str:
        return self.text
