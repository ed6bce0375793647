"""Replaces a file in one step, so that it is never seen or left half written."""

import contextlib
import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

_ABANDONED_AFTER = 60  # seconds with no write


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft beside a file, which takes its place once it is on the disk. Raises `OSError`."""
    target = path.resolve()  # a link stays a link
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only, or is not a file", str(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("x+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_abandoned_drafts(folder: Path) -> None:
    """Those of a process that was killed in the middle of `replacing`."""
    for draft in folder.glob(f".{'[0-9a-f]' * 12}.tmp"):
        with contextlib.suppress(OSError):
            if draft.stat().st_mtime < time.time() - _ABANDONED_AFTER:
                draft.unlink()
