"""The outpost's music, in D minor. `calm` and `fight` share their bars, so either can take over."""

from typing import NamedTuple

import mido

BEATS_A_MINUTE, TICKS = 96, 96
HARP, STRINGS, FLUTE, HORN, BASS, PLUCKED, DRUMS = 46, 48, 73, 60, 43, 45, -1  # General MIDI's
KICK, SNARE, LOW_TOM, HIGH_TOM = 36, 38, 41, 45

Note = tuple[float, float, int, int]  # its beat, its length in beats, its key and its force

# A bar of four beats each: the root's key, and the semitones to the third.
D_MINOR, C, B_FLAT, A, G_MINOR, F = (50, 3), (48, 4), (46, 4), (45, 4), (43, 3), (53, 4)
CHORDS = (
    *(D_MINOR, C, B_FLAT, C, D_MINOR, F, G_MINOR, A),
    *(B_FLAT, F, C, D_MINOR, B_FLAT, G_MINOR, A, D_MINOR),
)
TUNE = """
    d:2 e:1 f:1   g:1.5 f:.5 e:2   d:1 f:1 d:1 Bb:1   c:3 -:1
    d:2 f:1 a:1   a:1.5 g:.5 f:2   g:1 f:1 d:2        e:3 -:1
    f:2 bb:2      a:1.5 g:.5 f:2   g:1 e:1 c:1 e:1    f:1.5 e:.5 d:2
    d:2 f:2       g:1.5 f:.5 d:2   e:2 c#:2           d:3 -:1
"""
KEYS = {"Bb": -4, "c": -2, "c#": -1, "d": 0, "e": 2, "f": 3, "g": 5, "a": 7, "bb": 8}


class Part(NamedTuple):
    """What one instrument plays."""

    program: int
    notes: list[Note]
    pan: int = 64


def melody(text: str, d: int, force: int) -> list[Note]:
    """From names and lengths, with `d` the key of that note. A dash is a rest."""
    notes, beat = [], 0.0
    for name, length in (word.split(":") for word in text.split()):
        if name != "-":
            notes.append((beat, float(length) * 0.95, d + KEYS[name], force))
        beat += float(length)
    return notes


def held(chords: tuple[tuple[int, int], ...], force: int, beats: float = 4) -> list[Note]:
    """Open chords."""
    return [
        (bar * beats, beats - 0.1, root + above, force)
        for bar, (root, third) in enumerate(chords)
        for above in (0, 7, 12 + third)
    ]


def figure(steps: tuple[int | None, ...], length: float, force: int) -> list[Note]:
    """The same shape over every chord, in semitones above its root. None is the upper third."""
    return [
        (
            bar * 4 + n * 4 / len(steps),
            length,
            root + (12 + third if step is None else step),
            accent,
        )
        for bar, (root, third) in enumerate(CHORDS)
        for n, step in enumerate(steps)
        for accent in [force if n % 2 else force + 10]
    ]


def score(beats: float, *parts: Part) -> mido.MidiFile:
    """A track for each part."""
    file = mido.MidiFile(ticks_per_beat=TICKS)
    file.add_track().append(mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(BEATS_A_MINUTE)))
    for number, part in enumerate(parts):
        channel, track, now = 9 if part.program == DRUMS else number, file.add_track(), 0
        track.append(mido.Message("program_change", channel=channel, program=max(part.program, 0)))
        track.append(mido.Message("control_change", channel=channel, control=10, value=part.pan))
        ons = [(round(beat * TICKS), force, key) for beat, _, key, force in part.notes]
        offs = [(round(min(at + long, beats) * TICKS), 0, key) for at, long, key, _ in part.notes]
        for tick, force, key in sorted(ons + offs):
            wait, now = tick - now, tick
            track.append(
                mido.Message("note_on", channel=channel, note=key, velocity=force, time=wait)
            )
        track.append(mido.MetaMessage("end_of_track", time=round(beats * TICKS) - now))
    return file


def calm() -> mido.MidiFile:
    """A flute over a harp."""
    return score(
        64,
        Part(FLUTE, melody(TUNE, 74, 58), 72),
        Part(HARP, figure((0, 7, 12, None, 19, None, 12, 7), 0.95, 52), 44),
        Part(STRINGS, held(CHORDS, 38), 80),
    )


def fight() -> mido.MidiFile:
    """A horn takes the tune, over drums."""
    bar = [(0, KICK, 72), (1, SNARE, 48), (1.5, KICK, 54), (2, KICK, 66), (2.75, LOW_TOM, 54)]
    bar += [(3, SNARE, 52), (3.5, HIGH_TOM, 52), (3.75, LOW_TOM, 56)]
    return score(
        64,
        Part(HORN, melody(TUNE, 62, 68), 72),
        Part(PLUCKED, figure((12, 12, 19, 12, None, 12, 19, 12) * 2, 0.2, 48), 40),
        Part(BASS, figure((-12, -12, -12, -5, -12, -12, 0, -5), 0.35, 48)),
        Part(STRINGS, held(CHORDS, 42), 84),
        Part(DRUMS, [(4 * n + at, 0.2, key, force) for n in range(16) for at, key, force in bar]),
    )


def victory() -> mido.MidiFile:
    """It rises to the major."""
    tune = melody("d:.5 d:.25 d:.25 f:1 e:.5 e:.25 e:.25 g:1 a:4", 62, 76)
    harp = [(4 + n / 6, 2.5, 62 + each, 60) for n, each in enumerate((0, 4, 7, 12, 16, 19, 24))]
    chords = held((B_FLAT, C), 54, 2) + [(4, 4, key, 56) for key in (38, 50, 57, 66)]
    return score(10, Part(HORN, tune), Part(STRINGS, chords, 80), Part(HARP, harp, 44))


def defeat() -> mido.MidiFile:
    """It sinks."""
    chords = held((G_MINOR, A), 50, 2) + [(4, 4, key, 50) for key in (38, 50, 57, 65)]
    return score(10, Part(HORN, melody("g:1 f:1 e:1 c#:1 d:4", 62, 64)), Part(STRINGS, chords, 80))
