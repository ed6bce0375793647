"""Gives each widget of a tree its style and its place, with as little work as its changes need."""

from typing import NamedTuple

from ..painting.shapes import UNCLIPPED, Clip
from ..tree import Tree
from ..widget import Rect, Widget
from .boxes import Boxes, Size
from .looks import Looks

HEIGHT = 720.0  # of every picture, in units
_NO_SCROLL = 0.0, 0.0
_AWAY = -1e5, -1e5  # where no pointer goes


class Setting(NamedTuple):
    """What a widget hands down: where its children's places count from, and how they show."""

    x: float = 0.0
    y: float = 0.0
    opacity: float = 1.0
    clip: Clip = UNCLIPPED


class Layout:
    """The cache of one tree.

    Attributes:
        solved: How many times the solver has run.
        settings: Where each widget that shows is, and how it is faded and clipped.
        moved: Those whose setting has changed. Painting empties it.
        is_reordered: Whether any has come or gone. Painting clears it.
    """

    def __init__(self, tree: Tree) -> None:
        self.tree, self.looks, self._boxes = tree, Looks(tree), Boxes(tree)
        self.size: Size | None = None
        self.solved = 0
        self.settings: dict[Widget, Setting] = {}
        self.moved: set[Widget] = set()
        self.is_reordered = True
        self._solved: dict[Widget, tuple[float, float, float, float]] = {}  # in its parent
        self._scrolls: dict[Widget, object] = {}  # as each was when its children were placed
        self._floats: dict[Widget, Size | None] = {}  # where each was put
        self._touched: set[Widget] = set()

    def update(self, size: Size) -> None:
        """Does what the tree's marks ask for."""
        tree, boxes = self.tree, self._boxes
        if tree.restyled or tree.resized or tree.reshaped or size != self.size:
            if tree.reshaped:
                self._forget([each for each in self.settings if each.tree is not tree])
                self.is_reordered = True
            boxes.update(self._restyle(), size)
            for dialog in (each for each in self.settings if size != self.size and each.TRAPS):
                self._touched.update(dialog.outwards())
            if size != self.size:  # some go by the picture, wherever their parents are
                self._touched.update(self.settings)
            self.size = size
        if boxes.dirty:
            try:
                boxes.solve()
            except BaseException:
                forget_layout(tree)  # the solver would remember a size that was never measured
                raise
            self.solved += 1
        for widget, scroll in self._scrolls.items():
            if widget.scroll != scroll:
                self._touched.update(widget.outwards())
        for widget, corner in self._floats.items():
            if widget.float_to(size, widget.rect[2:]) != corner:
                self._touched.update(widget.outwards())
        if boxes.dirty or self._touched:
            self._place(tree.root, Setting(), is_solved=bool(boxes.dirty))
            boxes.dirty.clear()
            self._touched.clear()

    def _restyle(self) -> list[Widget]:
        moving = []
        for widget, old in self.looks.update():
            new = widget.look
            self.tree.repainted.add(widget)
            if old is None or old._moving != new._moving or old._placing != new._placing:
                moving.append(widget)
            elif (old.opacity, old.offset, old.radius) != (new.opacity, new.offset, new.radius):
                self._touched.update(widget.outwards())
        return moving

    def _place(self, widget: Widget, outer: Setting, *, is_solved: bool) -> None:
        """It goes no deeper than where nothing has changed."""
        box, look, old = self._boxes.of[widget], widget.look, self.settings.get(widget)
        if not box.flex.is_shown:
            if old:
                self._forget(list(widget.walk()))
            return
        is_dirty = widget in self._boxes.dirty
        if is_solved or old is None:
            is_dirty |= self._read(widget, box.node) or old is None
        x, y, width, height = self._solved[widget]
        if widget.TRAPS and self.size:  # a dialog floats in the middle, whatever it is in
            x, y, outer = (self.size[0] - width) / 2, (self.size[1] - height) / 2, Setting()
        if widget.FLOATS and self.size:
            corner = self._floats[widget] = widget.float_to(self.size, (width, height))
            (x, y), outer = corner or _AWAY, Setting(opacity=outer.opacity if corner else 0.0)
        x, y = x + outer.x + look.offset[0], y + outer.y + look.offset[1]
        own = Setting(x, y, outer.opacity * look.opacity, outer.clip)
        if own == old and not is_dirty and widget not in self._touched:
            return
        widget.rect, widget.clip = Rect(x, y, width, height), outer.clip.edges
        self.settings[widget] = own
        self.is_reordered |= old is None
        if own != old:
            self.moved.add(widget)
        if is_dirty:
            self._read_extent(widget)
        inner = self._inside(widget, own)
        for child in widget.children:
            self._place(child, inner, is_solved=is_dirty)

    def _read(self, widget: Widget, node: int) -> bool:
        """Says whether its size has changed."""
        found, border = self._boxes.solver.result(node), widget.look.border
        width, height = found.width, found.height
        self._solved[widget] = found.x, found.y, width, height
        left, top = found.padding_left + border, found.padding_top + border
        across, down = width - found.padding_right - border, height - found.padding_bottom - border
        content = Rect(left, top, max(across - left, 0.0), max(down - top, 0.0))
        if content == widget.content and (width, height) == widget.rect[2:]:
            return False
        widget.content = content
        self.tree.repainted.add(widget)
        return True

    def _read_extent(self, widget: Widget) -> None:
        _, _, width, height = self._solved[widget]
        extent, content = (width, height), widget.content
        if widget.look.overflow != "visible":
            right, bottom = content.x + content.width, content.y + content.height
            across, down = right, bottom
            for box in (self._boxes.of[each] for each in widget.children):
                if box.flex.is_shown:
                    found = self._boxes.solver.result(box.node)
                    across = max(across, found.x + found.width + found.margin_right)
                    down = max(down, found.y + found.height + found.margin_bottom)
            extent = width + round(across - right, 2), height + round(down - bottom, 2)
        if extent != widget.extent:
            widget.extent = extent
            self.tree.repainted.add(widget)

    def _inside(self, widget: Widget, own: Setting) -> Setting:
        look, (x, y, width, height) = widget.look, widget.rect
        if look.overflow == "visible":
            self._scrolls.pop(widget, None)
            return own
        self._scrolls[widget] = widget.scroll
        across, down = scrolled(widget)
        line = look.border
        edges = x + line, y + line, x + width - line, y + height - line
        a, b, c, d = (max(each - line, 0.0) for each in look.radius)
        return Setting(x - across, y - down, own.opacity, own.clip.within(edges, (a, b, c, d)))

    def _forget(self, widgets: list[Widget]) -> None:
        for widget in widgets:
            for table in (self.settings, self._solved, self._scrolls, self._floats):
                table.pop(widget, None)
            self.moved.discard(widget)
            widget.rect = Rect()
        self.is_reordered = True


def lay_out(tree: Tree, size: Size) -> Layout:
    """Brings each widget's `look`, `rect`, `content`, `clip` and `extent` up to date."""
    if (layout := tree.cache.get("layout")) is None:
        layout = tree.cache["layout"] = Layout(tree)
        for widget in tree.root.walk():
            widget.look = None
            tree.restyled.add(widget)
            tree.reshaped.add(widget)
    layout.update(size)
    return layout


def forget_layout(tree: Tree) -> None:
    """Has the next layout start afresh."""
    tree.cache.pop("layout", None)


def is_at(widget: Widget, x: float, y: float) -> bool:
    """Whether a point is on the part of it that shows."""
    left, top, right, bottom = widget.clip
    return widget.rect.holds(x, y) and left <= x < right and top <= y < bottom


def scrolled(widget: Widget) -> Size:
    """Its `scroll`, kept within its range."""
    if widget.scroll == _NO_SCROLL:
        return _NO_SCROLL
    (x, y), (across, down) = widget.scroll, widget.scroll_range
    return min(max(x, 0.0), across), min(max(y, 0.0), down)
