"""Lays a behaviour tree out: a column for each depth, with children in order from the top."""

from collections.abc import Mapping, Sequence

from ..editors.statechart.geometry import Point, Rect, around
from .model import Diagram
from .surrounding import CLEAR, Arrange, surround

_COLUMN_GAP, _ROW_GAP = 60, 18
_INPUTS = 70  # about how far down a node its inputs are


def arrange_tree(
    diagram: Diagram, sizes: Mapping[str, Point], arrange: Arrange
) -> dict[str, Point]:
    """The corner of every box. Whatever is not in the tree stands beside what it is wired to."""
    tree = diagram.tree
    rects, taken, top = {}, [], 0.0
    inner = {child for children in tree.values() for child in children}
    for root in sorted(tree.keys() - inner):
        branch = _tidy(root, tree, sizes)
        area = around(branch.values())
        rects |= {name: rect.shifted(0, top - area.top) for name, rect in branch.items()}
        top += area.size[1] + CLEAR
    for name, rect in rects.items():
        taken.append(rect.grown(CLEAR / 2))
        for child in tree.get(name, ()):  # the way that its wire takes
            taken.append(Rect.between((rect.right, rect.top), rects[child].corner))
    ends = (link.target for link in diagram.links if link.target.node in rects)
    inputs = {end: (rects[end.node].left, rects[end.node].top + _INPUTS) for end in ends}
    return surround(rects, taken, sizes, diagram.links, arrange, inputs)


def _tidy(
    root: str, tree: Mapping[str, Sequence[str]], sizes: Mapping[str, Point]
) -> dict[str, Rect]:
    """Each parent is level with the middle of its children, and branches pack as close as fits."""

    def branch(name: str) -> list[dict[str, float]]:
        """The top of each node, depth by depth, from the top of this one."""
        levels: list[dict[str, float]] = []
        for child in tree.get(name, ()):
            own = branch(child)
            shift = max(
                (
                    max(y + sizes[n][1] for n, y in above.items()) + _ROW_GAP - min(below.values())
                    for above, below in zip(levels, own, strict=False)
                ),
                default=0,
            )
            levels += [{} for _ in own[len(levels) :]]
            for level, more in zip(levels, own, strict=False):
                level.update({each: y + shift for each, y in more.items()})
        middle = max(levels[0].values()) // 2 if levels else 0
        return [{name: 0}, *({n: y - middle for n, y in level.items()} for level in levels)]

    rects, left = {}, 0.0
    for level in branch(root):
        rects |= {name: Rect.at((left, top), sizes[name]) for name, top in level.items()}
        left += max(sizes[name][0] for name in level) + _COLUMN_GAP
    return rects
