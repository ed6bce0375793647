"""Compiles whatever a path names: one graph, a folder of them, or a project."""

from pathlib import Path
from typing import NamedTuple

from ..graphs import GraphError
from .places import PROJECT_FILE
from .projects import walk
from .settings_module import compile_settings
from .units import Unit
from .workspace import Workspace


class Build(NamedTuple):
    """Some compiled graphs, and whether they are all that their workspace has."""

    workspace: Workspace
    units: list[Unit]
    is_whole: bool


def compile_path(path: Path, may_be_empty: bool = False) -> Build:
    """Raises `GraphError` only if there is nothing to compile."""
    if not path.exists():
        raise GraphError.at(path, "there is no such file or folder.")
    workspace = Workspace(path)
    target = workspace.root if path.name == PROJECT_FILE else path.resolve()
    if not target.is_dir():
        return Build(workspace, [workspace.compile(target)], False)
    units = [workspace.compile(each) for each in workspace.graphs if each.is_relative_to(target)]
    is_whole = target == workspace.root
    if is_whole and workspace.project and workspace.project.scene is not None:
        units.append(compile_settings(workspace, workspace.project))
    if not (units or workspace.project or may_be_empty):
        raise GraphError.at(path, "there is no `.graph.toml` or `.scene.toml` file in this folder.")
    return Build(workspace, units, is_whole)


def projects_in(folder: Path) -> list[Path]:
    """The projects below a folder, each of which is a workspace of its own."""
    return [here for here, _, files in walk(folder) if here != folder and PROJECT_FILE in files]
