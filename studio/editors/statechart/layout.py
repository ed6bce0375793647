"""Lays a chart out from the inside: each parent's children, then the nodes round it."""

import math
from collections.abc import Hashable, Mapping, Sequence

from ...diagram.model import End, Link
from ...diagram.surrounding import CLEAR, Arrange, surround
from .geometry import STEP, Point, Rect, around, snapped
from .model import CHART, TRANSITIONS, ArrowId, Chart, Span
from .nesting import GAP, ROW, Measures, enclose, halos, nest, row_top
from .obstacles import obstacles_of
from .routing import Course, Router, requests_of
from .siblings import SHAPE, Block, Tie, place_siblings

_MOST_IN_A_ROW, _MOST_LANES = 40, 8
_REGION_GAP = 20


def arrange_chart(
    chart: Chart, measures: Measures, wires: Sequence[Link], arrange: Arrange
) -> dict[str, Point]:
    """The corner of every box. `arrange` lays out a group of ordinary nodes."""
    rects = _inside(chart, CHART, measures)
    taken = [rects[name].grown(CLEAR) for name in chart.children(CHART)]
    courses: Mapping[Hashable, Course] = {}
    if wires:  # the nodes keep clear of the arrows, and stand by the labels that they are wired to
        own = measures._replace(boxes={name: measures.boxes[name] for name in rects})
        nested = nest(chart, {name: rect.corner for name, rect in rects.items()}, own)
        router = Router(obstacles_of(chart, nested, own, {}))
        courses = router.lay(requests_of(chart, nested, own))
        parts = (part for each in courses.values() for part in (*each.legs(), each.label))
        outer = list(taken)
        taken += [
            p.grown(GAP) for p in parts if p and not any(o.holds(p.grown(GAP)) for o in outer)
        ]
    else:
        taken = [around(taken).grown(CLEAR)]
    ends = (end for wire in wires for end in (wire.source, wire.target) if end.node in rects)
    sockets = {end: _socket_at(chart, rects, courses, end) for end in ends}
    return surround(rects, taken, measures.boxes, wires, arrange, sockets)


def beside_their_kin(
    chart: Chart, placed: Mapping[str, Point], measures: Measures
) -> dict[str, Point]:
    """Places for the states that have none: each goes below those of its siblings that do."""
    chosen: dict[str, Point] = {}

    def visit(parent: str) -> Rect:
        children = chart.children(parent)
        known = [each for each in children if not placed.keys().isdisjoint(chart.family(each))]
        rects = {child: visit(child) for child in known}
        taken = list(rects.values())
        if parent == CHART:
            nodes = placed.keys() - chart.states.keys()
            taken += [Rect.at(placed[name], measures.boxes[name]) for name in nodes]
        area = around(taken or [Rect.at(placed[parent], measures.boxes[parent])])
        left, top = area.left + 2 * GAP * (not taken), area.bottom + 2 * GAP
        for child in (each for each in children if each not in known):
            inner = _inside(chart, child, measures)
            box = inner[child]
            dx, dy = left - box.left, top - box.top
            chosen.update({name: rect.shifted(dx, dy).corner for name, rect in inner.items()})
            rects[child], left = box.shifted(dx, dy), left + box.size[0] + 3 * GAP
        if parent == CHART or not children:
            return area
        box = enclose(chart, parent, rects, measures)
        if parent not in placed:
            chosen[parent] = box.corner
        return box

    visit(CHART)
    return chosen


