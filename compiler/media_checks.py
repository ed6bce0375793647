"""What `check` says of a sound, a video or a font, which a game would go on without."""

from pathlib import Path

from ..graphs import Diagnostic
from ..runtime.assets.media import open_media
from ..runtime.assets.settings import SettingsFile, settings_path
from ..runtime.audio.lengths import READERS, facts_of
from .font_checks import check_font


def check_media(path: Path) -> list[Diagnostic]:
    """Of a file whose import settings are sound. Raises `AssetError`."""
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
    return [
        Diagnostic(beside, file.line_of(keys), told.format(what, time, length), severity="warning")
        for keys, what, time in late
    ]
