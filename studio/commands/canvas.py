"""Editing a graph, and moving about it."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..editing import arranging, clipboard, ordering, states
from ..graph_editor import GraphEditor
from .command import Command, on_graph

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    return [*_history(window), *_edit(window), *_node(window), *_view(window)]


def _history(window: "StudioWindow") -> list[Command]:
    """Of whatever is in front: graph, script or map, the table in a graph's tool, or the assets."""
    tabs, tools = window.tabs, window.tools

    def beside() -> Any:
        return window.scenes.history or tools.history or window.clips.history

    def file() -> Any:
        return window.assets.history_in_use or (
            tabs.map_editor.file if tabs.map_editor else beside()
        )

    def in_front() -> Any:
        if assets := window.assets.history_in_use:
            return assets
        return tabs.script_editor.area if tabs.script_editor else beside() or tabs.front

    def undo() -> None:
        if target := in_front():
            target.undo()

    def redo() -> None:
        if target := in_front():
            target.redo()

    def can_undo() -> object:
        if other := file():
            return other.can_undo
        return tabs.script_editor or (tabs.editor and tabs.editor.document.undo_label)

    def can_redo() -> object:
        if other := file():
            return other.can_redo
        return tabs.script_editor or (tabs.editor and tabs.editor.document.redo_label)

    return [
        Command("Edit", "Undo", undo, ["Ctrl+Z"], can_undo),
        Command("Edit", "Redo", redo, ["Ctrl+Shift+Z", "Ctrl+Y"], can_redo),
    ]


def _edit(window: "StudioWindow") -> list[Command]:
    def select_all(editor: GraphEditor) -> None:
        editor.canvas.select(editor.canvas.mirror.things())

    on_canvas = functools.partial(on_graph, window, "Edit", on_canvas=True)
    return [
        on_canvas("Cut", clipboard.cut, ["Ctrl+X"], clipboard.copied, starts_group=True),
        on_canvas("Copy", clipboard.copy, ["Ctrl+C"], clipboard.copied),
        on_canvas("Paste", clipboard.paste, ["Ctrl+V"]),
        on_canvas("Select All", select_all, ["Ctrl+A"]),
        on_canvas("Add Node…", GraphEditor.open_search, ["Tab", "Shift+A"], starts_group=True),
        on_canvas("Add Note", arranging.add_note, ["Shift+N"]),
        on_canvas("Lay Out", arranging.lay_out, ["Ctrl+L"]),
    ]


def _node(window: "StudioWindow") -> list[Command]:
    def at_least(count: int) -> Callable[[GraphEditor], bool]:
        return lambda editor: len(arranging.blocks(editor)) >= count

    def align(edge: str, key: str, axis: int, share: float) -> Command:
        return on(f"Align {edge}", lambda e: arranging.align(e, axis, share), [key], at_least(2))

    def distribute(way: str, key: str, axis: int) -> Command:
        return on(f"Distribute {way}", lambda e: arranging.distribute(e, axis), [key], at_least(3))

    def reorder(way: str, key: str, step: int) -> Command:
        def can(editor: GraphEditor) -> object:
            return ordering.place_of(editor, step)

        return on(f"Move {way}", lambda e: ordering.reorder(e, step), [key], can)

    on = functools.partial(on_graph, window, "Node", on_canvas=True)
    return [
        on(
            "Rename",
            lambda _: window.start_renaming(),
            ["F2"],
            lambda e: len(e.selected_nodes()) == 1,
            on_canvas=False,
        ),
        on("Duplicate", clipboard.duplicate, ["Ctrl+D"], clipboard.copied),
        on("Bypass", GraphEditor.toggle_bypass, ["M"], GraphEditor.selected_nodes),
        on("Edit Label", states.edit_selected_label, ["L"], lambda e: e.canvas.selected_transition),
        on("Make Initial", states.make_initial, ["I"], states.selected_state),
        reorder("Earlier", "Ctrl+Up", -1),
        reorder("Later", "Ctrl+Down", 1),
        on(
            "Delete",
            GraphEditor.delete_selection,
            ["Del", "Backspace"],
            lambda e: (
                e.canvas.selected_things() or e.canvas.selected_link() or e.canvas.selected_arrow()
            ),
        ),
        on("Add Frame", arranging.add_frame, ["Ctrl+J"], starts_group=True),
        on("Straighten Wires", arranging.straighten, ["Q"], at_least(2)),
        align("Left", "Shift+Left", 0, 0),
        align("Right", "Shift+Right", 0, 1),
        align("Top", "Shift+Up", 1, 0),
        align("Bottom", "Shift+Down", 1, 1),
        distribute("Across", "Shift+H", 0),
        distribute("Down", "Shift+V", 1),
    ]


def _view(window: "StudioWindow") -> list[Command]:
    on_canvas = functools.partial(on_graph, window, "View", on_canvas=True)
    return [
        on_canvas("Frame All", lambda e: e.canvas.frame_boxes(), ["Home"]),
        on_canvas(
            "Frame Selection", lambda e: e.canvas.frame_boxes(e.canvas.selected_things()), ["F"]
        ),
        on_canvas("Minimap", lambda e: e.canvas.minimap.toggle(), ["Ctrl+M"]),
        on_canvas(
            "Wires to Actions",
            lambda e: e.canvas.mirror.chart.toggle_action_wires(),
            ["W"],
            lambda e: e.diagram.chart.states,
        ),
    ]
