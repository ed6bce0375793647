"""Lays a chart out from the inside: each parent's children, then the nodes round it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

import networkx as nx
import numpy as np

from ...diagram.model import End, Link
from .geometry import STEP, Point, Rect, around, as_array, meeting, midway, snapped
from .model import CHART, TRANSITIONS, ArrowId, Chart, Span
from .nesting import GAP, MARK_ROOM, ROW, Measures, enclose, halos, row_top
from .siblings import SHAPE, Block, Tie, place_siblings

Arrange = Callable[[list[str]], dict[str, Point]]
_CONTROL, _OUTPUT = 18, 50  # how far down a node its control input and its first output are
_MOST_IN_A_ROW = 40
_NODE_GAP, _CHART_GAP, _REGION_GAP = 24, 50, 20
_NEAREST = 24  # the lines, along each axis, on which a group of nodes is tried


def arrange_chart(
    chart: Chart, measures: Measures, wires: Sequence[Link], arrange: Arrange
) -> dict[str, Point]:
    """The corner of every box. `arrange` lays out a group of ordinary nodes."""
    rects = _inside(chart, CHART, measures)
    places = {name: rect.corner for name, rect in rects.items()}
    taken = [room.grown(_CHART_GAP) for room in _outer_rooms(chart, rects, measures)]
    flow = nx.Graph()
    flow.add_nodes_from(sorted(measures.boxes.keys() - chart.states.keys()))
    ends = ((wire.source.node, wire.target.node) for wire in wires)
    flow.add_edges_from([(a, b) for a, b in ends if a in flow and b in flow])
    groups = []
    for names in nx.connected_components(flow):
        inner = arrange(sorted(names))
        area = around(Rect.at(at, measures.boxes[name]) for name, at in inner.items())
        wanted = _wanted(chart, inner, wires, rects, measures)
        groups.append((wanted is None, wanted or (0, 0), min(names), inner, area))
    whole = around(taken)
    for is_loose, wanted, _, inner, area in sorted(groups, key=lambda g: (g[0], g[1][::-1], g[2])):
        wanted = (whole.left - area.size[0], whole.top + _CHART_GAP) if is_loose else wanted
        spot = _nearest_clear(wanted, area.size, taken)
        taken.append(Rect.at(spot, area.size).grown(_NODE_GAP))
        dx, dy = spot[0] - area.left, spot[1] - area.top
        places |= {name: (round(x + dx), round(y + dy)) for name, (x, y) in inner.items()}
    return places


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
        blocks = {child: Block(inner[child], rooms[child]) for child in children}
        ties = _ties(chart, parent, inner, measures)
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


def _outer_rooms(chart: Chart, rects: Mapping[str, Rect], measures: Measures) -> Iterable[Rect]:
    """The outer states, and the ways between them that their arrows and labels need."""
    outer = {name: rects[name] for name in chart.children(CHART)}
    yield from halos(chart, CHART, outer, measures).values()
    if first := chart.first(CHART):
        yield outer[first].shifted(-MARK_ROOM / 2, 0)
    for a, b, *_ in chart.spans.get(CHART, ()):
        yield Rect.between(outer[a].centre, outer[b].centre)


def _wanted(
    chart: Chart,
    group: Mapping[str, Point],
    wires: Sequence[Link],
    rects: Mapping[str, Rect],
    measures: Measures,
) -> Point | None:
    """Where a group's corner would be, were its nodes right beside their states."""
    led, feeding = [], []
    for source, target in ((wire.source, wire.target) for wire in wires):
        if source.node in rects and (at := group.get(target.node)):
            x, y = rects[source.node].right + _CHART_GAP, _level(chart, source, rects)
            led.append((x - at[0], y - _CONTROL - at[1]))
        elif target.node in rects and (at := group.get(source.node)):
            x = rects[target.node].left - _CHART_GAP - measures.boxes[source.node][0]
            feeding.append((x - at[0], _level(chart, target, rects) - _OUTPUT - at[1]))
    spots = led or feeding
    return (fmean(x for x, _ in spots), fmean(y for _, y in spots)) if spots else None


def _level(chart: Chart, end: End, rects: Mapping[str, Rect]) -> float:
    """About how high a state's socket is."""
    rect = rects[end.node]
    for index, row in enumerate(chart.states[end.node].rows):
        if end.path[: len(row.path)] == row.path:
            return rect.top + row_top(index) + ROW / 2
    number = end.path[1] if len(end.path) > 2 else 0
    arrow = chart.arrows.get(ArrowId(end.node, TRANSITIONS, int(number))) if end.path else None
    return midway(rect, rects[arrow.targets[0]])[1] if arrow and arrow.targets else rect.centre[1]


def _nearest_clear(wanted: Point, size: Point, taken: list[Rect]) -> Point:
    rects, lines = as_array(taken), []
    for axis in (0, 1):
        edges = np.unique([wanted[axis], *rects[:, axis + 2], *(rects[:, axis] - size[axis])])
        nearest = edges[np.argsort(abs(edges - wanted[axis]), kind="stable")[:_NEAREST]]
        lines.append(np.append(nearest, edges[-1]))
    spots = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
    spots = spots[~meeting(np.hstack([spots + 0.01, spots + size - 0.01]), rects).any(1)]
    x, y = spots[np.argmin(np.hypot(*((spots - wanted) * (1, 1.2)).T))].tolist()
    return x, y
