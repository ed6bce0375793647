"""The button."""

from typing import Annotated

from ...widgets import Painter, Sizes, Widget, widget


@widget("ui.button", exits=["clicked"], outputs=["is_focused", "is_hovered"], children=True)
class Button(Widget):
    """Takes `clicked` at a click, Enter, Space or the pad's A.

    It shows its text, or else its children, such as an image and a label.
    """

    FOCUSABLE = True

    text: Annotated[str, Sizes, "What it says, unless it has children."] = ""

    def measure(self, width: float | None) -> tuple[float, float]:
        return self.measure_text(self.text, width)

    def paint(self, painter: Painter) -> None:
        painter.text(self.caption())

    def on_accept(self) -> bool:
        self.fire("clicked")
        return True

    def reading(self) -> str:
        return self.text

    def caption(self) -> str:
        return "" if self.children else self.text
