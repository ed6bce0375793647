"""When playbacks pass their markers and end, worked out ahead so that waiting costs nothing."""

import bisect
import math
from collections.abc import Iterator, Sequence
from operator import itemgetter

from ..clock import Clock
from .playbacks import Marker, Playback

_seconds = itemgetter(0)


def coming_markers(playback: Playback, markers: Sequence[Marker]) -> Iterator[tuple[float, str]]:
    """Those that it has yet to send, each with how far it will have travelled. A loop's never end.

    `markers` are sorted, and none is past the end of the file.
    """
    marked, period = playback.marked, playback.length - playback.loop_start
    yield from markers[bisect.bisect(markers, marked, key=_seconds) :]
    looped = bisect.bisect_left(markers, playback.loop_start, key=_seconds)
    if not (playback.sound.loop and period > 0 and looped < len(markers)):
        return
    lap = max(math.floor((marked - playback.length) / period), 1)
    while True:
        shift = lap * period
        first = bisect.bisect(markers, marked, looped, key=lambda each: each[0] + shift)
        yield from ((markers[n][0] + shift, markers[n][1]) for n in range(first, len(markers)))
        lap += 1


def time_at(playback: Playback, travelled: float) -> float:
    """When a playback that isn't paused gets so far."""
    return playback.since + (travelled - playback.start) / playback.pitch


class Timetable:
    """Serials, each under the next tick of one clock at which something happens to it."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.by_tick: dict[int, set[int]] = {}
        self._due: dict[int, int] = {}

    def file(self, serial: int, time: float | None) -> None:
        """With no time it is taken out. What is due already is due in the next tick."""
        if (before := self._due.pop(serial, None)) is not None:
            self.by_tick[before].remove(serial)
            if not self.by_tick[before]:
                del self.by_tick[before]
        if time is not None:
            tick = self._due[serial] = max(self.clock.ticks(time), self.clock.tick + 1)
            self.by_tick.setdefault(tick, set()).add(serial)

    def take(self) -> set[int]:
        """Those of the present tick, which must be filed again."""
        serials = self.by_tick.pop(self.clock.tick, set())
        for serial in serials:
            del self._due[serial]
        return serials
