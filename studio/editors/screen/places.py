"""Where a screen's widgets are, as its process has laid them out, and what is at a point."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ....graphs import GraphFile
from ....graphs.fragments import with_descendants

Point = tuple[float, float]
Edges = tuple[float, float, float, float]  # left, top, right and bottom, in units
SIDES = "left", "top", "right", "bottom"


class Place(NamedTuple):
    """One widget that shows, or all the rows of a component."""

    edges: Edges
    content: Edges
    clip: Edges
    direction: str = "column"
    is_absolute: bool = False
    floats: bool = False  # it places itself, as a dialog does
    holds: bool = False  # a drop on it goes inside
    is_padded: bool = False  # it is empty, and is shown larger than it is
    insets: Sequence[float | str | None] = (None,) * 4  # as a file would write them
    natural: Sequence[float] = (0,) * 4  # the insets that would leave it where it is
    is_centred: Sequence[bool] = (False, False)  # so it grows both ways
    grows: Sequence[bool] = (False, False)
    is_sized: Sequence[bool] = (False, False)
    margin: Sequence[float | str] = (0,) * 4  # top, right, bottom and left, as a file has them

    @property
    def axis(self) -> int:
        """The one that its children run along."""
        return 0 if self.direction.startswith("row") else 1

    def size(self, axis: int) -> float:
        """Its width, or its height."""
        return self.edges[axis + 2] - self.edges[axis]


class Slot(NamedTuple):
    """A place among a widget's children, and the line that marks it."""

    parent: str
    before: str = ""  # or else it is the last
    line: Edges | None = None


class Places:
    """The places, back to front, with the file's tree. Either may be ahead of the other."""

    def __init__(self, graph: GraphFile, told: Mapping[str, Sequence[Any]]) -> None:
        self.graph = graph
        self.of = {name: Place(*each) for name, each in told.items() if name in graph.nodes}

    def under(self, at: Point) -> list[str]:
        """The widgets at a point, from the front."""
        places = reversed(self.of.items())
        return [name for name, p in places if is_in(p.edges, at) and is_in(p.clip, at)]

    def within(self, edges: Edges) -> list[str]:
        """The outermost widgets that lie wholly inside a rectangle."""
        found = [
            name
            for name, place in self.of.items()
            if is_in(edges, place.edges[:2]) and is_in(edges, place.edges[2:])
        ]
        return outermost(self.graph, found)

    def slot_at(self, at: Point, rim: float, moving: Collection[str] = ()) -> Slot | None:
        """Where a drop goes. Within `rim` of a box's ends, that is beside the box."""
        barred = with_descendants(self.graph, moving)
        holders = [name for name in self.under(at) if self.of[name].holds and name not in barred]
        if not holders:
            root = next(iter(self.of), None)
            if root is None or root in barred or not self.of[root].holds:
                return None
            holders = [root]
        name = holders[0]
        place, parent = self.of[name], self.graph.parents.get(name, "")
        if parent in self.of and not place.is_absolute:
            axis = self.of[parent].axis
            depth = min(at[axis] - place.edges[axis], place.edges[axis + 2] - at[axis])
            name = parent if depth < min(rim, place.size(axis) / 4) else name
        return self._slot_in(name, at, barred)

    def flowing(self, parent: str) -> list[str]:
        """Those of its children that take room."""
        shown = (each for each in self.graph.children_of(parent) if each in self.of)
        return [each for each in shown if not self.of[each].is_absolute]

    def _slot_in(self, parent: str, at: Point, barred: Collection[str]) -> Slot:
        holder, flow = self.of[parent], self.flowing(parent)
        if not flow:
            return Slot(parent)
        near = min(flow, key=lambda name: _distance(self.of[name].edges, at))
        axis, edges = holder.axis, self.of[near].edges
        is_beyond = at[axis] > (edges[axis] + edges[axis + 2]) / 2
        is_after = is_beyond != holder.direction.endswith("reverse")
        along, way = edges[axis + 2 * is_beyond], 1 if is_beyond else -1
        index = flow.index(near) + (1 if is_after else -1)
        has_neighbour, side = 0 <= index < len(flow), axis + 2 * (not is_beyond)
        facing = self.of[flow[index]].edges[side] if has_neighbour else along
        along = (along + facing) / 2 if (facing - along) * way > 0 else along + 3 * way
        line = list(edges)
        line[axis] = line[axis + 2] = along
        siblings = self.graph.children_of(parent)
        later = siblings[siblings.index(near) + is_after :]
        before = next((each for each in later if each not in barred), "")
        return Slot(parent, before, (line[0], line[1], line[2], line[3]))


def is_box(type_name: str, classes: Collection[str]) -> bool:
    """A button or a bar may have children, but a drop on an empty one is meant beside it."""
    is_leaf = type_name in ("ui.button", "ui.bar", "ui.image", "ui.viewport", "ui.video")
    return not is_leaf and {"spacer", "divider"}.isdisjoint(classes)


def is_in(edges: Sequence[float], at: Sequence[float]) -> bool:
    """Whether a point is inside, or on an edge."""
    return edges[0] <= at[0] <= edges[2] and edges[1] <= at[1] <= edges[3]


def ancestors(graph: GraphFile, name: str) -> Iterator[str]:
    """From its parent to the root."""
    while name := graph.parents.get(name, ""):
        yield name


def outermost(graph: GraphFile, names: Collection[str]) -> list[str]:
    """Those that are inside none of the others, in the tree's order."""

    def position(name: str) -> list[int]:
        line = [name, *ancestors(graph, name)][-2::-1]
        return [graph.children_of(graph.parents[each]).index(each) for each in line]

    chosen = set(names)
    return sorted((n for n in chosen if chosen.isdisjoint(ancestors(graph, n))), key=position)


def _distance(edges: Edges, at: Point) -> float:
    return math.hypot(*(max(edges[i] - at[i], 0, at[i] - edges[i + 2]) for i in (0, 1)))
