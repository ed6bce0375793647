"""The pictures and the numbers of sounds, MIDI, videos and fonts.

A *band* is a picture of a whole file's time from left to right: a waveform, or notes.
"""

import base64
import contextlib
import io
import math
import threading
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ...runtime.assets.media_suffixes import FONT_SUFFIXES, MIDI_SUFFIXES, VIDEO_SUFFIXES
from ...runtime.audio.lengths import facts_of
from ...runtime.audio.sources.opening import open_source
from ...runtime.audio.sources.source import Source
from ...runtime.events import SOUND_CUE
from .bands import COLUMNS, ROWS, narrowed
from .portraits import SIDE

Portrait = tuple[Image.Image, dict[str, Any]]
_GROUND, _WAVE, _INK = (26, 28, 33), (95, 208, 232), (223, 226, 232)
_CHANNELS = _WAVE, (242, 184, 75), (91, 227, 154), (229, 143, 183), (168, 152, 245)
_READ_FRAMES = 1 << 18
_THUMBNAIL_COLUMNS = 128


def portrait_of(path: Path) -> Portrait:
    """Raises `WireworkError`."""
    suffix = path.suffix.lower()
    if suffix in FONT_SUFFIXES:
        return _font(path)
    seconds = facts_of(path).length
    if suffix in MIDI_SUFFIXES:
        band, facts = _notes(path, seconds)
    else:
        with contextlib.closing(open_source(path.name, path.parent)) as source:
            band, facts = _waveform(source, seconds)
    Image.fromarray(band).save(content := io.BytesIO(), "PNG")
    facts |= {"seconds": seconds, "band": base64.b64encode(content.getvalue()).decode()}
    if suffix in VIDEO_SUFFIXES:
        return _first_frame(path, facts)
    thumbnail = Image.new("RGB", (SIDE, SIDE), _GROUND)
    small = Image.fromarray(narrowed(band, _THUMBNAIL_COLUMNS))
    thumbnail.paste(small.resize((SIDE, SIDE * 3 // 4)), (0, SIDE // 16))
    return thumbnail, facts


def timing_of(path: Path) -> dict[str, Any]:
    """What import settings may change, and so isn't kept with the picture."""
    if path.suffix.lower() in FONT_SUFFIXES:
        return {}
    facts = facts_of(path)
    cues = [each for each in facts.markers if f"{each.name}.".startswith(f"{SOUND_CUE}.")]
    looped = facts.length if facts.loop_end is None else facts.loop_end
    return {"cues": cues[:1000], "loop_start": facts.loop_start, "loop_end": looped}


def _waveform(source: Source, seconds: float) -> tuple[NDArray[np.uint8], dict[str, Any]]:
    from ...runtime.audio.sources.files import MAX_CLIP_SECONDS

    frames, sides = max(1, round(seconds * source.rate)), source.channels
    lows, highs = np.zeros((2, columns := min(COLUMNS, frames), sides))
    for start in range(0, frames, _READ_FRAMES):
        samples = np.nan_to_num(source.read(start, min(_READ_FRAMES, frames - start)))
        column = (start + np.arange(len(samples))) * columns // frames
        firsts = np.flatnonzero(np.diff(column, prepend=-1))
        for bounds, extreme in ((lows, np.minimum), (highs, np.maximum)) if len(samples) else ():
            at = column[firsts]
            bounds[at] = extreme(bounds[at], extreme.reduceat(samples, firsts))
    rows = ROWS // sides
    heights, slack = np.linspace(1, -1, rows)[:, None], 1 / (rows - 1) + 1e-9
    lanes = [
        (heights >= lows[:, s] - slack) & (heights <= highs[:, s] + slack) for s in range(sides)
    ]
    band = np.where(np.concatenate(lanes)[..., None], _WAVE, _GROUND).astype(np.uint8)
    peak = float(max(highs.max(), -lows.min()))
    about = {
        "Format": f"{source.rate / 1000:g} kHz, {'mono' if sides == 1 else 'stereo'}",
        "Peak": f"{round(20 * math.log10(peak), 1) + 0.0:.1f} dB" if peak else "silent",
        "Plays": "streamed" if seconds > MAX_CLIP_SECONDS else "from memory",
    }
    return band, {"about": about}


def _notes(path: Path, seconds: float) -> tuple[NDArray[np.uint8], dict[str, Any]]:
    from ...runtime.audio.midi.piece import Piece
    from ...runtime.audio.midi.score import score_of

    notes = score_of(Piece(path)).notes
    band = np.full((ROWS, COLUMNS, 3), _GROUND, np.uint8)
    keys = [each.key for each in notes] or [60]
    span = max(max(keys) - min(keys) + 3, 24)
    top, height, scale = (max(keys) + min(keys) + span) / 2, ROWS / span, COLUMNS / (seconds or 1)
    for note in notes:
        row, left = int((top - note.key - 0.5) * height), int(note.start * scale)
        right = max(left + 1, int(min(note.off, seconds) * scale) - 1)
        band[row : row + max(1, int(height)), left:right] = _CHANNELS[note.channel % len(_CHANNELS)]
    channels = len({each.channel for each in notes})
    counted = f"{len(notes):,} on {channels} channel{'s' * (channels != 1)}"
    return band, {"about": {"Notes": counted, "Plays": "synthesised"}}


def _first_frame(path: Path, facts: dict[str, Any]) -> Portrait:
    from ...runtime.video.files import header_of, opened, picture_stream
    from ...runtime.video.frames import Frames

    with opened(path) as container:
        stream, has_sound = picture_stream(container, path), bool(container.streams.audio)
        pace = f"{float(stream.guessed_rate or 0):.4g} a second, {stream.codec_context.name}"
        picture = Frames(container, path, threading.Event()).at(0.0)
    assert picture
    header = header_of(path)
    size = [max(1, round(side * SIDE / max(header.size))) for side in header.size]
    image = Image.fromarray(picture.pixels).resize((size[0], size[1]))
    about = {
        "Pixels": " \N{MULTIPLICATION SIGN} ".join(f"{side:.0f}" for side in header.size),
        "Frames": pace,
        "Sound": facts["about"]["Format"] if has_sound else "none",
    }
    return image if header.has_alpha else image.convert("RGB"), facts | {"about": about}


def _font(path: Path) -> Portrait:
    from ...runtime.ui.text.fonts import read_font

    faces, image = read_font(path), Image.new("RGB", (SIDE, SIDE), _GROUND)
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(io.BytesIO(path.read_bytes()), SIDE // 2)
    pen.text((SIDE / 2, SIDE * 0.5), "Ag", _INK, font, "ms")
    pen.text((SIDE / 2, SIDE * 0.76), "Quartz 123", _INK, font.font_variant(size=SIDE // 7), "ms")
    family, style = font.getname()
    about = {"Family": family or "", "Style": style or ""}
    return image, {"about": about | ({"Faces": str(len(faces))} if len(faces) > 1 else {})}
