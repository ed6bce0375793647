"""What the studio keeps from one run to the next. None of it is in the project's folder."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QMainWindow

MAX_RECENT = 8
_ARRANGEMENT = 5  # raise it when the docks change, and older arrangements are ignored


def recent_paths() -> list[Path]:
    """The projects and lone graphs that were opened and still exist, latest first."""
    return [Path(each) for each in _texts("recent") if os.path.exists(each)]


def note_recent(path: Path) -> None:
    """Puts a path at the head of the list."""
    paths = dict.fromkeys([str(path), *_texts("recent")])
    _settings().setValue("recent", list(paths)[:MAX_RECENT])


def save_arrangement(window: QMainWindow) -> None:
    """Notes a window's size and place, and its docks'."""
    settings = _settings()
    settings.setValue("window/geometry", window.saveGeometry())
    settings.setValue("window/docks", window.saveState(_ARRANGEMENT))


def restore_geometry(window: QMainWindow) -> None:
    """Puts a window where the last one was, if that is still on a screen."""
    if isinstance(geometry := _settings().value("window/geometry"), QByteArray):
        window.restoreGeometry(geometry)


def restore_docks(window: QMainWindow) -> None:
    """Puts the docks where they last were."""
    if isinstance(docks := _settings().value("window/docks"), QByteArray):
        window.restoreState(docks, _ARRANGEMENT)


def save_tabs(root: Path, paths: list[Path], front: Path | None) -> None:
    """Notes a project's tabs."""
    settings = _settings()
    settings.setValue(f"{_group(root)}/tabs", [str(path) for path in paths])
    settings.setValue(f"{_group(root)}/front", [str(front)] if front else [])


def saved_tabs(root: Path) -> list[Path]:
    """The files to open in turn: the tabs from left to right, and again the one in front."""
    texts = _texts(f"{_group(root)}/tabs") + _texts(f"{_group(root)}/front")
    return [Path(text) for text in texts if os.path.isfile(text)]


def shows_thumbnails() -> bool:
    """Whether passes have them."""
    return _texts("thumbnails") != ["off"]


def save_shows_thumbnails(is_on: bool) -> None:
    """Notes whether they have."""
    _settings().setValue("thumbnails", "on" if is_on else "off")


def shows_assets() -> bool:
    """Whether the asset browser was open."""
    return _texts("assets/shown") == ["on"]


def save_shows_assets(is_on: bool) -> None:
    """Notes whether it is."""
    _settings().setValue("assets/shown", "on" if is_on else "off")


def is_muted() -> bool:
    """Whether the studio was silenced."""
    return _texts("muted") == ["on"]


def save_is_muted(is_on: bool) -> None:
    """Notes whether it is."""
    _settings().setValue("muted", "on" if is_on else "off")


def tile_side() -> int:
    """The size of its thumbnails."""
    return next(
        (int(each) for each in _texts("assets/side") if re.fullmatch("[0-9]{2,3}", each)), 80
    )


def save_tile_side(side: int) -> None:
    """Notes that."""
    _settings().setValue("assets/side", str(side))


def was_offered_git(root: Path) -> bool:
    """Whether the studio has offered to set git up for a project."""
    return bool(_texts(f"{_group(root)}/git"))


def note_offered_git(root: Path) -> None:
    """Notes that it has."""
    _settings().setValue(f"{_group(root)}/git", "offered")


def saved_debugging(root: Path) -> str:
    """A project's breakpoints, watches and the like, as `debugger.notes` wrote them."""
    return "".join(_texts(f"{_group(root)}/debugging"))


def save_debugging(root: Path, text: str) -> None:
    """Notes them."""
    _settings().setValue(f"{_group(root)}/debugging", text)


def _group(root: Path) -> str:
    return f"project-{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}"


def _texts(key: str) -> list[str]:
    value: Any = _settings().value(key)
    # An INI file gives a list of one back as its item.
    return [each for each in (value if isinstance(value, list) else [value]) if type(each) is str]


def _settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Wirework", "studio")
