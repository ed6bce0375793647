"""The dialog."""

from typing import Annotated

from ...widgets import Painter, Sizes, State, Styles, Tied, Widget, widget

_FAR = 20_000.0  # units: past the edges of any picture


@widget("ui.dialog", exits=["back"], children=True)
class Dialog(Widget):
    """A box in the middle of the picture, which takes all input for as long as it is visible.

    Wire a variable to `visible` to open it. As it closes, the focus goes back to where it was.
    """

    TRAPS = True

    visible: Annotated[bool, Tied, Sizes, Styles, "Whether it is open."] = True
    closable: Annotated[bool, "Whether Escape and the pad's B hide it, and take `back`."] = True
    opener: Annotated[str, State] = ""

    def paint_under(self, painter: Painter) -> None:
        painter.box((-_FAR, -_FAR, 2 * _FAR, 2 * _FAR), "shade")

    def on_back(self) -> bool:
        """One that is the whole of its file leaves closing to that, which may be run or placed."""
        if not self.closable:
            return True
        screen = self.screen
        if screen and screen._root_widget is self:
            if screen._is_wired(self, "back"):
                self.fire("back")
                return True
            if screen.BACK or self.parent is None:
                return False
        self.visible = False
        self.fire("back")
        return True

    def opened_from(self) -> str:
        return self.opener

    def open_from(self, path: str) -> None:
        self.opener = path

    def reading(self) -> bool:
        return self.is_shown
