"""The button."""

from typing import Annotated

from ....runtime.ui.painting import Painter
from ....runtime.ui.text.showing import measure_text, paint_text
from ...widgets import Sizes, Widget, widget


@widget("ui.button", exits=["clicked"], children=True)
class Button(Widget):
    """Takes `clicked` at a click, Enter, Space or the pad's A.

    It shows its text, or else its children, such as an image and a label.
    """

    FOCUSABLE = True

    text: Annotated[str, Sizes, "What it says, unless it has children."] = ""

    def measure(self, width: float | None) -> tuple[float, float]:
        return measure_text(self, self.text, width)

    def paint(self, painter: Painter) -> None:
        paint_text(self, painter, self.caption())

    def on_accept(self) -> bool:
        self.fire("clicked")
        return True

    def reading(self) -> str:
        return self.text

    def caption(self) -> str:
        return "" if self.children else self.text
