"""The process that mixes. It has Python's lock to itself, which a game holds for whole frames.

Pickles come on standard input: a `Letter`, or None to hold. Lines of JSON go out: `["device",
whether there is one]`, `["log", level, text]`, and at the end `["counts", blocks played,
underruns, blocks queued]`. It ends when its input does.
"""

import contextlib
import ctypes
import gc
import json
import logging
import os
import pickle
import sys
import threading
import time
from typing import IO

from .device import Device
from .letters import Reader
from .live import Live

_TURN_SECONDS = 0.001  # for which one of its threads may keep the device's waiting
_LAST_SECONDS = 1.0  # that it may outlive the game
_ABOVE_NORMAL = 0x8000  # a priority class of Windows
_LOG = logging.getLogger("wirework")


class _Telling(logging.Handler):
    """The game's process says what is logged here, wherever it says the rest."""

    def __init__(self, pipe: IO[bytes]) -> None:
        super().__init__()
        self._pipe = pipe

    def emit(self, record: logging.LogRecord) -> None:
        self.tell("log", record.levelno, record.getMessage())

    def tell(self, *message: object) -> None:
        with contextlib.suppress(OSError):
            self._pipe.write(json.dumps(message).encode() + b"\n")


def main() -> None:
    """Its one argument is `null` or `default`."""
    sys.setswitchinterval(_TURN_SECONDS)
    if sys.platform == "win32":  # it isn't inherited from the launcher of a virtual environment
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _ABOVE_NORMAL)
    letters = open(os.dup(0), "rb")  # noqa: SIM115
    telling = _Telling(open(os.dup(1), "wb", buffering=0))  # noqa: SIM115
    # On Windows, loading a library such as OpenBLAS waits for any read of standard input to end.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    _LOG.addHandler(telling)
    try:
        _mix(letters, telling)
    except Exception as error:  # noqa: BLE001 (on Windows, nobody sees what it prints)
        _LOG.warning("The sound can't be mixed: %r", error)


def _mix(letters: IO[bytes], telling: _Telling) -> None:
    devices: list[Device] = []

    def opened() -> Device:
        devices[:] = [_quietly_opened(is_null=sys.argv[1] == "null")]
        return devices[0]

    def on_device(is_there: bool) -> None:
        gc.freeze()  # or a collection would go through all of numba between two blocks
        telling.tell("device", is_there)

    reader = Reader()
    try:
        live = Live(reader.soundscape(pickle.load(letters)), opened, on_device)
    except (EOFError, pickle.UnpicklingError):
        return
    threading.Thread(target=_listen, args=(letters, reader, live), daemon=True).start()
    live.run()
    for blocks in (device.queue for device in devices):
        telling.tell("counts", blocks.played, blocks.underruns, blocks.wanted)


def _listen(letters: IO[bytes], reader: Reader, live: Live) -> None:
    try:
        with contextlib.suppress(EOFError, pickle.UnpicklingError):  # the game has gone
            while True:
                letter = pickle.load(letters)
                live.take(letter and reader.soundscape(letter))
    except Exception as error:  # noqa: BLE001
        _LOG.warning("The sound can't be mixed: %r", error)
    live.close()
    time.sleep(_LAST_SECONDS)
    os._exit(1)  # a mixer's node may be in an endless loop, with no game left to end it


def _quietly_opened(*, is_null: bool) -> Device:
    """ALSA and JACK print pages about each device that isn't there."""
    errors = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        return Device(is_null=is_null)
    finally:
        os.dup2(errors, 2)
        os.close(errors)


if __name__ == "__main__":
    main()
