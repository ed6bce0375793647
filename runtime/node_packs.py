"""The installed node packs, and where the files that generated code names are on this machine.

`my_pack:assets/crate.glb` is a file in the package of the distribution `my-pack`.
"""

import contextlib
import functools
import importlib.util
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .errors import WireworkError
from .file_names import Disk

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT = "wirework.nodes"
SHIPPED_FOLDER = "node-packs"
# The folders of shipped games, which have their own copies of the node packs' assets.
SHIPPED: set[Path] = set()

# A drive has one letter, and a URL has slashes.
_PREFIXED = re.compile(r"(?!file:)([a-z0-9][\w.-]+):(?!//)[/\\]?(.*)", re.IGNORECASE | re.DOTALL)
_Dates = tuple[tuple[str, int], ...]
_steady: ContextVar[_Dates | None] = ContextVar("steady_packs", default=None)


class NodePack(NamedTuple):
    """One installed distribution."""

    name: str  # as pip knows it
    version: str
    package: str  # the Python package that holds its nodes and its files
    folder: Path | None  # a pack of one module has none
    is_copy: bool  # pip put it there, as against an editable install of its author's files

    @property
    def prefix(self) -> str:
        """What stands before the colon in the path of one of its files."""
        return prefix_of(self.name)


def prefix_of(name: str) -> str:
    """The one spelling of the names that pip takes for the same."""
    return re.sub(r"[-_.]+", "_", name).lower()


def split_source(source: str) -> tuple[str, str]:
    """The prefix of a path, or "" if it has none, and the rest."""
    found = _PREFIXED.fullmatch(source)
    return (prefix_of(found[1]), found[2]) if found else ("", source)


def install_line(requirement: str) -> str:
    """Double quotes keep `<`, `>` and `*` whole in sh, cmd and PowerShell alike."""
    return f'pip install "{requirement}"'


def shipped_name(source: str) -> str:
    """Where a shipped game has a file, from its own folder."""
    prefix, path = split_source(source)
    return f"{SHIPPED_FOLDER}/{prefix}/{path}" if prefix else source


def asset_path(folder: Path, source: str) -> Path:
    """The file that an `Asset` port names, which is a project's or a node pack's.

    Raises `WireworkError` if that pack is not installed.
    """
    prefix, path = split_source(source)
    if prefix and folder in SHIPPED:
        path = shipped_name(source)
    elif prefix:
        if not ((pack := node_packs().get(prefix)) and pack.folder):
            line = install_line(prefix.replace("_", "-"))
            raise WireworkError(f"{source!r} is in a node pack that isn't installed. Run `{line}`")
        folder = pack.folder
    return on_disk(folder, path)


def on_disk(folder: Path, path: str) -> Path:
    """Generated code composes accents, and a disk may hold them apart."""
    if path.isascii() or os.path.exists(folder / path):
        return folder / path
    return next(iter(Disk().matches(folder, path)), folder / path)


def node_packs() -> Mapping[str, NodePack]:
    """Each by its prefix. None of them is imported."""
    return _packs_at(_dates())


def entry_points(group: str) -> "list[EntryPoint]":
    """Those of one of Wirework's groups."""
    return [each for each in _entry_points_at(_dates()) if each.group == group]


@contextlib.contextmanager
def steady_packs() -> Iterator[None]:
    """Looks at what is installed just once, for a short job that would ask about every path."""
    token = _steady.set(_dates())
    try:
        yield
    finally:
        _steady.reset(token)


def _dates() -> _Dates:
    if known := _steady.get():
        return known
    # Installing or removing a package changes the date of the folder that holds it.
    dates = []
    for folder in [each or os.getcwd() for each in sys.path]:
        with contextlib.suppress(OSError, ValueError):
            dates.append((folder, os.stat(folder).st_mtime_ns))
    return tuple(dates)


@functools.lru_cache(maxsize=1)
def _entry_points_at(dates: object) -> "list[EntryPoint]":
    from importlib import metadata

    every = metadata.entry_points()
    groups = (group for group in every.groups if group.startswith("wirework."))
    return [each for group in groups for each in every.select(group=group)]


@functools.lru_cache(maxsize=1)
def _packs_at(dates: object) -> dict[str, NodePack]:
    packs: dict[str, NodePack] = {}
    for point in _entry_points_at(dates):
        if point.group == ENTRY_POINT and point.dist:
            package, folder = _package_of(point.module)
            site = Path(str(point.dist.locate_file(""))).resolve()
            is_copy = bool(folder and site in folder.parents and point.dist.read_text("METADATA"))
            pack = NodePack(point.dist.name, point.dist.version, package, folder, is_copy)
            packs.setdefault(pack.prefix, pack)
    return dict(sorted(packs.items()))


def _package_of(module: str) -> tuple[str, Path | None]:
    """The outermost package round a module, past any namespace that packs share."""
    top, *inner = module.split(".")
    try:
        spec = importlib.util.find_spec(top)
    except (ImportError, ValueError):
        spec = None
    folders = [Path(each).resolve() for each in (spec and spec.submodule_search_locations) or ()]
    for depth in range(len(inner) + 1):
        for folder in folders:
            if (package := folder.joinpath(*inner[:depth])).joinpath("__init__.py").is_file():
                return ".".join([top, *inner[:depth]]), package
    return top, next(iter(folders), None)
