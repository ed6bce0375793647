"""Everything that the menus and the keyboard can do, as one table."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .graph_editor import GraphEditor

if TYPE_CHECKING:
    from .window import StudioWindow


@dataclass(frozen=True)
class Command:
    """One menu item."""

    menu: str
    name: str
    run: Callable[[], object]
    keys: Sequence[str] = ()
    enabled: Callable[[], object] = lambda: True
    on_canvas: bool = False  # its keys work only there, since they mean other things elsewhere
    icon: str = ""  # with one, it is on the toolbar too
    starts_group: bool = False


def commands_of(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    return [*_file(window), *_edit(window), *_view(window), *_game(window)]


def _on_graph(
    window: "StudioWindow",
    menu: str,
    name: str,
    run: Callable[[GraphEditor], object],
    keys: Sequence[str],
    enabled: Callable[[GraphEditor], object] = lambda editor: True,
    *,
    on_canvas: bool = False,
    starts_group: bool = False,
) -> Command:
    """A command on the graph in front."""
    tabs = window.tabs
    return Command(
        menu,
        name,
        lambda: tabs.editor and run(tabs.editor),
        keys,
        lambda: tabs.editor and enabled(tabs.editor),
        on_canvas=on_canvas,
        starts_group=starts_group,
    )


def _file(window: "StudioWindow") -> list[Command]:
    tabs = window.tabs
    return [
        Command("File", "New Project…", window.new_requested.emit, ["Ctrl+Shift+N"]),
        Command("File", "Open…", window.open_requested.emit, ["Ctrl+O"]),
        _on_graph(window, "File", "Save", lambda e: tabs.save([e]), ["Ctrl+S"], starts_group=True),
        Command("File", "Save All", lambda: tabs.save(tabs.editors()), ["Ctrl+Shift+S"]),
        _on_graph(window, "File", "Close Graph", tabs.close_editor, ["Ctrl+W"], starts_group=True),
        Command("File", "Quit", window.close, ["Ctrl+Q"]),
    ]


def _edit(window: "StudioWindow") -> list[Command]:
    def selection(editor: GraphEditor) -> list[str]:
        return [name for name in editor.canvas.selection() if name in editor.document.graph.nodes]

    def select_all(editor: GraphEditor) -> None:
        editor.canvas.select(editor.diagram.boxes)

    on = functools.partial(_on_graph, window, "Edit")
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
    on_canvas = functools.partial(_on_graph, window, "View", on_canvas=True)
    return [
        on_canvas("Frame All", lambda e: e.canvas.frame_boxes(), ["Home"]),
        on_canvas("Frame Selection", lambda e: e.canvas.frame_boxes(e.canvas.selection()), ["F"]),
    ]


def _game(window: "StudioWindow") -> list[Command]:
    player = window.playing.player

    def command(name: str, run: Callable[[], object], key: str, *states: str) -> Command:
        def enabled() -> bool:
            return window.project.workspace.project is not None and player.state in states

        return Command("Game", name, run, [key], enabled, icon=name.lower())

    return [
        command("Play", window.playing.play, "F5", "stopped", "paused"),
        command("Pause", player.pause, "F6", "playing"),
        command("Step", player.step, "F10", "paused"),
        command("Stop", player.stop, "Shift+F5", "playing", "paused"),
    ]
