"""The file of a player's settings. They may type in it, so a change keeps all else that it has."""

import os
import re
import time
import tomllib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs

from .drafts import replacing
from .errors import WireworkError
from .player_settings import BUILT_IN, VOLUME, Value, checked_value, default_of

if TYPE_CHECKING:
    from .game import Game
    from .render import Quality
    from .settings import Settings

MAX_BYTES = 2**20
QUIET_SECONDS = 1.0  # for which the settings must hold still before they are written
_EXAMPLE = 'Write quality = "low", "medium" or "high", with straight quotes'
_VOLUMES, _OWN = "volume", "game"  # the tables

Warn = Callable[[str], None]


def settings_path(game: str) -> Path:
    """Where the settings of the game with a name are, whether or not there are any."""
    folder = os.environ.get("WIREWORK_SETTINGS") or platformdirs.user_config_path(
        "wirework", appauthor=False, roaming=True
    )
    return Path(folder, re.sub(r"[^\w-]+", "_", game), "settings.toml")


def preferred_quality(path: Path) -> "Quality":
    """The quality that a settings file asks for. With no file, or no such line, the highest."""
    written = _table_in(path, _text_of(path)).get("quality", BUILT_IN["quality"])
    try:
        quality: Any = checked_value("quality", written, "")
    except ValueError:
        raise WireworkError(f"{path}: {written!r:.60} is no quality. {_EXAMPLE}") from None
    return quality


def read_preferences(path: Path, own: Mapping[str, Value], warn: Warn) -> dict[str, Value]:
    """By name. One that is unknown or wrong is only warned of: it may be a newer version's."""
    chosen = {}
    for place, value in _entries(_table_in(path, _text_of(path))):
        name = VOLUME + place[-1] if place[:-1] == (_VOLUMES,) else place[-1]
        try:
            default = default_of(name, own) if place == _place_of(name) else None
        except LookupError:
            default = None
        if default is None:
            where = f". Put it under [{_OWN}]" if name in own else ""
            warn(f"{path}: the unknown setting {'.'.join(place)!r:.80} is ignored{where}")
            continue
        try:
            chosen[name] = checked_value(name, value, default)
        except ValueError as error:
            warn(f"{path}: {error}, so that is ignored")
    return chosen


def opening_preferences(given: Mapping[str, Value], settings: "Settings") -> dict[str, Value]:
    """For `starting_with`. What is wrong with the file is left for `KeptPreferences` to tell."""
    path = settings_path(settings.name)
    try:
        return read_preferences(path, settings.preferences, lambda _: None) | dict(given)
    except WireworkError:
        return dict(given)


class KeptPreferences:
    """Gives a game the settings in a file, and writes what changes back to it.

    `given` take the place of the file's for this run, and aren't written.
    """

    def __init__(
        self,
        game: "Game",
        path: Path,
        warn: Warn,
        given: Mapping[str, Value],
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._path, self._warn, self._now = path, warn, now
        self._known: dict[str, Value | None] = {}
        self._known |= read_preferences(path, game.settings.preferences, warn) | dict(given)
        for entry in (each for each in game.settings.renamed if "bus" in each):
            if (volume := self._known.get(VOLUME + entry["bus"])) is not None:
                self._known.setdefault(VOLUME + entry["to"], volume)
        self._changes: dict[str, Value | None] = {}
        self._due: float | None = None
        self._has_warned = False
        game.input.feed(["setting", *each] for each in self._known.items())
        game.preferences._on_change = self._note

    def poll(self) -> None:
        """Writes, if the settings have changed and then held still. Call it at each frame."""
        if self._due is not None and self._now() >= self._due:
            self.flush()

    def flush(self) -> None:
        """Writes now. What can't be written is tried again with the next change."""
        self._due = None
        if not self._changes:
            return
        try:
            _write(self._path, self._changes)
        except WireworkError as error:
            if not self._has_warned:
                self._warn(f"the settings can't be saved, and last for this run only: {error}")
            self._has_warned = True
        else:
            self._known |= self._changes
            self._changes = {}

    def _note(self, name: str, value: Value | None) -> None:
        if value == self._known.get(name):
            self._changes.pop(name, None)
        else:
            self._changes[name], self._due = value, self._now() + QUIET_SECONDS


def _place_of(name: str) -> tuple[str, ...]:
    if name.startswith(VOLUME):
        return _VOLUMES, name.removeprefix(VOLUME)
    return (name,) if name in BUILT_IN else (_OWN, name)


def _entries(table: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        if key in (_VOLUMES, _OWN) and isinstance(value, dict):
            yield from (((key, inner), each) for inner, each in value.items())
        else:
            yield (key,), value


def _text_of(path: Path) -> str:
    """With its line ends as they are."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise WireworkError(f"{path}: the file is over the limit of 1 MiB")
        return path.read_bytes().decode("utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise WireworkError(f"{path}: can't be read: {error.strerror or error}") from None
    except UnicodeDecodeError:
        raise WireworkError(f"{path}: this isn't UTF-8 text. Save it as UTF-8") from None


def _table_in(path: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise WireworkError(f"{path}: {error}. {_EXAMPLE}") from None


def _write(path: Path, changes: Mapping[str, Value | None]) -> None:
    """The file is read again, since the player may have edited it while the game ran."""
    import tomlrt

    _table_in(path, text := _text_of(path))
    root: Any = tomlrt.loads(text)
    for name, value in changes.items():
        *outer, key = _place_of(name)
        table = root
        for section in outer:
            if section not in root and value is not None:
                root[section] = tomlrt.Table.section()
            if not isinstance(table := root.get(section, {}), dict):
                raise WireworkError(f"{path}: `{section}` must be a table. Remove that line")
        if value is not None:
            table[key] = value
        elif key in table:
            del table[key]
    try:
        with replacing(path) as file:
            file.write(tomlrt.dumps(root).encode())
    except OSError as error:
        raise WireworkError(f"{path}: {error.strerror or error}") from None
