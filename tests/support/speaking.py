"""A stand-in for piper, and a head for it to move."""

import numpy as np

from support.rigs import Figure
from wirework.runtime.audio.speech import synthesis, timings
from wirework.runtime.audio.speech.takes import take_of

RATE = 8000


def stand_in(monkeypatch, cache):
    """Each letter is a phoneme of 0.1 s, and a full stop is silence. It gives the orders so far.

    Like piper, it never repeats itself: a line is 0.1 s longer each time that it is spoken.
    """
    orders = []

    def synthesize(order):
        letters = order.script.words + "." * sum(each.script == order.script for each in orders)
        orders.append(order)
        levels = np.repeat([0.5 * (each != ".") for each in letters], RATE // 10)
        tone = levels * np.sin(2 * np.pi * 400 * np.arange(len(levels)) / RATE)
        return take_of(tone, RATE, [(each, RATE // 10) for each in letters])

    monkeypatch.setattr(synthesis, "synthesize", synthesize)
    start_afresh(monkeypatch, cache)
    return orders


def start_afresh(monkeypatch, cache):
    monkeypatch.setenv("WIREWORK_CACHE", str(cache))
    monkeypatch.setattr(timings, "_told", set())
    monkeypatch.setattr(synthesis, "_failures", {})


def head(path, *morphs):
    corners, figure = np.eye(3), Figure()
    figure.mesh("head", corners, [[0, 1, 2]], morphs=dict.fromkeys(morphs, corners))
    figure.save(path)
