"""How a widget answers input. `Widget` is a `Responder`, so a class overrides what it needs.

The methods run at the start of a tick, in the order of the signals, and never for a widget that is
hidden or disabled. One that returns a bool says whether it has used the input. If it hasn't, its
parent is asked.
"""

import math
from typing import ClassVar, NamedTuple

DRAG_AT = 8.0  # units. A hand that moves less has clicked


class Touch(NamedTuple):
    """The pointer, in units from the top left corner of the widget that is told of it."""

    x: float
    y: float
    is_inside: bool  # on the widget, with nothing in front of it
    from_x: float  # where the button went down, likewise
    from_y: float
    clicks: int = 1  # 2 for the second press of a double click, and so on
    shift: bool = False

    @property
    def has_moved(self) -> bool:
        """Whether it is too far from where the button went down to be a click."""
        return math.hypot(self.x - self.from_x, self.y - self.from_y) >= DRAG_AT


class Key(NamedTuple):
    """A key or a pad's button that has gone down or repeats, named as in the input map."""

    name: str
    shift: bool = False
    control: bool = False
    alt: bool = False
    is_repeat: bool = False


class Responder:
    """The input that a widget can answer. By itself it answers none."""

    FOCUSABLE: ClassVar[bool] = False  # it takes the focus, and the presses that land on it
    TYPES: ClassVar[bool] = False  # while it has the focus, no key reaches the game
    TRAPS: ClassVar[bool] = False  # while it shows, no input goes outside it, as with a dialog
    UNITS_A_NOTCH: ClassVar[float] = 80.0  # that the wheel scrolls it by

    def takes_focus(self) -> bool:
        """Whether the focus stops at it. This is asked again as widgets come and go."""
        return self.FOCUSABLE

    def is_on_rim(self, x: float, y: float) -> bool:
        """Whether a point is on a part of it that is in front of its children."""
        return False

    def on_hover(self, touch: Touch) -> None:
        """The pointer has moved over it, with no button down."""

    def on_press(self, touch: Touch) -> bool:
        """The left button has gone down on it. If it uses that, it keeps the pointer."""
        return self.FOCUSABLE

    def on_drag(self, touch: Touch) -> bool:
        """The pointer that it keeps has moved. If that is no use to it, an ancestor may take it."""
        return False

    def on_take_over(self, touch: Touch) -> bool:
        """A widget inside it has no use for a drag. If it has, it keeps the pointer from now."""
        return False

    def on_release(self, touch: Touch) -> None:
        """The button has come up. If the pointer is still on it, that is a click."""
        if touch.is_inside:
            self.on_accept()

    def on_wheel(self, notches: float) -> bool:
        """The wheel has turned over it. Up is positive."""
        return False

    def on_scroll(self, right: float, down: float) -> bool:
        """The right stick, or the wheel with Shift, asks to scroll by so many units."""
        return False

    def on_key(self, key: Key) -> bool:
        """Offered first. A key that no widget uses may then be a step, an accept or a back."""
        return False

    def on_text(self, text: str) -> bool:
        """The player has typed or pasted this."""
        return False

    def on_step(self, right: int, down: int) -> bool:
        """An arrow, the D-pad or the left stick. If nothing uses it, the focus moves that way."""
        return False

    def on_accept(self) -> bool:
        """A click, Enter, Space or the pad's A."""
        return False

    def on_back(self) -> bool:
        """Escape or the pad's B. If no widget uses it, it goes to the screen's `back`."""
        return False

    def on_focus(self, has_focus: bool) -> None:
        """It has gained the focus or lost it."""

    def reveal(self, left: float, top: float, right: float, bottom: float) -> None:
        """If it scrolls, brings this into view. It is in units from its own top left corner."""

    def opened_from(self) -> str:
        """If it `TRAPS`, the path that `open_from` was last given."""
        return ""

    def open_from(self, path: str) -> None:
        """It has taken the focus from a widget, which is to get it back."""

    def reading(self) -> object:
        """What a test reads from it: a checkbox's tick, a slider's value, a label's text."""
        return None

    def aim(self, wanted: object) -> tuple[float, float]:
        """Where on it a test clicks for a value. A `ValueError` says which values it has."""
        raise ValueError("it has no values to choose from")

    def caption(self) -> str:
        """The text by which a test finds it, besides its name."""
        return ""
