"""Compiles the debug build that the child runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...compiler import output
from ...compiler.loading import build_folder
from ...compiler.places import PROJECT_FILE
from ...compiler.projects import require_project
from ...compiler.settings_module import compile_settings
from ...compiler.stamps import Stamp
from ...compiler.units import with_subgraphs
from ...compiler.workspace import Workspace
from ...graphs import GraphError


class Build(NamedTuple):
    """A build on disk. Two are equal if they would run the same code."""

    where: dict[str, Any]  # the fields of the child's `load` command
    modules: dict[Path, bytes]
    python: dict[Path, str | None]  # a digest of each file that defines nodes


def build(root: Path, texts: Mapping[Path, str]) -> Build:
    """Compiles a project with its unsaved work. Raises `GraphError` or `OSError`."""
    workspace = Workspace(require_project(root), debug=True, texts=texts)
    assert workspace.project
    unit = compile_settings(workspace, workspace.project)
    # Subgraphs first, so that the first error is a cause and not a consequence.
    faults = workspace.diagnostics(reversed(with_subgraphs([unit])))
    if errors := [fault for fault in faults if fault.severity == "error"]:
        raise GraphError(errors)
    folder = build_folder(workspace.root, debug=True)
    output.write(workspace, [unit], folder, stamp=False)
    stamp = Stamp(unit.module, unit.class_name, workspace.package)
    return Build(
        {"root": str(workspace.root), "folder": str(folder), "stamp": stamp},
        output.files_of([unit], folder),
        {path: state for path, state in workspace.common.items() if path.name != PROJECT_FILE},
    )
