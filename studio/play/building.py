"""Compiles the debug builds that the child runs."""

import contextlib
import dataclasses
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ...compiler import output
from ...compiler.places import PROJECT_FILE
from ...compiler.settings_module import compile_settings
from ...compiler.stamps import Stamp, digest
from ...compiler.units import Unit
from ...compiler.workspace import Workspace
from ...graphs import GraphError
from ...graphs.model import SUFFIXES


class Build(NamedTuple):
    """Two are equal if they would run the same code, with the same assets."""

    root: Path
    stamp: Stamp
    modules: dict[Path, bytes]
    python: dict[Path, str | None]  # a digest of each file that defines nodes
    assets: dict[str, str]  # see `states_of`
    drawing: frozenset[str] = frozenset()  # the modules of render graphs
    drafts: Mapping[str, str] = {}  # see `runtime/assets/drafts.py`

    def rules(self) -> str:
        """A digest of all that decides how the game goes, and not just how it is drawn."""
        code = {
            file.name: content
            for file, content in self.modules.items()
            if file.name.partition(".")[0] not in self.drawing
        }
        return digest(
            repr(
                [sorted(each.items()) for each in (code, self.python, self.assets, self.drafts)]
            ).encode()
        )


def build(workspace: Workspace, pipeline: str = "", scene: str = "") -> Build:
    """Compiles the game in a debug workspace, maybe with another pipeline or first scene.

    Raises `GraphError`.
    """
    assert workspace.project
    project = workspace.project
    project = dataclasses.replace(project, pipeline=pipeline or project.pipeline)
    if scene:  # the project's own stays a level, for graphs to load
        levels = [*project.levels, *filter(None, [project.scene])]
        project = dataclasses.replace(project, scene=scene, levels=levels)
    return build_of(workspace, compile_settings(workspace, project))


def build_of(workspace: Workspace, unit: Unit, *others: Unit) -> Build:
    """Some graphs, and all that they use. The stamp is that of the first. Raises `GraphError`."""
    units = workspace.with_used([unit, *others])
    # Subgraphs first, so that the first error is a cause and not a consequence.
    faults = workspace.diagnostics(reversed(units))
    if errors := [fault for fault in faults if fault.severity == "error"]:
        raise GraphError(errors)
    read = (str(path) for seen in workspace.read.values() for path in seen)
    return Build(
        workspace.root,
        Stamp(unit.module, unit.class_name, workspace.package),
        output.files_of(units, Path()),
        {path: state for path, state in workspace.common.items() if path.name != PROJECT_FILE},
        states_of(path for path in read if not path.lower().endswith((*SUFFIXES, PROJECT_FILE))),
        frozenset(each.module for each in units if each.kind == "render"),
    )


def states_of(files: Iterable[str]) -> dict[str, str]:
    """The time and size of those files that exist."""
    states = {}
    for file in files:
        with contextlib.suppress(OSError):
            found = Path(file).stat()
            states[file] = f"{found.st_mtime_ns} {found.st_size}"
    return states


class Shelf:
    """Gives each build a folder of its own, so that none overwrites the running one's files."""

    def __init__(self) -> None:
        self._top = tempfile.TemporaryDirectory(prefix="wirework-", ignore_cleanup_errors=True)
        self._folders: list[str] = []
        self._count = 0

    def put(self, new: Build) -> str:
        """Writes a build, and returns its folder. Raises `OSError`."""
        self._count += 1
        folder = Path(self._top.name).resolve() / str(self._count)
        folder.mkdir(parents=True)
        self._folders.append(str(folder))
        for name, content in new.modules.items():
            (folder / name).write_bytes(content)
        return str(folder)

    def drop_before(self, folder: str, but: str = "") -> None:
        """Removes the builds that one has replaced, except one that is still in use."""
        for each in self._folders[: self._folders.index(folder)]:
            if each != but:
                self._folders.remove(each)
                shutil.rmtree(each, ignore_errors=True)

    def close(self) -> None:
        """Removes them all."""
        self._top.cleanup()
