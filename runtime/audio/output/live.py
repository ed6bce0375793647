"""Mixes for the device in real time, for as long as there is one, and looks for another if not."""

import contextlib
import queue
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from miniaudio import MiniaudioError

from ..mixing import RATE, Mixing, Samples, silence
from ..soundscape import Soundscape
from ..voices.voices import Voices
from .device import BLOCK, Device
from .following import Follower

RETRY_SECONDS = 3.0
_DECODERS = 3  # so that a slow seek holds up no other sound
_LONG_HOLD = 10  # blocks, after which a mixer's own sounds go quiet too


class Live:
    """`run` has a thread to itself, and the other calls may come from any.

    `on_device` hears whether there is a device, each time that one is looked for.
    """

    def __init__(
        self, first: Soundscape, opener: Callable[[], Device], on_device: Callable[[bool], None]
    ) -> None:
        self.device: Device | None = None
        self._pool = ThreadPoolExecutor(_DECODERS, "decoding")
        self.mixing = Mixing(pool=self._pool)
        self.mixing.follow(first)
        self._opener, self._on_device = opener, on_device
        self._news: queue.SimpleQueue[Soundscape | None] = queue.SimpleQueue()
        self._follower: Follower | None = None
        self._held = 0  # blocks
        self._voices = Voices(pool=self._pool)
        self._is_closed = threading.Event()

    def take(self, scape: Soundscape | None) -> None:
        """None holds the sound until the next one."""
        if self.device:
            self._news.put(scape)

    def close(self) -> None:
        """Has `run` fade out and return."""
        self._is_closed.set()

    def run(self) -> None:
        """Returns once it is closed."""
        while not self._is_closed.is_set():
            with contextlib.suppress(MiniaudioError), contextlib.closing(self._opener()) as device:
                self._play_on(device)
            self.device = self._follower = None
            self._voices.close()
            if not self._is_closed.is_set():
                self._on_device(False)
                self._is_closed.wait(RETRY_SECONDS)
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _play_on(self, device: Device) -> None:
        self._voices.prepare()
        self.mixing.prepare()
        device.start()
        self.device, blocks = device, device.queue
        self._on_device(True)
        while not (self._is_closed.is_set() or device.is_gone):
            blocks.has_room.clear()
            if len(blocks) < blocks.wanted:
                blocks.put(self._block())
            else:
                blocks.has_room.wait(0.1)
        blocks.is_ending = True
        for _ in range(len(blocks) + 4):  # a queue that runs dry fades out
            blocks.has_room.clear()
            blocks.has_room.wait(2 * BLOCK / RATE)

    def _block(self) -> Samples:
        while not self._news.empty():
            scape = self._news.get()
            if not self._follower:
                self._follower = scape and Follower(scape)
            elif scape:
                self._follower.take(scape)
            else:
                self._follower.hold()
        if not self._follower:
            return silence(BLOCK)
        scape, time, is_held = self._follower.cue(BLOCK / RATE)
        self._held = self._held + 1 if is_held else 0
        self.mixing.follow(scape)
        self.mixing.is_muted = self._held > _LONG_HOLD
        return self.mixing.mix(BLOCK, self._voices.render(scape, time, BLOCK, is_held=is_held))
