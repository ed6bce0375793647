"""Shares the signals between the screens and the game. The screens are asked first.

Whoever gets a press also gets its release, so no key sticks or fires as a menu comes or goes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .actions import PRESS_AT, RELEASE_AT
from .controls import LEANS, MOTIONS, REST, SOURCES, STICKS, Pair, level_of
from .signals import Signal, pair_of

if TYPE_CHECKING:
    from ..game import Game
    from ..ui.routing.router import Router
    from .door import Door

_STEERING, _SCROLLING = STICKS


@dataclass
class GateState:
    """What the screens know of the player's hands. Times count down, in ticks."""

    deferred: list[Signal] = field(default_factory=list)  # see `Gate.admitted`
    is_shut: bool = False  # by a modal screen
    lean: str = ""  # the one way in which the left stick counts as pressed
    scrolling: Pair = REST  # the right stick
    holding: str = ""  # the control that holds a widget down
    repeating: str = ""
    repeats_in: int = 0
    has_stepped: bool = False  # it has changed a widget, and so won't go on to move the focus
    pressed_at: Pair = REST  # in the screens' units
    was_captured: bool = False  # so the pointer's next place is where it was freed, and no move
    clicks: int = 0
    clicks_end_in: int = 0
    kept_focus: dict[str, str] = field(default_factory=dict)  # a widget, by its screen's file


class Gate:
    """A game with no screen never makes a router, and everything passes."""

    def __init__(self, game: "Game", door: "Door") -> None:
        self.state = GateState()
        self._game, self._door = game, door
        self._router: Router | None = None

    @property
    def router(self) -> "Router | None":
        """With the screens as they are now. It is None until the game has had one."""
        if self._router is None and "screens" in self._game.world._systems.loaded:
            from ..ui.routing.router import Router

            self._router = Router(self._game, self._door)
        if self._router:
            self._router.look()
        return self._router

    @property
    def has_menu(self) -> bool:
        """Whether a screen is modal or has the focus."""
        return bool((router := self.router) and router.has_menu)

    @property
    def takes_escape(self) -> bool:
        """Whether a screen may have a use for it."""
        return bool((router := self.router) and (router.has_menu or router.leaving))

    @property
    def is_typing(self) -> bool:
        """Whether a widget that takes text has the focus."""
        return bool((router := self.router) and (widget := router.focus.widget) and widget.TYPES)

    def take_copied(self) -> str:
        """What a widget has copied since the last call, for the clipboard. It is never saved."""
        trees = router.shown if (router := self.router) else ()
        return "".join(tree.cache.pop("copied", "") for tree in trees)

    def begin_tick(self) -> bool:
        """Notices the screens that have come and gone. Says whether that has released anything."""
        if router := self.router:
            router.begin_tick()
        was_shut, self.state.is_shut = self.state.is_shut, bool(router and router.is_modal)
        if was_shut or not self.state.is_shut:
            return False
        self._door.actions.withhold_all()
        self._door.pointer.let_go()
        return True

    def admitted(self, signals: Sequence[Signal]) -> Iterator[Signal]:
        """The signals that are left for the game, each once those before it have been taken.

        What follows a click, an accept, a back or a menu's own key waits for the next tick. It then
        meets the screen that the player saw, or expected, however slow the frame was.
        """
        state, router = self.state, self._router
        signals, state.deferred = [*state.deferred, *signals], []
        for index, signal in enumerate(signals):
            has_acted = router and (router.has_acted or self._door.actions.has_called_menu)
            if has_acted and not _is_release(signal):
                state.deferred = signals[index:]
                return
            if not self._keeps(*signal):
                yield signal
                if router and signal[0] == "pointer":
                    router.move()

    def settle(self) -> None:
        """After the graphs, so that a new screen has its focus in its first picture."""
        if router := self.router:
            router.settle()

    def end_tick(self) -> None:
        """Does what takes time and no signal."""
        if self._router:
            self._router.end_tick()

    def _keeps(self, kind: str, *rest: Any) -> bool:
        state, router, actions = self.state, self._router, self._door.actions
        if kind == "text":
            if router:
                router.type(rest[0])
            return True
        if kind == "action":
            return state.is_shut and not actions.map[rest[0]].in_menus
        if kind not in SOURCES:
            return False
        changes = self._changes(kind, level := pair_of(rest))
        if router is None:
            return False
        is_asked_for = actions.is_listening and kind not in actions.state.withheld
        if kind in MOTIONS:
            if kind == "mouse_wheel":
                return not is_asked_for and (router.turn_wheel(level[0]) or state.is_shut)
            return state.is_shut or (self._door.wants_capture and router.has_menu)
        is_used = False
        for control, is_down in changes:
            if not is_down:
                router.release(control)
            elif not actions.is_listening:
                is_used = router.press(control)
        if is_asked_for:
            return False
        is_steering = kind in STICKS and not state.is_shut and router.steers
        if not (is_used or is_steering or state.is_shut or kind in actions.state.withheld):
            return False
        actions.withhold(kind, level, is_used=is_used)
        return True

    def _changes(self, source: str, level: Pair) -> list[tuple[str, bool]]:
        """The controls that a report takes down or up."""
        state = self.state
        if source == _SCROLLING:
            state.scrolling = level
        elif source == _STEERING:
            before, state.lean = state.lean, _lean(level, state.lean)
            changes = [(before, False), (state.lean, True)] * (before != state.lean)
            return [each for each in changes if each[0]]
        elif source not in MOTIONS:
            was_down = self._door.actions.is_down(source)
            if was_down != (level[0] >= (RELEASE_AT if was_down else PRESS_AT)):
                return [(source, not was_down)]
        return []


def _is_release(signal: Signal) -> bool:
    if signal[0] == "action":
        return not any(signal[2:])
    return signal[0] in SOURCES and signal[1:] == [0]


def _lean(level: Pair, before: str) -> str:
    """It keeps to its way while it can, so that a diagonal doesn't chatter between two."""
    levels = {_STEERING: level}
    ways = {name: level_of(name, levels)[0] for name in LEANS if name.startswith(_STEERING)}
    if ways.get(before, 0) >= RELEASE_AT:
        return before
    furthest = max(ways, key=lambda name: ways[name])
    return furthest if ways[furthest] >= PRESS_AT else ""
