"""The names of keys and mouse buttons, and how a window's presses become a game's events."""

import string
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .game import Game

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
# Escape is missing because it closes the window. Left and right Shift are one key, and so on.
KEYS = (
    *CHARACTERS.values(),
    *("space", "enter", "tab", "backspace", "insert", "delete"),
    *("left", "right", "up", "down", "page_up", "page_down", "home", "end"),
    *("shift", "control", "alt"),
    *(f"f{number}" for number in range(1, 13)),
)
BUTTONS = ("mouse_left", "mouse_right", "mouse_middle")
NAMES = frozenset((*KEYS, *BUTTONS))

# From (0, 0) at the picture's top left to (1, 1) at its bottom right.
Pointer = tuple[float, float]


class Input:
    """Gathers presses and releases between ticks. Each press is followed by just one release."""

    def __init__(self) -> None:
        self._held: dict[str, None] = {}
        self._changes: list[tuple[str, str, Pointer]] = []

    def press(self, name: str, pointer: Pointer) -> None:
        """Notes that one of `NAMES` went down. A held key's repeats are dropped."""
        if name not in NAMES:
            raise ValueError(f"{name!r} is not the name of a key or a mouse button")
        if name not in self._held:
            self._held[name] = None
            self._changes.append(("press", name, pointer))

    def release(self, name: str, pointer: Pointer) -> None:
        """Notes that one came up, if it was down."""
        if name in self._held:
            del self._held[name]
            self._changes.append(("release", name, pointer))

    def release_all(self, pointer: Pointer) -> None:
        """For when the window loses the keyboard, and so won't hear of the releases."""
        for name in list(self._held):
            self.release(name, pointer)

    def send_to(self, game: "Game") -> None:
        """Hands over what has happened, for the start of the game's next tick."""
        changes, self._changes = self._changes, []
        for change, name, pointer in changes:
            game.send(f"input.{change}.{name}", name=name, position=list(pointer))
