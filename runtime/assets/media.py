"""Opens the files that are read bit by bit as they are needed: sound, video, MIDI and fonts."""

from pathlib import Path
from typing import BinaryIO

from .converted import converted
from .files import AssetError

_POINTER = b"version https://git-lfs"


def open_media(path: Path) -> BinaryIO:
    """A file that can seek, on the disk or in a pack. Each caller has its own, on any thread.

    Raises `AssetError`.
    """
    if (packed := converted(path, "media")) is not None:
        return packed
    try:
        if not path.is_file():  # a pipe or a device could be read for ever
            state = "is not a file" if path.exists() else "does not exist"
            raise AssetError(f"{path}: the file {state}")
        file = path.open("rb")
    except OSError as error:
        raise AssetError(f"{path}: the file can't be read: {error.strerror}") from None
    if file.peek(len(_POINTER)).startswith(_POINTER):
        file.close()
        raise AssetError(f"{path}: the file is only a Git LFS pointer. Run `git lfs pull`")
    return file
