"""Keeps converted assets in the user's cache folder, named by all that they were made from.

Nothing here may fail a load. An entry appears in one step, and one that is missing, damaged or
can't be written only costs a conversion. So processes share the folder with no lock.
"""

import contextlib
import functools
import importlib.util
import os
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import xxhash

from .converted import Form, converted
from .files import MAX_FILE_BYTES
from .model import Model
from .versions import lacks_of, sources_of, version_of

Asset = TypeVar("Asset", bound=Model | np.ndarray)

MAX_BYTES = 2 << 30
LEAST_SOURCE_BYTES = 16 << 10  # anything smaller is converted about as fast as it is looked up

_ENTRY, _DRAFT = ".asset", ".asset-draft"
_ABANDONED_AFTER = 3600  # seconds
_LIBRARIES = "numpy", "PIL", "DracoPy", "meshopt", "OpenEXR", "ispc_texcomp"
_CHUNK = 256 << 10  # which stays in the processor's own cache

_room: dict[Path, int] = {}  # what this process may write to a folder before it counts again


def cache_folder() -> Path | None:
    """Where the entries are. None if the cache is turned off."""
    import platformdirs

    chosen = os.environ.get("WIREWORK_CACHE", "").strip()
    if chosen.lower() == "off":
        return None
    return Path(chosen or platformdirs.user_cache_path("wirework", appauthor=False)) / "assets"


def cached(path: Path, form: Form, convert: Callable[[Path], Asset]) -> Asset:
    """An asset from its pack, or from the cache, or else from `convert`, which may raise.

    `convert` may depend on `sources_of` the asset, and on the code of this package.
    """
    if (ready := converted(path, form)) is not None:
        return ready
    if (folder := cache_folder()) is None:
        return convert(path)
    version = version_of(path)
    if (key := _key_of(path, form)) is None:
        return convert(path)
    entry = folder / f"{key}{_ENTRY}"
    if (ready := _read(entry, key)) is not None:
        return ready
    asset = convert(path)
    # An export may have gone on meanwhile. Dates can be too coarse to tell, and so can content.
    if version_of(path) == version and _key_of(path, form) == key:
        _write(entry, key, asset)
    return asset


def remembered(digest: str, make: Callable[[], Asset], afresh: bool = False) -> Asset:
    """A step of a conversion, by a digest of all that `make` depends on but this package."""
    if (folder := cache_folder()) is None:
        return make()
    key = xxhash.xxh3_128_hexdigest((_converters() + digest).encode())
    entry = folder / f"{key}{_ENTRY}"
    if afresh or (asset := _read(entry, key)) is None:
        _write(entry, key, asset := make())
    return asset


def _key_of(path: Path, form: Form) -> str | None:
    """None if the asset isn't worth keeping, or if its reader will refuse it."""
    sources = sources_of(path)
    try:
        sizes = [each.stat().st_size if each.is_file() else -1 for each in sources]
        if sum(sizes) < LEAST_SOURCE_BYTES or max(sizes) > MAX_FILE_BYTES:
            return None
        kinds = [each.suffix.lower() for each in sources]  # which choose their readers
        absent = [each.name for each in lacks_of(path)]  # which tell whose content is whose
        total = xxhash.xxh3_128(repr((_converters(), form, sizes, kinds, absent)).encode())
        chunk = memoryview(bytearray(_CHUNK))
        for source in (each for each, size in zip(sources, sizes, strict=True) if size > 0):
            with source.open("rb", buffering=0) as file:
                while count := file.readinto(chunk):
                    total.update(chunk[:count])
    except OSError:
        return None
    return total.hexdigest()


@functools.cache
def _converters() -> str:
    """Stands for the code that converts, since a version number would miss a checkout's edits."""
    total = xxhash.xxh3_128()
    for file in sorted(Path(__file__).parent.rglob("*.py")):
        total.update(file.read_bytes())
    # A library's date tells of an upgrade, and is far quicker to get than its version.
    for spec in filter(None, map(importlib.util.find_spec, _LIBRARIES)):
        if spec.origin and os.path.isfile(spec.origin):
            total.update(repr(os.stat(spec.origin).st_mtime_ns).encode())
    return total.hexdigest()


def _read(entry: Path, key: str) -> Any:
    from .cache_entries import read_entry

    try:
        with entry.open("rb") as file:
            asset = read_entry(file, key)
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(entry)  # the least lately used go first
    return asset


def _write(entry: Path, key: str, asset: Model | np.ndarray) -> None:
    """It doesn't wait for the disk: the checksum finds what a power cut has left."""
    from .cache_entries import write_entry

    folder = entry.parent
    draft = folder / f"{secrets.token_hex(8)}{_DRAFT}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with draft.open("xb", buffering=_CHUNK) as file:
            write_entry(file, key, asset)
        if (size := draft.stat().st_size) <= MAX_BYTES // 2:  # or it would push all the rest out
            draft.replace(entry)
            _room[folder] = _room.get(folder, 0) - size
        if _room.get(folder, 0) < 0:
            _room[folder] = min(MAX_BYTES - _trimmed(folder), MAX_BYTES // 16)
    except OSError:
        pass
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _trimmed(folder: Path) -> int:
    """Removes old entries until the rest fit, and gives their size. It leaves other files alone."""
    entries: list[tuple[int, int, str]] = []
    with os.scandir(folder) as files:
        for file in files:
            with contextlib.suppress(OSError):  # another process may be at the same work
                status = file.stat()
                if file.name.endswith(_ENTRY):
                    entries.append((status.st_mtime_ns, status.st_size, file.path))
                elif (
                    file.name.endswith(_DRAFT) and status.st_mtime < time.time() - _ABANDONED_AFTER
                ):
                    os.unlink(file.path)
    total = sum(size for _, size, _ in entries)
    for _, size, path in sorted(entries):
        if total <= MAX_BYTES:
            break
        total -= size
        with contextlib.suppress(OSError):
            os.unlink(path)
    return total
