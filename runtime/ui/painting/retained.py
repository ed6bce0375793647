"""Paints a tree, and after that only the widgets that change."""

from ..layout.layout import Layout, Setting, lay_out
from ..tree import Tree
from ..widget import Widget
from .painter import Painter
from .shapes import Painted, Painting, Placed

_SPILL = 100.0  # how far past its box, besides its shadow, a clipped widget is taken to paint

_Slot = tuple[Widget, bool]  # and whether it is over the widget's children


class Retained:
    """The shapes of one tree. `painted` counts the times that any widget has been asked."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.painted = layout, 0
        self._shapes: dict[Widget, tuple[Painted | None, Painted | None]] = {}
        self._parts: dict[_Slot, Placed | None] = {}  # back to front
        self._painting: Painting | None = None

    def update(self, size: tuple[float, float]) -> Painting:
        """The same object as before, if nothing has changed."""
        layout, marked, old = self.layout, self.layout.tree.repainted, self._painting
        if old and old.size == size and not (marked or layout.moved or layout.is_reordered):
            return old
        for widget in marked:
            self._shapes.pop(widget, None)
        stale = marked | layout.moved
        if layout.is_reordered:
            before, self._parts = self._parts, {}
            self._order(layout.tree.root, before)
            for dialog in (e for e in layout.tree.root.walk() if e.TRAPS and e.parent):
                self._order(dialog, before)  # in front of all the rest
            self._shapes = {k: v for k, v in self._shapes.items() if k in layout.settings}
            stale |= {widget for widget, _ in self._parts.keys() - before.keys()}
        for widget in stale:
            if setting := layout.settings.get(widget):
                self._place(widget, setting)
        marked.clear()
        layout.moved.clear()
        layout.is_reordered = False
        parts = tuple(filter(None, self._parts.values()))
        if not old or (old.size, old.parts) != (size, parts):
            self._painting = old = Painting(size, parts)
        return old

    def _order(self, widget: Widget, before: dict[_Slot, Placed | None]) -> None:
        if widget in self.layout.settings:
            self._parts[widget, False] = before.get((widget, False))
            for child in widget.children:
                if not child.TRAPS:
                    self._order(child, before)
            self._parts[widget, True] = before.get((widget, True))

    def _place(self, widget: Widget, setting: Setting) -> None:
        if _may_show(widget, setting):
            if widget not in self._shapes:
                self._shapes[widget] = self._paint(widget)
            under, over = self._shapes[widget]
        else:  # so a long list paints only the rows that are scrolled to
            under = over = None
        self._parts[widget, False] = under and Placed(under, *setting)
        self._parts[widget, True] = over and Placed(over, *setting)

    def _paint(self, widget: Widget) -> tuple[Painted | None, Painted | None]:
        self.painted += 1
        palette = self.layout.looks.theme_for(widget).palette
        painter = Painter(widget, palette)
        widget.paint_under(painter)
        painter._under()
        widget.paint(painter)
        under, painter._shapes = tuple(painter._shapes), []
        widget.paint_over(painter)
        painter._outline()
        return self._kept(widget, False, under), self._kept(widget, True, tuple(painter._shapes))

    def _kept(self, widget: Widget, is_over: bool, shapes: tuple[object, ...]) -> Painted | None:
        """The old one, if the change hasn't shown, so that nothing is drawn for it."""
        old = self._parts.get((widget, is_over))
        if old and old.painted.shapes == shapes:
            return old.painted
        return Painted(shapes) if shapes else None  # pyright: ignore[reportArgumentType]


def _may_show(widget: Widget, setting: Setting) -> bool:
    (x, y, width, height), (left, top, right, bottom) = widget.rect, setting.clip.edges
    reach = _SPILL + widget.look.shadow
    is_near = left - width - reach < x < right + reach and top - height - reach < y < bottom + reach
    return is_near and setting.opacity > 0


def paint(tree: Tree, size: tuple[float, float]) -> Painting:
    """What a screen looks like now, in a picture of so many units."""
    if layout := tree.cache.get("layout"):
        layout.looks.follow_files()
    if "images" in tree.cache:
        from ..layout.image_sizes import follow_images

        follow_images(tree)
    layout, retained = lay_out(tree, size), tree.cache.get("painting")
    if retained is None or retained.layout is not layout:
        retained = tree.cache["painting"] = Retained(layout)
    return retained.update(size)
