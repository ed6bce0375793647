"""Plays a file inside an audio graph, at any speed, with or without a loop."""

import functools
import logging
import math
import weakref
from concurrent import futures
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import WireworkError
from ...node_packs import asset_path
from ..lengths import facts_of
from ..playbacks import Playback, Sound
from ..voices.feeds import Feed
from ..voices.filters import BANDS_AN_OCTAVE, MAX_STEP, MOST_TAPS, filters
from .blocks import RATE, Block, Samples, left_of
from .ramps import Ramp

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


def _playback_of(file: str, loop: bool, folder: Path) -> Playback:
    facts = facts_of(asset_path(folder, file))
    sound, length = Sound(file, loop=loop), facts.length_for(loop)
    return Playback(0, sound, length, 0.0, 0.0, loop_start=facts.loop_start)


class Playhead:
    """It is fed as a voice is, so in real time it never waits. A faulty file is told of once."""

    def __init__(self) -> None:
        self._file = ""
        self._travelled = 0.0  # seconds of the file, which go on counting through a loop
        self._ends = math.inf  # likewise
        self._fader = Ramp()
        self._has_failed = False
        self._measuring: futures.Future[Playback] | None = None
        self._opened: tuple[Playback, Feed, Any] | None = None  # with what closes it

    def __deepcopy__(self, memo: object) -> "Playhead":
        twin = Playhead()  # which opens the file for itself
        twin._file, twin._travelled, twin._ends = self._file, self._travelled, self._ends
        vars(twin._fader).update(vars(self._fader))
        return twin

    def __call__(self, block: Block, file: str, speed: Any, loop: bool, playing: bool) -> Samples:
        if file != self._file:
            if self._opened:
                self._opened[2]()
            self.__init__()
            self._file = file
        volume = self._fader(block, float(playing))
        if self._has_failed or not (file and np.any(volume)):
            return block.silence
        speeds = np.broadcast_to(left_of(speed) * (volume > 0), (block.frames, 1))[:, 0]
        try:
            samples = self._played(block, speeds, loop)
        except WireworkError as error:
            named = str(error) if Path(file).name in str(error) else f"{file}: {error}"
            logging.getLogger("wirework").warning("%s. It stays silent", named)
            self._has_failed = True
            return block.silence
        if samples is not None:
            return samples * volume
        if loop or self._travelled:  # it fades in at its right place, in step with any others
            self._travelled += float(speeds.sum()) / RATE
            self._fader = Ramp()
            self._fader(block, 0.0)
        return block.silence

    def _played(self, block: Block, speeds: Any, loop: bool) -> Samples | None:
        """None until its samples have come."""
        if not (opened := self._open(block, loop)) or not opened[1].is_open(0.0):
            return None
        playback, feed, _ = opened
        if loop:
            self._ends = math.inf
        elif self._ends == math.inf:  # it plays out the lap that it is in
            period = playback.length - playback.loop_start
            laps = math.ceil(max(self._travelled - playback.length, 0) / period)
            self._ends = playback.length + laps * period
        feed.length = math.inf if loop else round(self._ends * feed.rate)
        if (position := self._travelled * feed.rate) > feed.length + _REACH:
            return block.silence
        steps = np.minimum(speeds * (feed.rate / RATE), MAX_STEP)
        ends, first = position + np.cumsum(steps), int(position) - _REACH
        window = np.empty((1 + feed.is_stereo, int(ends[-1]) + _REACH + 2 - first), np.float32)
        if not feed.fill(window, first, 0.0):
            return None
        self._travelled = float(ends[-1]) / feed.rate
        return _resampled(window.T, ends - steps - first, steps)

    def _open(self, block: Block, loop: bool) -> tuple[Playback, Feed, Any] | None:
        if not self._opened:
            measure = functools.partial(_playback_of, self._file, loop, block.folder)
            if block._pool:
                self._measuring = self._measuring or block._pool.submit(measure)
                if not self._measuring.done():
                    return None
                measure = self._measuring.result
            feed = Feed(playback := measure(), block.folder, block._pool)
            self._opened = playback, feed, weakref.finalize(self, feed.close)
        return self._opened
