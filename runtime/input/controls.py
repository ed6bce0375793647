"""The names of what a player can press or move, and how each is read from the devices' levels."""

import functools
import string
from collections.abc import Iterable, Mapping
from typing import Literal

from ..spelling import nearest

Shape = Literal["button", "axis", "vector"]
Pair = tuple[float, float]
REST: Pair = (0.0, 0.0)

# Keys that go by the character on them, so that they move with the keyboard's layout.
CHARACTERS = {character: character for character in string.ascii_lowercase + string.digits} | {
    "-": "minus",
    "=": "equal",
    "[": "left_bracket",
    "]": "right_bracket",
    "\\": "backslash",
    ";": "semicolon",
    "'": "apostrophe",
    "`": "grave_accent",
    ",": "comma",
    ".": "period",
    "/": "slash",
}
# Left and right Shift are one key, and so on.
KEYS = (
    *CHARACTERS.values(),
    *("space", "enter", "escape", "tab", "backspace", "insert", "delete"),
    *("left", "right", "up", "down", "page_up", "page_down", "home", "end"),
    *("shift", "control", "alt"),
    *(f"f{number}" for number in range(1, 13)),
)
BUTTONS = ("mouse_left", "mouse_right", "mouse_middle")
# In the order of glfw's GAMEPAD_BUTTON constants, and named as on an Xbox pad.
PAD_BUTTONS = (
    *("pad_a", "pad_b", "pad_x", "pad_y", "pad_left_bumper", "pad_right_bumper"),
    *("pad_back", "pad_start", "pad_guide", "pad_left_thumb", "pad_right_thumb"),
    *("pad_up", "pad_right", "pad_down", "pad_left"),
)
TRIGGERS = ("pad_left_trigger", "pad_right_trigger")
STICKS = ("pad_left_stick", "pad_right_stick")
NOTCHES = ("mouse_wheel_up", "mouse_wheel_down")
MOTIONS = ("mouse_motion", "mouse_wheel")  # which add up through a tick, and then rest
# What devices report. The other controls are read from these.
SOURCES = frozenset((*KEYS, *BUTTONS, *PAD_BUTTONS, *TRIGGERS, *STICKS, *NOTCHES, *MOTIONS))

# The source, the component and the sign of each control that is a part of another.
DIRECTIONS: Mapping[str, tuple[int, int]] = {
    "up": (1, 1),
    "down": (1, -1),
    "left": (0, -1),
    "right": (0, 1),
    "negative": (0, -1),
    "positive": (0, 1),
}
LEANS = {
    f"{stick}_{way}": (stick, *DIRECTIONS[way])
    for stick in STICKS
    for way in ("up", "down", "left", "right")
}
_COMPONENTS = {
    f"{source}_{letter}": (source, axis, 1)
    for source in (*STICKS, "mouse_motion")
    for axis, letter in enumerate("xy")
}
PARTS = LEANS | _COMPONENTS

NAMES = (*BUTTONS, *NOTCHES, *KEYS, *PAD_BUTTONS, *TRIGGERS, *LEANS)  # of all that can be pressed
SHAPES: Mapping[str, Shape] = {
    **{name: "button" for name in NAMES},
    **{name: "axis" for name in (*_COMPONENTS, "mouse_wheel")},
    **{name: "vector" for name in (*STICKS, "mouse_motion")},
}


def level_of(control: str, levels: Mapping[str, Pair]) -> Pair:
    """Where a control stands. Right and up are positive, and one number comes first."""
    if control not in PARTS:
        return levels.get(control, REST)
    source, axis, sign = PARTS[control]
    value = levels.get(source, REST)[axis] * sign
    return max(0.0, value) if control in LEANS else value, 0.0


def is_on_pad(control: str) -> bool:
    """Whether it is a gamepad's, as against the keyboard's or the mouse's."""
    return control.startswith("pad_")


@functools.lru_cache(maxsize=256)
@functools.lru_cache(maxsize=256)  # a HUD's hints ask in every tick
def title_of(control: str) -> str:
    """As a player reads it. One axis of a stick goes by the stick's name."""
    whole = _COMPONENTS[control][0] if control in _COMPONENTS else control
    return whole.removeprefix("pad_").replace("_", " ").title()


def did_you_mean(word: object, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    meant = nearest(str(word), known)
    return "" if meant is None else f" Did you mean {meant!r}?"
