"""Text on a screen."""

from typing import Annotated

from ...widgets import Painter, Sizes, Widget, widget


@widget("ui.label")
class Label(Widget):
    """Shows a text in any script, just as it is: it has no markup.

    It wraps to the width that it is given, and ends in an ellipsis if it is still too long.
    """

    text: Annotated[str, Sizes, "What it says."] = ""

    def measure(self, width: float | None) -> tuple[float, float]:
        return self.measure_text(self.text, width)

    def paint(self, painter: Painter) -> None:
        painter.text(self.text)

    def reading(self) -> str:
        return self.text

    def caption(self) -> str:
        return self.text
