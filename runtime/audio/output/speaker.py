"""Makes a game heard as it is played, by sending its soundscapes to a process that mixes them."""

import contextlib
import json
import logging
import os
import pickle
import subprocess
import sys
import threading
from concurrent import futures
from typing import NamedTuple

from ..soundscape import Soundscape
from .letters import Letter, Writer

_WRITE_SECONDS = 0.004  # that a frame waits for the pipe
_CLOSE_SECONDS = 1.0
_LOG = logging.getLogger("wirework")


class Counts(NamedTuple):
    """Of blocks, on the last device."""

    played: int = 0
    underruns: int = 0
    queued: int = 0


class Speaker:
    """With no device, or if its process dies, it only is silent. Making one may raise `OSError`.

    Attributes:
        has_device: Whether there is one now.
        has_ended: Whether its process has.
        counts: Known once it is closed.
    """

    def __init__(self, first: Soundscape, device: str = "default") -> None:
        self.has_device, self.has_ended, self.counts = False, False, Counts()
        self._writer = Writer()
        self._has_answered = threading.Event()
        self._is_closed = False
        self._posting = futures.ThreadPoolExecutor(1, "soundscapes")
        self._posted: futures.Future[None] | None = None
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child", device],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            # Each keeps a terminal's Ctrl+C from it, even while it starts.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            start_new_session=True,
        )
        self._listening = threading.Thread(target=self._listen, name="mixing", daemon=True)
        self._listening.start()
        self._post(self._writer.letter(first))

    @property
    def has_answered(self) -> bool:
        """Whether `has_device` is known yet."""
        return self._has_answered.is_set()

    def wait(self, seconds: float) -> None:
        """Until it is ready to play, or knows that there is no device."""
        self._has_answered.wait(seconds)

    def play(self, scape: Soundscape) -> None:
        """It is skipped if the last one is still on its way."""
        if self.has_device and (self._posted is None or self._posted.done()):
            self._post(self._writer.letter(scape))

    def hold(self) -> None:
        """Fades out, until the next soundscape."""
        if self.has_device:
            self._post(None)

    def close(self) -> None:
        """Fades out, and ends the process. Closing twice does no harm."""
        if self._is_closed:
            return
        self._is_closed, self.has_device = True, False
        if not self._has_answered.is_set():  # it may be compiling
            self._child.terminate()
        self._posting.submit(self._hang_up)
        try:
            self._child.wait(_CLOSE_SECONDS)
        except subprocess.TimeoutExpired:
            self._child.kill()
            self._child.wait()
        self._posting.shutdown()
        self._listening.join()

    def _post(self, letter: Letter | None) -> None:
        """The wait lets the writing thread have Python's lock, before a frame takes it."""
        self._posted = self._posting.submit(self._write, pickle.dumps(letter))
        futures.wait([self._posted], _WRITE_SECONDS)

    def _write(self, content: bytes) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError):
            self._child.stdin.write(content)
            self._child.stdin.flush()

    def _hang_up(self) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError):
            self._child.stdin.close()

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout as lines:
            for line in lines:
                match json.loads(line) if line.startswith(b'["') else None:
                    case ["device", is_there]:
                        self.has_device = is_there and not self._is_closed
                        self._has_answered.set()
                    case ["log", level, text]:
                        _LOG.log(level, "%s", text)
                    case ["counts", *counts]:
                        self.counts = Counts(*counts)
        self.has_device, self.has_ended = False, True
        self._has_answered.set()
