"""Editing a graph, and moving about it."""

import functools
from typing import TYPE_CHECKING

from ..graph_editor import GraphEditor
from .command import Command, on_graph

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    return [*_edit(window), *_view(window)]


def _edit(window: "StudioWindow") -> list[Command]:
    def selection(editor: GraphEditor) -> list[str]:
        return [name for name in editor.canvas.selection() if name in editor.document.graph.nodes]

    def select_all(editor: GraphEditor) -> None:
        editor.canvas.select(editor.diagram.boxes)

    on = functools.partial(on_graph, window, "Edit")
    on_canvas = functools.partial(on, on_canvas=True)
    return [
        on("Undo", GraphEditor.undo, ["Ctrl+Z"], lambda e: e.document.undo_label),
        on("Redo", GraphEditor.redo, ["Ctrl+Shift+Z", "Ctrl+Y"], lambda e: e.document.redo_label),
        on_canvas("Add Node…", GraphEditor.open_search, ["Tab", "Shift+A"], starts_group=True),
        on("Rename", lambda _: window.start_renaming(), ["F2"], lambda e: len(selection(e)) == 1),
        on_canvas("Delete", GraphEditor.delete_selection, ["Del", "Backspace"], selection),
        on_canvas("Select All", select_all, ["Ctrl+A"]),
    ]


def _view(window: "StudioWindow") -> list[Command]:
    on_canvas = functools.partial(on_graph, window, "View", on_canvas=True)
    return [
        on_canvas("Frame All", lambda e: e.canvas.frame_boxes(), ["Home"]),
        on_canvas("Frame Selection", lambda e: e.canvas.frame_boxes(e.canvas.selection()), ["F"]),
    ]
