"""The pointer on the screens: hovering, pressing, dragging and the wheel."""

import math
from typing import TYPE_CHECKING

from ..layout import is_at
from ..widget import Widget
from .focus import is_menu
from .geometry import widget_at
from .reach import is_modal, listeners, reach_of
from .responder import DRAG_AT, Touch

if TYPE_CHECKING:
    from .router import Router

BUTTON = "mouse_left"
DOUBLE_CLICK_SECONDS = 0.4


class Pointing:
    """The widget that takes a press keeps the pointer until the release, wherever that goes."""

    def __init__(self, router: "Router") -> None:
        self._router = router

    @property
    def place(self) -> tuple[float, float]:
        """Where the pointer is, in units."""
        (x, y), (width, height) = self._router.door.pointer.state.position, self._router.size
        return x * width, y * height

    def find(self, x: float, y: float) -> tuple[Widget | None, bool]:
        """The widget at a point, and whether the screens keep the point from the world."""
        for tree in reversed(self._router.shown):
            if reach_of(tree).targets:
                self._router.lay_out(tree)
                if widget := widget_at(tree, x, y):
                    return widget, True
            if is_modal(tree):
                return None, True
        return None, False

    def hover(self) -> Widget | None:
        """Marks what it is on, which may have moved under it. A drag in the world goes past."""
        router = self._router
        state, under = router.door.pointer.state, None
        is_captured = router.door.wants_capture and not router.has_menu
        state.is_covered = False
        router.state.was_captured |= is_captured
        if state.is_inside and not is_captured and not state.grabs:
            under, state.is_covered = self.find(*self.place)
        held = self._held()
        lit = under if under and under.is_enabled and held in (None, under) else None
        for tree in router.drawn:
            tree.hovered = lit if lit and lit.tree is tree else None
        return under

    def move(self) -> None:
        """In a menu the focus follows, so that the keys go on from where the pointer is."""
        router, under = self._router, self.hover()
        is_freed, router.state.was_captured = router.state.was_captured, False
        if not router.door.pointer.state.is_inside:
            router.state.clicks_end_in = 0
        if held := self._held():
            self._drag(held, under)
        elif under and under.tree and under.is_hovered:
            under.on_hover(self._touch(under, under))
            focused = router.focus.widget
            is_typing = under.TYPES or (focused is not None and focused.TYPES)
            is_open = under.tree is router.focus.tree and not (router.state.holding or is_freed)
            if is_open and under.FOCUSABLE and under.takes_focus() and not is_typing:
                router.give_focus(under)

    def press(self, button: str) -> bool:
        """Says whether it has landed on a screen."""
        router, under = self._router, self.hover()
        state = router.state
        if button != BUTTON:
            return under is not None
        is_again = state.clicks_end_in and math.dist(state.pressed_at, self.place) < DRAG_AT
        state.clicks = state.clicks + 1 if is_again else 1
        state.pressed_at, state.clicks_end_in = self.place, router.ticks(DOUBLE_CLICK_SECONDS)
        if under is not router.focus.widget:
            router.focus.drop()
        for widget in listeners(under):
            assert widget.tree
            if widget.takes_focus() and (widget.TYPES or is_menu(widget.tree)):
                router.give_focus(widget)
            if widget.on_press(self._touch(widget, under)):
                router.hold(widget, BUTTON)
                break
        return under is not None

    def release(self) -> None:
        """It is a click if the pointer is still on the widget."""
        under, held = self.hover(), self._held()
        if held:
            self._router.hold(None)
            held.on_release(touch := self._touch(held, under))
            self._router.has_acted |= touch.is_inside

    def turn_wheel(self, notches: float) -> bool:
        """Says whether it is over a screen."""
        under = self.hover()
        if self._router.door.actions.is_down("shift"):
            any(each.on_scroll(-notches * Widget.UNITS_A_NOTCH, 0) for each in listeners(under))
        else:
            any(each.on_wheel(notches) for each in listeners(under))
        return under is not None

    def _held(self) -> Widget | None:
        return self._router.held if self._router.state.holding == BUTTON else None

    def _drag(self, held: Widget, under: Widget | None) -> None:
        """A button that is dragged in a scroll area lets go, and the area scrolls."""
        router = self._router
        router.lay_out(held.tree)
        if not held.on_drag(touch := self._touch(held, under)) and touch.has_moved:
            for outer in list(listeners(held))[1:]:
                if outer.on_take_over(self._touch(outer, under)):
                    router.hold(outer, BUTTON)
                    outer.on_drag(self._touch(outer, under))
                    return

    def _touch(self, widget: Widget, under: Widget | None) -> Touch:
        state, (left, top, _, _) = self._router.state, widget.rect
        (x, y), (from_x, from_y) = self.place, state.pressed_at
        is_inside = under is not None and widget in under.outwards() and is_at(widget, x, y)
        how = state.clicks, self._router.door.actions.is_down("shift")
        return Touch(x - left, y - top, is_inside, from_x - left, from_y - top, *how)
