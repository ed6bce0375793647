"""The few things that the outpost's sounds are made of: noise, filters, ringing and envelopes."""

import numpy as np
from numpy.typing import NDArray

RATE = 22_050
Wave = NDArray[np.float64]


def times(seconds: float) -> Wave:
    """Of each sample."""
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def chance(seed: int, count: int) -> Wave:
    """From 0 to 1. numpy promises that this generator never changes."""
    return np.random.RandomState(seed).random_sample(count)


def noise(seed: int, seconds: float, low: float, high: float) -> Wave:
    """A band of it, with a power of 1. Its end leads into its start, so it can loop."""
    white = chance(seed, len(times(seconds))) - 0.5
    hertz = np.fft.rfftfreq(len(white), 1 / RATE) + 1e-9
    gains = 1 / np.sqrt((1 + (low / hertz) ** 4) * (1 + (hertz / high) ** 4))
    band = np.fft.irfft(np.fft.rfft(white) * gains, len(white))
    return band / band.std()


def struck(seconds: float, decay: float, at: float = 0.0, attack: float = 0.002) -> Wave:
    """An envelope that leaps up at a time, and dies away."""
    since = np.maximum(times(seconds) - at, 0)
    return (1 - np.exp(-since / attack)) * np.exp(-since / decay)


def curve(seconds: float, *points: tuple[float, float]) -> Wave:
    """Through some points, each a time and a value, with its corners rounded."""
    moments, values = zip(*points, strict=True)
    window = np.hanning(441)
    straight = np.pad(np.interp(times(seconds), moments, values), 220, mode="edge")
    return np.convolve(straight, window / window.sum(), mode="valid").astype(np.float64)


def phase(hertz: Wave) -> Wave:
    """Of a tone whose pitch moves."""
    return np.cumsum(hertz) * (2 * np.pi / RATE)


def ring(seconds: float, pitches: list[float], decay: float, at: float = 0.0) -> Wave:
    """Wood or metal after a knock. Each higher mode is weaker and shorter."""
    wave = np.zeros_like(clock := times(seconds))
    for number, pitch in enumerate(pitches, 1):
        envelope = struck(seconds, decay / number**0.5, at)
        wave += np.sin(2 * np.pi * pitch * (clock - at)) * envelope / number
    return wave


def thump(seconds: float, pitch: float, decay: float, at: float = 0.0) -> Wave:
    """Something soft and heavy, whose pitch drops as it lands."""
    return np.sin(phase(pitch * (1 + 1.5 * struck(seconds, 0.02, at)))) * struck(seconds, decay, at)


def swell(seconds: float, *cycles: int) -> Wave:
    """Rises and falls unevenly between 0 and 1, and loops."""
    turn = 2 * np.pi * times(seconds) / seconds
    return 0.5 + 0.5 * np.mean([np.sin(each * turn + each**2) for each in cycles], axis=0)
