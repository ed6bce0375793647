"""MIDI files written by mido, a SoundFont of one sine, and ways to measure what is heard."""

import io
import struct

import mido
import numpy as np

from support.sounding import chunk
from wirework.runtime.audio.sources import open_source

RATE, BEAT = 48_000, 480
ORGAN, FLUTE, SAW = 16, 73, 81


def message(beat, kind, **fields):
    is_meta = kind in ("set_tempo", "marker", "cue_marker", "end_of_track")
    return [(beat, (mido.MetaMessage if is_meta else mido.Message)(kind, **fields))]


def note(beat, beats=1, key=69, velocity=100, channel=0):
    on = message(beat, "note_on", note=key, velocity=velocity, channel=channel)
    return on + message(beat + beats, "note_on", note=key, velocity=0, channel=channel)


def control(beat, number, value, channel=0):
    return message(beat, "control_change", control=number, value=value, channel=channel)


def program(number, channel=0):
    return message(0, "program_change", program=number, channel=channel)


def tempo(beat, bpm):
    return message(beat, "set_tempo", tempo=mido.bpm2tempo(bpm))


def marker(beat, text):
    return message(beat, "marker", text=text)


def midi(*tracks):
    file, content = mido.MidiFile(type=int(len(tracks) > 1), charset="utf-8"), io.BytesIO()
    for events in tracks:
        track, last = file.add_track(), 0
        for beat, each in sorted(events, key=lambda each: each[0]):
            track.append(each.copy(time=round(beat * BEAT) - last))
            last = round(beat * BEAT)
    file.save(file=content)
    return content.getvalue()


def source_of(folder, content, settings=""):
    (folder / "tune.mid").write_bytes(content)
    (folder / "tune.mid.import.toml").write_text(settings, "utf-8")
    return open_source("tune.mid", folder)


def cut(samples, start, end):
    return samples[round(start * RATE) : round(end * RATE)]


def loudness(samples):
    return float(np.sqrt(np.mean(np.square(samples))))


def spectrum(samples):
    """Frequencies, and decibels under the strongest."""
    window = np.kaiser(len(samples), 12)
    levels = np.abs(np.fft.rfft(samples[:, 0] * window, 1 << 17)) + 1e-12
    return np.fft.rfftfreq(1 << 17, 1 / RATE), 20 * np.log10(levels / levels.max())


def pitch(samples):
    hertz, levels = spectrum(samples)
    before, top, after = levels[(at := levels.argmax()) - 1 : at + 2]
    return hertz[at] + hertz[1] * (before - after) / (2 * (before - 2 * top + after))


def onsets(side, level=0.004):
    """The times at which a sound begins after a quiet fiftieth of a second."""
    loud = np.flatnonzero(np.abs(side) > level)
    return loud[np.diff(loud, prepend=-RATE) > RATE / 50] / RATE


def recording(samples, rate=RATE):
    form = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 2, rate, 4 * rate, 4, 16))
    return chunk(
        b"RIFF", b"WAVE" + form + chunk(b"data", (samples * 32767).astype("<i2").tobytes())
    )


def soundfont(ogg=b""):
    """Its one preset is a looped sine that is an octave higher than its key, up to key 100."""
    wave = np.sin(2 * np.pi * np.arange(1100) / 50) * 16_000

    def rows(name, form, *values):
        return chunk(name, b"".join(struct.pack("<" + form, *each) for each in values))

    tables = [
        rows(b"phdr", "20s3H12x", (b"Sine", 0, 0, 0), (b"EOP", 0, 0, 1)),
        rows(b"pbag", "2H", (0, 0), (1, 0)),
        chunk(b"pmod", bytes(10)),
        rows(b"pgen", "2H", (41, 0), (0, 0)),
        rows(b"inst", "20sH", (b"Sine", 0), (b"EOI", 1)),
        rows(b"ibag", "2H", (0, 0), (4, 0)),
        chunk(b"imod", bytes(10)),
        # Its keys, its release, that it loops, and its sample.
        rows(b"igen", "Hh", (43, 100 << 8), (38, -1200), (54, 1), (53, 0), (0, 0)),
        rows(
            b"shdr",
            "20s5IBbHH",
            (b"Sine", 0, len(ogg) or 1050, 100, 1000, 44_000, 69, 0, 0, 0x11 if ogg else 1),
            (b"EOS", *[0] * 9),
        ),
    ]
    lists = {
        b"INFO": chunk(b"ifil", struct.pack("<2H", 2, 1)),
        b"sdta": chunk(b"smpl", ogg + bytes(len(ogg) % 2) or wave.astype("<i2").tobytes()),
        b"pdta": b"".join(tables),
    }
    return chunk(b"RIFF", b"sfbk" + b"".join(chunk(b"LIST", k + v) for k, v in lists.items()))
