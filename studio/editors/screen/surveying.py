"""In the child: shows a tree as its editor wants it, and tells where its widgets are."""

from collections.abc import Iterator, Mapping
from typing import Any

from ....runtime.graph import _state_of, plain_data
from ....runtime.ui.components import ITEM, Rows
from ....runtime.ui.layout import lay_out, scrolled
from ....runtime.ui.screen import Screen
from ....runtime.ui.styles.values import Length, Percent
from ....runtime.ui.widget import Widget
from .places import SIDES, Place, is_box
from .sizing import has_auto_margins

_EMPTY = 40.0  # the least size at which a widget with nothing in it is shown
_LEAST = "min_width", "min_height"
_FAR = 1e6


class Sitter:
    """A screen that stands still. What is laid over it never reaches its file."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._own = dict(_own_widgets(screen))
        self._styles = {widget: dict(widget.style) for widget in self._own}
        self._visible = {widget: widget.visible for widget in self._own}
        self._padded: set[Widget] = set()
        self.hidden = sorted({name for widget, name in self._own.items() if not widget.visible})
        screen.tree.focused = None

    def pose(
        self, shown: Mapping[str, bool], styles: Mapping[str, Any], size: tuple[float, float]
    ) -> None:
        """Shows or hides some widgets, and gives some the keys of a drag."""
        tree = self._screen.tree
        for widget, name in self._own.items():
            widget.FIELDS["visible"].put(widget, shown.get(name, self._visible[widget]))
            keys = self._styles[widget] | styles.get(name, {})
            if (style := {k: v for k, v in keys.items() if v is not None}) != widget.style:
                widget.style = style
                tree.restyled.add(widget)
        self._padded.clear()
        showing = lay_out(tree, size).settings
        for widget in (each for each in self._own if each in showing and not each.children):
            if min(widget.rect[2:]) < 0.5 and not widget.look.grow:
                self._padded.add(widget)
                for key in (key for key in _LEAST if not getattr(widget.look, key)):
                    widget.set_style(key, _EMPTY)

    def scroll_to(self, name: str, size: tuple[float, float]) -> None:
        """Brings a widget into view, by as little as it can."""
        widget = next((each for each, own in self._own.items() if own == name), None)
        for area in list(widget.outwards())[1:] if widget else ():
            if "scroll" in area.FIELDS and widget in lay_out(self._screen.tree, size).settings:
                assert widget
                inner, outer, scroll = widget.rect, area.rect, list(scrolled(area))
                for axis in (0, 1):
                    start = inner[axis] - outer[axis]
                    scroll[axis] += min(start, max(0, start + inner[axis + 2] - outer[axis + 2]))
                area.FIELDS["scroll"].put(area, tuple(scroll))

    def places(self, size: tuple[float, float]) -> dict[str, Place]:
        """Back to front."""
        showing = lay_out(self._screen.tree, size).settings
        widgets = [each for each in self._own if each in showing]
        widgets.sort(key=lambda widget: any(each.TRAPS for each in widget.outwards()))
        found: dict[str, Place] = {}
        for widget in widgets:
            place, name = self._place(widget), self._own[widget]
            if name in found:  # another row
                a, b = found[name].edges, place.edges
                edges = min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
                place = place._replace(edges=edges)
            found[name] = place
        return found

    def _place(self, widget: Widget) -> Place:
        (x, y, width, height), inner, look = widget.rect, widget.content, widget.look
        parent, floats = widget.parent, widget.TRAPS or widget.FLOATS
        is_absolute = floats or look.position == "absolute"
        centred, grows, natural = [floats or not parent] * 2, [False, False], (x, y, 0, 0)
        margin = ["auto" if each is None else _written(each) or 0 for each in look.margin]
        if parent:
            outer, natural = parent.look, _natural_insets(widget, parent)
            if is_absolute and not floats:
                centred = [has_auto_margins(margin, axis) for axis in (0, 1)]
            elif not is_absolute:
                axis = 0 if outer.direction.startswith("row") else 1
                across = outer.align if look.align_self == "auto" else look.align_self
                centred[axis], centred[1 - axis] = outer.justify == "center", across == "center"
                grows[axis] = look.grow > 0
        left, top, right, bottom = (max(-_FAR, min(each, _FAR)) for each in widget.clip)
        return Place(
            (x, y, x + width, y + height),
            (x + inner.x, y + inner.y, x + inner.x + inner.width, y + inner.y + inner.height),
            (left, top, right, bottom),
            look.direction,
            is_absolute,
            floats,
            widget.screen is self._screen and _takes_drops(widget),
            widget in self._padded,
            [_written(getattr(look, side)) for side in SIDES],
            natural,
            centred,
            grows,
            [look.width is not None, look.height is not None],
            margin,
        )


def show_sample_rows(screen: Screen, items: Mapping[str, Any]) -> None:
    """Gives each empty list of components one row: of its default item, or else of that given."""

    def fill(rows: Rows) -> None:
        item, show = getattr(rows._new(0), ITEM, None), rows.show
        if item is None and rows.name in items:
            annotation = _state_of(rows._graph)["variables", ITEM][1]
            item = plain_data().from_plain(items[rows.name], annotation, ITEM)
        vars(rows)["show"] = lambda given, /, **inputs: show(given or [item], **inputs)

    for rows in screen._placements:
        if isinstance(rows, Rows) and not rows.screens:
            fill(rows)
            screen._catch_up()


def _own_widgets(screen: Screen) -> Iterator[tuple[Widget, str]]:
    """Those of its file, and its components' roots, with their nodes."""
    for widget in screen.tree.root.walk():
        if screen in (widget.screen, widget.parent and widget.parent.screen):
            yield widget, widget.path.partition("/")[0]


def _natural_insets(widget: Widget, parent: Widget) -> tuple[float, ...]:
    own, outer, look, line = widget.rect, parent.rect, widget.look, parent.look.border
    top, right, bottom, left = (each if isinstance(each, float) else 0.0 for each in look.margin)
    x, y = own.x - outer.x - look.offset[0], own.y - outer.y - look.offset[1]
    far = outer.width - x - own.width - right, outer.height - y - own.height - bottom
    return tuple(each - line for each in (x - left, y - top, *far))


def _takes_drops(widget: Widget) -> bool:
    is_meant = widget.children or not widget.parent or is_box(widget.TYPE, widget.classes)
    return widget.HAS_CHILDREN and bool(is_meant)


def _written(length: Length) -> float | str | None:
    return f"{100 * length.share:g}%" if isinstance(length, Percent) else length
