"""Gives the game the keyboard and the mouse while they are in the viewport."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QCursor,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from ...runtime.input import CHARACTERS, KEYS
from ...runtime.input.signals import MAX_TEXT
from .player import Player

_TYPE = QEvent.Type
_BUTTONS = {
    Qt.MouseButton.LeftButton: "mouse_left",
    Qt.MouseButton.RightButton: "mouse_right",
    Qt.MouseButton.MiddleButton: "mouse_middle",
}
_KEYS = (
    {
        getattr(Qt.Key, f"Key_{name.title().replace('_', '')}").value: name
        for name in KEYS
        if name not in CHARACTERS.values()
    }
    # Qt's code for a character's key is that of the character, in capitals.
    | {ord(character.upper()): name for character, name in CHARACTERS.items()}
    | {Qt.Key.Key_Return.value: "enter", Qt.Key.Key_Backtab.value: "tab"}
)
_COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
_FUNCTION_KEYS = range(Qt.Key.Key_F1.value, Qt.Key.Key_F12.value + 1)
_NOTCH = 120  # eighths of a degree
_EDITING = frozenset({*"acvx", "left", "right", "home", "end", "backspace", "delete", "insert"})
_MENU_SECONDS = 2.0  # within which a menu that follows Escape is taken to have come of it


class Controls(QObject):
    """An event filter. The studio keeps its shortcuts with Ctrl and on function keys.

    While a text field has the focus, those that edit text are the game's.
    """

    def __init__(self, player: Player, viewport: QWidget, place: Callable[[], QRectF]) -> None:
        super().__init__(viewport)
        self._player, self._viewport, self._place_of_picture = player, viewport, place
        # By the key's place, since Shift may have changed its character by the time it comes up.
        self._held: dict[object, str] = {}
        self._cursor: QPointF | None = None
        self._is_captured = False
        self._escaped_at: float | None = None
        viewport.setMouseTracking(True)
        player.shown.connect(self._follow_screens)
        player.shown.connect(self._follow_capture)
        player.state_changed.connect(self._follow_state)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (_TYPE.FocusIn, _TYPE.FocusOut):
            for key in list(self._held):
                self._release(key)
            self._follow_state()
        elif self._player.state == "stopped":
            self._held.clear()
        elif isinstance(event, QKeyEvent):
            return self._take_key(event)
        elif isinstance(event, QInputMethodEvent):
            self._type(event.commitString())
            return True
        elif isinstance(event, QMouseEvent):
            self._take_mouse(event)
        elif isinstance(event, QWheelEvent) and self._viewport.hasFocus():
            self._player.hand_over("mouse_wheel", event.angleDelta().y() / _NOTCH)
            return True
        elif event.type() == _TYPE.Leave and not self._is_captured:
            self._cursor = None
            self._player.hand_over("pointer")
        return event.type() == _TYPE.ContextMenu

    def _follow_state(self) -> None:
        self._player.hand_over("focus", self._viewport.hasFocus())
        self._follow_capture()

    def _follow_screens(self) -> None:
        """If Escape has opened a menu, the game has the keyboard back."""
        player, viewport = self._player, self._viewport
        viewport.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, player.is_typing)
        if player.copied:
            QApplication.clipboard().setText(player.copied)
            player.copied = ""
        if self._escaped_at is not None and player.has_menu:
            is_recent = time.monotonic() - self._escaped_at < _MENU_SECONDS
            self._escaped_at = None
            if is_recent and QApplication.focusWidget() is None:
                viewport.setFocus()

    def _follow_capture(self) -> None:
        player, viewport = self._player, self._viewport
        wanted = player.captures_pointer and player.state == "playing" and viewport.hasFocus()
        if wanted == self._is_captured:
            return
        self._is_captured = wanted
        if wanted:
            viewport.grabMouse(Qt.CursorShape.BlankCursor)
            player.hand_over("pointer", 0.5, 0.5)
        else:
            viewport.releaseMouse()

    def _take_key(self, event: QKeyEvent) -> bool:
        name, place = _KEYS.get(event.key()), event.nativeScanCode() or event.key()
        if event.type() == _TYPE.ShortcutOverride:
            is_command = event.modifiers() & _COMMANDING or event.key() in _FUNCTION_KEYS
            is_edit = self._player.is_typing and name in _EDITING
            event.setAccepted(is_edit or (name is not None and not is_command))
        elif event.type() == _TYPE.KeyRelease:
            if not event.isAutoRepeat():
                self._release(place)
        elif name == "escape":
            if not event.isAutoRepeat():
                self._escape(place)
        else:
            if name and not event.isAutoRepeat():
                self._press(place, name)
            if self._player.is_typing and event.matches(QKeySequence.StandardKey.Paste):
                self._type(QApplication.clipboard().text())
            elif event.text().isprintable():
                self._type(event.text())
        return True

    def _escape(self, place: object) -> None:
        """It gives the keyboard back to the studio, unless a menu has a use for it."""
        self._press(place, "escape")
        self._release(place)
        if not (self._player.has_menu and self._player.state == "playing"):
            self._escaped_at = time.monotonic()
            self._viewport.clearFocus()

    def _type(self, text: str) -> None:
        if text:
            self._player.hand_over("text", text[:MAX_TEXT])

    def _take_mouse(self, event: QMouseEvent) -> None:
        self._take_motion(event.position())
        if event.type() == _TYPE.MouseButtonRelease:
            self._release(event.button())
        elif self._is_choosing(event):
            self._choose(event.position())
        elif name := _BUTTONS.get(event.button()):
            self._press(event.button(), name)

    def _is_choosing(self, event: QMouseEvent) -> bool:
        """Such a click is the debugger's, and the game never hears of it."""
        is_meant = self._player.state == "paused" or event.modifiers() & _COMMANDING
        is_left = event.button() == Qt.MouseButton.LeftButton
        return bool(is_left and is_meant and self._player.moment and self._player.picture)

    def _choose(self, at: QPointF) -> None:
        place = self._place_of_picture()
        if place.contains(at):
            x, y = at.x() - place.left(), at.y() - place.top()
            self._player.send("choose", at=[x / place.width(), y / place.height()])
        if self._player.captures_pointer:  # or the pointer would vanish
            self._viewport.clearFocus()

    def _take_motion(self, at: QPointF) -> None:
        place, before, self._cursor = self._place_of_picture(), self._cursor, at
        is_live = self._viewport.hasFocus() and self._player.state == "playing"
        if before is not None and at != before and is_live:
            self._player.hand_over("mouse_motion", at.x() - before.x(), before.y() - at.y())
        if not self._is_captured:
            x, y = at.x() - place.left(), at.y() - place.top()
            self._player.hand_over("pointer", x / max(place.width(), 1), y / max(place.height(), 1))
        elif (at - place.center()).manhattanLength() > min(place.width(), place.height()) / 4:
            # Qt can't lock a pointer, so it is put back. What is reported until then is dropped.
            QCursor.setPos(self._viewport.mapToGlobal(place.center().toPoint()))
            self._cursor = None

    def _press(self, key: object, name: str) -> None:
        self._held[key] = name
        self._player.hand_over(name, 1)

    def _release(self, key: object) -> None:
        if (name := self._held.pop(key, None)) and name not in self._held.values():
            self._player.hand_over(name, 0)
