"""What logic needs of a sound's file, its length and its markers, with no sample decoded."""

import importlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..assets.files import AssetError
from ..assets.media_suffixes import MIDI_SUFFIXES, RECORDED_SUFFIXES, VIDEO_SUFFIXES
from ..assets.settings import read_settings
from ..events import SOUND_CUE
from .playbacks import Marker


class Facts(NamedTuple):
    """Of one file. Times are in seconds."""

    length: float
    markers: tuple[Marker, ...] = ()
    loop_start: float = 0.0
    loop_end: float | None = None  # if a loop goes round before the end of the file

    def length_for(self, loops: bool) -> float:
        """How far a playhead goes."""
        return self.loop_end if loops and self.loop_end is not None else self.length


# By suffix: a module, and its function from a `Path` to `Facts`. That opens the file with
# `assets.media.open_media`, and raises an `AssetError` that names it.
READERS: Mapping[str, tuple[str, str]] = {
    **dict.fromkeys(RECORDED_SUFFIXES, (".lengths_recorded", "recorded_facts")),
    **dict.fromkeys(MIDI_SUFFIXES, (".midi.piece", "midi_facts")),
    **dict.fromkeys(VIDEO_SUFFIXES, ("..video.files", "video_facts")),
}


def cue(seconds: float, label: str) -> Marker:
    """One that is inside a file. Its family keeps a stranger's labels from a game's own events."""
    words = filter(None, map(str.strip, label.replace("*", "").split(".")))
    return Marker(seconds, ".".join([SOUND_CUE, *words]))


def marks_of(table: Mapping[str, tuple[float, ...]]) -> tuple[Marker, ...]:
    """Those of import settings."""
    return tuple(Marker(time, name) for name, times in table.items() for time in times)


def facts_of(path: Path) -> Facts:
    """With what its import settings add. Raises `AssetError`."""
    if (reader := READERS.get(path.suffix.lower())) is None:
        raise AssetError(f"{path}: a sound's file is one of {', '.join(READERS)}")
    facts: Facts = getattr(importlib.import_module(reader[0], __package__), reader[1])(path)
    settings = read_settings(path)
    start = facts.loop_start if settings.loop_start is None else settings.loop_start
    markers = tuple(sorted({*facts.markers, *marks_of(settings.marks)}))
    if settings.loop_end is not None and start < settings.loop_end:
        facts = facts._replace(loop_end=min(settings.loop_end, facts.length))
    start = start if start < facts.length_for(loops=True) else 0.0
    return facts._replace(markers=markers, loop_start=start)
