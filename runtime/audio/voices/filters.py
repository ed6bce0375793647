"""The windowed sincs that resample. The faster a source is read, the lower its filter cuts."""

import functools

import numpy as np

from .tables import Array

MAX_STEP = 16  # a source's frames for each of the output's
BANDS_AN_OCTAVE = 4
LANES = 16  # a filter has a multiple of so many taps
TAPS = 32  # at a step of 1 or less
_PHASES = 128  # likewise, between one frame and the next. A share of the way is interpolated
_KAISER = 8.6  # for 85 dB of rejection
MOST_TAPS = TAPS * MAX_STEP


@functools.cache
def filters() -> tuple[Array, Array]:
    """All the weights, and each band's offset among them, its taps and its phases."""
    tables, bands, offset = [], [], 0
    for band in range(BANDS_AN_OCTAVE * (MAX_STEP.bit_length() - 1) + 1):
        step = 2 ** (band / BANDS_AN_OCTAVE)
        taps, phases = LANES * round(TAPS * step / LANES), round(_PHASES / step)
        apart = np.arange(taps) - (taps // 2 - 1) - np.arange(phases + 1)[:, None] / phases
        table = np.sinc(apart / step) * np.i0(_KAISER * np.sqrt(1 - (2 * apart / taps) ** 2))
        tables.append((table / table.sum(axis=1, keepdims=True)).ravel())
        bands.append((offset, taps, phases))
        offset += table.size
    return np.concatenate(tables).astype(np.float32), np.array(bands, np.int64)
