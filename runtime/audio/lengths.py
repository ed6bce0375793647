"""What logic needs of a sound's file, its length and its markers, with no sample decoded."""

import importlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from .playbacks import Marker


class Facts(NamedTuple):
    """Of one file. Times are in seconds."""

    length: float
    markers: tuple[Marker, ...] = ()
    loop_start: float = 0.0


# By suffix: a module, and its function from a `Path` to `Facts`. That opens the file with
# `assets.media.open_media`, and raises an `AssetError` that names it.
READERS: Mapping[str, tuple[str, str]] = {
    ".flac": (".lengths_recorded", "flac_facts"),
    ".mp3": (".lengths_recorded", "mp3_facts"),
    ".ogg": (".lengths_recorded", "vorbis_facts"),
    ".wav": (".lengths_recorded", "wave_facts"),
}


def facts_of(path: Path) -> Facts:
    """Raises `AssetError`."""
    module, function = READERS[path.suffix.lower()]
    return getattr(importlib.import_module(module, __package__), function)(path)
