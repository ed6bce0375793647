"""`uses`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from ..graphs import GraphError
from ..graphs.diagnostics import shown_path
from .faults import WrongCall

if TYPE_CHECKING:
    from ..compiler.workspace import Workspace


def uses(path: Path = Path(), *, unused: Annotated[bool, Parameter(negative=())] = False) -> None:
    """List every place that names an asset, a graph, or anything in a folder.

    Args:
        path: The file or the folder.
        unused: List instead the assets there that nothing leads to.
    """
    from ..compiler.assets import Uses
    from ..compiler.baking.results import same_file
    from ..runtime.file_names import PathFault, find_file

    if not (path := as_on_disk(typed_path(path))).exists():
        try:
            path = find_file(str(path), Path.cwd())
        except PathFault as fault:
            if same_file(path.resolve()) not in workspace_of(path).saves:  # or it is yet to come
                raise GraphError.at(path, f"this {fault}.") from None
    workspace, whole = workspace_of(path), path.resolve()
    if unused:
        lines = [shown_path(f) for f in Uses(workspace).unused() if f.is_relative_to(whole)]
    elif whole == workspace.root:
        raise WrongCall("name a file or a folder of the project, or add --unused")
    else:
        found = Uses(workspace).of(path)
        lines = [f"{shown_path(u.file)}{f':{u.line}' * bool(u.line)}: {u}" for u in found]
    for line in lines:
        print(line)
    if not lines:
        print("No asset there is unused." if unused else "Nothing uses it.", file=sys.stderr)


def typed_path(typed: Path | str) -> Path:
    """A path as a shell of any system passes it."""
    path = Path(typed) if os.path.lexists(typed) else Path(str(typed).replace("\\", "/"))
    return Path(os.path.abspath(path)) if path.name in ("", "..") else path


def as_on_disk(path: Path) -> Path:
    """A file's path in the letter case that it has, if there is such a file."""
    from ..runtime.file_names import Disk

    start = Path(path.anchor)
    found = Disk().matches(start, str(path.relative_to(start)))
    return found[0] if len(found) == 1 else path


def workspace_of(path: Path) -> "Workspace":
    """A file's project. With none, the graphs below the current folder, if the file is there."""
    from ..compiler.places import PROJECT_FILE, root_of
    from ..compiler.workspace import Workspace

    root = root_of(next(each for each in (path, *path.absolute().parents) if each.exists()))
    is_loose = not (root / PROJECT_FILE).is_file() and root.is_relative_to(Path.cwd().resolve())
    return Workspace(Path.cwd() if is_loose else root)
