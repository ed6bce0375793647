"""Where widgets are: which is at a point, and which is the next in some direction."""

from collections.abc import Sequence

from ..layout import is_at
from ..tree import Tree
from ..widget import Rect, Widget
from .reach import answers_pointer, answers_steps, listeners, reach_of

_SIDEWAYS = 4  # how much worse a unit off the line is than a unit along it
_SLACK = 1.0  # by which neighbours may overlap


def widget_at(tree: Tree, x: float, y: float) -> Widget | None:
    """The frontmost that answers the pointer, or else a painted box that holds such widgets."""
    for widget in reversed(reach_of(tree).targets):
        if is_at(widget, x, y) and (answers_pointer(widget) or widget.look.background.w):
            rims = (e for e in listeners(widget) if e.is_on_rim(x - e.rect.x, y - e.rect.y))
            return [widget, *rims][-1]
    return None


def seen_part(widget: Widget) -> Rect | None:
    """What its ancestors leave of it."""
    (x, y, width, height), (left, top, right, bottom) = widget.rect, widget.clip
    left, top, right, bottom = (
        max(x, left),
        max(y, top),
        min(x + width, right),
        min(y + height, bottom),
    )
    return Rect(left, top, right - left, bottom - top) if right > left and bottom > top else None


def neighbour(
    start: Widget, stops: Sequence[Widget], right: int, down: int, *, wraps: bool
) -> Widget | None:
    """The nearest stop in a direction. A scroll area is gone through before it is left.

    With `wraps`, what lies past the last is the first. Sideways, it keeps to its row if it has
    a use of its own for left and right.
    """
    if right and answers_steps(start):
        stops, wraps = [each for each in stops if not _off(start.rect, each.rect, right)], False
    areas = [each for each in start.outwards() if each is not start and _scrolls(each)]
    places: dict[Widget, Rect] = {}
    for area in [*areas, None]:
        places = {
            each: place
            for each in stops
            if each is not start and (place := _place_in(each, area, areas))
        }
        if found := _nearest(start.rect, places, right, down):
            return found
    if not wraps:
        return None
    behind = {
        e: place for e, place in places.items() if _gap(start.rect, place, -right, -down) >= 0
    }
    far = start.rect._replace(x=start.rect.x - right * 1e7, y=start.rect.y - down * 1e7)
    in_line = {e: place for e, place in behind.items() if not _off(start.rect, place, right)}
    return _nearest(far, in_line, right, down)


def _scrolls(widget: Widget) -> bool:
    return widget.look.overflow == "scroll"


def _place_in(widget: Widget, area: Widget | None, own: Sequence[Widget]) -> Rect | None:
    """Another scroll area is entered by what can be seen of it."""
    above = list(widget.outwards())[1:]
    if area is not None and area not in above:
        return None
    is_elsewhere = any(_scrolls(each) and each not in own for each in above)
    return seen_part(widget) if is_elsewhere else widget.rect


def _nearest(start: Rect, places: dict[Widget, Rect], right: int, down: int) -> Widget | None:
    """Of equals, the first."""
    costs = {
        widget: gap + _SIDEWAYS * _off(start, place, right)
        for widget, place in places.items()
        if (gap := _gap(start, place, right, down)) >= 0
    }
    least = min(costs.values(), default=0.0)
    equals = (widget for widget, cost in costs.items() if cost <= least + _SLACK)
    return max(equals, key=lambda each: _shared(start, places[each], right) // 2, default=None)


def _span(rect: Rect, axis: int) -> tuple[float, float]:
    return rect[axis], rect[axis] + rect[axis + 2]


def _gap(start: Rect, other: Rect, right: int, down: int) -> float:
    """How far ahead it lies. It is below 0 for one that is level, or behind."""
    (a, b), (c, d) = _span(start, not right), _span(other, not right)
    return (c - b if right + down > 0 else a - d) + _SLACK


def _shared(start: Rect, other: Rect, right: int) -> float:
    """How far they overlap across the direction. Below 0, it is the room between them."""
    (a, b), (c, d) = _span(start, bool(right)), _span(other, bool(right))
    return min(b, d) - max(a, c)


def _off(start: Rect, other: Rect, right: int) -> float:
    return max(0.0, _SLACK - _shared(start, other, right))
