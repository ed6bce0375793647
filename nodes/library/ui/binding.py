"""The button that changes an action's binding."""

from typing import Annotated, Literal

from ....runtime.input.controls import is_on_pad, title_of
from ....runtime.protocols import InputBindings
from ... import Range, Unit
from ...reaching import input_with
from ...widgets import Painter, Sizes, State, Styles, Widget, widget
from ..input_bindings import ActionName, Direction, Slot, way_of


@widget("ui.binding", exits=["clicked", "changed"], outputs=["control", "clashes"])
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
    shown: Annotated[str, State, Sizes] = ""  # the control, so that a change is painted
    selected: Annotated[bool, State, Sizes, Styles] = False  # it is waiting
    clashes: Annotated[bool, State, "Another on its screen has the same control."] = False
    ends: Annotated[int, State] = 0

    @property
    def control(self) -> str:
        """The name of the control that it is bound to, or nothing."""
        place = self.device == "pad", way_of(self.direction), self.slot
        return self.action and input_with(self.context, InputBindings).bound(self.action, *place)

    def measure(self, width: float | None) -> tuple[float, float]:
        return self.measure_text(self.caption(), width)

    def paint(self, painter: Painter) -> None:
        painter.text(self.caption(), color="danger" if self.clashes and not self.selected else None)

    def on_accept(self) -> bool:
        self.selected, self.ends = (
            bool(self.action),
            self.context.tick + self.context.ticks(self.timeout),
        )
        input_with(self.context, InputBindings).listen()
        self.fire("clicked")
        return True

    def tick(self) -> None:
        if self.selected:
            source = input_with(self.context, InputBindings)
            caught = source.caught()
            is_open = self.is_shown and self.is_enabled and self.context.tick < self.ends
            self.selected = is_open and not caught
            if self.selected:
                source.listen()
            elif caught not in ("", "escape") and is_on_pad(caught) == (self.device == "pad"):
                source.rebind(self.action, caught, way_of(self.direction), self.slot)
                self.fire("changed")
        if self.shown != self.control:
            self.shown = self.control
            self._mark_clashes()

    def _mark_clashes(self) -> None:
        """Actions that the screen doesn't offer may well share a control, such as a menu's."""
        *_, root = self.outwards()
        peers = [each for each in root.walk() if isinstance(each, Binding)]
        for each in peers:
            uses = {(peer.action, peer.direction) for peer in peers if peer.shown == each.shown}
            each.clashes = bool(each.shown) and len(uses) > 1

    def reading(self) -> str:
        return self.control

    def caption(self) -> str:
        return self.prompt if self.selected else title_of(self.control) or "—"
