"""The save file: gzipped JSON, whose checksum shows any damage. It is data only."""

import gzip
import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..drafts import replacing
from ..errors import SaveError, SnapshotError
from ..plain_data import from_plain

FORMAT = 1
MAX_BYTES = 256 << 20  # unpacked

# What turns the data of each earlier format into that of the next. Add one with each new `FORMAT`.
MIGRATIONS: Mapping[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}


@dataclass
class Save:
    """All that a file holds."""

    game: str  # the project's name
    snapshot: dict[str, Any]
    origin: dict[str, Any]  # see `reloading.origins`
    renamed: list[dict[str, str]] = field(default_factory=list)  # which it has behind it already


def write_save(path: Path, save: Save) -> None:
    """The former file stays whole until the new one is on the disk."""
    text = json.dumps({"wirework": "save", "format": FORMAT, **vars(save)}, separators=(",", ":"))
    if len(text) > MAX_BYTES:
        raise SaveError(f"{path}: a save can hold at most {MAX_BYTES >> 20} MiB")
    content = gzip.compress(text.encode(), 6, mtime=0)
    try:
        with replacing(path) as file:
            file.write(content)
    except OSError as error:
        raise SaveError(f"{path}: can't be written: {error.strerror or error}") from None


def read_save(path: Path) -> Save:
    """In the present format, whichever it was written in."""
    try:
        with gzip.open(path) as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise SaveError(f"{path}: a save can hold at most {MAX_BYTES >> 20} MiB")
        data = json.loads(content)
    except FileNotFoundError:
        raise SaveError(f"{path}: there is no such save") from None
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError):
        raise SaveError(f"{path}: this save is damaged or cut short, or it is no save") from None
    except OSError as error:
        raise SaveError(f"{path}: can't be read: {error.strerror or error}") from None
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is not int or version < 1 or data.get("wirework") != "save":
        raise SaveError(f"{path}: this is no save")
    if version > FORMAT:
        raise SaveError(f"{path}: this save has format {version}. Upgrade the game to load it")
    for step in range(version, FORMAT):
        data = MIGRATIONS[step](data)
    try:
        return from_plain(data, Save, "")
    except SnapshotError:
        raise SaveError(f"{path}: this save is damaged: it lacks some of its parts") from None
