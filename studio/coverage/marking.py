"""Finds on the canvas what a miss is about."""

from ...compiler.coverage.results import GraphCoverage, Item
from ...compiler.coverage.targets import transition_text
from ...graphs.model import items_of
from .. import theme
from ..canvas.marks import Mark, Marked
from ..editors.statechart.model import TRANSITIONS, ArrowId
from ..graph_editor import GraphEditor

LAYER = "coverage"
MISSED_COLOR = "#ff8f4d"
_VERBS = {"state": "entered", "transition": "fired", "rule": "fired", "action": "ran"}


def marks_of(editor: GraphEditor, graph: GraphCoverage) -> dict[Marked, Mark]:
    """What only follows from another miss is dashed, and has no badge."""
    marks: dict[Marked, Mark] = {}
    for item in sorted(graph.items, key=lambda each: each.behind is None):
        if item.status != "reached":
            for number, thing in enumerate(things_of(editor, item)):
                marks[thing] = _joined(marks.get(thing), _mark(item, has_badge=not number))
    return marks


def things_of(editor: GraphEditor, item: Item) -> list[Marked]:
    """Nothing, if an edit has taken it away. A typed rule is its key, which no box has."""
    if (node := editor.document.graph.nodes.get(item.node)) is None:
        return []
    if isinstance(item.part, int):
        tables = [table for _, table in items_of(node.keys.get(TRANSITIONS), ())]
        texts = [isinstance(each, dict) and transition_text(node.name, each) for each in tables]
        numbers = [number for number, text in enumerate(texts) if text == item.text]
        chosen = [item.part] if item.part in numbers else numbers[:1]
        return [ArrowId(node.name, TRANSITIONS, number) for number in chosen]
    if item.part is None:
        return [node.name]
    if item.sort == "rule":
        return [item.part, node.name]
    leaving = [each for each in editor.diagram.links if each.source.node == node.name]
    links: list[Marked] = [
        each
        for each in leaving
        if each.source.role == "control"
        if item.part == (each.target.node if item.sort == "transition" else each.source.path[0])
    ]
    return links or [node.name]


def _mark(item: Item, *, has_badge: bool) -> Mark:
    if item.status == "unmeasured":
        return Mark(theme.DIM, "not measured", is_outlined=False)
    if item.sort == "rule" and not has_badge:
        return Mark(MISSED_COLOR, "a rule never fired")
    if item.behind is not None:
        return Mark(MISSED_COLOR, is_dashed=True)
    badge = "left out" if item.never else f"never {_VERBS.get(item.sort, item.part)}"
    return Mark(MISSED_COLOR, badge * has_badge)


def _joined(first: Mark | None, second: Mark) -> Mark:
    """A switch may have several exits that were never taken."""
    if first is None or not first.badge or second.badge in first.badge.split(", "):
        return first if first and first.badge else second
    return Mark(second.color, f"{first.badge}, {second.badge}")
