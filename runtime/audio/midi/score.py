"""Turns a piece's messages into notes with their ends known, and curves for each channel.

Whatever depends on earlier messages is settled here, so a synthesiser can start anywhere.
"""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from .events import BEND, CONTROL, NOTE_OFF, NOTE_ON, PROGRAM
from .piece import Piece

DRUMS = 9  # channel 10, counted from 0
MAX_BEND = 48.0  # semitones

_MODULATION, _DATA, _VOLUME, _PAN, _EXPRESSION, _FINE_DATA, _PEDAL = 1, 6, 7, 10, 11, 38, 64
_OTHER_PARAMETER, _PARAMETER = (98, 99), (100, 101)  # each is the fine part, and the coarse
_SILENCE, _RESET, _NOTES_OFF = 120, 121, 123
_BEND_RANGE, _FINE_TUNING, _COARSE_TUNING = (0, 0), (1, 0), (2, 0)
_AT_REST = {_MODULATION: 0, _EXPRESSION: 127, _PEDAL: 0, 100: 127, 101: 127}
_SHAPING = _MODULATION, _DATA, _VOLUME, _PAN, _EXPRESSION, _FINE_DATA, _RESET


@dataclass(slots=True)
class Note:
    """Its times are seconds."""

    start: float
    channel: int
    key: int
    velocity: int
    program: int
    off: float = math.inf  # when neither its key nor the pedal holds it
    cut: float = math.inf  # when it is silenced, with no time to die away


class Controls(NamedTuple):
    """A channel's, from a time on."""

    time: float
    gain: float
    pan: float  # from 0, which is left, to 1
    bend: float  # in semitones, with the tuning
    vibrato: float  # from 0 to 1


class Score(NamedTuple):
    """All in order of time."""

    notes: list[Note]
    controls: list[list[Controls]]  # for each channel. The first of each is at 0


@dataclass
class _Channel:
    program: int = 0
    wheel: float = 0.0
    values: dict[int, int] = field(default_factory=lambda: {_VOLUME: 100, _PAN: 64, **_AT_REST})
    parameters: dict[tuple[int, int], tuple[int, int]] = field(
        default_factory=lambda: {
            _BEND_RANGE: (2, 0),
            _FINE_TUNING: (64, 0),
            _COARSE_TUNING: (64, 0),
        }
    )
    down: dict[int, deque[Note]] = field(default_factory=lambda: defaultdict(deque))  # by key
    pedalled: dict[int, list[Note]] = field(default_factory=lambda: defaultdict(list))
    uncut: list[Note] = field(default_factory=list)

    def strike(self, note: Note) -> None:
        for each in self.pedalled.pop(note.key, ()):  # it is the same string
            each.off = note.start
        self.down[note.key].append(note)
        self.uncut.append(note)

    def lift(self, key: int, time: float) -> None:
        """The oldest, since many files strike a key again just before they let go of it."""
        if notes := self.down.get(key):
            if self.values[_PEDAL] >= 64:
                self.pedalled[key].append(notes.popleft())
            else:
                notes.popleft().off = time

    def control(self, number: int, value: int, time: float) -> None:
        values = self.values
        values[number] = value
        if number in (_DATA, _FINE_DATA):
            if (chosen := (values[100], values[101])) in self.parameters:
                coarse = self.parameters[chosen][0]
                self.parameters[chosen] = (value, 0) if number == _DATA else (coarse, value)
        elif number in _OTHER_PARAMETER:
            values.update(dict.fromkeys(_PARAMETER, 127))
        elif number == _RESET:
            values.update(_AT_REST)
            self.wheel = 0.0
        elif number == _SILENCE:
            while self.uncut:
                self.uncut.pop().cut = time
        if number == _SILENCE or number >= _NOTES_OFF:  # a change of mode means that too
            for key, notes in self.down.items():
                while notes:
                    self.lift(key, time)
        while self.pedalled and values[_PEDAL] < 64:
            for note in self.pedalled.popitem()[1]:
                note.off = time

    def controls(self, time: float) -> Controls:
        values, (semitones, cents) = self.values, self.parameters[_BEND_RANGE]
        high, low = self.parameters[_FINE_TUNING]
        tuning = self.parameters[_COARSE_TUNING][0] - 64 + (high * 128 + low) / 8192 - 1
        bend = max(-MAX_BEND, min(self.wheel * (semitones + cents / 100) + tuning, MAX_BEND))
        gain = (values[_VOLUME] * values[_EXPRESSION] / 127**2) ** 2  # General MIDI's 40 log
        return Controls(time, gain, max(values[_PAN] - 1, 0) / 126, bend, values[_MODULATION] / 127)


def score_of(piece: Piece) -> Score:
    """A note that is never let go of ends with the piece."""
    messages, channels = piece.events.messages, [_Channel() for _ in range(16)]
    notes: list[Note] = []
    controls = [{0.0: each.controls(0.0)} for each in channels]
    times: list[float] = piece.seconds([each[0] for each in messages]).tolist()
    for time, (_, status, first, second) in zip(times, messages, strict=True):
        kind, number = status & 0xF0, status & 0x0F
        channel = channels[number]
        if kind == NOTE_ON and second:
            notes.append(Note(time, number, first, second, channel.program))
            channel.strike(notes[-1])
        elif kind in (NOTE_ON, NOTE_OFF):
            channel.lift(first, time)
        elif kind == PROGRAM:
            channel.program = first
        elif kind == BEND:
            channel.wheel = (second * 128 + first) / 8192 - 1
        elif kind == CONTROL:
            channel.control(first, second, time)
        if kind == BEND or (kind == CONTROL and first in _SHAPING):
            controls[number][max(time, 0.0)] = channel.controls(max(time, 0.0))
    for note in notes:
        note.off = min(note.off, piece.end)
    return Score(notes, [list(each.values()) for each in controls])
