"""What `check` says of a sound, a video or a font, which a game would go on without."""

import posixpath
from pathlib import Path

from ..graphs import Diagnostic
from ..runtime.assets.media import open_media
from ..runtime.assets.media_suffixes import MIDI_SUFFIXES, SOUNDFONT_SUFFIXES
from ..runtime.assets.music_settings import MUSIC_FILE_KEYS
from ..runtime.assets.settings import SettingsFile, read_settings, settings_path
from ..runtime.audio.lengths import READERS, facts_of
from ..runtime.audio.midi.soundfont_checks import check_soundfont
from ..runtime.node_packs import on_disk
from .font_checks import check_font


def companions_of(source: str, file: Path) -> dict[str, Path]:
    """The recording and the SoundFont of a MIDI file, by paths that start where its own does."""
    if file.suffix.lower() not in MIDI_SUFFIXES:
        return {}
    settings, folder = read_settings(file), posixpath.dirname(source)
    names = filter(None, (getattr(settings, key) for key in MUSIC_FILE_KEYS))
    return {posixpath.normpath(posixpath.join(folder, n)): on_disk(file.parent, n) for n in names}


def check_media(path: Path) -> list[Diagnostic]:
    """Of a file whose import settings are sound. Raises `AssetError`."""
    for file in path, *companions_of("", path).values():
        if file.suffix.lower() in SOUNDFONT_SUFFIXES:
            check_soundfont(file)
    if path.suffix.lower() not in READERS:
        open_media(path).close()
        check_font(path)
        return []
    length, beside = facts_of(path).length, settings_path(path)
    file = SettingsFile(beside.read_bytes() if beside.exists() else b"")
    lasts = {name: max(times, default=0) for name, times in file.settings.marks.items()}
    late: list[tuple[tuple[str, ...], str, float]] = [
        (("marks", name), repr(name), time) for name, time in lasts.items() if time > length
    ]
    if (start := file.settings.loop_start or 0) >= length:
        late.append((("loop_start",), "`loop_start`", start))
    told = "{} is at {:g} s, and the sound lasts only {:.4g} s. It is ignored."
    faults = [(keys, told.format(what, time, length)) for keys, what, time in late]
    if (end := file.settings.loop_end) is not None and end <= start:
        faults.append((("loop_end",), "`loop_end` is not after `loop_start`. It is ignored."))
    elif end is not None and end > length:
        faults.append((("loop_end",), told.format("`loop_end`", end, length)))
    return [Diagnostic(beside, file.line_of(at), text, severity="warning") for at, text in faults]
