"""The sound device, which plays blocks that are already mixed. Its thread does nothing else."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Generator
from typing import Any

import miniaudio
import numpy as np

from ..mixing.blocks import RATE, Samples

BLOCK = 480  # frames
PERIODS = 3  # blocks that the device itself holds
_LEAST_QUEUED, _MOST_QUEUED = 3, 12
_CALM_BLOCKS = 1000  # after so many with no underrun, the queue is shortened by one
_GONE_SECONDS = 2.0
_RISING = np.linspace(0, 1, BLOCK, dtype=np.float32)[:, None]


class Queue:
    """Blocks on their way out. It grows at each underrun, which it fades across."""

    def __init__(self) -> None:
        self.wanted = _LEAST_QUEUED
        self.played = self.underruns = 0  # blocks
        self.is_ending = False
        self.has_room = threading.Event()
        self._blocks: deque[Samples] = deque()
        self._last = np.zeros(2, np.float32)
        self._is_dry = True
        self._calm = 0

    def __len__(self) -> int:
        return len(self._blocks)

    def put(self, block: Samples) -> None:
        """It has `BLOCK` frames."""
        self._blocks.append(block)

    def take(self) -> Samples:
        """Never waits."""
        if self._blocks:
            block = self._blocks.popleft()
            block = block * _RISING if self._is_dry else block
            self.played, self._calm, self._is_dry = self.played + 1, self._calm + 1, False
            if self._calm > _CALM_BLOCKS:
                self.wanted, self._calm = max(self.wanted - 1, _LEAST_QUEUED), 0
        else:
            block = self._last * (1 - _RISING)
            self.underruns += self.played > 0 and not self.is_ending
            if not (self._is_dry or self.is_ending):
                self.wanted, self._calm = min(self.wanted + 2, _MOST_QUEUED), 0
            self._is_dry = True
        self._last = block[-1]
        self.has_room.set()
        return block


class Device:
    """Raises `miniaudio.MiniaudioError` if there is none. The null one only keeps time."""

    def __init__(self, *, is_null: bool = False) -> None:
        kinds = miniaudio.get_enabled_backends()
        backends = [
            each
            for each in miniaudio.Backend  # in the order of miniaudio's own preference
            if each in kinds and (each is miniaudio.Backend.NULL) == is_null
        ]
        self._device: Any = miniaudio.PlaybackDevice(
            miniaudio.SampleFormat.FLOAT32,
            nchannels=2,
            sample_rate=RATE,
            buffersize_msec=BLOCK * 1000 // RATE,
            callback_periods=PERIODS,
            backends=backends,
            app_name="Wirework",
        )
        self.queue = Queue()
        self._asked_at = time.monotonic()

    @property
    def is_gone(self) -> bool:
        """Whether it has stopped since it was started. Not every system says so."""
        return not self._device.running or time.monotonic() - self._asked_at > _GONE_SECONDS

    def start(self) -> None:
        """Raises `miniaudio.MiniaudioError`."""
        next(feeding := self._feeding())
        self._asked_at = time.monotonic()
        self._device.start(feeding)

    def close(self) -> None:
        """Closing twice does no harm."""
        with contextlib.suppress(miniaudio.MiniaudioError):
            self._device.close()

    def _feeding(self) -> Generator[bytes, int, None]:
        ready = b""
        frames = yield ready
        while True:
            self._asked_at, size = time.monotonic(), frames * 2 * 4
            while len(ready) < size:
                ready += self.queue.take().tobytes()
            given, ready = ready[:size], ready[size:]
            frames = yield given
