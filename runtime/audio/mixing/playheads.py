"""Plays a file inside an audio graph, at any speed, with or without a loop."""

import logging
import weakref
from typing import Any

import numpy as np

from ...errors import WireworkError
from ..sources import Source, open_source
from ..voices.filters import BANDS_AN_OCTAVE, MAX_STEP, MOST_TAPS, filters
from .blocks import RATE, Block, Samples, left_of
from .ramps import Ramp

_PIECE = 8192  # frames that are read at a time
_REACH = MOST_TAPS // 2  # of a filter, to each side


def _resampled(samples: Samples, places: Any, steps: Any) -> Samples:
    """Samples at places between frames, through the filters that voices use."""
    weights, shapes = filters()
    bands = (BANDS_AN_OCTAVE * np.log2(np.maximum(steps, 1)) + 0.5).astype(int)
    result = np.empty((len(places), samples.shape[1]), np.float32)
    for band in range(bands.min(), bands.max() + 1):
        (offset, taps, phases), chosen = shapes[band], bands == band
        table = weights[offset : offset + (phases + 1) * taps].reshape(-1, taps)
        whole, share = np.divmod(places[chosen] * phases, 1)
        frame, row = np.divmod(whole.astype(int), phases)
        low = table[row]
        mixed = low + (table[row + 1] - low) * share[:, None].astype(np.float32)
        windows = np.lib.stride_tricks.sliding_window_view(samples, taps, 0)
        result[chosen] = np.einsum("fct,ft->fc", windows[frame - taps // 2 + 1], mixed)
    return result


class Playhead:
    """With `keeps`, what has been read stays in memory. A faulty file is told of once."""

    def __init__(self, keeps: bool) -> None:
        self._keeps = keeps
        self._file = ""
        self._position = 0.0  # in the file's own frames
        self._fader = Ramp()
        self._forget()

    def _forget(self) -> None:
        self._source: Source | None = None
        self._pieces: dict[int, Samples] = {}
        self._length: int | None = None  # known once the end has been read

    def __deepcopy__(self, memo: object) -> "Playhead":
        twin = Playhead(self._keeps)  # which opens the file for itself
        twin._file, twin._position = self._file, self._position
        vars(twin._fader).update(vars(self._fader))
        return twin

    def __call__(self, block: Block, file: str, speed: Any, loop: bool, playing: bool) -> Samples:
        if file != self._file:
            self._file, self._position = file, 0.0
            self._forget()
        volume = self._fader(block, float(playing))
        is_over = self._length is not None and not loop and self._position > self._length + _REACH
        if is_over or self._length == 0 or not (file and np.any(volume)):
            return block.silence
        try:
            if self._source is None:
                self._source = open_source(file, block.folder)
                weakref.finalize(self, self._source.close)
            step = np.minimum(left_of(speed) * (self._source.rate / RATE), MAX_STEP) * (volume > 0)
            steps = np.broadcast_to(step, (block.frames, 1))[:, 0]
            ends = self._position + np.cumsum(steps)
            first = int(self._position) - _REACH
            samples = self._read(self._source, first, int(ends[-1]) + _REACH + 2, loop)
        except WireworkError as error:
            named = str(error) if file in str(error) else f"{file}: {error}"
            logging.getLogger("wirework").warning("%s. It stays silent", named)
            self._length = 0
            return block.silence
        self._position = float(ends[-1])
        if loop and self._length and self._position >= self._length + _REACH:
            self._position = (self._position - _REACH) % self._length + _REACH
        return _resampled(samples, ends - steps - first, steps) * volume

    def _read(self, source: Source, first: int, last: int, loop: bool) -> Samples:
        result, at = np.zeros((last - first, source.channels), np.float32), max(first, 0)
        while at < last:
            place = at % self._length if loop and self._length else at
            if self._length is not None and place >= self._length:
                break
            part = self._piece(source, place // _PIECE)[place % _PIECE :][: last - at]
            result[at - first : at - first + len(part)] = part
            at += len(part)
        return result

    def _piece(self, source: Source, index: int) -> Samples:
        if index not in self._pieces:
            if not self._keeps:
                self._pieces = {i: each for i, each in self._pieces.items() if i in (0, index - 1)}
            piece = self._pieces[index] = source.read(index * _PIECE, _PIECE).copy()
            if len(piece) < _PIECE:
                self._length = index * _PIECE + len(piece)
        return self._pieces[index]
