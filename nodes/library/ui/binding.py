"""The button that changes an action's binding."""

from typing import Annotated, Literal

from ....runtime.input.controls import is_on_pad
from ....runtime.protocols import InputBindings
from ....runtime.ui.painting import Painter
from ....runtime.ui.text.showing import measure_text, paint_text
from ....runtime.ui.widget import Styles
from ... import Range, Unit
from ...reaching import input_with
from ...widgets import Sizes, State, Widget, widget
from ..input_bindings import ActionName, Direction, Slot, way_of


@widget("ui.binding", exits=["clicked", "changed"], outputs=["control"])
class Binding(Widget):
    """Shows what an action is bound to. After a click, it binds that to the player's next press.

    Escape leaves it as it was, and so does any press on the other device.
    """

    FOCUSABLE = True

    action: ActionName = ""
    device: Annotated[Literal["keyboard", "pad"], "The mouse goes with the keyboard."] = "keyboard"
    direction: Direction = "none"
    slot: Slot = 0
    prompt: Annotated[str, Sizes, "What it says while it waits."] = "Press…"
    timeout: Annotated[float, Range(0.1, 3600), Unit("s"), "How long it waits."] = 5.0
    control: Annotated[str, State, Sizes] = ""
    selected: Annotated[bool, State, Sizes, Styles] = False  # it is waiting
    ends: Annotated[int, State] = 0

    def measure(self, width: float | None) -> tuple[float, float]:
        return measure_text(self, self.caption(), width)

    def paint(self, painter: Painter) -> None:
        paint_text(self, painter, self.caption())

    def on_accept(self) -> bool:
        self.selected, self.ends = True, self.context.tick + self.context.ticks(self.timeout)
        input_with(self.context, InputBindings).listen()
        self.fire("clicked")
        return True

    def tick(self) -> None:
        source, on_pad = input_with(self.context, InputBindings), self.device == "pad"
        place, is_new = (way_of(self.direction), self.slot), False
        if self.selected:
            caught = source.caught()
            if is_new := caught not in ("", "escape") and is_on_pad(caught) == on_pad:
                source.rebind(self.action, caught, *place)
            is_open = self.is_shown and self.is_enabled and self.context.tick < self.ends
            self.selected = is_open and not caught
        if self.selected:
            source.listen()
        self.control = source.bound(self.action, on_pad, *place) if self.action else ""
        if is_new:
            self.fire("changed")

    def reading(self) -> str:
        return self.control

    def caption(self) -> str:
        name = self.control.removeprefix("pad_").replace("_", " ").title()
        return self.prompt if self.selected else name or "—"
