"""Decodes a video on a thread of its own, a few pictures ahead of the last that was asked for."""

import logging
import math
import threading
import weakref
from collections import deque
from pathlib import Path

from ..errors import WireworkError
from .files import opened
from .frames import Frames, Picture

AHEAD = 4  # pictures in the queue, with the one that shows

Loop = tuple[float, float]  # the seconds at which it starts and ends


class Projector:
    """Nothing but asking makes it decode, so one that isn't seen does nothing."""

    def __init__(self, path: Path) -> None:
        self._queue = queue = _Queue()
        thread = threading.Thread(target=queue.fill, args=[path], name="video", daemon=True)
        thread.start()
        # Also at exit, when a thread that is inside FFmpeg could crash the process.
        self.close = weakref.finalize(self, _end, queue, thread)

    def picture(self, seconds: float, loop: Loop | None, *, waits: bool | float) -> Picture | None:
        """The one for a time. Unless it `waits` for long enough it may be earlier, or None."""
        queue = self._queue
        with queue.changed:
            queue.wanted, queue.loop = seconds, loop
            if waits and not queue.has_wanted():
                queue.changed.notify_all()
                patience = None if waits is True else waits
                queue.changed.wait_for(lambda: queue.has_wanted() or queue.stop.is_set(), patience)
            queue.changed.notify_all()
            if not queue.has_wanted():
                return next((e for e in reversed(queue.pictures) if e.begins <= seconds), None)
            while not queue.pictures[0].shows_at(seconds):
                queue.pictures.popleft()
            return queue.pictures[0]

    @property
    def has_failed(self) -> bool:
        """Whether no more pictures will come. The log has said why."""
        return self._queue.stop.is_set()


class _Queue:
    """What the two threads share."""

    def __init__(self) -> None:
        self.changed, self.stop = threading.Condition(), threading.Event()
        self.pictures = deque[Picture]()  # in the order of playing, which may go round a loop
        self.wanted: float | None = None
        self.loop: Loop | None = None

    def has_wanted(self) -> bool:
        return self.wanted is None or any(each.shows_at(self.wanted) for each in self.pictures)

    def end(self) -> None:
        with self.changed:
            self.stop.set()
            self.changed.notify_all()

    def fill(self, path: Path) -> None:
        try:
            with opened(path) as container:
                frames = Frames(container, path, self.stop)
                while self._add_one(frames):
                    pass
        except WireworkError as error:
            logging.getLogger("wirework").warning("%s. The game goes on without it", error)
        finally:
            self.end()

    def _add_one(self, frames: Frames) -> bool:
        with self.changed:
            self.changed.wait_for(lambda: self.stop.is_set() or self._next_time() is not None)
            seconds, is_leap = self._next_time(), not self.has_wanted()
        if seconds is None or self.stop.is_set() or (picture := frames.at(seconds)) is None:
            return False
        with self.changed:
            if is_leap:
                self.pictures.clear()
            self.pictures.append(picture)
            self.changed.notify_all()
        return True

    def _next_time(self) -> float | None:
        if not self.has_wanted():
            return self.wanted
        if not 0 < len(self.pictures) < AHEAD:
            return None
        start, end = self.loop or (None, math.inf)
        return ends if (ends := self.pictures[-1].ends) < end else start


def _end(queue: _Queue, thread: threading.Thread) -> None:
    queue.end()
    if thread is not threading.current_thread():  # the collector may run on any
        thread.join()
