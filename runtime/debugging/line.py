"""Passes commands and moments between a debugger and whoever has attached to it."""

import contextlib
import queue
import time
from collections.abc import Callable
from typing import Any

from .debugger import Debugger
from .listening import Listener

PERIOD = 1 / 30  # between moments of a playing game, and between pictures of a held one


class Line:
    """`take` gets each command first, `attach` and `detach` too, and says if that is all."""

    def __init__(
        self,
        debugger: Debugger,
        listener: Listener,
        take: Callable[[dict[str, Any]], bool] = lambda _: False,
    ) -> None:
        self._debugger, self._listener, self._take = debugger, listener, take
        self.is_attached = self._is_awaited = False
        self._due = 0.0

    def receive(self, patience: float) -> None:
        """Takes in all the commands so far. `patience` is how long to wait for the first."""
        with contextlib.suppress(queue.Empty):
            while True:
                command, patience = self._listener.commands.get(timeout=patience), 0
                if self._take(command):
                    continue
                if (name := command.get("do")) == "taken":
                    self._is_awaited = self.is_attached
                elif name in ("attach", "detach"):
                    self.is_attached = self._is_awaited = name == "attach"
                    self._debugger.release()
                else:
                    self._debugger.take(command)

    def report_playing(self) -> None:
        """Sends a moment, if it is time for one."""
        if time.monotonic() >= self._due:
            self._send_moment()

    def report_held(self) -> None:
        """Sends a moment, if there is news."""
        if self._debugger.is_stale:
            self._send_moment()

    def _send_moment(self) -> None:
        if self._is_awaited:
            self._is_awaited, self._due = False, time.monotonic() + PERIOD
            self._listener.tell("moment", **self._debugger.report())
