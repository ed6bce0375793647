"""Finds the fonts that screens name and can't use. The game would show their text in another."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..runtime.assets.files import AssetError
from ..runtime.assets.media_suffixes import FONT_SUFFIXES
from .places import path_of

if TYPE_CHECKING:
    from .survey import Finding, Survey


def check_font(path: Path) -> None:
    """Raises `AssetError` if it is named as a font, and isn't a sound one."""
    if path.suffix.lower() in FONT_SUFFIXES:
        from ..runtime.ui.text.fonts import read_font

        read_font(path)


def damaged_fonts(survey: "Survey") -> "Iterator[Finding]":
    """One that is missing has been reported by the compiler."""
    for unit in survey.asked:
        for (source, form), location in unit.assets.items():
            if form == "media" and (path := path_of(source, survey.workspace.root)).is_file():
                try:
                    check_font(path)
                except AssetError as error:
                    yield unit, location, f"{str(error).replace(str(path), source)}."
