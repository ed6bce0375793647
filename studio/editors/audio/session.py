"""What the child does with each order, while a thread of its own mixes for the device."""

import contextlib
import os
import sys
import threading
import time
import traceback
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from miniaudio import MiniaudioError

from ....runtime.audio.mixing import RATE, Block, Ramp
from ....runtime.audio.output.child import _TURN_SECONDS, _quietly_opened
from ....runtime.audio.output.device import BLOCK, Device
from ....runtime.audio.output.sounding import VARIABLE
from .booth import Booth

_UNWATCHED_SECONDS = 2.0  # after so long with no order, it stops


class Session:
    """With no sound device, the null one keeps time."""

    def __init__(self, _: object) -> None:
        sys.setswitchinterval(_TURN_SECONDS)
        self._pool = ThreadPoolExecutor(2, "decoding")
        self._booth, self._lock = Booth(self._pool), threading.Lock()
        self._order: Mapping[str, Any] = {}
        self._ordered_at = 0.0
        self._unread = 0  # frames
        self._has_device = True
        self._thread: threading.Thread | None = None

    def draw(self, order: Mapping[str, Any]) -> dict[str, Any]:
        """The fields of the answer."""
        with self._lock:
            if order["take"] != self._order.get("take"):
                self._booth = Booth(self._pool)
            self._booth.take(order)
            reading = self._booth.reading(**order["look"]) | {"seconds": self._unread / RATE}
            self._order, self._ordered_at, self._unread = order, time.monotonic(), 0
            if order["is_playing"] and self._thread is None:
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()
        told = {"pictures": [], "files": order["files"], "is_done": True, "reading": reading}
        has_device, fault = self._has_device, self._booth.fault
        return told | {"moves": order["is_playing"], "has_device": has_device, "fault": fault}

    def _run(self) -> None:
        try:
            with contextlib.closing(self._open()) as device:
                self._play_on(device)
        except BaseException:  # noqa: BLE001
            traceback.print_exc()
            os._exit(1)  # which the studio hears of, as it wouldn't of a thread's end
        self._thread = None

    def _open(self) -> Device:
        self._has_device = os.environ.get(VARIABLE, "default") == "default"
        if self._has_device:
            with contextlib.suppress(MiniaudioError):
                (device := _quietly_opened(is_null=False)).start()
                return device
        self._has_device = False
        (device := Device(is_null=True)).start()
        return device

    def _play_on(self, device: Device) -> None:
        blocks, volume = device.queue, Ramp()
        while not device.is_gone:
            blocks.has_room.clear()
            if len(blocks) >= blocks.wanted:
                blocks.has_room.wait(0.1)
                continue
            with self._lock:
                is_watched = time.monotonic() - self._ordered_at < _UNWATCHED_SECONDS
                if not (self._order["is_playing"] and is_watched):
                    break
                gain = volume(block := Block(BLOCK), float(not self._order["is_muted"]))
                blocks.put(block.signal(self._booth.play(BLOCK) * gain))
                self._unread += BLOCK
        blocks.is_ending = True
        time.sleep((len(blocks) + 4) * BLOCK / RATE)  # a queue that runs dry fades out
