"""The one focus that the mouse, the keyboard and the gamepad share."""

from collections.abc import Callable, Sequence

from ..tree import Tree
from ..widget import Widget
from .geometry import neighbour
from .reach import is_modal, reach_of

_MARGIN = 12.0  # kept in view round a widget, for its outline and a glimpse of the next


class Focus:
    """One tree at most has a `focused` widget. The others keep theirs as `resting`, for later.

    A modal screen always has the focus. Any other has it only if a widget asks by `autofocus`, or
    while the player types in it. So a button on a HUD never takes the key that jumps.
    """

    def __init__(self, lay_out: Callable[[Tree], None], kept: Callable[[], dict[str, str]]) -> None:
        self._lay_out, self._kept = lay_out, kept
        self.tree: Tree | None = None  # that keys go to, even if it has nothing to focus

    @property
    def widget(self) -> Widget | None:
        """The one that has it."""
        return self.tree.focused if self.tree else None

    def settle(self, shown: Sequence[Tree], awake: Sequence[Tree]) -> None:
        """Gives it to the frontmost screen that wants it, and to a widget that can hold it."""
        self.tree = next((tree for tree in reversed(awake) if _wants_focus(tree)), None)
        for tree in shown:
            if tree is not self.tree:
                tree.cache.pop("place", None)
                if tree.focused:
                    self._rest(tree)
        if tree := self.tree:
            heir = self._kept_in(tree) or _heir(tree)
            tree.resting = None if heir else tree.focused or tree.resting
            if heir is not tree.focused:
                self._put(tree, heir)
                self.reveal()
            reach = reach_of(tree)
            tree.cache["place"] = reach.scope, reach.stops.index(heir) if heir else None
            if heir and (screen := tree.root.screen) and screen.KEEPS_FOCUS:
                self._kept()[screen.SOURCE] = heir.path

    def give(self, widget: Widget) -> bool:
        """Says whether it has moved. It may go to another screen."""
        assert widget.tree
        if self.tree and self.tree is not widget.tree:
            self._rest(self.tree)
        self.tree, before = widget.tree, widget.tree.focused
        self._put(widget.tree, widget)
        return widget is not before

    def drop(self) -> None:
        """Ends typing in a screen that has no other use for the focus."""
        if self.tree and not is_menu(self.tree):
            self._put(self.tree, None)
            self.tree = None

    def next_in_order(self, by: int) -> Widget | None:
        """Where Tab leads."""
        if not (self.tree and self.widget):
            return None
        stops = reach_of(self.tree).stops
        return stops[(stops.index(self.widget) + by) % len(stops)]

    def next_towards(self, right: int, down: int, *, wraps: bool) -> Widget | None:
        """Where an arrow leads."""
        if not (self.tree and self.widget):
            return None
        self._lay_out(self.tree)
        return neighbour(self.widget, reach_of(self.tree).stops, right, down, wraps=wraps)

    def reveal(self) -> None:
        """Scrolls its widget into view, from the innermost area outwards."""
        if not (self.tree and (widget := self.widget)):
            return
        for area in list(widget.outwards())[1:]:
            if type(area).reveal is not Widget.reveal:
                self._lay_out(self.tree)
                x, y, width, height = widget.rect
                x, y = x - area.rect.x, y - area.rect.y
                area.reveal(x - _MARGIN, y - _MARGIN, x + width + _MARGIN, y + height + _MARGIN)

    def _kept_in(self, tree: Tree) -> Widget | None:
        """What had it in an earlier run of a screen that has just begun, if it still can."""
        screen = tree.root.screen
        if tree.focused or tree.resting or not (screen and screen.KEEPS_FOCUS):
            return None
        widget = tree.widgets.get(self._kept().get(screen.SOURCE, ""))
        return widget if widget in reach_of(tree).stops else None

    def _rest(self, tree: Tree) -> None:
        tree.resting = tree.focused if is_menu(tree) else None
        self._put(tree, None)

    def _put(self, tree: Tree, widget: Widget | None) -> None:
        if (before := tree.focused) is not widget:
            tree.focused = widget
            if before:
                before.on_focus(False)
            if widget:
                widget.on_focus(True)


def is_menu(tree: Tree) -> bool:
    """Whether it wants the focus for as long as it shows."""
    return is_modal(tree) or reach_of(tree).first is not None


def _wants_focus(tree: Tree) -> bool:
    return is_menu(tree) or tree.focused in reach_of(tree).stops


def _heir(tree: Tree) -> Widget | None:
    """The widget that has the focus, if it still can. Otherwise, the one that gets it."""
    reach, before = reach_of(tree), tree.focused or tree.resting
    if before in reach.stops:
        return before
    first = reach.first or next(iter(reach.stops), None)
    if before is None:  # perhaps because its row has gone
        scope, place = tree.cache.get("place", (None, None))
        if scope is not reach.scope or place is None or first is None:
            return first
        return reach.stops[min(place, len(reach.stops) - 1)]
    left = before
    for _ in tree.widgets:  # out of as many dialogs as have closed
        closed = next((e for e in left.outwards() if e.TRAPS and not e.is_shown), None)
        if not (closed and (opener := tree.widgets.get(closed.opened_from()))):
            break
        left = opener
    if left in reach.stops:
        return left
    if reach.scope not in left.outwards():
        reach.scope.open_from(left.path)
        return first
    if left.parent and not left.parent.is_shown:  # a whole page has given way to another
        return first
    order = list(reach.scope.walk())
    at, stops = order.index(left), set(reach.stops)
    return next((each for each in [*order[at:], *order[at::-1]] if each in stops), None)
