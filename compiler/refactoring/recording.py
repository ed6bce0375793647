"""Notes renames in `wirework.toml`, so that players' saves can follow them."""

import contextlib
from pathlib import Path

import tomlrt

from ...graphs import GraphError
from .plans import Draft

_SAVING = ("game.save", "game.load")


def record(draft: Draft, **entry: str | Path) -> None:
    """Only in a project that has a `renamed` list, or a node that saves or loads."""
    workspace = draft.workspace
    if (project := workspace.project) is None or [*entry.values()][-2] == entry["to"]:
        return

    def saves(path: Path) -> bool:
        with contextlib.suppress(GraphError):
            return any(node.type in _SAVING for node in workspace.graph(path).nodes.values())
        return False

    if "renamed" not in project.file.data and not any(map(saves, workspace.graphs)):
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
