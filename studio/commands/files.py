"""Opening, saving and closing."""

from typing import TYPE_CHECKING

from .command import Command, on_graph

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    tabs = window.tabs
    return [
        Command("File", "New Project…", window.new_requested.emit, ["Ctrl+Shift+N"]),
        Command("File", "Open…", window.open_requested.emit, ["Ctrl+O"]),
        on_graph(window, "File", "Save", lambda e: tabs.save([e]), ["Ctrl+S"], starts_group=True),
        Command("File", "Save All", lambda: tabs.save(tabs.editors()), ["Ctrl+Shift+S"]),
        on_graph(window, "File", "Close Graph", tabs.close_editor, ["Ctrl+W"], starts_group=True),
        Command("File", "Quit", window.close, ["Ctrl+Q"]),
    ]
