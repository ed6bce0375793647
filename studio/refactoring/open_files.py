"""Keeps open scripts and tables in line with a step that splices their files."""

import contextlib
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ...compiler.assets.slots import Splice, copy_spliced
from ...compiler.assets.views import moved
from ...graphs import GraphError
from ...graphs.files import read_bytes
from ..editors.network.table_file import TableFile
from ..scripts.script import Script
from .steps import Blocked, State, Step

if TYPE_CHECKING:
    from ..open_project import OpenProject


def unsaved_contents(project: "OpenProject") -> dict[Path, bytes]:
    """What stands in for the files on disk, other than graphs."""
    graphs = project.workspace.graphs
    return {f.path: f.content for f in _texts(project) if f.modified and f.path not in graphs}


def with_unsaved(
    project: "OpenProject", splices: Mapping[Path, list[Splice]]
) -> tuple[dict[Path, list[Splice]], dict[Path, str]]:
    """Splices for the disk, from those for unsaved contents, and the texts that were unsaved."""
    result, texts, contents = dict(splices), {}, unsaved_contents(project)
    for file in (each for each in _texts(project) if each.path in splices and each.modified):
        mended = io.BytesIO()
        if file.changed_on_disk():
            raise Blocked({file.path: "has changed on disk. Reload it or save it first."})
        if file.path in contents:
            if not copy_spliced(io.BytesIO(contents[file.path]), splices[file.path], mended):
                raise Blocked({file.path: "has unsaved edits in its tab. Save those first."})
            result[file.path] = [Splice(0, read_bytes(file.path), mended.getvalue())]
            texts[file.path] = file.text
    return result, texts


def obstacles(
    project: "OpenProject", step: Step, pairs: Iterable[tuple[State, State]], *, is_undo: bool
) -> dict[Path, str]:
    """The files with unsaved typing that a move would overwrite."""
    changed = set(step.changes(is_undo=is_undo)[1])
    changed |= {now.path for now, _ in pairs if step.moves}
    known = {} if is_undo else step.unsaved
    return {
        file.path: "has unsaved edits in its tab. Save or undo those first."
        for file in _texts(project)
        if file.path in changed and file.modified and known.get(file.path) != file.text
    }


def follow(project: "OpenProject", step: Step, *, is_undo: bool) -> None:
    """Once the disk has changed. Edits that were unsaved become so again."""
    spliced = {path if is_undo else moved(path, step.moves) for path in step.splices}
    for file in (each for each in _texts(project) if each.path in spliced):
        with contextlib.suppress(GraphError):  # the watcher will report it
            file.reload()
            if is_undo and file.path in step.unsaved:
                file.replace_text(step.unsaved[file.path], step.label)


def _texts(project: "OpenProject") -> list[Script | TableFile]:
    return [*project.scripts.values(), *project.tables.values()]
