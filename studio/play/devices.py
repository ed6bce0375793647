"""The game's side of the viewport's input. It reads the gamepads itself, since Qt has none."""

import functools
import warnings
from typing import Any

from ...runtime import Game
from ...runtime.input.controls import MOTIONS, SOURCES
from ...runtime.input.devices import Devices
from ...runtime.input.gamepads import poll_gamepads


class StudioDevices(Devices):
    """What the studio has forwarded."""

    _has_focus = False

    def take(self, kind: str, *numbers: Any) -> None:
        """Takes one of the game's signals, or `focus` with whether the viewport has that."""
        if kind == "focus":
            self._has_focus = bool(numbers[0])
        elif kind == "text":
            self.add_text(*numbers)
        elif kind in MOTIONS:
            self.add_motion(kind, *numbers)
        elif kind in SOURCES:
            self.set_level(kind, *numbers)
        else:
            self.set_fact(kind, *numbers)

    def hand_to(self, game: Game, size: tuple[int, ...]) -> None:
        """Gives a game what is new, for its next tick."""
        self.set_fact("aspect", size[0] / size[1])
        # glfw is loaded only once somebody has clicked into the game.
        if (self._has_focus or _glfw.cache_info().currsize) and (glfw := _glfw()):
            glfw.poll_events()  # which is how it learns of pads that come and go
            poll_gamepads(glfw, self, has_focus=self._has_focus)
        self.send_to(game)


@functools.cache
def _glfw() -> Any:
    """None where there is no display, which glfw needs even with no window."""
    try:
        import glfw
    except ImportError:
        return None
    with warnings.catch_warnings(action="ignore"):
        glfw.init_hint(glfw.COCOA_MENUBAR, False)
        return glfw if glfw.init() else None
