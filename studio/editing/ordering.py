"""Moves a transition up or down in priority, or a node among its parent's children."""

from typing import TYPE_CHECKING

from ...graphs.diagnostics import Location
from ...graphs.fragments import with_descendants
from ..diagram.changes import Changes
from ..editors.statechart.model import TRANSITIONS, ArrowId

if TYPE_CHECKING:
    from ..graph_editor import GraphEditor


def place_of(editor: "GraphEditor", step: int) -> Location | None:
    """Where the selection is in its list, if it can go a step along that."""
    graph, names = editor.document.graph, editor.selected_nodes()
    if arrow := editor.canvas.selected_arrow():
        if len(arrow.path) != 2 or arrow.id.state not in graph.nodes:
            return None
        holder, key, index = arrow.id.state, TRANSITIONS, arrow.id.number
        count = len(graph.nodes[holder].keys.get(key, ()))
    elif len(names) == 1 and (holder := graph.parents.get(names[0])):
        children = graph.nodes[holder].children
        key, index, count = "children", children.index(names[0]), len(children)
    else:
        return None
    return ("nodes", holder, key, index) if 0 <= index + step < count else None


def reorder(editor: "GraphEditor", step: int) -> None:
    """Swaps the selection with the one before or after. In a tree their branches swap places."""
    if (place := place_of(editor, step)) is None:
        return
    holder, key, index = str(place[1]), str(place[2]), int(place[3])
    first = min(index, index + step)
    node = editor.document.graph.nodes[holder]
    lists = {key: node.children if key == "children" else node.keys[key]}
    if node.type == "behavior.random" and isinstance(node.keys.get("weights"), list):
        lists["weights"] = node.keys["weights"]  # one for each child
    pairs = {name: items[first : first + 2] for name, items in lists.items()}

    def change(changes: Changes) -> None:
        for name, pair in pairs.items():
            for at, item in enumerate(reversed(pair), first):
                changes.edit.set((*node.location, name, at), item)
        if key == "children" and holder in editor.diagram.tree:
            _swap_branches(editor, changes, pairs[key])

    if editor.apply("Reorder", change) and key == TRANSITIONS:
        editor.canvas.select_arrow(ArrowId(holder, TRANSITIONS, index + step))


def _swap_branches(editor: "GraphEditor", changes: Changes, pair: tuple[str, ...]) -> None:
    mirror, graph = editor.canvas.mirror, editor.document.graph
    if not mirror.boxes.keys() >= set(pair):
        return
    upper, lower = (with_descendants(graph, [name]) for name in pair)
    tops = [min(mirror.rects[name].top() for name in each) for each in (upper, lower)]
    bottoms = [max(mirror.rects[name].bottom() for name in each) for each in (upper, lower)]
    if tops[0] < tops[1]:
        shifts = dict.fromkeys(upper, bottoms[1] - bottoms[0])
        shifts |= dict.fromkeys(lower, tops[0] - tops[1])
        at = mirror.positions
        changes.move({name: (at[name][0], at[name][1] + dy) for name, dy in shifts.items()})
