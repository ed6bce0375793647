"""Which of a tree's widgets the player can get at. A tree drops this cache when that changes."""

from collections.abc import Iterator
from typing import NamedTuple

from ..tree import Tree
from ..widget import Widget
from .responder import Responder

_POINTER_HOOKS = "on_hover", "on_press", "on_wheel"


class Reach(NamedTuple):
    """Its lists are in the order of painting, and hold only what is shown."""

    scope: Widget  # the frontmost dialog, or else the root. No input goes outside it
    stops: list[Widget]  # that can take the focus
    targets: list[Widget]  # that answer the pointer, disabled or not, and the widgets round them
    first: Widget | None  # the stop that asks for the focus

    @property
    def is_trapped(self) -> bool:
        """Whether a dialog is open."""
        return self.scope.TRAPS and self.scope.visible


def reach_of(tree: Tree) -> Reach:
    """It needs no layout."""
    if (reach := tree.cache.get("reach")) is None:
        scope = next((each for each in [*shown_in(tree.root)][::-1] if each.TRAPS), tree.root)
        inside = list(shown_in(scope))
        stops = [each for each in inside if each.takes_focus() and each.is_enabled]
        holders = {holder for each in inside if answers_pointer(each) for holder in each.outwards()}
        first = next((each for each in stops if each.autofocus), None)
        reach = Reach(scope, stops, [each for each in inside if each in holders], first)
        tree.cache["reach"] = reach
    return reach


def is_modal(tree: Tree) -> bool:
    """Whether it keeps all input from what is behind it."""
    return (tree.modal and tree.root.visible) or reach_of(tree).is_trapped


def shown_in(widget: Widget) -> Iterator[Widget]:
    """A widget and all inside it, less what is hidden."""
    waiting = [widget]
    while waiting:
        if (each := waiting.pop()).visible:
            yield each
            waiting += reversed(each.children)


def answers_pointer(widget: Widget) -> bool:
    """A label or a bar doesn't, which is why a HUD takes nothing."""
    cls = type(widget)
    is_hooked = any(getattr(cls, name) is not getattr(Responder, name) for name in _POINTER_HOOKS)
    return widget.FOCUSABLE or is_hooked


def answers_steps(widget: Widget) -> bool:
    """Whether the arrows change it, until it is at an end."""
    return type(widget).on_step is not Responder.on_step


def listeners(widget: Widget | None) -> Iterator[Widget]:
    """Those that are offered a widget's input in turn: itself, and outwards as far as a dialog."""
    for each in widget.outwards() if widget else ():
        if each.is_enabled:
            yield each
        if each.TRAPS:
            return
