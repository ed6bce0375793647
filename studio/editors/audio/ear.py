"""The meters' side in the game's process. It mixes a copy of the sound, so it needs no device."""

import math
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ....runtime import Game
from ....runtime.audio.output.recording import Recording
from ....runtime.audio.soundscape import Soundscape
from .metering import MeteredMixing

MOST_LISTED = 100
_PERIOD = 0.03  # of the game's time, between two readings
_LONGEST_STEP = 0.5  # seconds. A longer one is a leap, of which only the end is heard
_MOST_UNREAD = 2.0


class Ear:
    """Each order gets one `levels` message, so none queue up while the studio is busy."""

    def __init__(self, tell: Callable[..., None]) -> None:
        self._tell = tell
        self._pool = ThreadPoolExecutor(2, "metering")
        self._recording = Recording()
        self._recording.mixing = self._mixing = MeteredMixing(self._pool)
        self._loading: Future[None] | None = None
        self._order: Mapping[str, Any] = {}
        self._answered: Mapping[str, Any] = {}
        self._is_asked = False
        self._time: float | None = None
        self._unread = 0.0  # seconds

    def take(self, order: Mapping[str, Any]) -> None:
        """It has the arguments of `MeteredMixing.reading`."""
        self._order, self._is_asked = order, True

    def follow(self, game: Game, *, is_playing: bool) -> None:
        """Hears what the game has done since the last call."""
        scape, tick = game.soundscape(), 1 / game.clock.rate
        if self._loading is None:
            self._loading = self._pool.submit(self._load, scape)
        if is_playing and not self._loading.done():
            return
        self._loading.result()
        step = tick if self._time is None else scape.time - self._time
        self._time = scape.time
        if step and self._unread < _MOST_UNREAD:
            self._recording.hear(scape, step := step if 0 < step <= _LONGEST_STEP else tick)
            self._unread += step
        is_due = self._unread > _PERIOD * is_playing or self._order != self._answered
        if self._is_asked and is_due:
            reading = self._mixing.reading(**self._order)
            self._tell("levels", **reading, seconds=self._unread, playing=list(_playing(scape)))
            self._answered, self._is_asked, self._unread = self._order, False, 0.0

    def close(self) -> None:
        """Lets go of the files."""
        self._pool.shutdown(wait=False)
        if self._time is not None:
            self._recording.voices.close()

    def _load(self, scape: Soundscape) -> None:
        """The kernels may take seconds to compile, and the game goes on meanwhile."""
        self._recording.voices.prepare()
        self._mixing.follow(scape)
        self._mixing.prepare()


def _playing(scape: Soundscape) -> Iterator[dict[str, Any]]:
    distances = [math.dist(each, scape.listener.position) for each in scape.positions.tolist()]
    near_first = sorted(zip(scape.spatial, distances, strict=True), key=lambda pair: pair[1])
    listed = [*((each, None) for each in scape.flat), *near_first]
    going = [pair for pair in listed if pair[0].ends > scape.time_of(pair[0])][:MOST_LISTED]
    for playback, distance in sorted(going, key=lambda pair: pair[0].serial):
        time, sound = scape.time_of(playback), playback.sound
        yield {
            "file": sound.file,
            "bus": sound.bus,
            "object": playback.owner,
            "position": playback.position(time),
            "length": playback.length,
            "volume": playback.volume(time),
            "distance": distance,
            "state": "held" if scape.is_held(playback) else "loop" * sound.loop,
        }
