"""The built-in synthesiser. Each note is a formula of the time, so any stretch can be asked for."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from ..sources.source import Samples
from .curves import Curves
from .drums import CHOKES, DECAYS, KIT, stroke
from .instruments import TABLE, harmonics_within, instrument_of, waves
from .score import DRUMS, Note, Score

MAX_NOTES = 48  # at once
_LEVEL = 0.22  # of one note at its loudest, which leaves room for a band
_CUT = 0.008  # seconds in which a note's very end fades
_HIGHEST = 0.45  # of the rate, for any harmonic. A chorus and a vibrato still fit above it


class Synthesiser:
    """A `Player`."""

    def __init__(self, score: Score, rate: int) -> None:
        self._rate = rate
        self._notes = [note for note in score.notes if note.channel != DRUMS or note.key in KIT]
        self._curves = [Curves(each) for each in score.controls]
        self._starts = np.array([note.start for note in self._notes])
        self._ends = np.array(_ends_of(self._notes))

    def play(self, start: int, count: int, since: float, until: float) -> Samples:
        """See `Player`."""
        mix, time = np.zeros((count, 2), np.float32), (start + np.arange(count)) / self._rate
        starts, ends = self._starts, self._ends
        is_heard = (starts >= since) & (starts < min(until, time[-1])) & (ends > time[0])
        by_channel: dict[int, list[int]] = defaultdict(list)
        for index in (is_heard & (ends > starts)).nonzero()[0].tolist():
            by_channel[self._notes[index].channel].append(index)
        for channel, indices in by_channel.items():
            curves, sides = self._curves[channel], np.zeros((2, count), np.float32)
            bent = curves.bent(time)
            for index in indices:
                note, end = self._notes[index], float(ends[index])
                if note.off > until and channel != DRUMS:
                    end = min(end, until + DECAYS * instrument_of(note.program).release)
                if (span := slice(*np.searchsorted(time, [note.start, end]))).start >= span.stop:
                    continue
                level = _fading(time[span], end) * np.float32(_LEVEL * (note.velocity / 127) ** 2)
                if channel == DRUMS:
                    self._drum(note, start + span.start, level, sides[:, span])
                else:
                    off = min(note.off, until)
                    self._tone(note, off, end, time[span], bent[span], level, sides[:, span])
            for side, gain in enumerate(curves.gains(time)):
                mix[:, side] += sides[side] * gain
        return mix

    def _drum(self, note: Note, frame: int, level: Any, sides: Any) -> None:
        first = max(frame - math.ceil(note.start * self._rate - 1e-6), 0)
        part = stroke(note.key, self._rate)[first : first + sides.shape[1]]
        sound = np.pad(part, (0, sides.shape[1] - len(part))) * level
        angle = KIT[note.key].pan * math.pi / 2
        sides[0] += sound * (math.sqrt(2) * math.cos(angle))
        sides[1] += sound * (math.sqrt(2) * math.sin(angle))

    def _tone(
        self, note: Note, off: float, end: float, time: Any, bent: Any, level: Any, sides: Any
    ) -> None:
        instrument, curves = instrument_of(note.program), self._curves[note.channel]
        hertz = 440 * 2 ** ((note.key - 69) / 12)
        highest = hertz * curves.highest_ratio(note.start, end)
        if not (count := harmonics_within(_HIGHEST * self._rate / highest)):
            return
        age, held = (time - note.start).astype(np.float32), off - note.start
        fall = age * (-1 / _decay_of(note))
        if age[-1] > held:
            fall -= np.maximum(age - held, 0) * (1 / instrument.release)
        level = np.exp(fall) * (level * instrument.level)
        if age[0] < instrument.attack:
            level *= np.sin(np.minimum(age * (1 / instrument.attack), 1) * (math.pi / 2))
        # With no floor the share would become a denormal number, which is slow.
        brightness = np.exp(np.maximum(age * (-1 / instrument.mellowing), -20))
        brightness *= level * (note.velocity / 127)
        cycle, phase = waves(instrument, count), bent - curves.bent(np.array([note.start]))

        def wave(cents: float) -> Any:
            places = (phase * (hertz * TABLE * 2 ** (cents / 1200))).astype(np.int64)
            both = cycle.take(places & (TABLE - 1))
            return both.real * level + both.imag * brightness

        if not instrument.chorus:
            sides += wave(0)
            return
        middle = wave(0) * 0.85
        sides[0] += middle + wave(-instrument.chorus) * 0.5
        sides[1] += middle + wave(instrument.chorus) * 0.5


def _fading(time: Any, end: float) -> Any:
    if time[-1] < end - _CUT:
        return np.float32(1)
    return np.minimum((end - time) / _CUT, 1).astype(np.float32)


def _decay_of(note: Note) -> float:
    """A low string rings for longer."""
    return instrument_of(note.program).decay * 2 ** ((60 - note.key) / 30)


def _ends_of(notes: list[Note]) -> list[float]:
    """When each is over: it has died away, or been choked, or given way to a newer one."""
    ends: list[float] = []
    sounding: list[int] = []
    last_struck: dict[tuple[int, ...], int] = {}

    def cut(index: int, time: float) -> None:
        ends[index] = min(ends[index], time + _CUT * (time > notes[index].start))

    for index, note in enumerate(notes):
        if note.channel == DRUMS:
            end = note.start + KIT[note.key].seconds
            if keys := CHOKES.get(note.key):
                if keys in last_struck:
                    cut(last_struck[keys], note.start)
                last_struck[keys] = index
        else:
            released = note.off + DECAYS * instrument_of(note.program).release
            end = min(released, note.start + DECAYS * _decay_of(note))
        if len(sounding) >= MAX_NOTES:
            sounding = [each for each in sounding if ends[each] > note.start]
        if len(sounding) >= MAX_NOTES:
            taken = next((each for each in sounding if notes[each].off <= note.start), sounding[0])
            sounding.remove(taken)
            cut(taken, note.start)
        ends.append(min(end, note.cut + _CUT))
        sounding.append(index)
    return ends