def _inside(chart: Chart, parent: str, measures: Measures) -> dict[str, Rect]:
    """The boxes of a state and of all that is in it."""
    if not (children := chart.children(parent)):
        return {parent: Rect.at((0, 0), measures.boxes[parent])}
    inner: dict[str, Rect] = {}  # each about the centre of the child that it is in
    for child in children:
        rects = _inside(chart, child, measures)
        x, y = (math.ceil(value) for value in rects[child].centre)
        x, y = (snapped(x), snapped(y)) if chart.children(child) else (x, y)
        inner |= {name: rect.shifted(-x, -y) for name, rect in rects.items()}
    rooms = {c: halos(chart, parent, {c: inner[c]}, measures)[c] for c in children}
    if parent != CHART and chart.states[parent].shape == "parallel" and parent not in chart.spans:
        centres = _in_rows(rooms)
    else:
        ties = _ties(chart, parent, inner, measures)
        blocks = {}
        for child in children:  # a busy one needs lanes round it
            lanes = min(_MOST_LANES, max(0, sum(tie.arrows for tie in ties[child]) - 4))
            blocks[child] = Block(
                inner[child], rooms[child].grown(lanes * STEP), rooms[child].top < inner[child].top
            )
        centres = place_siblings(blocks, ties, chart.first(parent) or children[0])
    rects = {
        n: inner[n].shifted(*centres[child]) for child in children for n in chart.family(child)
    }
    if parent != CHART:
        rects[parent] = enclose(chart, parent, {each: rects[each] for each in children}, measures)
    return rects


def _in_rows(regions: Mapping[str, Rect]) -> dict[str, Point]:
    """Regions stand in their order, in rows of whatever length gives the best shape."""

    def wrapped(count: int) -> dict[str, Rect]:
        rects, left, top, bottom = {}, 0.0, 0.0, 0.0
        for index, (name, region) in enumerate(regions.items()):
            if index and index % count == 0:
                left, top = 0.0, bottom + _REGION_GAP
            rects[name] = region.shifted(snapped(left - region.left), snapped(top - region.top))
            left, bottom = rects[name].right + _REGION_GAP, max(bottom, rects[name].bottom)
        return rects

    def bulk(rects: dict[str, Rect]) -> float:
        width, height = around(rects.values()).size
        return max(width / SHAPE, height) + math.sqrt(width * height)

    best = min(map(wrapped, range(min(len(regions), _MOST_IN_A_ROW), 0, -1)), key=bulk)
    return {n: (best[n].left - at.left, best[n].top - at.top) for n, at in regions.items()}


def _ties(
    chart: Chart, parent: str, inner: Mapping[str, Rect], measures: Measures
) -> dict[str, list[Tie]]:
    bundles: dict[tuple[str, str], list[Span]] = {}
    for span in chart.spans.get(parent, ()):
        if span.one != span.other and parent not in (span.one, span.other):
            bundles.setdefault((min(span[:2]), max(span[:2])), []).append(span)
    ties: dict[str, list[Tie]] = {name: [] for name in chart.children(parent)}
    for spans in bundles.values():
        one, other, key, target = spans[0]
        sizes = [measures.labels.get(span.arrow, (0, 0)) for span in spans]
        width, height = (max(size[axis] for size in sizes) for axis in (0, 1))
        more = min(len(spans) - 1, 6) // 2
        gaps = max(70, width * (1 + more) + 60), max(60, (height + STEP) * (1 + more) + 50)
        labels = (2 * width + 30 if len(spans) > 1 else width) + STEP, height
        ties[one].append(Tie(other, len(spans), inner[key.state], inner[target], gaps, labels))
        ties[other].append(Tie(one, len(spans), inner[target], inner[key.state], gaps, labels))
    return ties


def _socket_at(
    chart: Chart, rects: Mapping[str, Rect], courses: Mapping[Hashable, Course], end: End
) -> Point:
    rect = rects[end.node]
    for index, row in enumerate(chart.states[end.node].rows):
        if end.path[: len(row.path)] == row.path:
            rect = rect._replace(top=rect.top + row_top(index))
            return rect[2 * end.is_output], rect.top + ROW / 2
    number = end.path[1] if end.path[2:] else 0
    course = (
        courses.get(ArrowId(end.node, TRANSITIONS, number))
        if end.path and isinstance(number, int)
        else None
    )
    rect = (course and course.label) or rect
    return rect[2 * end.is_output], rect.centre[1]
