"""Copies, cuts, pastes and duplicates nodes, as TOML text."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from ...graphs.fragments import copy_nodes, paste_nodes, read_fragment, with_descendants
from ..diagram.changes import Changes
from ..diagram.model import Point
from ..editors.statechart.model import CHART, SHAPES
from ..editors.statechart.moving_by_clipboard import Cut
from . import states

if TYPE_CHECKING:
    from ..graph_editor import GraphEditor

_STEP = 30  # so that a copy doesn't hide what it was made from


def copied(editor: "GraphEditor") -> list[str]:
    """What copying takes: the selection, all that its frames hold, and their descendants."""
    if editor.canvas.selected_arrow():  # its state is selected only for the inspector
        return []
    graph = editor.document.graph
    things = editor.canvas.mirror.with_contents(editor.canvas.selected_things())
    names = [t for t in things if isinstance(t, str) and (t in graph.nodes or t in graph.panels)]
    return sorted(with_descendants(graph, names))


def copy(editor: "GraphEditor") -> None:
    """Puts the selection on the clipboard."""
    QGuiApplication.clipboard().setText(_text(editor))


def cut(editor: "GraphEditor") -> None:
    """Copies the selection, and removes all that was copied."""
    copy(editor)
    names, before = copied(editor), editor.document.graph
    has_states = not editor.diagram.chart.states.keys().isdisjoint(names)
    editor.remove("Cut", names)
    text = QGuiApplication.clipboard().text()
    editor.last_cut = Cut(text, before, editor.document.graph) if has_states else None


def paste(editor: "GraphEditor") -> None:
    """Adds the clipboard's nodes at the mouse. States that were cut here get their arrows back."""
    at = editor.canvas.mapToScene(editor.canvas.pointer())
    text = QGuiApplication.clipboard().text()

    def change(changes: Changes) -> None:
        names, fragment = _paste(editor, changes, text, (at.x(), at.y())), read_fragment(text)
        outer = [name for name in names if name not in fragment.parents]
        if new := [names[name] for name in outer if fragment.nodes[name].type in SHAPES]:
            states.settle(editor, changes, new, (at.x(), at.y()))
        last = editor.last_cut
        if last and last.text == text and all(old == new for old, new in names.items()):
            lost = ", ".join(last.mend(changes.edit, editor.document.graph))
            editor.say(f"Put back what led here{f', except in {lost}' if lost else ''}.")

    editor.apply_and_select("Paste", change)


def duplicate(editor: "GraphEditor") -> None:
    """The copies read what the originals read, and have the same parents."""
    names, parents = copied(editor), editor.document.graph.parents
    corners = [editor.canvas.mirror.item(name).pos() for name in names]
    corner = min(at.x() for at in corners) + _STEP, min(at.y() for at in corners) + _STEP
    chart, rects = editor.diagram.chart, editor.canvas.mirror.chart.rects
    if bottoms := [rects[name].bottom for name in names if name in chart.states]:
        corner = corner[0] - _STEP, max(bottoms) + 2 * _STEP  # or it would seem to be inside

    def change(changes: Changes) -> None:
        copies = _paste(editor, changes, _text(editor, keep_sources=True), corner)
        for name, new in copies.items():
            if name in parents and parents[name] not in names:
                changes.edit.append(("nodes", parents[name], "children"), new)
            elif name in chart.children(CHART):
                changes.chart.adopt(CHART, [new])
        if bottoms:
            states.make_room(editor, changes, copies.values())

    editor.apply_and_select("Duplicate", change)


def _text(editor: "GraphEditor", *, keep_sources: bool = False) -> str:
    graph, positions = editor.document.graph, editor.canvas.mirror.positions
    return copy_nodes(graph, copied(editor), keep_sources=keep_sources, positions=positions)


def _paste(editor: "GraphEditor", changes: Changes, text: str, corner: Point) -> dict[str, str]:
    taken = set(editor.canvas.mirror.positions.values())
    while (round(corner[0]), round(corner[1])) in taken:
        corner = corner[0] + _STEP, corner[1] + _STEP
    changes.move({})
    return paste_nodes(changes.edit, read_fragment(text), corner)
