"""What the installed node packs offer besides node types: graphs, scenes and assets."""

from collections.abc import Iterator
from pathlib import Path

from ..graphs.model import SUFFIXES
from ..runtime.node_packs import NodePack, node_packs
from .places import source_name
from .projects import walk


def graphs() -> list[Path]:
    """Every pack's graphs and scenes."""
    return [file for pack in node_packs().values() for file in files_in(pack, SUFFIXES)]


def sources(suffixes: tuple[str, ...]) -> list[str]:
    """Every pack's files with some endings, or with any, as a graph writes them."""
    files = (file for pack in node_packs().values() for file in files_in(pack, suffixes))
    return [source_name(file, Path()) for file in files]


def files_in(pack: NodePack, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """Its tests, and whatever has a name that starts with `_`, are its own affair."""
    for folder, folders, names in walk(pack.folder) if pack.folder else ():
        folders[:] = [name for name in folders if name != "tests" and not name.startswith("_")]
        public = (name for name in names if not name.startswith("_") and not name.endswith(".py"))
        yield from (folder / name for name in public if name.lower().endswith(suffixes or ""))
