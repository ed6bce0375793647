"""Puts groups of ordinary nodes round a chart or a tree that is laid out already."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

import networkx as nx
import numpy as np

from ..editors.statechart.geometry import Point, Rect, around, as_array, meeting
from ..editors.statechart.siblings import SHAPE
from .model import End, Link

Arrange = Callable[[list[str]], dict[str, Point]]
CLEAR = 50
_NODE_GAP = 24
_BULK = 1.0  # the worth of a picture that fits a screen, against that of a short wire
_CONTROL, _OUTPUT = 18, 50  # how far down a node its control input and its first output are
_NEAREST = 24  # the lines, along each axis, on which a group is tried


def surround(
    rects: Mapping[str, Rect],
    taken: Iterable[Rect],
    sizes: Mapping[str, Point],
    wires: Sequence[Link],
    arrange: Arrange,
    level: Callable[[End], float],
) -> dict[str, Point]:
    """The corner of every box. Each group goes as near as it can to the `rects` it is wired to.

    `arrange` lays out one group, and `level` says how high a socket of one of the `rects` is.
    """
    places, taken = {name: rect.corner for name, rect in rects.items()}, list(taken)
    flow = nx.Graph()
    flow.add_nodes_from(sorted(sizes.keys() - rects.keys()))
    ends = ((wire.source.node, wire.target.node) for wire in wires)
    flow.add_edges_from([(a, b) for a, b in ends if a in flow and b in flow])
    crossing = [w for w in wires if (w.source.node in rects) != (w.target.node in rects)]
    groups = []
    for names in nx.connected_components(flow):
        inner, led, feeding = arrange(sorted(names)), [], []
        for source, target in ((wire.source, wire.target) for wire in crossing):
            if at := inner.get(target.node):
                led.append(
                    (rects[source.node].right + CLEAR - at[0], level(source) - _CONTROL - at[1])
                )
            elif at := inner.get(source.node):
                x = rects[target.node].left - CLEAR - sizes[source.node][0]
                feeding.append((x - at[0], level(target) - _OUTPUT - at[1]))
        wanted = [fmean(each) for each in zip(*(led or feeding), strict=True)]
        groups.append((not wanted, wanted[::-1], min(names), inner))
    whole = around(taken)
    for is_loose, wanted, _, inner in sorted(groups, key=lambda group: group[:3]):
        area = around(Rect.at(at, sizes[name]) for name, at in inner.items())
        y, x = (whole.top + CLEAR, whole.left - area.size[0]) if is_loose else wanted
        spot = _nearest_clear((x, y), area.size, taken)
        taken.append(Rect.at(spot, area.size).grown(_NODE_GAP))
        dx, dy = spot[0] - area.left, spot[1] - area.top
        places |= {name: (round(x + dx), round(y + dy)) for name, (x, y) in inner.items()}
    return places


def _nearest_clear(wanted: Point, size: Point, taken: list[Rect]) -> Point:
    rects, lines = as_array(taken), []
    for axis in (0, 1):
        edges = np.unique([wanted[axis], *rects[:, axis + 2], *(rects[:, axis] - size[axis])])
        nearest = edges[np.argsort(abs(edges - wanted[axis]), kind="stable")[:_NEAREST]]
        lines.append(np.append(nearest, edges[-1]))
    spots = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
    spots = spots[~meeting(np.hstack([spots + 0.01, spots + size - 0.01]), rects).any(1)]
    whole = around(taken)
    width, height = (np.maximum(spots + size, whole[2:]) - np.minimum(spots, whole[:2])).T
    costs = np.hypot(*(spots - wanted).T) + _BULK * np.maximum(width / SHAPE, height)
    x, y = spots[np.argmin(costs)].tolist()
    return x, y
