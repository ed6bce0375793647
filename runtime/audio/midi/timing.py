"""When a file's ticks come: by its own tempo map, and then as its sync points move them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...assets.files import Fault
from ...assets.music_settings import SyncPoint
from ...spelling import nearest
from .events import TEMPO, Events

_USUAL_TEMPO = 500_000  # microseconds a beat
_FRAME_RATES = {24: 24.0, 25: 25.0, 29: 30_000 / 1001, 30: 30.0}


class Line:
    """A function of straight pieces, which goes on straight past its first and last points."""

    def __init__(self, xs: ArrayLike, ys: ArrayLike) -> None:
        self._xs, self._ys = np.asarray(xs, float), np.asarray(ys, float)
        self._slopes = np.diff(self._ys) / np.diff(self._xs)

    def __call__(self, x: ArrayLike) -> Any:
        piece = np.searchsorted(self._xs[1:-1], x, "right")
        return self._ys[piece] + (x - self._xs[piece]) * self._slopes[piece]


def tempo_map(events: Events) -> Line:
    """From ticks to seconds. Raises `Fault`."""
    if events.division <= 0:
        rate, parts = _FRAME_RATES.get(-(events.division >> 8)), events.division & 0xFF
        if not (rate and parts):
            raise Fault("its header is damaged: it doesn't say how long a tick is")
        return Line([0, rate * parts], [0, 1])
    tempos = {0: _USUAL_TEMPO}
    for tick, kind, content in events.metas:
        if kind == TEMPO:
            if len(content) < 3 or not any(content[:3]):
                raise Fault(f"the tempo at beat {tick / events.division:g} is damaged")
            tempos[tick] = int.from_bytes(content[:3])
    ticks = np.array([*tempos, max(tempos) + events.division])
    spans = np.diff(ticks) * (np.array([*tempos.values()]) / 1e6 / events.division)
    return Line(ticks, np.cumsum([0, *spans]))


def sync_map(
    points: Sequence[SyncPoint], division: int, seconds: Line, labels: Sequence[tuple[int, str]]
) -> Line:
    """From the file's own seconds to those that are heard. Raises `Fault`."""
    places, tick = [], -1.0
    for number, point in enumerate(points, 1):
        if point.beat is None:
            later = _tick_of(point.marker, labels, tick)
        elif division < 0:
            raise Fault("it is timed in frames, and has no beats. Give each sync point a `marker`")
        else:
            later = point.beat * division
        if later < tick + 1e-3:
            raise Fault(f"sync point {number} is no later in the music than the one before it")
        places.append(float(seconds(tick := later)))
    times = [point.at for point in points]
    if len(points) < 2:
        place, time = (places[0], times[0]) if points else (0.0, 0.0)
        return Line([place, place + 1], [time, time + 1])
    return Line(places, times)


def _tick_of(marker: str, labels: Sequence[tuple[int, str]], after: float) -> int:
    """Of several with one label, such as each chorus, the next."""
    if not (ticks := [tick for tick, label in labels if label == marker]):
        meant = nearest(marker, {label for _, label in labels})
        advice = f". Did you mean {meant!r}?" if meant else ""
        raise Fault(f"it has no marker {marker[:80]!r}, which a sync point names{advice}")
    return next((tick for tick in ticks if tick > after), ticks[-1])
