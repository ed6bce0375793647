"""Offers keys, buttons, sticks and text to the screens. It keeps no state of its own."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...events import WIDGET_EVENTS
from ...input.bindings import DEAD_ZONE, beyond_dead_zone
from ...input.controls import BUTTONS, KEYS
from ..layout import HEIGHT, lay_out
from ..tree import Tree
from ..widget import Widget
from .focus import Focus, is_menu
from .pointing import BUTTON, Pointing
from .reach import is_modal, listeners, reach_of
from .responder import Key

if TYPE_CHECKING:
    from ...game import Game
    from ...input.door import Door
    from ...input.gate import GateState

REPEAT_AFTER, REPEAT_EVERY, TYPING_EVERY = 0.4, 0.08, 0.03  # seconds
SCROLL_SPEED = 1200.0  # units a second, with the stick right over

_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
STEPS = {
    f"{on}{way}": step for way, step in _WAYS.items() for on in ("", "pad_", "pad_left_stick_")
}
ACCEPTS = "enter", "space", "pad_a"
BACKS = "escape", "pad_b"
_MODIFIERS = "shift", "control", "alt"


class Router:
    """The screens' side of the gate."""

    def __init__(self, game: "Game", door: "Door") -> None:
        self._game, self.door = game, door
        self.focus, self.pointing = (
            Focus(self.lay_out, lambda: self.state.kept_focus),
            Pointing(self),
        )
        self.drawn: Sequence[Tree] = ()  # from back to front
        self.shown: Sequence[Tree] = ()  # those that a pause hasn't stopped
        self.has_acted = False  # in this tick, in a way that may bring up another screen

    @property
    def state(self) -> "GateState":
        """It is saved with the rest of the game's input."""
        return self.door.gate.state

    def look(self) -> None:
        """Finds the screens again. None comes or goes while a tick's signals are being taken."""
        self.drawn = getattr(self._game.world._systems.loaded.get("screens"), "shown", ())
        self.shown = [tree for tree in self.drawn if not _is_stopped(tree)]

    @property
    def size(self) -> tuple[float, float]:
        """Of the picture, in units."""
        return HEIGHT * self.door.pointer.aspect(), HEIGHT

    @property
    def is_modal(self) -> bool:
        """Whether a screen keeps all input from the game."""
        return any(map(is_modal, self.shown))

    @property
    def has_menu(self) -> bool:
        """Whether a screen is modal or has the focus."""
        return any(tree.focused or is_menu(tree) for tree in self.shown)

    @property
    def leaving(self) -> Tree | None:
        """A screen in front of the focus that has a use for Escape, and for no other key."""
        for tree in reversed(self.shown):
            if tree.focused or is_menu(tree):
                break
            if tree.root.screen and tree.root.screen.BACK:
                return tree
        return None

    @property
    def steers(self) -> bool:
        """Whether the sticks are the screens'."""
        return self.focus.tree is not None and is_menu(self.focus.tree)

    @property
    def held(self) -> Widget | None:
        """The widget that is being held down."""
        return next((tree.pressed for tree in self.drawn if tree.pressed), None)

    def lay_out(self, tree: Tree | None) -> None:
        """It costs nothing unless the tree has changed."""
        if tree:
            lay_out(tree, self.size)

    def ticks(self, seconds: float) -> int:
        """At least one."""
        return max(1, self._game.clock.ticks(seconds))

    def begin_tick(self) -> None:
        """The screens may have been restored, reloaded or changed by a test since the last."""
        self.has_acted = False
        self.settle()

    def settle(self) -> None:
        """Follows what has been shown, hidden or disabled."""
        shown = self.drawn
        self.focus.settle(shown, self.shown)
        if (held := self.held) and not (self.state.holding and self._is_within_reach(held)):
            self.hold(None)
        for tree in shown:
            while tree.fired:
                widget, exit = tree.fired.popleft()
                self.has_acted |= exit != "changed"
                self._announce(exit, widget)

    def end_tick(self) -> None:
        """Repeats what is held, scrolls by the stick, and sees what the pointer is on now."""
        state = self.state
        state.clicks_end_in = max(0, state.clicks_end_in - 1)
        if state.repeating and not self.has_acted:
            state.repeats_in -= 1
            if state.repeats_in < 0:
                self._offer(state.repeating, is_repeat=True)
        if push := beyond_dead_zone(length := math.hypot(*state.scrolling), DEAD_ZONE):
            self._scroll(push * push * SCROLL_SPEED / self._game.clock.rate / length)
        self.pointing.hover()

    def press(self, control: str) -> bool:
        """Says whether the screens have used it."""
        if control in BUTTONS:
            is_used = self.pointing.press(control)
            self.settle()
            return is_used
        return self._offer(control, is_repeat=False)

    def release(self, control: str) -> None:
        """Ends what a press began."""
        state = self.state
        if control == state.repeating:
            state.repeating = ""
        if control == state.holding == BUTTON:
            self.pointing.release()
        if control == state.holding:
            self.hold(None)
        self.settle()

    def move(self) -> None:
        """The pointer has moved."""
        self.pointing.move()
        self.settle()

    def turn_wheel(self, notches: float) -> bool:
        """Says whether the screens have used it."""
        is_used = self.pointing.turn_wheel(notches)
        self.settle()
        return is_used

    def type(self, text: str) -> None:
        """The game itself has no use for text."""
        self.lay_out(self.focus.tree)
        any(each.on_text(text) for each in listeners(self.focus.widget))
        self.settle()

    def give_focus(self, widget: Widget) -> None:
        """Moves it at the player's wish, which graphs hear of."""
        if self.focus.give(widget):
            self._announce("focused", widget)

    def hold(self, widget: Widget | None, by: str = "") -> None:
        """Holds a widget down with a control, or with None lets go."""
        self.state.holding = by
        for tree in self.drawn:
            tree.pressed = widget if widget and widget.tree is tree else None

    def _is_within_reach(self, widget: Widget) -> bool:
        for tree in reversed(self.shown):
            if tree is widget.tree:
                return widget.is_enabled and widget in reach_of(tree).targets
            if is_modal(tree):
                break
        return False

    def _offer(self, control: str, *, is_repeat: bool) -> bool:
        state, tree, widget = self.state, self.focus.tree, self.focus.widget
        is_typing = widget is not None and widget.TYPES and control in KEYS
        state.has_stepped &= is_repeat
        shift, command, alt = map(self.door.actions.is_down, _MODIFIERS)
        key = Key(control, shift, command, alt, is_repeat)
        if control in BACKS and (leaving := self.leaving):
            is_used = self._leave(leaving.root)
        else:
            is_used = tree is not None and (self._use(key, tree, is_typing=is_typing) or is_typing)
        if is_used and control not in _MODIFIERS:
            state.repeating = "" if control in (*ACCEPTS, *BACKS) else control
            every = TYPING_EVERY if is_typing and widget is self.focus.widget else REPEAT_EVERY
            state.repeats_in = self.ticks(every if is_repeat else REPEAT_AFTER) - is_repeat
        elif is_repeat:
            state.repeating = ""
        self.settle()
        return is_used

    def _use(self, key: Key, tree: Tree, *, is_typing: bool) -> bool:
        self.lay_out(tree)
        name, widget = key.name, tree.focused
        chain = list(listeners(widget or reach_of(tree).scope))
        if any(each.on_key(key) for each in chain):
            return True
        if name in BACKS:
            return self._back(tree, chain)
        if widget is None:
            return False
        if name in ACCEPTS and not (is_typing and name == "space"):
            self.hold(widget, name)
            self.has_acted |= any(each.on_accept() for each in chain)
        elif name == "tab":
            self._go_to(self.focus.next_in_order(-1 if key.shift else 1))
        elif name not in STEPS:
            return False
        elif any(each.on_step(*STEPS[name]) for each in chain):
            self.state.has_stepped = True
        elif is_menu(tree) and not (key.is_repeat and self.state.has_stepped):
            self._go_to(self.focus.next_towards(*STEPS[name], wraps=not key.is_repeat))
        return True

    def _go_to(self, widget: Widget | None) -> None:
        if widget:
            self.give_focus(widget)
            self.focus.reveal()

    def _back(self, tree: Tree, chain: Sequence[Widget]) -> bool:
        if any(each.on_back() for each in chain):
            self.has_acted = True
            return True
        if not is_menu(tree):
            self.focus.drop()
            return True
        return self._leave(tree.focused or reach_of(tree).scope)

    def _leave(self, start: Widget) -> bool:
        """Fires the `screen.on_back` of a widget's own file, or else of one that places that."""
        for screen in dict.fromkeys(each.screen for each in start.outwards()):
            if screen and screen._go_back():
                self.has_acted = True
                self._announce("back", screen._root_widget)
                return True
        return False

    def _scroll(self, factor: float) -> None:
        """What the focus is in, or else the first thing on its screen that can."""
        if not (self.steers and (tree := self.focus.tree)):
            return
        self.lay_out(tree)
        right, up = self.state.scrolling
        areas = [
            each for each in (*listeners(tree.focused), *reach_of(tree).targets) if each.is_enabled
        ]
        any(each.on_scroll(right * factor, -up * factor) for each in areas)

    def _announce(self, name: str, widget: Widget) -> None:
        if name in WIDGET_EVENTS:
            screen = widget.screen.SOURCE if widget.screen else ""
            self.door._tell(f"ui.{name}", widget=widget.path, type=widget.TYPE, screen=screen)


def _is_stopped(tree: Tree) -> bool:
    return (screen := tree.root.screen) is not None and screen.context._clock._is_stopped
