"""Plays a score with a SoundFont, through tinysoundfont where that is installed."""

import bisect
import contextlib
import functools
import importlib
import math
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from ...assets.files import AssetError
from ...assets.versions import version_of
from ..sources.source import Samples
from .score import DRUMS, Controls, Note, Score
from .soundfont_checks import check_soundfont
from .soundfont_excerpts import Strike, excerpt_of

# It declares pyaudio, which only its own player uses and which must be compiled on most systems.
INSTALL = "pip install --no-deps tinysoundfont"
_MAX_VOICES = 128
_GAIN = -7.0  # dB, which makes a General MIDI font about as loud as the built-in synthesiser
_RUN_UP = 2.0  # seconds that are played unheard before a seek's place
_OFF, _CONTROL, _ON, _CUT = range(4)  # their order at one time
_MOST_TAKES = 20  # one for each lap that rings on
_LONGEST = 4096  # frames in one call, which holds Python's lock


def open_soundfont(path: Path, score: Score) -> Any:
    """For `Sampler`. Raises `AssetError`."""
    check_soundfont(path)
    try:
        # Its public class can't share one font's samples among several players.
        library = importlib.import_module("tinysoundfont._tinysoundfont")
    except ImportError:
        raise AssetError(f"{path}: a SoundFont needs tinysoundfont. Run `{INSTALL}`") from None
    strikes = {Strike(e.program, e.channel == DRUMS, e.key, e.velocity) for e in score.notes}
    return library, _loaded(library, path, frozenset(strikes), version_of(path))


@functools.lru_cache(maxsize=4)
def _loaded(library: Any, path: Path, strikes: frozenset[Strike], _version: str) -> Any:
    try:
        return library.SoundFont(excerpt_of(path, strikes))
    except RuntimeError:
        raise AssetError(f"{path}: the SoundFont is damaged") from None


class Sampler:
    """A `Player`. It has memory, so it keeps one take going for each stretch that is being read."""

    def __init__(self, soundfont: Any, score: Score, rate: int) -> None:
        self._soundfont, self._score, self._rate = soundfont, score, rate
        self._takes: list[_Take] = []
        self._events: dict[tuple[float, float], list[tuple[int, int, int, Any]]] = {}

    def play(self, start: int, count: int, since: float, until: float) -> Samples:
        """See `Player`."""
        if (events := self._events.get((since, until))) is None:
            events = self._events[since, until] = self._events_of(since, until)
        fitting = (each for each in self._takes if each.events is events and each.frame == start)
        if (take := next(fitting, None)) is None:
            first = max(start - round(_RUN_UP * self._rate), min(start, 0))
            take = _Take(self._soundfont, self._rate, events, first)
            take.play(start - first)
        self._takes = [*(each for each in self._takes if each is not take), take][-_MOST_TAKES:]
        return take.play(count)

    def _events_of(self, since: float, until: float) -> list[tuple[int, int, int, Any]]:
        """Each is a frame, a kind, a channel, and a note or controls."""
        rate, events = self._rate, []
        for channel, controls in enumerate(self._score.controls):
            events += [(round(each.time * rate), _CONTROL, channel, each) for each in controls]
        for note in self._score.notes:
            if since <= note.start < until:
                on, off = round(note.start * rate), round(min(note.off, until) * rate)
                events += [
                    (on, _ON, note.channel, note),
                    (max(off, on + 1), _OFF, note.channel, note),
                ]
                if note.cut < note.off + _RUN_UP:
                    events.append((round(note.cut * rate) - 1, _CUT, note.channel, note))
        return sorted(events, key=itemgetter(0, 1))


class _Take:
    """One run through some events, from a frame on. The notes that are held there start anew."""

    def __init__(
        self, soundfont: Any, rate: int, events: list[tuple[int, int, int, Any]], frame: int
    ) -> None:
        library, original = soundfont
        self._font = library.SoundFont(original)
        self._font.set_output(library.OutputMode.StereoInterleaved, rate, _GAIN)
        self._font.set_max_voices(_MAX_VOICES)
        self.events, self.frame = events, frame
        self._next = bisect.bisect_left(events, frame, key=itemgetter(0))
        controls: dict[int, Controls] = {}
        held: dict[int, Note] = {}
        for _, kind, channel, item in events[: self._next]:
            if kind == _CONTROL:
                controls[channel] = item
            elif kind == _ON and channel != DRUMS:
                held[id(item)] = item
            else:
                held.pop(id(item), None)
        for channel, item in controls.items():
            self._do(_CONTROL, channel, item)
        for note in held.values():
            self._do(_ON, note.channel, note)

    def play(self, count: int) -> Samples:
        samples, at = np.zeros((count, 2), np.float32), 0
        while at < count:
            due = self.events[self._next][0] if self._next < len(self.events) else math.inf
            if due <= self.frame:
                self._do(*self.events[self._next][1:])
                self._next += 1
                continue
            size = int(min(count - at, due - self.frame, _LONGEST))
            self._font.render(samples[at : at + size].data.cast("B"))
            at, self.frame = at + size, self.frame + size
        return samples

    def _do(self, kind: int, channel: int, item: Any) -> None:
        font = self._font
        if kind == _CONTROL:
            font.channel_set_volume(channel, item.gain)
            font.channel_set_pan(channel, item.pan)
            font.channel_set_tuning(channel, item.bend)
        elif kind == _OFF:
            font.channel_note_off(channel, item.key)
        elif kind == _CUT:
            font.channel_sounds_off(channel)
        else:
            with contextlib.suppress(RuntimeError):  # the font lacks the instrument
                font.channel_set_preset_number(channel, item.program, channel == DRUMS)
                font.channel_note_on(channel, item.key, item.velocity / 127)
