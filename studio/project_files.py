"""Lists a project's files, and says what each is."""

from pathlib import Path
from typing import Literal

from ..compiler.places import PROJECT_FILE
from ..compiler.projects import walk
from ..compiler.workspace import Workspace
from ..graphs import GraphError
from ..graphs.model import SUFFIXES

MAX_FILES = 10_000
Sort = Literal["graph", "python", "shader", "settings", "asset"]


def sort_of(path: Path) -> Sort:
    """What a file is, by its name."""
    return _sort_of(path.name.lower())


def _sort_of(name: str) -> Sort:
    if name.endswith(SUFFIXES):
        return "graph"
    if name.endswith((".glsl", ".vert", ".frag")):
        return "shader"
    return "python" if name.endswith(".py") else "settings" if name == PROJECT_FILE else "asset"


def is_material(workspace: Workspace, path: Path) -> bool:
    """Whether a file is a material graph that objects can have."""
    try:
        graph = workspace.graph(path) if path.name.lower().endswith(".graph.toml") else None
    except GraphError:
        return False
    return graph is not None and graph.kind == "material" and not graph.settings.get("fragment")


def files_of(workspace: Workspace, most_assets: int = MAX_FILES) -> list[Path]:
    """Every graph, and the other files up to a limit. A lone graph's folder may hold anything.

    `most_assets` is for each folder.
    """
    others: list[Path] = []
    for here, folders, names in walk(workspace.root) if workspace.project else ():
        if here != workspace.root and PROJECT_FILE in names:
            folders.clear()
        elif len(others) < MAX_FILES:
            sorts = {name: _sort_of(name.lower()) for name in names}
            assets = [name for name in names if sorts[name] == "asset"][:most_assets]
            texts = [name for name in names if sorts[name] not in ("graph", "asset")]
            others += [here / name for name in (*texts, *assets)]
    return sorted([*workspace.graphs, *others[:MAX_FILES]], key=lambda path: str(path).casefold())
