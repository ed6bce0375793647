"""Reads the files and images that a model is made of, within limits."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from ..errors import WireworkError
from ..file_names import NoSuchFile, PathFault, find_file
from .converted import is_in_pack

MAX_FILE_BYTES = 1 << 30
MAX_IMAGE_SIDE = 8192


class AssetError(WireworkError):
    """An asset is missing or damaged. The message names the file and the cause."""


class Fault(Exception):
    """The cause alone. `naming` adds the file."""


class Absent(Fault):
    """A file that another one names isn't there."""


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Makes a `Fault` the `AssetError` of a file."""
    try:
        yield
    except Fault as fault:
        raise AssetError(f"{path}: {fault}") from None


def read_bytes(path: Path, what: str) -> bytes:
    """A regular file's content. A pipe or a device could be read for ever."""
    try:
        if not path.is_file():
            raise Fault(f"{what} {'is not a file' if path.exists() else 'does not exist'}")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Fault(f"{what} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
        data = path.read_bytes()
    except OSError as error:
        raise Fault(f"{what} can't be read: {error.strerror}") from None
    if data.startswith(b"version https://git-lfs"):
        raise Fault(f"{what} is only a Git LFS pointer. Run `git lfs pull`")
    return data


def located(written: str | os.PathLike[str]) -> Path:
    """The file that a caller's path means, as a graph's would. Raises `AssetError`."""
    path = Path(written)
    if os.path.exists(path) or is_in_pack(path):
        return path
    folder = next(filter(os.path.isdir, path.parents), Path())
    try:
        return find_file(str(path.relative_to(folder) if folder.parts else path), folder)
    except PathFault as fault:
        raise AssetError(f"{path}: the file {fault}") from None


def find_beside(owner: Path, name: str) -> Path:
    """A file that another one names, as the disk spells it."""
    try:
        return find_file(name, owner.parent)
    except PathFault as fault:
        kind = Absent if isinstance(fault, NoSuchFile) else Fault
        raise kind(f"it needs {name!r}, which {fault}") from None


def printable(name: str) -> str:
    """Bytes that weren't UTF-8 are spelled out, so that a name can be stored, shown and typed."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def read_beside(owner: Path, name: str) -> bytes:
    """The content of a file that another one names."""
    return read_bytes(find_beside(owner, name), f"it needs {name!r}, which")
