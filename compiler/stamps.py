"""Says whether a build is still fresh, by the content of everything that went into it.

Checking a stamp imports none of the compiler proper, and none of the project's Python.
"""

import functools
import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ..graphs.files import write_atomically
from ..runtime.file_names import Disk
from ..runtime.node_packs import ENTRY_POINT, entry_points, node_packs
from .places import WIREWORK, node_files, pack_folders

# In place of a digest, for a file whose content doesn't matter to the compiler.
EXISTS = "exists"


class Stamp(NamedTuple):
    """What is needed to import a fresh build."""

    module: str
    name: str  # of the class, or of the settings
    package: str | None  # that the project's Python is imported as, if it has any


def digest(content: bytes) -> str:
    """A short hash."""
    return hashlib.blake2b(content, digest_size=12).hexdigest()


def digest_of(path: Path) -> str | None:
    """The digest of a file, or of the modules' names in a folder. None if there is neither."""
    try:
        if path.is_dir():
            return digest(b"/".join(sorted(map(os.fsencode, path.rglob("*.py")))))
        return digest(path.read_bytes())
    except OSError:
        return None


def installed_packs(entry_point: str = ENTRY_POINT) -> list[str]:
    """The modules that installed packages name under an entry point."""
    return sorted({each.module for each in entry_points(entry_point)})


@functools.cache
def _own_digest() -> str:
    """Stands for the Wirework that is running, since a version number misses a checkout's edits."""
    folders = [WIREWORK / name for name in ("compiler", "graphs", "nodes")]
    files = sorted(path for folder in folders for path in folder.rglob("*.py"))
    files += sorted((WIREWORK / "runtime").glob("*.py"))
    files += sorted((WIREWORK / "runtime" / "crowds").glob("*.py"))
    return digest(b"".join(path.read_bytes() for path in files))


def surroundings(root: Path) -> list[str]:
    """What decides which node types there are, and where a node pack's files are."""
    packs = (f"{pack.name} {pack.version} {pack.folder}" for pack in node_packs().values())
    return [_own_digest(), *installed_packs(), *packs, *map(str, node_files(root))]


def _stamp_path(folder: Path, source: Path) -> Path:
    # A stamp holds this machine's paths, so it lies where version control doesn't look.
    return folder / "__pycache__" / f"{digest(os.fsencode(source))}.stamp.json"


def write_stamp(
    folder: Path,
    source: Path,
    stamp: Stamp,
    around: Iterable[str],
    files: Mapping[Path, str | None],
) -> None:
    """Records what a source was built from, and into."""
    path = _stamp_path(folder, source)
    path.parent.mkdir(exist_ok=True)
    seen = {str(file): state for file, state in files.items()}
    content = json.dumps({"stamp": stamp, "around": list(around), "files": seen})
    write_atomically(path, content.encode(), durable=False)


def version(folder: Path, source: Path) -> str:
    """Stands for all that a source's stamp records."""
    saved = json.loads(_stamp_path(folder, source).read_bytes())
    return digest(json.dumps(saved, sort_keys=True).encode())


def fresh_stamp(folder: Path, source: Path, root: Path) -> Stamp | None:
    """A source's stamp, if nothing that it records has changed."""
    try:
        saved = json.loads(_stamp_path(folder, source).read_bytes())
    except (OSError, ValueError):
        return None
    if saved["around"] != surroundings(root):
        return None
    files = {Path(file): state for file, state in saved["files"].items()}
    return Stamp(*saved["stamp"]) if holds(files, root) else None


def holds(files: Mapping[Path, str | None], root: Path, disk: Disk | None = None) -> bool:
    """Whether each file is still in some state, and is still the one that its path leads to.

    A name may have changed only in case, or a file that differs only so may have turned up.
    """
    disk, homes = disk or Disk(), (*pack_folders(), root)
    for file, state in files.items():
        home = next((each for each in homes if each in file.parents), file.parent)
        found = disk.matches(home, os.fspath(file.relative_to(home)))
        if found != ([] if state is None else [file]) and not (state and file.is_dir()):
            return False
        if state not in (None, EXISTS) and digest_of(file) != state:
            return False
    return True
