"""Brings a voice its samples, with its loop unrolled. In real time, a thread does the decoding."""

import math
import sys
from collections.abc import Callable, Iterator
from concurrent import futures
from pathlib import Path
from typing import Any

import numpy as np

from ..playbacks import Playback
from ..sources import Clip, Samples, Source, open_source
from ..sources.source import Looping
from .tables import Array

PAGE = 1 << 14  # frames
_READ_AHEAD = 2.0  # seconds. A loop's seek to the middle of a long OGG may take one


class Feed:
    """One opening of a playback's source. Any of its calls may raise that source's fault.

    It has one job at a time, so a source is never used by two threads at once.
    """

    def __init__(self, playback: Playback, folder: Path, pool: futures.Executor | None) -> None:
        self._playback, self._pool = playback, pool
        self._source: Source | None = None
        self._pages: dict[int, Samples] = {}
        self._job: futures.Future[dict[int, Samples]] | None = None
        self._opening: Callable[[], Source] = lambda: open_source(playback.sound.file, folder)
        self.rate = 0
        self.length = 0.0  # in frames, and infinite for a loop
        self.is_stereo = False

    def is_open(self, patience: float) -> bool:
        """Whether its attributes can be read, after a wait of at most so many seconds."""
        if not self.rate and not self._job:
            self._begin(self._open)
        if not self.rate and self._collect(patience) and (source := self._source):
            playback, self.rate = self._playback, source.rate
            self._end = round(playback.length * self.rate)
            self._again = round(playback.loop_start * self.rate)
            self.length = math.inf if playback.sound.loop and self._end > self._again else self._end
            if self.length == math.inf and isinstance(source, Looping):
                source.loop(self._again, self._end)
                self._end = sys.maxsize
            self.is_stereo = source.channels == 2 and not playback.sound.space
        return bool(self.rate)

    def fill(self, window: Array, first: int, patience: float) -> bool:
        """Writes the frames from a position into a row for each channel, if they are decoded."""
        count = window.shape[1]
        if isinstance(clip := self._source, Clip):
            self._write(window, first, lambda start, size: clip.samples[start : start + size])
            return True
        needed = self._pages_of(first, count)
        if not self._has(needed, patience):
            return False
        self._write(window, first, lambda start, size: self._pages[start // PAGE][start % PAGE :])
        if self._pool:
            needed = self._pages_of(first, count + int(_READ_AHEAD * self.rate))
            self._has(needed, 0.0)
        self._pages = {page: self._pages[page] for page in needed if page in self._pages}
        return True

    def close(self) -> None:
        """Lets go of the source, once any job has."""
        if self._job:
            self._job.add_done_callback(lambda _: self._source and self._source.close())
        elif self._source:
            self._source.close()

    def _open(self) -> dict[int, Samples]:
        self._source = self._opening()
        return {}

    def _has(self, pages: list[int], patience: float) -> bool:
        """If some are missing, it asks for them."""
        is_free = self._collect(0.0)
        if not (missing := [page for page in pages if page not in self._pages]):
            return True
        if is_free and (source := self._source):
            self._begin(lambda: {page: source.read(page * PAGE, PAGE) for page in missing})
        return self._collect(patience) and all(page in self._pages for page in missing)

    def _begin(self, job: Callable[[], dict[int, Samples]]) -> None:
        if self._pool:
            self._job = self._pool.submit(job)
        else:
            self._pages |= job()

    def _collect(self, patience: float) -> bool:
        """Whether there is no job left."""
        if self._job and futures.wait([self._job], patience).done:
            job, self._job = self._job, None
            self._pages |= job.result()
        return not self._job

    def _spans(self, first: int, count: int) -> Iterator[tuple[int, int, int]]:
        """Where in a window each run of the source goes, its start, and its size."""
        at = max(0, -first)
        while at < count and first + at < self.length:
            if (start := first + at) >= self._end:
                start = self._again + (start - self._end) % (self._end - self._again)
            size = min(count - at, self._end - start, PAGE - start % PAGE)
            yield at, start, size
            at += size

    def _pages_of(self, first: int, count: int) -> list[int]:
        return list(dict.fromkeys(start // PAGE for _, start, _ in self._spans(first, count)))

    def _write(self, window: Array, first: int, read: Callable[[int, int], Any]) -> None:
        rows = window if self.is_stereo else window[:1]
        rows[:] = 0
        for at, start, size in self._spans(first, window.shape[1]):
            part = read(start, size)[:size].T
            if len(part) > len(rows):
                part = np.add(part[0], part[1]) * np.float32(0.5)
            rows[:, at : at + part.shape[-1]] = part
