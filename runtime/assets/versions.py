"""The files that an asset is made from, and whether any of them has changed."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..file_names import Disk, NoSuchFile, PathFault
from .files import AssetError, printable
from .formats import files_named_by
from .settings import read_settings, settings_path

_MOST_KNOWN = 4096

_State = tuple[int, ...] | None


class Lack(NamedTuple):
    """A file that a model names, and that isn't there."""

    model: Path
    name: str
    cause: str

    @property
    def message(self) -> str:
        """For a warning about the model."""
        is_text = (shown := printable(self.name)) == self.name
        advice = "" if is_text else ". That name isn't UTF-8: save the file that has it as UTF-8"
        return f"it names {shown!r}, which {self.cause}{advice}."


class _Known(NamedTuple):
    sources: tuple[Path, ...]
    states: dict[Path, _State]  # also of the places where a missing file may turn up
    version: str
    lacks: tuple[Lack, ...]


_known: dict[str, _Known] = {}


def version_of(asset: Path) -> str:
    """Changes when an asset, its settings or a file that they name changes, comes or goes.

    It never raises, and costs a `stat` of each. After a change it reads the asset's list of files.
    """
    return _look_at(asset).version


def sources_of(asset: Path) -> tuple[Path, ...]:
    """The asset, where its settings are or would be, and the files that are found from those."""
    return _look_at(asset).sources


def lacks_of(asset: Path) -> tuple[Lack, ...]:
    """What it names in vain, and what the models that lend it materials do."""
    return _look_at(asset).lacks


def _look_at(asset: Path) -> _Known:
    known = _known.get(whole := os.path.abspath(asset))
    if known and all(_state_of(path) == state for path, state in known.states.items()):
        return known
    states: dict[Path, _State] = {}
    vacant: list[Path] = []
    lacks = tuple(_gather(Path(whole), Disk(), states, vacant))
    version = hashlib.blake2b(repr([*states.values()]).encode(), digest_size=12).hexdigest()
    places = {place: _state_of(place) for place in vacant}
    if len(_known) >= _MOST_KNOWN:
        _known.clear()
    known = _known[whole] = _Known(tuple(states), places | states, version, lacks)
    return known


def _gather(
    asset: Path, disk: Disk, states: dict[Path, _State], vacant: list[Path]
) -> Iterator[Lack]:
    """Each file's state is taken before it is read, so that a change meanwhile shows next time."""
    for path in asset, settings_path(asset):
        states.setdefault(path, _state_of(path))
    imported: list[str] = []  # assets in their own right, which may have settings
    with contextlib.suppress(AssetError):
        imported += read_settings(asset).files().values()
    for names in files_named_by(asset) if states[asset] else (), imported:
        for name in names:
            tried: list[Path] = []
            try:
                file = disk.find(name, asset.parent, vacant=tried)
            except PathFault as fault:
                # It may come with another letter case, which only its folder's date would show.
                vacant += [each for place in tried for each in (place, *place.parents[:2])]
                if names is not imported and isinstance(fault, NoSuchFile):
                    yield Lack(asset, name, str(fault))
                continue
            if names is imported and settings_path(file) not in states:
                yield from _gather(file, disk, states, vacant)
            states.setdefault(file, _state_of(file))


def _state_of(path: Path) -> _State:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
