"""What a controls menu is made of: showing bindings, changing them and resetting them."""

import math
from typing import Annotated, Literal

from ...runtime.input.controls import is_on_pad, title_of
from ...runtime.protocols import InputBindings
from .. import Context, Range, Refers, Unit, action, node
from ..reaching import input_with

ActionName = Annotated[str, Refers("action"), "An action of the input map."]
Direction = Annotated[
    Literal["none", "up", "down", "left", "right", "negative", "positive"],
    "Which of the buttons that make an axis or a vector.",
]
Slot = Annotated[int, Range(0, 31), "Which of its bindings on that device, from 0."]


def way_of(direction: str) -> str:
    """As the runtime spells it."""
    return "" if direction == "none" else direction


@node("input.binding")
def binding(
    context: Context,
    action: ActionName,
    device: Annotated[Literal["keyboard", "pad"], "The mouse goes with the keyboard."] = "keyboard",
    direction: Direction = "none",
    slot: Slot = 0,
) -> str:
    """The name of the control that an action is bound to now. Empty if none."""
    return input_with(context, InputBindings).bound(
        action, device == "pad", way_of(direction), slot
    )


@node("input.prompt")
def prompt(
    context: Context,
    action: ActionName,
    device: Annotated[
        Literal["last", "keyboard", "pad"], "`last` is the one that the player last pressed."
    ] = "last",
) -> str:
    """What to tell a player to press, such as `Space`, `W A S D` or `Left Stick`. Empty if none."""
    source = input_with(context, InputBindings)
    on_pad = getattr(source, "uses_pad", False) if device == "last" else device == "pad"
    for ways in ("up", "left", "down", "right"), ("negative", "positive"), ("",):
        if controls := [each for way in ways if (each := source.bound(action, on_pad, way, 0))]:
            return " ".join(map(title_of, controls))
    return ""


@action("input.rebind")
def rebind(
    context: Context,
    action: ActionName,
    control: Annotated[str, "Such as `space` or `pad_a`."],
    direction: Direction = "none",
    slot: Slot = 0,
) -> None:
    """Binds an action to a control, in place of the one that it has on the same device."""
    input_with(context, InputBindings).rebind(action, control, way_of(direction), slot)


@action("input.ask_binding", outputs=["control"], failures=["cancelled"])
class AskBinding:
    """Waits for the player to press something, and binds an action to that.

    The press does nothing else: no action hears of it.
    """

    control: str = ""
    ends: int | None = None

    def start(
        self, context: Context, timeout: Annotated[float, Range(0), Unit("s")] = math.inf
    ) -> None:
        self.control = ""
        self.ends = None if timeout == math.inf else context.tick + context.ticks(timeout)
        input_with(context, InputBindings).listen()

    def tick(
        self,
        context: Context,
        action: ActionName,
        direction: Direction = "none",
        slot: Slot = 0,
        device: Annotated[Literal["any", "keyboard", "pad"], "The other is ignored."] = "any",
        cancel_with: Annotated[list[str], "Controls that leave it as it is."] = [],  # noqa: B006
    ) -> Literal["then", "cancelled"] | None:
        source = input_with(context, InputBindings)
        control = source.caught()
        if control and control in cancel_with:
            return "cancelled"
        if control and device in ("any", "pad" if is_on_pad(control) else "keyboard"):
            self.control = control
            source.rebind(action, control, way_of(direction), slot)
            return "then"
        if self.ends is not None and context.tick >= self.ends:
            return "cancelled"
        source.listen()
        return None


@action("input.reset_bindings")
def reset_bindings(
    context: Context, action: Annotated[ActionName, "Empty means all of them."] = ""
) -> None:
    """Goes back to the bindings in the project's input map."""
    input_with(context, InputBindings).reset(action)
