"""Which paths a new file may have."""

import os
import re
from pathlib import Path

from ...graphs import EditError
from ...graphs.diagnostics import listing
from ...graphs.model import SUFFIXES
from ..finding import source_name
from ..places import why_read_only
from ..workspace import Workspace

_UNFIT = {
    r'[<>:"|?*\\\x00-\x1f]': 'a name has none of <>:"|?*',
    r"^\.|^__|^build$": "the project doesn't look for {} there",
    r"[. ]$|^(con|prn|aux|nul|(com|lpt)\d)(\.|$)": "it is not allowed on every system",
}


def check_name(name: str, what: str = "graphs") -> None:
    """Raises `EditError` unless every system takes the name of a file or a folder."""
    for pattern, why in _UNFIT.items():
        if re.search(pattern, name, re.IGNORECASE):
            raise EditError(f"{name!r} can't be used: {why.format(what)}.")


def portable_name(name: str) -> str:
    """A name much like one that `check_name` may refuse."""
    name = re.sub(next(iter(_UNFIT)), "_", name).lstrip("._").rstrip(". ") or "file"
    return f"_{name}" if any(re.search(each, name, re.IGNORECASE) for each in _UNFIT) else name


def check_new_file(
    workspace: Workspace,
    path: Path,
    itself: Path | None = None,
    *,
    suffixes: tuple[str, ...] = SUFFIXES,
) -> None:
    """Raises `EditError` unless a path is free on every system. `itself` may change its case."""
    if not path.name.endswith(suffixes):
        raise EditError(f"a graph's file name ends in {listing(suffixes)}.")
    for each in filter(None, (itself, path)):
        if why := why_read_only(each, workspace.root):
            raise EditError(why)
    if not path.is_relative_to(workspace.root):
        raise EditError(f"a graph can't be put outside {workspace.root}.")
    for part in path.relative_to(workspace.root).parts:
        check_name(part)
    # Windows and macOS take names that differ only in case for one.
    taken = {str(each).casefold() for each in workspace.graphs if each != itself}
    is_itself = itself and itself != path and os.path.exists(path) and path.samefile(itself)
    if str(path).casefold() in taken or (os.path.lexists(path) and not is_itself):
        raise EditError(f"there is already a file {source_name(path, workspace.root)!r}.")
