"""Renaming across the project, and subgraphs."""

import functools
from typing import TYPE_CHECKING

from ..graph_editor import GraphEditor
from ..refactoring.navigation import graph_behind, trail_of
from ..refactoring.subgraphs import collapsible
from .command import Command, on_graph

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""

    def is_subgraph(editor: GraphEditor) -> bool:
        return len(names := editor.selected_nodes()) == 1 and bool(graph_behind(editor, names[0]))

    def enter(editor: GraphEditor) -> None:
        window.refactoring.enter(editor.selected_nodes()[0])

    def expand(editor: GraphEditor) -> None:
        window.refactoring.subgraphs.expand(editor.selected_nodes()[0])

    edit = functools.partial(on_graph, window, "Edit")
    node = functools.partial(on_graph, window, "Node")
    return [
        edit(
            "Rename Port or Variable…",
            lambda editor: window.refactoring.renames.rename_port(editor),
            [],
            starts_group=True,
        ),
        Command("Edit", "Rename Event…", lambda: window.refactoring.renames.rename_event()),
        Command("Edit", "Rename Motion…", lambda: window.refactoring.renames.rename_motion()),
        Command("Edit", "Rename Input Action…", lambda: window.refactoring.renames.rename_action()),
        Command("Edit", "Rename Style Class…", lambda: window.refactoring.renames.rename_style()),
        edit("Rename Exit…", lambda editor: window.refactoring.renames.rename_exit(editor), []),
        edit(
            "Rename Graph File…",
            lambda editor: window.refactoring.rename_file(editor.document.path),
            [],
        ),
        node(
            "Collapse into Subgraph…",
            lambda editor: window.refactoring.subgraphs.collapse(editor),
            ["Ctrl+G"],
            lambda editor: not editor.page and collapsible(editor),
            starts_group=True,
        ),
        node("Expand Subgraph", expand, ["Ctrl+Alt+G"], is_subgraph),
        node("Enter Subgraph", enter, ["Alt+Down"], is_subgraph),
        node(
            "Leave Subgraph", lambda _: window.refactoring.navigation.leave(), ["Alt+Up"], trail_of
        ),
    ]
