"""Goes to a place in any file of the project, be it a graph or a script."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from .graph_editor import GraphEditor
from .project_files import sort_of
from .scripts.editor import ScriptEditor
from .tabs import Tabs


def go_to(tabs: Tabs, path: Path, *, box: str = "", line: int | None = None) -> None:
    """Opens a graph at a box, or a script at a line. An asset has no editor."""
    if sort_of(path) == "graph":
        if (editor := tabs.open(path)) and box:
            editor.go_to(box)
    elif sort_of(path) != "asset":
        tabs.open_script(path, line)


def open_paths(tabs: Tabs) -> list[Path]:
    """The files of the tabs, from left to right."""
    return [path for index in range(tabs.count()) if (path := _path_of(tabs.widget(index)))]


def path_in_front(tabs: Tabs) -> Path | None:
    """The file that the user is looking at."""
    return _path_of(tabs.currentWidget())


def _path_of(tab: QWidget | None) -> Path | None:
    if isinstance(tab, ScriptEditor):
        return tab.script.path
    return tab.document.path if isinstance(tab, GraphEditor) else None
