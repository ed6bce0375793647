"""The import settings of a MIDI file. See docs/music.md."""

import itertools
import unicodedata
from typing import Any, NamedTuple

from ..file_names import cleaned
from .media_suffixes import RECORDED_SUFFIXES, SOUNDFONT_SUFFIXES
from .setting_values import Reader, Wrong, number

MUSIC_FILE_KEYS = {"recording": RECORDED_SUFFIXES, "soundfont": SOUNDFONT_SUFFIXES}
_PLACE = number(0, 1e6)


class SyncPoint(NamedTuple):
    """A place in the music, and the time at which it is to be heard."""

    at: float
    beat: float | None = None  # in quarter notes, from 0
    marker: str = ""


def _file(suffixes: tuple[str, ...]) -> Reader:
    def read(value: Any) -> str:
        if isinstance(value, str) and (not value or cleaned(value).lower().endswith(suffixes)):
            return cleaned(value)
        raise Wrong(f"a path in quotes that ends in one of {', '.join(suffixes)}")

    return read


def _sync(value: Any) -> tuple[SyncPoint, ...]:
    if not isinstance(value, list):
        raise Wrong('a list, such as [{ beat = 0, at = 0.2 }, { marker = "chorus", at = 31.5 }]')
    points = [_point(each, count) for count, each in enumerate(value, 1)]
    for count, (before, point) in enumerate(itertools.pairwise(points), 2):
        if point.at <= before.at:
            raise Wrong(f"in order of time, which point {count} (at = {point.at:g}) is not")
    return tuple(points)


def _point(table: Any, count: int) -> SyncPoint:
    try:
        match table:
            case {"at": at, "beat": beat, **rest} if not rest:
                return SyncPoint(_PLACE(at), _PLACE(beat))
            case {"at": at, "marker": str(marker), **rest} if not rest:
                return SyncPoint(_PLACE(at), None, unicodedata.normalize("NFC", marker.strip()))
    except Wrong as wrong:
        raise Wrong(
            f"points whose `at` and `beat` are each {wrong}, unlike point {count}"
        ) from None
    raise Wrong(f"points that have `at` and either `beat` or `marker`, unlike point {count}")


MUSIC_KEYS: dict[str, Reader] = {
    **{key: _file(suffixes) for key, suffixes in MUSIC_FILE_KEYS.items()},
    "sync": _sync,
    "midi_volume": number(0, 16),
    "recording_volume": number(0, 16),
}
