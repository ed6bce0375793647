"""Puts groups of ordinary nodes round a chart or a tree that is laid out already."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from statistics import fmean

import networkx as nx
import numpy as np

from ..editors.statechart.geometry import Point, Rect, around, as_array, meeting
from ..editors.statechart.siblings import SHAPE
from .model import End, Link

Arrange = Callable[[list[str]], dict[str, Point]]
CLEAR = 60
_NODE_GAP, _BACKWARD = 50, 2.0
_BULK = 1.6  # the worth of a picture that fits a screen, against that of a short wire
_CONTROL, _OUTPUT = 18, 50  # how far down a node its control input and its first output are
_NEAREST = 40  # the lines, along each axis, on which a group is tried


def surround(
    rects: Mapping[str, Rect],
    taken: Iterable[Rect],
    sizes: Mapping[str, Point],
    wires: Sequence[Link],
    arrange: Arrange,
    sockets: Mapping[End, Point],
) -> dict[str, Point]:
    """The corner of every box. Each group goes as near as it can to what it is wired to.

    `arrange` lays out one group. `sockets` are those of the `rects` whose places are known.
    """
    placed, taken = dict(rects), list(taken)
    whole = around(taken)

    def wanted(inner: Mapping[str, Point], own: list[Link]) -> tuple[int, float, float]:
        """How soon a group is placed, and the y and x at which its wires would be shortest."""
        led, feeding = [], []
        for source, target in ((wire.source, wire.target) for wire in own):
            if (rect := placed.get(source.node)) and (at := inner.get(target.node)):
                x, y = sockets.get(source, (rect.right, rect.top + _OUTPUT))
                led.append((y - _CONTROL - at[1], x + CLEAR - at[0]))
            elif (rect := placed.get(target.node)) and (at := inner.get(source.node)):
                x, y = sockets.get(target, (rect.left, rect.centre[1]))
                feeding.append((y - _OUTPUT - at[1], x - CLEAR - at[0] - sizes[source.node][0]))
        if not (led or feeding):
            return 2, whole.top + CLEAR, whole.left - max(sizes[name][0] for name in inner)
        ys, xs = zip(*(led or feeding), strict=True)
        return (0, fmean(ys), max(xs)) if led else (1, fmean(ys), min(xs))

    groups = [
        (
            arrange(sorted(names)),
            [w for w in wires if (w.source.node in names) != (w.target.node in names)],
        )
        for names in _groups(sizes.keys() - rects.keys(), wires)
    ]
    for inner, own in sorted(groups, key=lambda group: wanted(*group)):
        _, y, x = wanted(inner, own)
        boxes = {name: Rect.at(at, sizes[name]) for name, at in inner.items()}
        area = around(boxes.values())
        is_led = any(wire.source.node in rects for wire in own)
        spot = _nearest_clear((x, y), area.size, taken, 1 if is_led else -1)
        taken.append(Rect.at(spot, area.size).grown(_NODE_GAP))
        dx, dy = round(spot[0] - area.left), round(spot[1] - area.top)
        placed |= {name: box.shifted(dx, dy) for name, box in boxes.items()}
    return {name: rect.corner for name, rect in placed.items()}


def _groups(names: Collection[str], wires: Sequence[Link]) -> list[set[str]]:
    """Actions that follow each other, with what feeds them alone. The rest is grouped as wired."""
    control, readers = nx.Graph(), {name: set[str]() for name in sorted(names)}
    for source, target in ((wire.source, wire.target) for wire in wires):
        ends = [end.node for end in (source, target) if end.node in readers]
        if source.role == "control":
            nx.add_path(control, ends)
        elif source.node in readers:
            readers[source.node].add(target.node)
    groups = list(nx.connected_components(control))
    for group in groups:
        while own := [n for n, to in readers.items() if n not in control and to and to <= group]:
            group.update(own)
            control.add_nodes_from(own)
    rest = nx.Graph()
    rest.add_nodes_from(name for name in readers if name not in control)
    rest.add_edges_from([(a, b) for a in rest for b in readers[a] if b in rest])
    return [*groups, *nx.connected_components(rest)]


def _nearest_clear(wanted: Point, size: Point, taken: list[Rect], way: int) -> Point:
    """`way` is the side on which a spot needs no wire to double back."""
    rects, lines = as_array(taken), []
    for axis in (0, 1):
        edges = np.unique([wanted[axis], *rects[:, axis + 2], *(rects[:, axis] - size[axis])])
        nearest = edges[np.argsort(abs(edges - wanted[axis]), kind="stable")[:_NEAREST]]
        lines.append(np.append(nearest, edges[[0, -1]]))
    spots = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
    spots = spots[~meeting(np.hstack([spots + 0.01, spots + size - 0.01]), rects).any(1)]
    whole = around(taken)
    width, height = (np.maximum(spots + size, whole[2:]) - np.minimum(spots, whole[:2])).T
    costs = np.hypot(*(spots - wanted).T) + _BULK * np.maximum(width / SHAPE, height)
    costs += _BACKWARD * np.clip(way * (wanted[0] - spots[:, 0]) - CLEAR / 2, 0, None)
    x, y = spots[np.argmin(costs)].tolist()
    return x, y
