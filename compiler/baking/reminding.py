"""Tells one who plays a game of its stale results. It compiles nothing until a file changes."""

import contextlib
from pathlib import Path

from ...graphs import GraphError
from ...runtime.drafts import replacing
from .. import stamps
from ..loading import build_folder
from ..projects import walk
from . import RECORD_SUFFIX


def reminders(root: Path) -> list[str]:
    """Warnings. A result that can't be checked, since its sources are elsewhere, has none."""
    files = [folder / name for folder, _, names in walk(root) for name in names]
    if not any(each.suffix == RECORD_SUFFIX for each in files):
        return []
    files.append(Path(__file__))  # whose date tells of an upgrade
    state = stamps.digest(ascii([_version_of(each) for each in files]).encode())
    note = build_folder(root) / "stale-results.txt"
    with contextlib.suppress(OSError, ValueError):
        known, *lines = note.read_text("utf-8").splitlines()
        if known == state:
            return lines
    lines = _warnings(root)
    with contextlib.suppress(OSError), replacing(note) as file:
        file.write("\n".join([state, *lines]).encode())
    return lines


def _version_of(file: Path) -> tuple[str, int, int] | None:
    with contextlib.suppress(OSError):
        status = file.stat()
        return str(file), status.st_mtime_ns, status.st_size
    return None


def _warnings(root: Path) -> list[str]:
    from ..workspace import Workspace
    from .planning import Planner
    from .staleness import stale_among

    planner, lines = Planner(Workspace(root)), dict[str, None]()
    for save, *_ in planner.workspace.saves.values():
        with contextlib.suppress(GraphError):
            saves = [planner.maker(save.path)] if save.path.is_file() else []
            stale = stale_among(planner, filter(None, saves)).items()
            lines |= dict.fromkeys(str(each) for path, each in stale if path.exists())
    return list(lines)
