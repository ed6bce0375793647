"""Where a game's saves are. A slot's name is any short text, and never a path."""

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


def folder_of(game: str) -> Path:
    """That of the game with a name, whether or not it has any saves."""
    folder = os.environ.get("WIREWORK_SAVES") or os.environ.get("WIREWORK_SETTINGS")
    folder = folder or platformdirs.user_data_path("wirework", appauthor=False, roaming=True)
    return Path(folder, re.sub(r"[^\w-]+", "_", game), "saves")


def path_of(game: str, slot: str) -> Path:
    """Names that differ in case alone are different slots, on every file system."""
    slot = unicodedata.normalize("NFC", slot.strip())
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
    files = folder_of(game).glob(f"{_PREFIX}*{_SUFFIX}")
    newest = sorted((-file.stat().st_mtime_ns, file.stem) for file in files if file.is_file())
    return [unicodedata.normalize("NFC", unquote(stem[len(_PREFIX) :])) for _, stem in newest]


def exists(game: str, slot: str) -> bool:
    """False too for a text that can't name a slot."""
    try:
        return os.path.isfile(path_of(game, slot))
    except SaveError:
        return False


def delete(game: str, slot: str) -> None:
    """An empty slot stays so."""
    path = path_of(game, slot)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise SaveError(f"{path}: can't be deleted: {error.strerror or error}") from None
