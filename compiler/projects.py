"""A project's folder: finding it, reading `wirework.toml`, and listing its files."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..graphs.diagnostics import Diagnostic, GraphError, listing, suggestion
from ..graphs.files import decode, read_bytes
from ..graphs.migrations import format_of
from ..graphs.model import SUFFIXES
from ..graphs.toml_file import TomlFile
from .emit.names import identifier
from .input_map import read_input_map
from .own_settings import read_own_settings
from .places import PROJECT_FILE, STOCK_PREFIX, pack_folders

PROJECT_FORMAT = 1
DEFAULT_PIPELINE = f"{STOCK_PREFIX}forward.graph.toml"
MAX_SIZE = 16_384


def _whole(value: Any, low: int, high: int) -> bool:
    return type(value) is int and low <= value <= high


def _is_size(value: Any) -> bool:
    return isinstance(value, list) and [_whole(each, 1, MAX_SIZE) for each in value] == [True] * 2


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


_RENAMES = [{"graph", "node"}, {"graph", "variable"}, {"scope", "variable"}]
_RENAMES += [{"file"}, {"event"}, {"action"}, {"bus"}]


def _is_renames(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(each, dict)
        and "to" in each
        and each.keys() - {"to"} in _RENAMES
        and _is_texts([*each.values()])
        and each.get("scope", "game") in ("agent", "squad", "game")
        for each in value
    )


# Each key's test, and what to write instead.
_KEYS: dict[tuple[str, ...], tuple[Any, str]] = {
    ("format",): (bool, ""),
    ("name",): (lambda value: isinstance(value, str) and value.strip(), "text"),
    ("doc",): (lambda value: isinstance(value, str), "text"),
    ("scene",): (lambda value: isinstance(value, str), "the path of a scene"),
    ("pipeline",): (lambda value: isinstance(value, str), "the path of a render graph"),
    ("mixer",): (lambda value: isinstance(value, str), "the path of an audio graph"),
    ("levels",): (_is_texts, "a list of the paths of scenes"),
    ("tick_rate",): (lambda value: _whole(value, 1, 1_000), "a whole number from 1 to 1,000"),
    ("renamed",): (
        _is_renames,
        (
            "a list of tables, each with `to` and one of: `graph` and `node`, "
            "`graph` and `variable`, `scope` and `variable`, `file`, `event`, `action` or `bus`"
        ),
    ),
    ("events",): (lambda value: isinstance(value, dict), "a table"),
    ("input",): (lambda value: isinstance(value, dict), "a table"),
    ("settings",): (lambda value: isinstance(value, dict), "a table"),
    ("packs",): (
        lambda value: isinstance(value, dict),
        'a table of lines like `my-pack = ">=1.2"`',
    ),
    ("pack",): (lambda value: isinstance(value, dict), "a table"),
    ("pack", "include"): (_is_texts, "a list of the paths of files or folders"),
    ("window",): (lambda value: isinstance(value, dict), "a table"),
    ("window", "size"): (_is_size, f"[width, height], each from 1 to {MAX_SIZE:,}"),
    ("window", "vsync"): (lambda value: isinstance(value, bool), "true or false"),
    ("window", "capture_pointer"): (lambda value: isinstance(value, bool), "true or false"),
    ("window", "max_fps"): (lambda value: _whole(value, 0, 10_000), "a whole number, or 0 for any"),
}


@dataclass
class Project:
    """What `wirework.toml` says. `options` holds those arguments of `Settings` that it gives."""

    file: TomlFile
    name: str
    scene: str | None = None
    pipeline: str = DEFAULT_PIPELINE
    mixer: str | None = None
    levels: list[str] = field(default_factory=list)
    include: list[str] = field(default_factory=list)  # what a pack holds though no graph names it
    options: dict[str, Any] = field(default_factory=dict)
    actions: list[str] = field(default_factory=list)  # of the input map, sound or not
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @property
    def package(self) -> str:
        """The name under which its Python is imported."""
        return identifier(self.name)

    @classmethod
    def find(cls, folder: Path) -> "Project | None":
        """A folder's project, if it has one. Raises `GraphError` if its file can't be read."""
        if not (path := folder / PROJECT_FILE).is_file():
            return None
        file = TomlFile(path, decode(read_bytes(path), path))
        format_of(file, PROJECT_FORMAT)
        project = cls(file, folder.name)
        project._take(file.data, ())
        return project

    def _take(self, table: dict[str, Any], outer: tuple[str, ...]) -> None:
        for key, value in table.items():
            location = (*outer, key)
            if location not in _KEYS:
                known = [each[-1] for each in _KEYS if each[:-1] == outer]
                advice = suggestion(key, known, f"The keys are {listing(known)}.")
                message = f"unknown key {key!r}.{advice}"
                self.diagnostics.append(self.file.diagnostic(location, message, "warning"))
            elif not _KEYS[location][0](value):
                message = f"`{key}` must be {_KEYS[location][1]}."
                self.diagnostics.append(self.file.diagnostic(location, message))
            elif key in ("window", "pack"):
                self._take(value, location)
            elif key == "settings":
                self.options["preferences"], faults = read_own_settings(self.file, value)
                self.diagnostics += faults
            elif key == "input":
                self.actions = sorted(value)
                self.options[key], faults = read_input_map(self.file, value)
                self.diagnostics += faults
            elif key in ("name", "scene", "pipeline", "mixer", "levels", "include"):
                setattr(self, key, value)
            elif key in ("tick_rate", "renamed") or outer:
                self.options[key] = tuple(value) if key == "size" else value


def walk(folder: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """`os.walk` in name order, less builds, what pip has installed, and whatever is hidden."""
    installed = {place for place, pack in pack_folders().items() if pack.is_copy}
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        folders[:] = sorted(
            name
            for name in folders
            if name != "build"
            and not name.startswith((".", "__"))
            and here / name not in installed
            and not (here / name / "pyvenv.cfg").exists()
        )
        yield here, folders, sorted(name for name in files if not name.startswith("."))


def graph_files(folder: Path) -> Iterator[Path]:
    """The graphs and scenes below a folder, less those of other projects."""
    for here, folders, files in walk(folder):
        if here != folder and PROJECT_FILE in files:
            folders.clear()
        else:
            yield from (here / name for name in files if name.lower().endswith(SUFFIXES))


def require_project(path: Path) -> Path:
    """The folder of the project that a path names."""
    folder = path.parent if path.name == PROJECT_FILE else path
    if not (folder / PROJECT_FILE).is_file():
        problem = f"it has no {PROJECT_FILE}" if path.exists() else "it doesn't exist"
        raise GraphError.at(path, f"this is not a project: {problem}. `wirework new` starts one.")
    return folder.resolve()
