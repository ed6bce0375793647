"""The live tree of one shown screen, with the components in it, and what has changed in it."""

import functools
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .widget import Widget

ROLES = ("focused", "hovered", "pressed", "resting")


@dataclass(frozen=True, eq=False)
class Sheet:
    """The styles of one screen's file: its `[styles]`, over those of its theme's file, if any."""

    styles: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    theme: str = ""
    colors: Mapping[str, Any] = field(default_factory=dict)
    _host: "Sheet | None" = None  # that it lies over, in place of its theme


@functools.lru_cache(maxsize=256)  # so that rows share one
def sheet_within(host: Sheet, own: Sheet) -> Sheet:
    """A component lies over its host's look, unless it names another theme."""
    if own.theme not in ("", host.theme):
        return own
    return replace(own, theme=host.theme, _host=host) if own.styles or own.colors else host


class _Role:
    """A part that one widget of a tree has at a time. It has no `__get__`, as a `Field` hasn't."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, tree: "Tree", widget: Widget | None) -> None:
        before = tree.__dict__.get(self._name)
        tree.__dict__[self._name] = widget
        if before is not widget:
            changed = [each for each in (before, widget) if each and each.tree is tree]
            tree.restyled.update(changed)
            tree.repainted.update(changed)
            if screen := tree.root.screen:
                screen._touch()


class Tree:
    """Widgets only add to the four sets of marks. Layout and painting empty them."""

    # These are game state.
    focused: Widget | None = _Role()  # pyright: ignore[reportAssignmentType]
    hovered: Widget | None = _Role()  # pyright: ignore[reportAssignmentType]
    pressed: Widget | None = _Role()  # pyright: ignore[reportAssignmentType]
    # What had the focus when a screen in front took it.
    resting: Widget | None = _Role()  # pyright: ignore[reportAssignmentType]

    def __init__(
        self, root: Widget, sheet: Sheet | None = None, layer: int = 0, modal: bool = False
    ) -> None:
        self.root, self.sheet = root, sheet or Sheet()
        self.layer = layer  # a higher one is in front
        self.modal = modal  # no input goes past it, to the screens behind or to the game
        self.widgets: dict[str, Widget] = {}  # by path
        self.restyled: set[Widget] = set()  # its classes, keys or roles: resolve it, and inside it
        self.resized: set[Widget] = set()  # its natural size, or whether it is visible
        self.reshaped: set[Widget] = set()  # its children
        self.repainted: set[Widget] = set()  # any of its fields
        self.ticking: list[Widget] = []  # those whose class has a `tick`
        self.cache: dict[str, Any] = {}  # for layout and painting, and never saved
        self.fired: deque[tuple[Widget, str]] = deque(maxlen=256)  # exits, until the router looks
        self.focused = self.hovered = self.pressed = self.resting = None
        self._take_in([root])

    def __getitem__(self, path: str) -> Widget:
        return self.widgets[path]

    def regraft(self, parent: Widget, before: Iterable[Widget]) -> None:
        """A widget's children have changed."""
        staying = set(parent.children)
        for gone in (each for child in before if child not in staying for each in child.walk()):
            del self.widgets[gone.path]
            gone.tree = None
            for marks in (self.restyled, self.resized, self.reshaped, self.repainted):
                marks.discard(gone)
        for role in ROLES:
            if (holder := getattr(self, role)) and holder.tree is None:
                setattr(self, role, None)
        self.ticking = [each for each in self.ticking if each.tree]
        self._take_in([child for child in parent.children if child.tree is not self])
        self.cache.pop("reach", None)
        self.reshaped.add(parent)
        self.repainted.add(parent)

    def _take_in(self, newcomers: Iterable[Widget]) -> None:
        for widget in (each for newcomer in newcomers for each in newcomer.walk()):
            widget.tree = self
            widget.sheet = widget.sheet or (widget.parent or self).sheet
            self.widgets[widget.path] = widget
            for marks in (self.restyled, self.resized, self.reshaped, self.repainted):
                marks.add(widget)
            if type(widget).tick is not Widget.tick:
                self.ticking.append(widget)
