"""Makes sound files, and measures rendered samples."""

import wave

import numpy as np

RATE = 48_000
LEVEL = 0.25


def tone(hertz, seconds, rate=RATE):
    return LEVEL * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def write_wav(path, samples, rate=RATE):
    """In 32-bit integers, which lose nothing that a test could measure."""
    samples = np.asarray(samples).reshape(len(samples), -1)
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], 4, rate, 0, "NONE", ""))
        file.writeframes(np.rint(samples * 2.0**31).astype("<i4").tobytes())
    return path


def level(samples):
    """The amplitude of a sine with the same power, for each channel."""
    return np.sqrt(2 * np.mean(np.square(samples, dtype=float), axis=0))


def hertz(samples):
    """Of a single tone, from where it rises through zero."""
    at = np.flatnonzero((samples[:-1] < 0) & (samples[1:] >= 0))
    times = (at + samples[at] / (samples[at] - samples[at + 1])) / RATE
    return (len(times) - 1) / (times[-1] - times[0])


def roughness(samples):
    """The largest third difference. A tone under 500 Hz gives under 1e-4, and a step its size."""
    return np.abs(np.diff(np.asarray(samples, float), 3, axis=0)).max()


SMOOTH = 2e-3  # under a hundredth of `LEVEL`
