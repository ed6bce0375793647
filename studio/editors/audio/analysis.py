"""Levels, waveform and spectrum of the last moments of one signal."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....runtime.audio.mixing import RATE, Samples
from ....runtime.audio.mixing.blocks import is_silent
from .scales import BANDS, FLOOR, HIGHEST, LOWEST

RMS_FRAMES = RATE * 3 // 10
COLUMNS = 480  # of a waveform
FREQUENCIES = np.geomspace(LOWEST, HIGHEST, BANDS)

_WINDOW_FRAMES = 8192
_PADDED = 4 * _WINDOW_FRAMES  # so that a tone between two bins reads at most 0.06 dB low
_TURNS = np.arange(_WINDOW_FRAMES) * (2 * np.pi / _WINDOW_FRAMES)
_BLACKMAN_HARRIS = 0.35875, -0.48829, 0.14128, -0.01168
_WINDOW = np.cos(np.outer(_TURNS, range(4))) @ _BLACKMAN_HARRIS
_WINDOW *= 2 / _WINDOW.sum()  # a sine then reads as its peak
_BINS = np.fft.rfftfreq(_PADDED, 1 / RATE)
_HALF_BAND = (FREQUENCIES[1] / FREQUENCIES[0]) ** 0.5
_EDGES = np.searchsorted(_BINS, [*(FREQUENCIES / _HALF_BAND), HIGHEST * _HALF_BAND])


def decibels(amplitudes: Any) -> NDArray[np.float64]:
    """Down to `FLOOR`."""
    return 20 * np.log10(np.maximum(amplitudes, 10 ** (FLOOR / 20)), dtype=float)


class History:
    """`add` is cheap, since it is called between the nodes. `catch_up` does the work."""

    def __init__(self) -> None:
        self._new: list[Samples] = []
        self._sides = np.zeros((2, RMS_FRAMES), np.float32)
        self._frames = 0  # ever

    def add(self, block: Samples) -> None:
        """The next frames."""
        self._new.append(block if is_silent(block) else block.copy())

    def catch_up(self, keep_seconds: float = 0.0) -> list[float]:
        """Left and right in dB: the peaks since the last call, and then the RMS."""
        new, self._new = self._new, []
        sides = np.concatenate([self._sides, *(each.T for each in new)], axis=1)
        fresh = sides[:, self._sides.shape[1] :]
        self._frames += fresh.shape[1]
        self._sides = sides[:, -max(RMS_FRAMES, round(keep_seconds * 1.01 * RATE)) :]
        last = sides[:, -RMS_FRAMES:]
        rms = np.sqrt(np.einsum("ij,ij->i", last, last) / RMS_FRAMES)
        return decibels([*np.abs(fresh).max(1, initial=0), *rms]).round(3).tolist()

    def waveform(self, seconds: float) -> list[list[list[float]]]:
        """For each side, the least and the most of each column."""
        width = max(1, round(seconds * RATE / COLUMNS))
        frames, sides = width * COLUMNS, self._sides
        end = sides.shape[1] - self._frames % width  # columns keep their frames as they scroll
        if 3 * frames < RMS_FRAMES:
            end = self._rising_edge(frames) + frames
        shown = sides[:, max(0, end - frames) : end]
        columns = np.pad(shown, ((0, 0), (frames - shown.shape[1], 0))).reshape(2, COLUMNS, width)
        return np.stack([columns.min(2), columns.max(2)], 1).astype(float).round(5).tolist()

    def spectrum(self) -> tuple[list[float], tuple[float, float]]:
        """The louder side's dB in each band, and the hertz and dB of the strongest part."""
        sizes = np.abs(np.fft.rfft(self._sides[:, -_WINDOW_FRAMES:] * _WINDOW, _PADDED))
        levels = decibels(sizes.max(0))
        most = np.maximum.reduceat(levels, _EDGES)[:-1]
        bands = np.where(np.diff(_EDGES) > 0, most, np.interp(FREQUENCIES, _BINS, levels))
        top = _EDGES[0] + int(levels[_EDGES[0] : _EDGES[-1]].argmax())
        before, level, after = levels[top - 1 : top + 2]
        bend = min(before - 2 * level + after, -1e-9)
        shift = np.clip((before - after) / (2 * bend), -0.5, 0.5)  # to the top of a parabola
        return bands.round(1).tolist(), (float((top + shift) * _BINS[1]), float(level))

    def _rising_edge(self, frames: int) -> int:
        """Where the wave last rose through zero before a high peak, so that a tone stands still."""
        start = self._sides.shape[1] - 3 * frames
        wave = self._sides[:, start:-frames]
        wave = wave[np.abs(wave).max(1).argmax()]
        peak = frames + int(wave[frames:].argmax())
        below = np.flatnonzero(wave[:peak] <= 0)
        return start + (int(below[-1]) if len(below) else peak)
