"""Keeps a box in the solver for each widget of a tree, and tells it only of what has changed."""

import math
from collections.abc import Iterable

from ...errors import WireworkError
from ..tree import Tree
from ..widget import Widget
from .flex import Flex, has_percentages, taffy_style
from .solver import Solver

DEEPEST = 100  # the solver recurses on the native stack, which is small on some threads
_MOST_ANSWERS = 24

Size = tuple[float, float]


class Box:
    """One widget's node in the solver.

    Attributes:
        answers: What `measure` has given the solver for each width. None if that was too many.
    """

    __slots__ = ("answers", "children", "flex", "node")

    def __init__(self, node: int, flex: Flex) -> None:
        self.node, self.flex = node, flex
        self.children = 0
        self.answers: dict[float | None, Size] | None = {}


class Boxes:
    """`dirty` has the widgets whose insides the next `solve` may change, and all round them."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self.solver = tree, Solver()
        self.of: dict[Widget, Box] = {}
        self.dirty: set[Widget] = set()
        self._widgets: dict[int, Widget] = {}
        self._scrollers: set[Widget] = set()
        self._holders: set[Widget] = set()  # of those
        self._relative: set[Widget] = set()  # those that have percentages
        self._picture = self.solver.add(taffy_style(Flex()))
        self._size: Size | None = None

    def update(self, restyled: Iterable[Widget], size: Size) -> None:
        """Takes in the tree's marks, and those widgets whose keys for layout have changed."""
        tree, stale = self._tree, set(restyled)
        if tree.reshaped:
            stale |= self._drop_leavers()
        for widget in stale:
            is_scroller = widget.look.overflow == "scroll"
            (self._scrollers.add if is_scroller else self._scrollers.discard)(widget)
        tree.resized |= stale
        for widget in list(stale):
            stale.update(widget.children)
        holders = {outer for each in self._scrollers for outer in each.outwards()}
        stale |= (holders ^ self._holders) | tree.resized
        self._holders = holders
        for widget in stale:
            if widget.tree is tree:
                self._restyle(widget)
        for widget in tree.reshaped:
            box = self.of[widget]
            self.solver.adopt(box.node, [self.of[each].node for each in widget.children])
            box.children = len(widget.children)
            self._soil(widget)
        tree.reshaped.clear()
        for widget in tree.resized:
            self._remeasure(widget)
        tree.resized.clear()
        if size != self._size:
            self._resize(size)

    def solve(self) -> None:
        """Lays out what is dirty."""
        assert self._size
        # The solver's cache ignores a parent's size. A layout mustn't depend on those before it.
        for widget in self._relative:
            self.solver.remeasure(self.of[widget].node)
            self._soil(widget)
        self.solver.solve(self._picture, self._size, self._measure)

    def _drop_leavers(self) -> set[Widget]:
        """Gives those whose children are to be adopted again."""
        tree = self._tree
        for widget in tree.reshaped:
            if not widget.children and sum(1 for _ in widget.outwards()) > DEEPEST:
                raise WireworkError(
                    f"widget {widget.path!r} is inside more than {DEEPEST} others. Nest it less"
                )
        for widget in tree.reshaped & self.of.keys():
            self.solver.disown(self.of[widget].node, self.of[widget].children)
            self.of[widget].children = 0
        for widget in [each for each in self.of if each.tree is not tree]:
            node = self.of.pop(widget).node
            self.solver.drop(node)
            del self._widgets[node]
            self._scrollers.discard(widget)
            self._relative.discard(widget)
            self.dirty.discard(widget)
        return set(tree.reshaped)

    def _restyle(self, widget: Widget) -> None:
        flex, box = self._flex_of(widget), self.of.get(widget)
        if box is None:
            is_measured = type(widget).measure is not Widget.measure
            node = self.solver.add(taffy_style(flex), is_measured=is_measured)
            self.of[widget], self._widgets[node] = Box(node, flex), widget
            if widget.parent is None:
                self.solver.adopt(self._picture, [node])
        elif flex != box.flex:
            box.flex = flex
            self.solver.restyle(box.node, taffy_style(flex))
        else:
            return
        (self._relative.add if has_percentages(flex.keys) else self._relative.discard)(widget)
        self._soil(widget)

    def _flex_of(self, widget: Widget) -> Flex:
        keys, parent = widget.look._placing, widget.parent
        is_in_row = bool(parent and parent.look.direction.startswith("row"))
        is_scrolled, holds = parent in self._scrollers, widget in self._holders
        return Flex(keys, widget.visible, parent is None, is_in_row, is_scrolled, holds)

    def _remeasure(self, widget: Widget) -> None:
        """A clock whose digits are all as wide, say, gives the same answers, and moves nothing."""
        box, look = self.of[widget], widget.look
        if box.answers == {}:
            return
        is_fixed = isinstance(look.width, float) and isinstance(look.height, float)
        if is_fixed and "shrink" not in vars(look) and look.basis is None:
            box.answers = None  # what the solver remembers is then of no weight
            return
        if box.answers is None or any(
            _measured(widget, width) != size for width, size in box.answers.items()
        ):
            box.answers = {}
            self.solver.remeasure(box.node)
            self._soil(widget)

    def _measure(self, node: int, width: float | None) -> Size:
        box = self.of[widget := self._widgets[node]]
        if box.answers is None or len(box.answers) >= _MOST_ANSWERS:
            box.answers = None
            return _measured(widget, width)
        if width not in box.answers:
            box.answers[width] = _measured(widget, width)
        return box.answers[width]

    def _resize(self, size: Size) -> None:
        self._size = size
        keys = ("width", float(size[0])), ("height", float(size[1]))
        centred = ("align", "center"), ("justify", "center")
        self.solver.restyle(self._picture, taffy_style(Flex((*keys, *centred))))
        self._soil(self._tree.root)

    def _soil(self, widget: Widget | None) -> None:
        while widget and widget not in self.dirty:
            self.dirty.add(widget)
            widget = widget.parent


def _measured(widget: Widget, width: float | None) -> Size:
    across, down = widget.measure(width)
    if not (0 <= across < math.inf and 0 <= down < math.inf):
        raise WireworkError(
            f"widget {widget.path!r}: its `measure` gave {across} by {down}, and not a size"
        )
    # The solver's floats are shorter. Rounding up keeps a text's own width from wrapping it.
    return math.ceil(across * 64) / 64, math.ceil(down * 64) / 64
