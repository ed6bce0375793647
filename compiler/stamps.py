"""Says whether a build is still fresh, by the content of everything that went into it.

Checking a stamp imports none of the compiler proper, and none of the project's Python.
"""

import functools
import hashlib
import json
import os
import sys
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from ..graphs.files import write_atomically
from .places import WIREWORK, node_files

ENTRY_POINT = "wirework.nodes"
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
    # Installing or removing a package changes the date of the folder that holds it.
    folders = (folder or os.getcwd() for folder in sys.path)
    dates = tuple((each, os.stat(each).st_mtime_ns) for each in folders if os.path.exists(each))
    return sorted({each.module for each in _entry_points_at(dates) if each.group == entry_point})


@functools.lru_cache(maxsize=1)
def _entry_points_at(dates: object) -> list[metadata.EntryPoint]:
    every = metadata.entry_points()
    groups = (group for group in every.groups if group.startswith("wirework."))
    return [each for group in groups for each in every.select(group=group)]


@functools.cache
def _own_digest() -> str:
    """Stands for the Wirework that is running, since a version number misses a checkout's edits."""
    folders = [WIREWORK / name for name in ("compiler", "graphs", "nodes")]
    files = sorted(path for folder in folders for path in folder.rglob("*.py"))
    files += sorted((WIREWORK / "runtime").glob("*.py"))
    files += sorted((WIREWORK / "runtime" / "crowds").glob("*.py"))
    return digest(b"".join(path.read_bytes() for path in files))


def surroundings(root: Path) -> list[str]:
    """What decides which node types there are."""
    return [_own_digest(), *installed_packs(), *map(str, node_files(root))]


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
    for file, state in saved["files"].items():
        if not (Path(file).is_file() if state == EXISTS else digest_of(Path(file)) == state):
            return None
    return Stamp(*saved["stamp"])
