"""Where the boxes are: a parent grows round its children, and pushes its neighbours aside."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from .geometry import STEP, Point, Rect, around, midway, snapped
from .model import CHART, ArrowId, Chart, mark_of

PADDING, GAP = 30, 30
MARK, MARK_ROOM = 12, 40  # an initial mark's size, and its distance from its state
TITLE, ROW = 30, 18  # the heights of a state's name, and of each row under it
LOOP = 30  # how far a self-loop stands out


class Measures(NamedTuple):
    """The room that text takes. A parent's size is that of its header."""

    boxes: Mapping[str, Point]
    labels: Mapping[ArrowId, Point]


def row_top(index: int) -> float:
    """How far down its state a row starts."""
    return TITLE + 3 + index * ROW


def nest(
    chart: Chart,
    positions: Mapping[str, Point],
    measures: Measures,
    held: Mapping[str, Rect] | None = None,
) -> dict[str, Rect]:
    """Every box and initial mark. A parent takes a `held` child to be where that says."""
    rects = {name: Rect.at(positions[name], size) for name, size in measures.boxes.items()}
    for name in (*reversed(list(chart.states)), CHART):
        if children := {child: rects[child] for child in chart.children(name)}:
            if mark := _mark(chart, name, children):
                rects[mark_of(name)] = mark
            if name != CHART:
                children = {each: (held or {}).get(each, at) for each, at in children.items()}
                rects[name] = enclose(chart, name, children, measures)
    return rects


def enclose(chart: Chart, parent: str, children: Mapping[str, Rect], measures: Measures) -> Rect:
    """A parent's box, with room for the arrows and labels among its children."""
    inside = contents(chart, parent, children, measures)
    padding = PADDING + STEP * min(2, len(chart.spans.get(parent, ())) // 5)
    if chart.states[parent].shape == "parallel" and parent not in chart.spans:
        padding = 20
    left, top, right, bottom = inside.grown(padding)
    width, header = measures.boxes[parent]
    right = max(right, left + width + STEP)
    return Rect(*map(snapped, (left, top - header, right, bottom)))


def contents(chart: Chart, parent: str, children: Mapping[str, Rect], measures: Measures) -> Rect:
    """The area that some children take, with their mark, loops and labels."""
    rects = list(halos(chart, parent, children, measures).values())
    spans = [(a, b, key) for a, b, key, _ in chart.spans.get(parent, ()) if parent not in (a, b)]
    counts = Counter(frozenset((a, b)) for a, b, _ in spans)
    for a, b, key in spans:
        if a != b and key in measures.labels:
            (width, height), one, other = measures.labels[key], children[a], children[b]
            is_stacked = one.left < other.right and other.left < one.right
            if counts[frozenset((a, b))] > 1:  # the labels of a pair stand on either side
                width, height = (2 * width + 30, height) if is_stacked else (width, 2 * height + 20)
            rects.append(Rect.about(midway(one, other), (width, height)).grown(-PADDING / 2))
    if mark := _mark(chart, parent, children):
        rects.append(mark.shifted(STEP, 0))
    return around(rects)


def halos(
    chart: Chart, parent: str, children: Mapping[str, Rect], measures: Measures
) -> dict[str, Rect]:
    """Each child with the room for its self-loops, and for arrows to and from its parent."""
    rooms, loops = dict(children), Counter[str]()
    for a, b, key, _ in chart.spans.get(parent, ()):
        if (a == b or parent in (a, b)) and (child := b if a == parent else a) in children:
            width, height = measures.labels.get(key, (0, 0))
            room, x = rooms[child], children[child].centre[0]
            below = Rect(x, room.bottom, x, math.inf)
            is_above = loops[child] % 2 == 0 if a == b else any(map(below.meets, children.values()))
            loops[child] += a == b
            reach = height + (LOOP - STEP if a == b else 2 * STEP)
            y = room.top - reach if is_above else room.bottom + reach
            rooms[child] = around([room, Rect(x - width / 2, y, x + width / 2, y)])
    return rooms


def _mark(chart: Chart, parent: str, children: Mapping[str, Rect]) -> Rect | None:
    """To the left of the first state, or else where no sibling or straight arrow is."""
    if (first := chart.first(parent)) is None:
        return None
    rect = children[first]
    x, y = (
        snapped(rect.left + min(rect.size[0] / 2, 30)),
        snapped(min(rect.centre[1], rect.top + 24)),
    )
    spots = (rect.left - MARK_ROOM, y), (x, rect.top - MARK_ROOM), (x, rect.bottom + MARK_ROOM)
    marks = [Rect.about(spot, (MARK, MARK)) for spot in spots]
    ends = (span[:2] for span in chart.spans.get(parent, ()) if first in span[:2])
    tied = {name for pair in ends for name in pair} - {first, parent}
    ways = (Rect.between(rect.centre, midway(rect, children[name])) for name in tied)
    taken = [*children.values(), *(way.grown(STEP) for way in ways if min(way.size) < 2 * STEP)]
    clear = (mark for mark in marks if not any(map(mark.grown(MARK).meets, taken)))
    return next(clear, marks[0])


def pushed_aside(
    chart: Chart,
    positions: Mapping[str, Point],
    measures: Measures,
    kept: Collection[str],
    before: Mapping[str, Rect],
) -> dict[str, Point]:
    """New places for what some states, or the parents round them, have come to overlap.

    A node that lay in a state `before` was put there on purpose, and stays.
    """
    places = dict(positions)
    firm = {each for name in kept for each in chart.lineage(name)}
    parents = {chart.states[name].parent for name in firm}
    nodes = [name for name in measures.boxes if name not in chart.states]
    for parent in sorted(parents, key=lambda name: (-len(chart.lineage(name)), name)):
        rects = nest(chart, places, measures)
        level = [*chart.children(parent), *(nodes if parent == CHART else ())]
        pushers = [name for name in level if name in firm]
        settled = list(pushers)
        for pusher in pushers:  # it grows as it goes
            for name in level:
                if name in settled or not rects[pusher].grown(GAP / 2).meets(rects[name]):
                    continue
                was_there = {name, pusher} <= before.keys() and before[pusher].meets(before[name])
                if name in nodes and was_there:
                    continue
                dx, dy = _way_out(rects[name], [rects[each] for each in settled], rects[pusher])
                rects[name] = rects[name].shifted(dx, dy)
                for each in chart.family(name) if name in chart.states else [name]:
                    places[each] = places[each][0] + dx, places[each][1] + dy
                settled.append(name)
                pushers.append(name)
    rects = nest(chart, places, measures)
    return {name: rects[name].corner for name in places if rects[name].corner != positions[name]}


def _way_out(rect: Rect, settled: list[Rect], pusher: Rect) -> Point:
    """The shortest move that leaves a rectangle clear of some others."""
    moves = [
        move
        for room in (pusher.grown(2 * GAP), around(settled).grown(2 * GAP))
        for move in (
            (snapped(room.right - rect.left), 0),
            (snapped(room.left - rect.right), 0),
            (0, snapped(room.bottom - rect.top)),
            (0, snapped(room.top - rect.bottom)),
        )
    ]
    clear = [m for m in moves if not any(rect.shifted(*m).meets(each) for each in settled)]
    return min(clear, key=lambda move: abs(move[0]) + abs(move[1]))
