"""`game.ui`: what a test does to the screens in the player's place."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..widget import Widget
from .finding import (
    NoWidgetError,
    find,
    name_of,
    place_on,
    refusal,
    require_usable,
    spoken,
    user_of,
)
from .pointing import BUTTON
from .reach import shown_in
from .responder import Responder
from .router import Router

if TYPE_CHECKING:
    from ...game import Game

__tracebackhide__ = True

Point = tuple[float, float]
_CLEAR = 8.0  # units, by which a point must be inside a scroll area to count as in view


class Hands:
    """Finds widgets, reads them, and uses them by the signals that a player would send.

    A target is a widget's path, its name or its text. `within` is a screen's name, or a widget's.
    Each use plays the tick or two that it takes. What a player couldn't do is a `LookupError`.
    """

    def __init__(self, game: "Game") -> None:
        self._game, self._door = game, game.input._door

    @property
    def screens(self) -> list[str]:
        """The names of the files of those that show, from back to front."""
        return [name_of(tree) for tree in self._router.drawn] if self._door.gate.router else []

    @property
    def focused(self) -> str:
        """The path of the widget that has the focus, or nothing."""
        trees = self._router.drawn if self._door.gate.router else ()
        return next((tree.focused.path for tree in trees if tree.focused), "")

    def texts(self) -> list[str]:
        """What all the widgets that show say, from back to front."""
        trees = self._router.drawn if self._door.gate.router else ()
        return [text for tree in trees for each in shown_in(tree.root) if (text := each.caption())]

    def find(self, target: str, within: str = "") -> Any:
        """The widget itself, to read any of its fields. It may be hidden."""
        return find(self._door.gate.router, target, within)

    def shows(self, target: str, within: str = "") -> bool:
        """Whether there is such a widget, and it isn't hidden."""
        try:
            return self.find(target, within).is_shown
        except NoWidgetError:
            return False
        except LookupError:
            return target in self.texts()

    def read(self, target: str, within: str = "") -> Any:
        """The text, the tick, the value or the selected item of a widget that shows."""
        if not (widget := self.find(target, within)).is_shown:
            require_usable(self._router, widget)
        self._router.lay_out(widget.tree)
        return widget.reading()

    def hover(self, target: str, within: str = "") -> None:
        """Moves the pointer onto it."""
        self._play(["pointer"], ["pointer", *self._bring(self._usable(target, within))])

    def click(self, target: str, within: str = "") -> None:
        """Scrolls to it if need be, and clicks."""
        self._click(self._bring(self._usable(target, within)))

    def check(self, target: str, checked: bool = True, within: str = "") -> None:
        """Clicks a checkbox, unless it is that way already."""
        widget = self._usable(target, within)
        if not isinstance(widget.reading(), bool):
            raise TypeError(f"{spoken(widget)} is nothing to tick")
        if widget.reading() != checked:
            self._click(self._bring(widget))

    def type(self, target: str, text: str, within: str = "", *, submit: bool = False) -> None:
        """Replaces a field's text. With `submit`, it then presses Enter."""
        widget = self._usable(target, within)
        if not widget.TYPES:
            raise TypeError(f"{spoken(widget)} is nothing to type in")
        if not widget.is_focused:
            self._click(self._bring(widget))
        typed = [["text", text]] if text else _tap("backspace")
        self._play(["control", 1], *_tap("a"), ["control", 0], *typed, *_tap("enter") * submit)

    def slide(self, target: str, value: float, within: str = "") -> None:
        """Drags a slider's knob to a value."""
        widget = self._usable(target, within)
        end = self._bring(widget, lambda: self._aim(widget, value))
        now = widget.reading()
        try:
            start = place_on(self._router, widget, widget.aim(now))
        except (LookupError, ValueError):  # it is out of its range, or out of view
            start = end
        self._play(["pointer", *start], [BUTTON, 1], ["pointer", *end], [BUTTON, 0])

    def choose(
        self, target: str, option: str | int, within: str = "", *, submit: bool = False
    ) -> None:
        """Clicks an option of a choice, or a list's row, by its text or its number.

        With `submit`, the click is a double one.
        """
        widget = self._usable(target, within)
        self._click(self._bring(widget, lambda: self._aim(widget, option)), 1 + submit)

    def back(self) -> None:
        """Presses Escape."""
        self._play(*_tap("escape"))

    @property
    def _router(self) -> Router:
        router = self._door.gate.router
        assert router
        return router

    def _place(self, target: str) -> list[float]:
        """Where `game.input` points for `ui:target`. It can't scroll, since it plays no tick."""
        widget = user_of(self.find(target))
        require_usable(self._router, widget)
        return place_on(self._router, widget)

    def _name_at(self, x: float, y: float) -> str:
        """The inverse of that, for a widget that answers alike wherever it is clicked."""
        if not (router := self._door.gate.router):
            return ""
        widget = router.pointing.find(x * router.size[0], y * router.size[1])[0]
        if not (widget and widget.FOCUSABLE and router.held in (None, widget)):
            return ""
        hooks = "on_hover", "on_press", "on_drag", "on_release"
        if any(getattr(type(widget), name) is not getattr(Responder, name) for name in hooks):
            return ""
        try:
            self._place(widget.path)
        except LookupError:
            return ""
        return widget.path if self.find(widget.path) is widget else ""

    def _usable(self, target: str, within: str) -> Widget:
        if self._door.to_come() or not self._game.clock.tick:
            self._play()
        widget = user_of(self.find(target, within))
        require_usable(self._router, widget)
        self._router.lay_out(widget.tree)
        return widget

    def _aim(self, widget: Widget, wanted: object) -> Point:
        try:
            return widget.aim(wanted)
        except ValueError as why:
            raise ValueError(f"{spoken(widget)} has no {wanted!r}: {why}") from None

    def _bring(self, widget: Widget, aim: Callable[[], Point] | None = None) -> list[float]:
        """Turns the wheel until it is in view, and gives a place on it."""
        areas = [
            each for each in widget.outwards() if type(each).on_wheel is not Responder.on_wheel
        ]
        for inner, area in reversed(list(zip([widget, *areas], areas, strict=False))):
            for axis in (0, 1):
                self._router.lay_out(widget.tree)
                is_aimed = aim and inner is widget and (area is widget or widget not in areas)
                at = aim() if aim and is_aimed else (inner.rect.width / 2, inner.rect.height / 2)
                along, side = inner.rect[axis] + at[axis] - area.rect[axis], area.rect[axis + 2]
                if not _CLEAR <= along <= side - _CLEAR:
                    self._turn_wheel(area, axis, along - side / 2)
        if widget.tree is None or widget.tree not in self._router.drawn:
            raise refusal(self._router, widget, "it went away while it was being scrolled to")
        self._router.lay_out(widget.tree)
        return place_on(self._router, widget, aim() if aim else None)

    def _turn_wheel(self, area: Widget, axis: int, far: float) -> None:
        """Over its bar, where nothing inside it can take the wheel."""
        _, _, width, height = area.rect
        on_bar = (width - _CLEAR, height / 2) if axis else (width / 2, height - _CLEAR)
        if area.is_on_rim(*on_bar):
            turn = ["mouse_wheel", -far / Responder.UNITS_A_NOTCH]
            turns = [turn] if axis else [["shift", 1], turn, ["shift", 0]]
            self._play(["pointer", *place_on(self._router, area, on_bar)], *turns)

    def _click(self, place: list[float], times: int = 1) -> None:
        """Leaving the picture first keeps two calls from making a double click."""
        self._play(["pointer"], ["pointer", *place], *_tap(BUTTON) * times)

    def _play(self, *signals: list[Any]) -> None:
        game = self._game
        game.input.feed(signals)
        game.step()
        while self._door.gate.state.deferred and not game.finished:
            game.step()


def _tap(control: str) -> list[list[Any]]:
    return [[control, 1], [control, 0]]
