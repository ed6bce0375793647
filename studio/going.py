"""Goes to a place in any file of the project, be it a graph, a script or a path map."""

from pathlib import Path

from .editors.network.owners import network_of
from .editors.network.table_file import is_table
from .editors.paths.map_file import is_map
from .editors.terrain.stroke_users import users_of
from .project_files import sort_of
from .tabs import Tabs, file_of


def go_to(tabs: Tabs, path: Path, *, box: str = "", line: int | None = None) -> None:
    """Opens a graph at a box, or any text at a line. Of assets, images and examples open."""
    if sort_of(path) == "graph" and line is None:
        if (editor := tabs.open(path)) and box:
            editor.go_to(box)
    elif is_table(path) and (network := network_of(tabs.project, path)):
        tabs.open(network)
    elif is_map(path) and (user := next(users_of(tabs.project.workspace, path), None)):
        go_to(tabs, user.scene, box=user.node)
    elif is_map(path):
        tabs.open_map(path)
    elif sort_of(path) != "asset":
        tabs.open_script(path, line)


def open_paths(tabs: Tabs) -> list[Path]:
    """The files of the tabs, from left to right."""
    return [file_of(page).path for page in tabs.pages()]


def path_in_front(tabs: Tabs) -> Path | None:
    """The file that the user is looking at."""
    return file_of(tabs.front).path if tabs.front else None
