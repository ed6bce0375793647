"""Audio graphs from Python data, and measures of sound."""

import wave

import numpy as np

from support.graphs import toml, wire

RATE = 48_000
SIGNAL = {"type": "signal"}


def audio_graph(nodes, output=None, **inputs):
    """Its input `audio` is a signal, and its output is the last node."""
    outputs = {"audio": wire(output or [*nodes][-1])}
    return toml("audio", inputs={"audio": SIGNAL, **inputs}, nodes=nodes, outputs=outputs)


def effect(type, source="inputs.audio", **ports):
    return {"type": type, "audio": wire(source), **ports}


def tone(frequency, seconds, amplitude=0.5):
    return amplitude * np.sin(np.arange(round(seconds * RATE)) * (2 * np.pi * frequency / RATE))


def decibels(amplitude):
    return 20 * np.log10(amplitude)


def roughness(samples):
    """The greatest second difference, which a click sends far over a smooth tone's."""
    return np.abs(np.diff(samples, 2, axis=0)).max()


def save_wav(path, samples, rate=RATE):
    with wave.open(str(path), "wb") as wav:
        wav.setparams((1, 2, rate, 0, "NONE", ""))
        wav.writeframes(np.rint(samples * 32767).astype(np.int16).tobytes())
