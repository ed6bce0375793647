"""Where things are: a file's project or node pack, and the stock graphs."""

import os
import unicodedata
from pathlib import Path

from ..runtime.node_packs import NodePack, node_packs, on_disk, split_source

PROJECT_FILE = "wirework.toml"
SETTINGS_MODULE = "_settings"
STOCK_PREFIX = "wirework:"
# The folder that holds `compiler`, `nodes` and the rest.
WIREWORK = Path(__file__).resolve().parents[1]
STOCK = WIREWORK / "nodes" / "stock"


def path_of(written: str, base: Path) -> Path:
    """The stock graph or the node pack's file that some text names, or its path from a folder."""
    prefix, path = split_source(written)
    home = home_of(prefix)
    return on_disk(home, path) if home else on_disk(base, written)


def source_name(path: Path, root: Path) -> str:
    """A file's path as generated code gives it, which is the same on every machine."""
    if path.is_relative_to(STOCK):
        name = STOCK_PREFIX + path.relative_to(STOCK).as_posix()
    elif (pack := pack_of(path, root)) and pack.folder:
        name = f"{pack.prefix}:{path.relative_to(pack.folder).as_posix()}"
    else:
        try:
            name = Path(os.path.relpath(path, root)).as_posix()
        except ValueError:  # on another drive
            name = path.as_posix()
    return unicodedata.normalize("NFC", name)  # macOS may hold a letter and its accent apart


def home_of(prefix: str) -> Path | None:
    """The folder that paths with some prefix start from, if it is installed."""
    if f"{prefix}:" == STOCK_PREFIX:
        return STOCK
    return pack.folder if prefix and (pack := node_packs().get(prefix)) else None


def root_of(path: Path) -> Path:
    """The project or the node pack that a file or folder is in, or else just its folder."""
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    packs, ups = pack_folders(), (folder, *folder.parents)
    return next((up for up in ups if up in packs or (up / PROJECT_FILE).is_file()), folder)


def pack_folders() -> dict[Path, NodePack]:
    """The installed node packs that can hold files."""
    return {pack.folder: pack for pack in node_packs().values() if pack.folder}


def pack_of(path: Path, root: Path) -> NodePack | None:
    """The node pack that holds a file, unless it is of a project inside that pack."""
    for folder, pack in pack_folders().items():
        if path.is_relative_to(folder):
            is_inside = root.is_relative_to(folder) and path.is_relative_to(root)
            return None if is_inside and (root / PROJECT_FILE).is_file() else pack
    return None


def why_read_only(path: Path, root: Path) -> str:
    """Why whoever works in a project or folder must leave a file as it is, or else ""."""
    if path.is_relative_to(STOCK) and not root.is_relative_to(STOCK):
        return f"{path.name} is built in, and can't be changed. Copy it into the project."
    pack = pack_of(path, root)
    # Its author has the pack's sources in the folder that is open.
    if pack and (pack.is_copy or not path.is_relative_to(root)):
        return (
            f"{path.name} is part of the node pack {pack.name!r}, and can't be changed. "
            "Copy it into the project."
        )
    return ""


def is_shared(path: Path) -> bool:
    """Whether it is stock or a node pack's, and so is compiled in whichever project uses it."""
    return path.is_relative_to(STOCK) or pack_of(path, root_of(path)) is not None


def node_files(root: Path) -> list[Path]:
    """The Python files in a project's `nodes/`."""
    if not (root / PROJECT_FILE).is_file():
        return []
    files = (root / "nodes").rglob("*.py")
    return sorted(f for f in files if not any(p.startswith(".") for p in f.relative_to(root).parts))
