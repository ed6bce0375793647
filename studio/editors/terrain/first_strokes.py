"""The file that a first stroke needs, since a scene can't name one that isn't there.

It holds none of the strokes until it is saved, and goes again if nothing comes of it.
"""

import contextlib
import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ....graphs import Document, GraphError
from ...image_file import Levels
from .stroke_file import StrokeFile

if TYPE_CHECKING:
    from ...open_project import OpenProject

FOLDER = "assets/terrain"


def start_file(project: "OpenProject", stem: str, levels: Levels) -> StrokeFile:
    """Opens a new one, or a like one that a crash has left. Raises `GraphError`."""
    for number in itertools.count(1):
        path = (project.root / FOLDER / f"{stem}{f'_{number}' * (number > 1)}.png").resolve()
        if path in project.strokes:
            continue
        if not path.exists():
            (file := StrokeFile(path, on_disk=False)).pixels = levels
            _write(file)
        elif _holds(path, levels) and not _is_named(project, path):
            file = StrokeFile(path)
        else:
            continue
        file.start, project.strokes[path] = levels, file
        return file
    raise AssertionError


def clear_away(
    project: "OpenProject", files: Iterable[object], *, counts_unsaved: bool = True
) -> None:
    """Removes those that still hold what they started with, and that no graph names."""
    for file in (each for each in files if isinstance(each, StrokeFile)):
        path, start = file.path, file.start
        if start is None or (file.is_kept and not file.is_undone):
            continue
        if not _holds(path, start) or _is_named(project, path, counts_unsaved):
            continue
        with contextlib.suppress(OSError):  # then it stays, which does no harm
            path.unlink()
            project.strokes.pop(path, None)
            file.is_cleared = True


def clear_undone(project: "OpenProject") -> None:
    """Likewise, of the open ones whose first stroke has been undone."""
    clear_away(project, [each for each in project.strokes.values() if each.is_undone])


def note_saved(project: "OpenProject", files: Iterable[object]) -> None:
    """Once some tabs have been saved, with these files."""
    for file in (each for each in files if isinstance(each, StrokeFile)):
        file.is_kept = True
    clear_undone(project)


def bring_back(project: "OpenProject", files: Iterable[StrokeFile], scene: Document) -> None:
    """Before their first stroke is redone. Raises `GraphError`."""
    for file in (each for each in files if each.is_cleared):
        if file.path.exists() or file.path in project.strokes:
            raise GraphError.at(file.path, "another file has taken its name. Rename that first.")
        _write(file)
        file.is_cleared, file.scene, project.strokes[file.path] = False, scene, file


def _write(file: StrokeFile) -> None:
    with contextlib.suppress(OSError):  # saving will say so
        file.path.parent.mkdir(parents=True, exist_ok=True)
    file.save()


def _holds(path: Path, levels: Levels) -> bool:
    try:
        return np.array_equal(StrokeFile(path).pixels, levels)
    except GraphError:
        return False


def _is_named(project: "OpenProject", image: Path, counts_unsaved: bool = True) -> bool:
    """By its bare name and anywhere, so that in doubt it stays."""
    if counts_unsaved and any(image.name in each.text for each in project.documents.values()):
        return True
    try:
        graphs = (path for path in project.workspace.graphs if path.exists())
        return any(image.name.encode() in path.read_bytes() for path in graphs)
    except OSError:
        return True
