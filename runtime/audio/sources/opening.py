"""Finds what opens a sound, by its file's suffix or by the scheme of a key that is no file."""

import importlib
from collections.abc import Callable
from pathlib import Path

from ...assets.media_suffixes import MIDI_SUFFIXES, VIDEO_SUFFIXES
from ...node_packs import asset_path
from .source import SoundError, Source

# Each is `module:function`, from `runtime`, and is imported on first use. It may be called in a
# process that has no game, so all that it needs must be in its arguments, or on disk.
# `function(path)`:
BY_SUFFIX = {
    ".wav": "audio.sources.files:open_file",
    ".ogg": "audio.sources.files:open_file",
    ".flac": "audio.sources.files:open_file",
    ".mp3": "audio.sources.files:open_file",
    **dict.fromkeys(MIDI_SUFFIXES, "audio.midi.music:Music"),
    **dict.fromkeys(VIDEO_SUFFIXES, "video.track:Track"),
}
# `function(rest, folder)`, for `scheme:rest`:
BY_SCHEME: dict[str, str] = {
    "speech": "audio.speech.store:open_take",
}


def open_source(sound: str, folder: Path) -> Source:
    """Opens a key, or a file by its path from a folder. Any fault is a `SoundError`."""
    scheme, _, rest = sound.partition(":")
    try:
        if scheme in BY_SCHEME:
            return _imported(BY_SCHEME[scheme])(rest, folder)
        path = asset_path(folder, sound)
        if (opener := BY_SUFFIX.get(path.suffix.lower())) is None:
            raise SoundError(f"sounds are files that end in {', '.join(BY_SUFFIX)}")
        return _imported(opener)(path)
    except OSError as error:
        raise SoundError(error.strerror or str(error)) from None


def _imported(name: str) -> Callable[..., Source]:
    module, _, function = name.partition(":")
    return getattr(importlib.import_module(f"....{module}", __name__), function)
