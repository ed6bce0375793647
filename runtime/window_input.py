"""Listens to a glfw window's keyboard and mouse, and to the gamepads."""

import sys
import warnings
from typing import TYPE_CHECKING, Any

from .input.controls import BUTTONS, CHARACTERS, KEYS
from .input.devices import Devices
from .input.gamepads import poll_gamepads

if TYPE_CHECKING:
    from .game import Game


class Listener:
    """Gathers one window's input whenever glfw polls."""

    def __init__(self, glfw: Any, handle: Any, devices: Devices) -> None:
        self._glfw, self._handle, self._devices = glfw, handle, devices
        self._keys = _names_by_code(glfw)
        self._buttons = {getattr(glfw, n.upper().replace("_", "_BUTTON_")): n for n in BUTTONS}
        self._down: dict[int, str] = {}  # by code, since both Shift keys have one name
        self._cursor: tuple[float, float] | None = None
        self._is_captured = False
        self._has_focus = True
        self._escape_closes = True
        self._is_typing = False
        glfw.set_key_callback(handle, self._on_key)
        glfw.set_char_callback(handle, self._on_character)
        glfw.set_mouse_button_callback(handle, self._on_button)
        glfw.set_cursor_pos_callback(handle, self._on_move)
        glfw.set_cursor_enter_callback(handle, self._on_crossing)
        glfw.set_scroll_callback(handle, self._on_scroll)
        glfw.set_window_focus_callback(handle, self._on_focus)

    def poll(self, game: "Game") -> None:
        """Takes in what is new, and captures the pointer or frees it, as a game wishes."""
        glfw, handle = self._glfw, self._handle
        self._escape_closes = not game.input._door.takes_escape
        self._is_typing = game.input._door.gate.is_typing
        if copied := game.input._door.gate.take_copied():
            glfw.set_clipboard_string(handle, copied)
        glfw.poll_events()
        poll_gamepads(glfw, self._devices, has_focus=self._has_focus)
        width, height = glfw.get_window_size(handle)
        if width > 0 and height > 0:
            self._devices.set_fact("aspect", width / height)
        if (wanted := game.input._door.is_captured) != self._is_captured:
            self._is_captured, self._cursor = wanted, None
            mode = glfw.CURSOR_DISABLED if wanted else glfw.CURSOR_NORMAL
            glfw.set_input_mode(handle, glfw.CURSOR, mode)
            if glfw.raw_mouse_motion_supported():
                glfw.set_input_mode(handle, glfw.RAW_MOUSE_MOTION, wanted)
            self._on_move(handle, *glfw.get_cursor_pos(handle))

    def _point(self, x: float, y: float) -> None:
        width, height = self._glfw.get_window_size(self._handle)
        at = (0.5, 0.5) if self._is_captured else (x / max(width, 1), y / max(height, 1))
        self._devices.set_fact("pointer", *at)

    def _on_key(self, _: Any, code: int, scancode: int, change: int, modifiers: int) -> None:
        if change == self._glfw.RELEASE:
            if (name := self._down.pop(code, "")) and name not in self._down.values():
                self._devices.set_level(name, 0.0)
            return
        if code == self._glfw.KEY_ESCAPE and self._escape_closes:
            if change == self._glfw.PRESS:  # a repeat may be of a press that the game took
                self._glfw.set_window_should_close(self._handle, True)
            return
        # A code is a place on a US keyboard. It serves for the digits, which need Shift in France,
        # and for letters of other scripts.
        name = self._keys.get(code, "")
        if name in CHARACTERS.values() and not name.isdigit():
            name = CHARACTERS.get((self._glfw.get_key_name(code, scancode) or "").lower(), name)
        if name:
            self._devices.set_level(self._down.setdefault(code, name), 1.0)
        # Only for a field, since a recording keeps what is pasted.
        if self._is_typing and self._pastes(name, modifiers):
            with warnings.catch_warnings(action="ignore"):  # glfw warns if it holds no text
                pasted = self._glfw.get_clipboard_string(self._handle) or b""
            self._devices.add_text(pasted.decode(errors="replace"))

    def _pastes(self, name: str, modifiers: int) -> bool:
        glfw = self._glfw
        command = glfw.MOD_SUPER if sys.platform == "darwin" else glfw.MOD_CONTROL
        held = modifiers & (command | glfw.MOD_SHIFT | glfw.MOD_ALT)
        return (name, held) in (("v", command), ("insert", glfw.MOD_SHIFT))

    def _on_character(self, _: Any, code: int) -> None:
        """It comes after dead keys and input methods have done their work, and repeats."""
        self._devices.add_text(chr(code))

    def _on_button(self, _: Any, button: int, change: int, modifiers: int) -> None:
        if name := self._buttons.get(button):
            if self._cursor is None:  # it hasn't moved since the window opened under it
                self._point(*self._glfw.get_cursor_pos(self._handle))
            self._devices.set_level(name, float(change != self._glfw.RELEASE))

    def _on_move(self, _: Any, x: float, y: float) -> None:
        if self._cursor:
            self._devices.add_motion("mouse_motion", x - self._cursor[0], self._cursor[1] - y)
        self._cursor = x, y
        self._point(x, y)

    def _on_crossing(self, _: Any, has_entered: int) -> None:
        if not self._is_captured:
            self._cursor = None
            if not has_entered:
                self._devices.set_fact("pointer")

    def _on_scroll(self, _: Any, across: float, up: float) -> None:
        self._devices.add_motion("mouse_wheel", up)

    def _on_focus(self, _: Any, has_focus: int) -> None:
        """glfw itself releases the keys and the mouse buttons."""
        self._has_focus, self._cursor = bool(has_focus), None


def _names_by_code(glfw: Any) -> dict[int, str]:
    spellings = ("KEY_{}", "KEY_KP_{}", "KEY_LEFT_{}", "KEY_RIGHT_{}")
    constants = ((each.format(name.upper()), name) for name in KEYS for each in spellings)
    names = {getattr(glfw, key): name for key, name in constants if hasattr(glfw, key)}
    if sys.platform == "darwin":  # Command does there what Control does elsewhere, as in Qt
        names |= dict.fromkeys((glfw.KEY_LEFT_SUPER, glfw.KEY_RIGHT_SUPER), "control")
    return names
