"""Where a game's saves are. A slot's name is any short text, and never a path."""

import contextlib
import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

import platformdirs

from ..errors import SaveError

MAX_NAME = 64
_MAX_FILE_NAME = 240  # in bytes
# The prefix keeps a slot from being a name that Windows reserves, such as `con`.
_PREFIX, _SUFFIX = "slot-", ".save"

changes = 0  # that this process has made to slots


def folder_of(game: str) -> Path:
    """That of the game with a name, whether or not it has any saves."""
    folder = os.environ.get("WIREWORK_SAVES") or os.environ.get("WIREWORK_SETTINGS")
    folder = folder or platformdirs.user_data_path("wirework", appauthor=False, roaming=True)
    return Path(folder, re.sub(r"[^\w-]+", "_", game), "saves")


def path_of(game: str, slot: str) -> Path:
    """Names that differ in case alone are different slots, on every file system."""
    slot = name_of(slot)
    if not slot or any(unicodedata.category(each) in ("Cc", "Cs") for each in slot):
        raise SaveError(f"{slot[:MAX_NAME]!r} can't name a save. Use a line of text")
    name = f"{_PREFIX}{''.join(map(_escaped, slot[:MAX_NAME]))}{_SUFFIX}"
    if len(slot) > MAX_NAME or len(name.encode()) > _MAX_FILE_NAME:
        raise SaveError(f"the name {slot[:MAX_NAME]!r}… is too long for a save")
    return folder_of(game) / name


def _escaped(letter: str) -> str:
    if (letter.isalnum() and letter == letter.casefold()) or letter in "-_":
        return letter
    return "".join(f"%{byte:02X}" for byte in letter.encode())


def slots_of(game: str) -> list[str]:
    """The newest first."""
    return list(times_of(game))


def times_of(game: str) -> dict[str, float]:
    """When each was saved, in seconds since 1970, the newest first."""
    found = []
    for file in folder_of(game).glob(f"{_PREFIX}*{_SUFFIX}"):
        with contextlib.suppress(OSError):  # another program has just taken it away
            if file.is_file():
                found.append((-file.stat().st_mtime_ns, unquote(file.stem[len(_PREFIX) :])))
    return {name_of(slot): -age / 1e9 for age, slot in sorted(found)}


def name_of(slot: str) -> str:
    """A slot's name as it is listed."""
    return unicodedata.normalize("NFC", slot.strip())


def note_change() -> None:
    """Says that a slot has been written or emptied."""
    global changes
    changes += 1


def delete(game: str, slot: str) -> None:
    """An empty slot stays so."""
    path = path_of(game, slot)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise SaveError(f"{path}: can't be deleted: {error.strerror or error}") from None
    note_change()
