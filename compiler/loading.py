"""From a file's path to its class. A fresh build is imported without the compiler proper."""

import functools
import importlib
import json
import os
import tempfile
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..graphs import GraphError
from ..runtime import packages, trace
from ..runtime.collecting import uncollected
from ..runtime.file_names import Disk
from ..runtime.node_packs import install_line, split_source
from . import stamps
from .places import PROJECT_FILE, STOCK, home_of, pack_folders, path_of, root_of

if TYPE_CHECKING:
    from ..runtime import Game
    from .units import Unit

_roots: dict[str, Path] = {}  # of each build's package


def load(
    path: str | PathLike[str],
    *,
    debug: bool | None = None,
    scene: str | PathLike[str] | None = None,
) -> Any:
    """The class of a graph file, compiled first if it is stale. Raises `GraphError`.

    A debug build is the same code with trace calls added. See `wirework.runtime.trace`.
    Unless `debug` says, it is one only while tests collect coverage.
    A pipeline that is given a `scene` has the effects of that scene's objects merged into it.
    """
    source, debug = graph_path(path), bool(trace._tallies) if debug is None else debug
    if scene is not None:
        from .frames import load_frame

        return load_frame(source, graph_path(scene), debug)[0]
    root = root_of(source)
    folder = build_folder(root, debug)
    stamp = stamps.fresh_stamp(folder, source, root) or _compile(source, folder, debug)
    loaded = import_build(folder, stamp, root)
    if hasattr(loaded, "_prepare_crowd"):
        version = stamps.version(folder, source)
        loaded._prepare_crowd = functools.partial(_prepare_crowd, source, debug, version)
    if hasattr(loaded, "_folder"):
        loaded._folder = root
    return loaded


def load_game(
    project: str | PathLike[str],
    *,
    seed: int = 0,
    debug: bool | None = None,
    level: str | None = None,
) -> "Game":
    """A project's start scene, or another level, ready for its first tick. Raises `GraphError`."""
    from ..runtime.game import Game
    from .projects import require_project

    root = require_project(Path(project))
    return Game(load(root / PROJECT_FILE, debug=debug), root, seed, level=level)


def scene_game(scene: Path, pipeline: Any, size: tuple[int, int] | None = None) -> "Game":
    """A game of one scene or screen and a pipeline's class, with its project's options."""
    from ..runtime import Actor, Game, Settings
    from .projects import Project

    root = root_of(scene)
    options: dict[str, Any] = dict(project.options) if (project := Project.find(root)) else {}
    if size:
        options["size"] = size
    if not issubclass(graph := load(scene), Actor):
        return Game(Settings(scene.name, graph, pipeline, **options), root)
    from ..runtime.ui.previewing import preview_game

    return preview_game(load(scene), root, pipeline=pipeline, **options)


def graph_path(path: str | PathLike[str]) -> Path:
    """The file that a caller means, which may be stock or a node pack's. Raises `GraphError`."""
    written = os.fspath(path)
    source, (prefix, rest) = path_of(written, Path()), split_source(written.replace("\\", "/"))
    start = home_of(prefix) or (source.parent if source.is_absolute() else Path.cwd())
    found = Disk().matches(start, source.name if Path(rest).is_absolute() else rest)
    if prefix and not home_of(prefix):
        line = install_line(prefix.replace("_", "-"))
        raise GraphError.at(source, f"the node pack {prefix!r} isn't installed. Run `{line}`.")
    if len(found) > 1:
        names = " and ".join(map(str, found))
        raise GraphError.at(source, f"{names} have the same name on some disks. Rename one.")
    if not (found or source.is_file()):
        raise GraphError.at(source, "there is no such graph file.")
    return (found[0] if found else source).resolve()


def build_folder(root: Path, debug: bool = False) -> Path:
    """Where a project's modules go. Those of a read-only folder last as long as the process."""
    build = root / "build"
    is_installed = root.is_relative_to(STOCK) or root in pack_folders()
    is_installed &= not (root / PROJECT_FILE).is_file()
    if is_installed or not os.access(build if build.is_dir() else root, os.W_OK):
        build = Path(_scratch().name) / stamps.digest(os.fsencode(root))
    return build / "debug" if debug else build


def variant_folder(root: Path, variant: object) -> Path:
    """Where the modules go that a test has altered, in a way that some plain data describes."""
    name = stamps.digest(json.dumps(variant, sort_keys=True).encode())
    return build_folder(root) / "tests" / "builds" / name


def import_build(folder: Path, stamp: stamps.Stamp, root: Path) -> Any:
    """Imports what a stamp names, afresh if it or the project's Python has changed."""
    package = packages.BUILD_PACKAGE_PREFIX + stamps.digest(os.fsencode(folder))
    _roots[package] = root
    if stamp.package:
        packages.mount(stamp.package, root)
    packages.mount(package, folder, uses=stamp.package)
    return getattr(importlib.import_module(f"{package}.{stamp.module}"), stamp.name)


def project_of(graph: type) -> Path | None:
    """The folder that a generated class was built for."""
    return _roots.get(graph.__module__.partition(".")[0])


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="wirework-")


def _prepare_crowd(source: Path, debug: bool, version: str, afresh: bool) -> bool:
    """Makes a graph's crowd module ready to import, unless the graph is no longer that version."""
    root = root_of(source)
    folder = build_folder(root, debug)
    if not stamps.fresh_stamp(folder, source, root) or stamps.version(folder, source) != version:
        return False
    stamp = None if afresh else stamps.fresh_stamp(folder, source / "crowd", root)
    import_build(folder, stamp or _compile(source, folder, debug, as_crowd=True), root)
    return True


@uncollected()
def _compile(source: Path, folder: Path, debug: bool, as_crowd: bool = False) -> stamps.Stamp:
    from .baking.first_need import with_results
    from .output import write
    from .report import Problem
    from .settings_module import compile_settings
    from .workspace import Workspace

    def compile_in(workspace: Workspace) -> "Unit":
        if workspace.project and source.name == PROJECT_FILE:
            return compile_settings(workspace, workspace.project)
        return workspace.compile(source)

    workspace, unit = with_results(lambda: Workspace(source, debug=debug), compile_in)
    try:
        unit = workspace.crowd(unit) if as_crowd else unit
        write(workspace, [unit], folder)
    except Problem as problem:
        raise GraphError.at(source, str(problem)) from None
    except OSError as error:
        raise GraphError.at(folder, f"can't write the build: {error.strerror}.") from None
    return stamps.Stamp(unit.module, unit.class_name, workspace.package)
