"""Reads the files and images that a model is made of, within limits."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from ..errors import WireworkError
from ..file_names import PathFault, find_file

MAX_FILE_BYTES = 1 << 30
MAX_IMAGE_SIDE = 8192


class AssetError(WireworkError):
    """An asset is missing or damaged. The message names the file and the cause."""


class Fault(Exception):
    """The cause alone. `naming` adds the file."""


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


def find_beside(owner: Path, name: str) -> Path:
    """A file that another one names, as the disk spells it."""
    try:
        return find_file(name, owner.parent)
    except PathFault as fault:
        raise Fault(f"it needs {name!r}, which {fault}") from None


def read_beside(owner: Path, name: str) -> bytes:
    """The content of a file that another one names."""
    return read_bytes(find_beside(owner, name), f"it needs {name!r}, which")
