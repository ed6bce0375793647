"""Notes renames in `wirework.toml`, so that players' saves can follow them."""

import contextlib
import re
from pathlib import Path

import tomlrt

from ...graphs import GraphError
from ..workspace import Workspace
from .plans import Draft

_SAVING = ("game.save", "game.load")
_SAVING_CALL = re.compile(rb"game\.(save|load)\(")


def keeps_record(workspace: Workspace) -> bool:
    """Whether a project has a `renamed` list, or is seen to save or load."""

    def saves(path: Path) -> bool:
        with contextlib.suppress(GraphError):
            return any(node.type in _SAVING for node in workspace.graph(path).nodes.values())
        return False

    scripts = workspace.root.glob("*.py")  # where a loop of the game's own usually is
    return workspace.project is not None and (
        "renamed" in workspace.project.file.data
        or any(map(saves, workspace.graphs))
        or any(_SAVING_CALL.search(each.read_bytes()) for each in scripts if each.is_file())
    )


def record(draft: Draft, **entry: str | Path) -> None:
    """Only in a project that `keeps_record`."""
    workspace = draft.workspace
    project, is_same = workspace.project, [*entry.values()][-2] == entry["to"]
    if project is None or is_same or not keeps_record(workspace):
        return
    paths = [each for each in entry.values() if isinstance(each, Path)]
    if all(each.is_relative_to(workspace.root) for each in paths):
        names = {each: each.relative_to(workspace.root).as_posix() for each in paths}
        written = {
            key: names[each] if isinstance(each, Path) else each for key, each in entry.items()
        }
        edit = draft.edit(project.file.path)
        edit.append(("renamed",), written)
        if isinstance(entries := edit.get(("renamed",)), tomlrt.Array):
            entries.multiline = True
