"""Runs slow work on another thread, and hands its result back to the UI's."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer

Result = TypeVar("Result")
_LOOK_MS = 10


def run_aside(
    owner: QObject, work: Callable[[], Result], done: Callable[["Future[Result]"], object]
) -> None:
    """`work` must not touch Qt. `done` isn't called if the owner has gone by then."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # noqa: BLE001
            future.set_exception(error)

    def look() -> None:
        if future.done():
            done(future)
        else:
            QTimer.singleShot(_LOOK_MS, owner, look)

    # It polls, since a signal from the thread could find its sender deleted.
    QTimer.singleShot(_LOOK_MS, owner, look)
    threading.Thread(target=run).start()  # no daemon, so that quitting cuts no copy short
