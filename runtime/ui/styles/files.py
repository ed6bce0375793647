"""Reads theme files, and gives each screen's file its theme."""

import logging
import tomllib
import weakref
from pathlib import Path
from typing import TYPE_CHECKING

from ...assets.files import AssetError
from ...assets.following import Following
from ...assets.media import open_media
from .checks import Fault, check_theme
from .theme import Theme, default_theme

if TYPE_CHECKING:
    from ..tree import Sheet

MOST_BYTES = 1 << 20

_of_sheets: "weakref.WeakKeyDictionary[Sheet, tuple[Theme, Theme]]" = weakref.WeakKeyDictionary()
_reported: set[str] = set()


def read_theme(path: Path) -> tuple[Theme, list[Fault]]:
    """A file's theme, over the default one, and its faults. Raises `AssetError`."""
    with open_media(path) as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise AssetError(f"{path}: a theme may have at most 1 MiB")
    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise AssetError(f"{path}: the file isn't UTF-8. Save it as that") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise AssetError(f"{path}: the file isn't valid TOML: {error}") from None
    under = default_theme()
    faults = list(check_theme(document, under.palette))
    return under.over(document.get("styles"), document.get("colors")), faults


def _sound_theme(path: Path) -> Theme:
    theme, faults = read_theme(path)
    if faults:
        raise AssetError(f"{path}: {faults[0].message.rstrip('.')}")
    return theme


_followed = Following(_sound_theme, 32)


def theme_of(sheet: "Sheet", path: Path | None) -> Theme:
    """The same object for as long as the theme's file, at `path`, stays as it is."""
    under = default_theme()
    try:
        under = _followed(path) if path else under
    except AssetError as error:
        if str(error) not in _reported:
            _reported.add(str(error))
            logging.getLogger("wirework").warning("%s. The default theme stands in", error)
    if sheet._host:
        under = theme_of(sheet._host, path)
    if _of_sheets.get(sheet, (None,))[0] is not under:
        _of_sheets[sheet] = under, under.over(sheet.styles, sheet.colors)
    return _of_sheets[sheet][1]
