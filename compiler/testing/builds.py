"""The debug builds that tests run. One that differs from the game has a folder of its own."""

import contextlib
import dataclasses
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from ...graphs import GraphError
from ...graphs.files import write_atomically
from ...runtime.errors import WireworkError
from ...runtime.testing.names import Names
from .. import stamps
from ..loading import build_folder, import_build, variant_folder
from ..places import PROJECT_FILE, is_shared, path_of

if TYPE_CHECKING:
    from ..units import Unit
    from ..workspace import Workspace

EXTRA = "test"  # the key of a variant's recipe, among the extras of a trace's header
FAILURE = "failure"  # likewise, of a `Failure`
_LONGEST_WAIT = 600  # seconds, for another worker's compile


@dataclass(frozen=True)
class Recipe:
    """What to build. Paths are from the project, and it is all plain data, for a trace's header."""

    target: str = PROJECT_FILE  # or one graph
    scene: str | None = None  # in place of the project's
    pipeline: str | None = None  # likewise
    stubs: dict[str, list[str]] = field(default_factory=dict)  # nodes, by their graph

    @property
    def is_variant(self) -> bool:
        """Whether its code differs from what `load` gives."""
        return bool(self.scene or self.pipeline or self.stubs)


@dataclass(frozen=True)
class Failure:
    """Why a test left its trace."""

    test: str
    message: str
    tick: int  # the trace's last, at the time


class Build(NamedTuple):
    """A recipe, compiled and imported."""

    loaded: Any  # a graph's class, or a game's `Settings`
    names: Names
    folder: Path  # of its modules


def folder_of(root: Path, recipe: Recipe) -> Path:
    """Where a recipe's modules go."""
    if not recipe.is_variant:
        return build_folder(root, debug=True)
    return variant_folder(root, [recipe.scene, recipe.pipeline, recipe.stubs])


def build(root: Path, recipe: Recipe) -> Build:
    """Compiles it if it is stale. Raises `GraphError`."""
    folder, source = folder_of(root, recipe), path_of(recipe.target, root)
    if not (found := _fresh(folder, source, root)):
        with _turn_at(folder):
            found = _fresh(folder, source, root) or _compile(folder, source, root, recipe)
    stamp, names = found
    return Build(import_build(folder, stamp, root), names, folder)


def variant_of(extras: Mapping[str, Any], root: Path) -> Any:
    """The class or the settings that a test's trace was recorded with."""
    try:
        return build(root, msgspec.convert(extras[EXTRA], Recipe)).loaded
    except msgspec.ValidationError as error:
        raise WireworkError(f"the trace doesn't say what its test had loaded: {error}") from None


def _names_path(folder: Path, source: Path) -> Path:
    return folder / "__pycache__" / f"{stamps.digest(bytes(source))}.names.json"


def _fresh(folder: Path, source: Path, root: Path) -> tuple[stamps.Stamp, Names] | None:
    if not (stamp := stamps.fresh_stamp(folder, source, root)):
        return None
    try:
        content = _names_path(folder, source).read_bytes()
        version, names = msgspec.json.decode(content, type=tuple[str, Names])
    except (OSError, msgspec.DecodeError):
        return None
    return (stamp, names) if version == stamps.version(folder, source) else None


@contextlib.contextmanager
def _turn_at(folder: Path) -> Iterator[None]:
    """Lets one process compile at a time. SQLite's lock is portable, and ends with its process."""
    try:
        (path := folder / "__pycache__" / "compiling.lock").parent.mkdir(
            parents=True, exist_ok=True
        )
        lock = sqlite3.connect(path, timeout=_LONGEST_WAIT)
        lock.execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        raise GraphError.at(folder, f"can't write the build: {error}.") from None
    with contextlib.closing(lock):
        yield


def workspace_of(
    root: Path,
    recipe: Recipe,
    texts: Mapping[Path, str] = {},
    sort: "type[Workspace] | None" = None,
) -> "Workspace":
    """Where a recipe is compiled, maybe with an editor's unsaved texts."""
    from ..workspace import Workspace

    source = path_of(recipe.target, root)
    place = root if is_shared(source) else source
    return (sort or Workspace)(place, debug=True, texts=texts, stubs=recipe.stubs)


def unit_of(workspace: "Workspace", root: Path, recipe: Recipe) -> "Unit":
    """A recipe's graph, or its game's settings."""
    from ...graphs.toml_file import TomlFile
    from ..projects import Project
    from ..settings_module import compile_settings

    source = path_of(recipe.target, root)
    if recipe.target != PROJECT_FILE:
        return workspace.compile(source)
    project = workspace.project or Project(TomlFile(source, ""), root.name)
    scene, pipeline = recipe.scene or project.scene, recipe.pipeline or project.pipeline
    return compile_settings(workspace, dataclasses.replace(project, scene=scene, pipeline=pipeline))


def _compile(folder: Path, source: Path, root: Path, recipe: Recipe) -> tuple[stamps.Stamp, Names]:
    from ..baking.first_need import with_results
    from ..output import write
    from .naming import names_of

    workspace, unit = with_results(
        lambda: workspace_of(root, recipe), lambda opened: unit_of(opened, root, recipe)
    )
    try:
        write(workspace, [unit], folder)
        names = names_of(workspace, workspace.with_used([unit]))
        content = msgspec.json.encode([stamps.version(folder, source), names])
        write_atomically(_names_path(folder, source), content, durable=False)
    except OSError as error:
        raise GraphError.at(folder, f"can't write the build: {error.strerror}.") from None
    return stamps.Stamp(unit.module, unit.class_name, workspace.package), names
