"""The built-in sound of each General MIDI program, and its waves."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TABLE = 1 << 14  # samples in one cycle: so many that none need be interpolated
_MOST_HARMONICS = 64


class Instrument(NamedTuple):
    """A bright wave that gives way to a mellow one. Times are in seconds, for middle C."""

    slope: float  # the power of its number by which each harmonic is weaker
    corner: float  # the harmonic above which the mellow wave has little
    attack: float = 0.003
    decay: float = math.inf  # in which it falls to 1/e while it is held
    release: float = 0.05  # and once it is let go
    mellowing: float = 0.3  # in which the bright wave's share falls to 1/e
    even: float = 1.0  # multiplies the even harmonics
    harmonics: tuple[float, ...] = ()  # their levels, in place of `slope`
    chorus: float = 0.0  # cents by which a copy on each side is out of tune
    level: float = 1.0


_BARS = 1, 0, 0, 0.6, 0, 0, 0, 0, 0, 0.25
_BELL = 1, 0.3, 0.5, 0, 0.3, 0, 0, 0.25, 0, 0, 0.12
_TINES = 1, 0.45, 0.15, 0.12, 0.03, 0, 0.06, 0, 0, 0, 0, 0, 0, 0.05
_DRAWBARS = 1, 0.8, 0.55, 0.4, 0, 0.2, 0, 0.22
_VOWEL = 1, 0.6, 0.7, 0.35, 0.08, 0.03, 0.02, 0.02, 0.04, 0.05, 0.03

# By the first program that has each, counted from 0.
_INSTRUMENTS = {
    0: Instrument(1.25, 2.5, decay=1.3, release=0.08, mellowing=0.5),  # pianos
    4: Instrument(0, 2, decay=1.5, release=0.07, harmonics=_TINES),  # electric pianos
    6: Instrument(0.7, 8, decay=0.7, mellowing=0.6),  # harpsichord
    8: Instrument(0, 2, 0.002, 0.8, 0.3, 0.2, harmonics=_BARS, level=0.9),  # chromatic percussion
    12: Instrument(0, 1.5, 0.002, 0.22, 0.15, 0.04, harmonics=_BARS, level=1.6),  # marimba
    14: Instrument(0, 4, 0.002, 1.4, 0.3, 0.7, harmonics=_BELL, chorus=2),  # bells
    16: Instrument(0, 9, 0.008, release=0.025, harmonics=_DRAWBARS, level=0.7),  # organs
    20: Instrument(1, 7, 0.03, even=0.6, chorus=5, level=0.7),  # accordions
    24: Instrument(1.1, 2.2, decay=0.9, release=0.07, mellowing=0.22, level=1.1),  # guitars
    29: Instrument(0.7, 8, decay=3.5, even=0.5, chorus=4, level=0.75),  # distorted guitars
    32: Instrument(1.2, 3, 0.005, 0.9, 0.04, 0.18, level=1.5),  # basses
    40: Instrument(1, 8, 0.05, release=0.09, level=0.8),  # strings
    45: Instrument(1.3, 2, decay=0.18, release=0.12, mellowing=0.08, level=1.5),  # pizzicato
    46: Instrument(1.6, 2, decay=0.9, release=0.3, mellowing=0.2, level=1.3),  # harp
    47: Instrument(1.5, 1.6, decay=0.3, release=0.3, mellowing=0.06, level=1.8),  # timpani
    48: Instrument(1, 6, 0.1, release=0.2, chorus=6, level=0.7),  # ensembles
    52: Instrument(0, 9, 0.1, release=0.18, harmonics=_VOWEL, chorus=7, level=0.7),  # choirs
    55: Instrument(0.8, 5, decay=0.2, release=0.15, chorus=9, level=1.4),  # orchestra hit
    56: Instrument(0.65, 5, 0.03, mellowing=0.5, level=0.85),  # brass
    60: Instrument(1.1, 3, 0.045, release=0.09, level=0.9),  # horn
    61: Instrument(0.7, 5.5, 0.03, mellowing=0.4, chorus=5, level=0.85),  # brass sections
    64: Instrument(0.8, 5.5, 0.025, even=0.6, level=0.8),  # reeds
    71: Instrument(1, 6, 0.025, even=0.06, level=0.8),  # clarinet
    72: Instrument(2.2, 3, 0.035, release=0.06, mellowing=0.1, level=0.85),  # pipes
    80: Instrument(1, 16, release=0.025, even=0, level=0.65),  # square lead
    81: Instrument(1, 16, release=0.025, level=0.65),  # other leads
    88: Instrument(1.1, 3.5, 0.3, release=0.3, mellowing=1.5, chorus=8, level=0.7),  # pads
    96: Instrument(0, 3, 0.04, 2.5, 0.3, 1, harmonics=_BELL, chorus=11, level=0.8),  # effects
    104: Instrument(0.75, 4, decay=0.55, release=0.12, mellowing=0.25, level=1.2),  # ethnic
    109: Instrument(0.7, 8, 0.025, level=0.7),  # bagpipe, fiddle and shanai
    112: Instrument(0, 3, 0.002, 0.35, 0.25, 0.12, harmonics=_BELL, level=1.3),  # percussive
    115: Instrument(1.2, 1.5, 0.002, 0.08, 0.08, 0.02, level=1.8),  # wood blocks and toms
    119: Instrument(2, 2, 0.15, 0.8, 0.2, chorus=40, level=0.3),  # sound effects
}


@functools.cache
def instrument_of(program: int) -> Instrument:
    """By its number, from 0."""
    return _INSTRUMENTS[max(first for first in _INSTRUMENTS if first <= program)]


def harmonics_within(ratio: float) -> int:
    """How many a wave may have, if the highest may be so many times the first.

    It goes in steps, so that neighbouring notes share their waves.
    """
    if ratio < 8:
        return int(ratio)
    return min(int(2 ** (math.floor(3 * math.log2(ratio)) / 3)), _MOST_HARMONICS)


@functools.lru_cache(maxsize=128)
def waves(instrument: Instrument, count: int) -> NDArray[np.complex64]:
    """A cycle with so many harmonics: the mellow wave, and as its imaginary part what brightens it.

    So one look-up gives both.
    """
    numbers = np.arange(1.0, _MOST_HARMONICS + 1)
    bright = numbers**-instrument.slope * np.where(numbers % 2, 1, instrument.even)
    if own := instrument.harmonics:
        bright = np.pad(own, (0, _MOST_HARMONICS - len(own)))
    mellow = bright / np.hypot(1, ((numbers - 1) / instrument.corner) ** 2)
    levels = np.array([mellow, bright - mellow]) / np.linalg.norm(mellow)
    spectra = np.zeros((2, TABLE // 2 + 1), complex)
    phases = np.exp(0.7j * numbers**2)  # spread out, which keeps the peaks low
    spectra[:, 1 : count + 1] = (levels * phases)[:, :count] * (TABLE / 2)
    cycles = np.fft.irfft(spectra)
    return (cycles[0] + 1j * cycles[1]).astype(np.complex64)
