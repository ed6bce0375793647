"""Notes renames in `wirework.toml`, so that players' saves can follow them."""

import contextlib
import re
from pathlib import Path

import tomlrt

from ...graphs import GraphError
from .plans import Draft

_SAVING = ("game.save", "game.load")
_SAVING_CALL = re.compile(rb"game\.(save|load)\(")


def record(draft: Draft, **entry: str | Path) -> None:
    """Only in a project that has a `renamed` list, or that is seen to save or load."""
    workspace = draft.workspace
    if (project := workspace.project) is None or [*entry.values()][-2] == entry["to"]:
        return

    def saves(path: Path) -> bool:
        with contextlib.suppress(GraphError):
            return any(node.type in _SAVING for node in workspace.graph(path).nodes.values())
        return False

    scripts = workspace.root.glob("*.py")  # where a loop of the game's own usually is
    if not (
        "renamed" in project.file.data
        or any(map(saves, workspace.graphs))
        or any(_SAVING_CALL.search(each.read_bytes()) for each in scripts if each.is_file())
    ):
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
