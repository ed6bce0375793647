"""The style keys that a move or a resize comes to, with snapping."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from .places import SIDES, Place, Places, Point

Styles = dict[str, dict[str, Any]]  # keys by widget. None removes one
Handle = tuple[int, int]  # for each axis: -1 is the left or top edge, 1 the other, and 0 neither
SIZES = "width", "height"
CENTER, BOTH = "center", "both"  # the anchors that are no side
GRID = 4  # units


class Guide(NamedTuple):
    """A line that something has snapped to."""

    axis: int
    at: float


def moved(places: Places, names: Collection[str], by: Point) -> Styles:
    """Each keeps the edges that it goes by, so what is anchored right stays so."""
    styles: Styles = {name: {} for name in names}
    for name in names:
        for axis in (axis for axis in (0, 1) if by[axis]):
            for side in _anchors(places.of[name], axis):
                styles[name] |= _shifted(places, name, side, by[axis])
    return styles


def resized(places: Places, name: str, handle: Handle, by: Point) -> Styles:
    """With an edge or a corner dragged so far."""
    place, keys = places.of[name], dict[str, Any]()
    for axis in (axis for axis in (0, 1) if handle[axis]):
        side, size = axis + 1 + handle[axis], place.size(axis)
        growth = max(by[axis] * handle[axis] * (1 + place.is_centred[axis]), 1 - size)
        is_held = place.is_absolute and not (place.floats or place.is_centred[axis])
        anchors = _anchors(place, axis) if is_held else []
        if side in anchors or (anchors and place.insets[anchors[0]] is None):
            shift = growth * handle[axis] * (side in anchors)
            keys |= _shifted(places, name, side if side in anchors else axis, shift)
        if len(anchors) < 2 or place.is_sized[axis]:
            keys[SIZES[axis]] = round(size + growth)
        if place.grows[axis]:
            keys["grow"] = 0
    return {name: keys}


def snapped(
    places: Places, names: Sequence[str], handle: Handle | None, by: Point, reach: float
) -> tuple[Point, list[Guide]]:
    """A drag of the first widget, or of its handle, brought to a neighbour's line or the grid."""
    place, result, guides = places.of[names[0]], list(by), []
    parent = places.graph.parents.get(names[0], "")
    others = [n for n in places.graph.children_of(parent) if n not in names] if parent else []
    boxes = [places.of[each].edges for each in others if each in places.of]
    if parent in places.of:
        boxes += [places.of[parent].edges, places.of[parent].content]
    for axis in (axis for axis in (0, 1) if by[axis] and (handle is None or handle[axis])):
        own = [place.edges[axis + 1 + handle[axis]]] if handle else _lines(place.edges, axis)
        lines = [line for box in boxes for line in _lines(box, axis)]
        misses = [(line - each - by[axis], line) for line in lines for each in own]
        miss, line = min(misses, key=lambda each: abs(each[0]), default=(2 * reach, 0))
        if abs(miss) <= reach:
            result[axis] += miss
            guides.append(Guide(axis, line))
        elif handle:
            rate = handle[axis] * (1 + place.is_centred[axis])
            size = GRID * round((place.size(axis) + by[axis] * rate) / GRID)
            result[axis] = (size - place.size(axis)) / rate
        else:
            side = _anchors(place, axis)[0]
            start = inset if isinstance(inset := place.insets[side], float | int) else None
            start = place.natural[axis] if start is None else start * (1 if side < 2 else -1)
            result[axis] = GRID * round((start + by[axis]) / GRID) - start
    return (result[0], result[1]), guides


def floated(places: Places, name: str) -> dict[str, Any]:
    """The keys that take a widget out of the flow, where it stands, or put it back."""
    place = places.of[name]
    if place.is_absolute:
        was_centred = any(has_auto_margins(place.margin, axis) for axis in (0, 1))
        return dict.fromkeys(("position", *SIDES, *["margin"] * was_centred))
    left, top = map(round, place.natural[:2])
    width = {} if place.is_sized[0] else {"width": math.ceil(place.size(0))}
    return {"position": "absolute", "left": left, "top": top} | width


def anchored(places: Places, name: str, axis: int, anchor: str) -> dict[str, Any]:
    """The keys by which an absolute widget stays where it is, but follows a side, or the middle.

    As in CSS, one that follows the middle has a size, both insets, and `auto` margins.
    """
    place, ends = places.of[name], (axis, axis + 2)
    keys: dict[str, Any] = {
        SIDES[end]: round(place.natural[end]) if anchor in (SIDES[end], BOTH) else None
        for end in ends
    }
    if anchor == BOTH:
        keys[SIZES[axis]] = None
    elif (anchor == CENTER or len(_anchors(place, axis)) > 1) and not place.is_sized[axis]:
        keys[SIZES[axis]] = math.ceil(place.size(axis))
    margin = list(place.margin)
    if anchor == CENTER:
        start, end = (place.natural[each] + _units(margin[each - 1]) for each in ends)
        shift = round((start - end) / 2)
        keys |= {SIDES[axis]: shift, SIDES[axis + 2]: -shift}
    if (anchor == CENTER) != has_auto_margins(margin, axis):
        margin[axis - 1] = margin[axis + 1] = "auto" if anchor == CENTER else 0
        margin = [int(each) if each == _units(each) // 1 else each for each in margin]
        shortest = margin[:2] if margin[:2] == margin[2:] else margin
        keys["margin"] = shortest if any(margin) else None
    return keys


def anchor_of(keys: Mapping[str, Any], axis: int) -> str:
    """What a widget with these keys follows."""
    margin = keys["margin"] if isinstance(keys["margin"], list) else [keys["margin"]]
    if has_auto_margins([*margin, margin[1]] if len(margin) == 3 else margin * 4, axis):
        return CENTER
    held = [side for side in SIDES[axis::2] if keys[side] not in (None, "auto")]
    return BOTH if len(held) > 1 else next(iter(held), SIDES[axis])


def has_auto_margins(margin: Sequence[Any], axis: int) -> bool:
    """Of a margin's four sides, which begin at the top."""
    return list(margin[1 - axis : 4 : 2]) == ["auto", "auto"]


def _units(length: float | str) -> float:
    return 0 if isinstance(length, str) else length


def _lines(edges: Sequence[float], axis: int) -> list[float]:
    return [edges[axis], (edges[axis] + edges[axis + 2]) / 2, edges[axis + 2]]


def _anchors(place: Place, axis: int) -> list[int]:
    return [side for side in (axis, axis + 2) if place.insets[side] is not None] or [axis]


def _shifted(places: Places, name: str, side: int, by: float) -> dict[str, Any]:
    place, by = places.of[name], by if side < 2 else -by
    # The file is ahead of the picture while a key is held down.
    style = places.graph.nodes[name].keys.get("style")
    own = style.get(SIDES[side]) if isinstance(style, dict) else None
    if isinstance(inset := own if type(own) in (int, float) else place.insets[side], str):
        whole = places.of.get(places.graph.parents.get(name, ""), place).size(side % 2)
        return {SIDES[side]: f"{round(float(inset[:-1]) + 100 * by / max(whole, 1), 1):g}%"}
    return {SIDES[side]: round((place.natural[side] if inset is None else inset) + by)}
