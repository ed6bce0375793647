"""Mixes in the game's own process, where no other can be started. Slow frames make it stutter."""

import threading

from ..soundscape import Soundscape
from .device import Device
from .live import Live
from .speaker import Counts

_CLOSE_SECONDS = 1.0


class ThreadSpeaker:
    """It has the calls and the attributes of `Speaker`."""

    def __init__(self, first: Soundscape, device: str = "default") -> None:
        self.counts, self._has_answered = Counts(), threading.Event()
        self._live = Live(
            first, lambda: Device(is_null=device == "null"), lambda _: self._has_answered.set()
        )
        self._thread = threading.Thread(target=self._live.run, name="mixing", daemon=True)
        self._thread.start()

    @property
    def has_device(self) -> bool:
        """Whether there is one now."""
        return self._live.device is not None

    @property
    def has_ended(self) -> bool:
        """Whether its thread has."""
        return not self._thread.is_alive()

    def wait(self, seconds: float) -> None:
        """See `Speaker`."""
        self._has_answered.wait(seconds)

    def play(self, scape: Soundscape) -> None:
        """See `Speaker`."""
        self._live.take(scape)

    def hold(self) -> None:
        """See `Speaker`."""
        self._live.take(None)

    def close(self) -> None:
        """See `Speaker`."""
        if device := self._live.device:
            self.counts = Counts(device.queue.played, device.queue.underruns, device.queue.wanted)
        self._live.close()
        self._thread.join(_CLOSE_SECONDS)
