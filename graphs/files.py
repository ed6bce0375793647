"""Reading text within a limit, and writing it so that a crash leaves the old file whole."""

import errno
import os
import secrets
import shutil
from pathlib import Path

from .diagnostics import GraphError

MAX_FILE_BYTES = 16 * 2**20


def read_bytes(path: Path) -> bytes:
    """A file's content, if it is within the limit."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise GraphError.at(path, f"can't read the file: {error.strerror}.") from None
    if len(content) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 2**20
        raise GraphError.at(path, f"the file is over the limit of {limit} MiB. Split it up.")
    return content


def decode(content: bytes, path: Path) -> str:
    """A file's text, less any byte order mark."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise GraphError.at(path, "the file is not UTF-8. Save it as UTF-8.", line) from None


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Replaces a file in one step. `durable` waits for the disk, so it outlasts a power cut."""
    path = path.resolve()  # a link stays a link
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
