"""A bake's progress, for a terminal or a log."""

import contextlib
import shutil
import time
from collections.abc import Callable, Iterator
from typing import TextIO

from .events import Event

_BAR = 20  # characters
_LOG_EVERY = 10.0  # seconds between lines of progress, where they can't overwrite one another


@contextlib.contextmanager
def shown(stream: TextIO) -> Iterator[Callable[[Event], None]]:
    """Gives a `watch`, which keeps one line of progress below the results and the warnings."""
    is_live, width, logged = stream.isatty(), 0, time.monotonic()

    def status(text: str) -> None:
        nonlocal width
        text = text[: shutil.get_terminal_size().columns - 1]
        if text or width:
            print(f"\r{text:{width}}\r", end="", file=stream, flush=True)
        width = len(text)

    def watch(event: Event) -> None:
        nonlocal logged
        doing = f"{event.graph}: {event.node} {event.share:.0%} {event.text}".rstrip()
        if event.what == "saved":
            status("")
            print(f"Saved {event.path}", file=stream, flush=True)
        elif event.what == "report":
            status("")
            print(f"{event.graph}: node {event.node!r}: {event.text}", file=stream, flush=True)
        elif event.what == "warning":
            status("")
            line = f"{event.graph}: node {event.node!r}: warning: {event.text.rstrip('.')}."
            print(line, file=stream, flush=True)
        elif event.what in ("started", "progress") and is_live:
            status(f"[{'#' * round(event.overall * _BAR):{_BAR}}] {doing}")
        elif event.what == "progress" and time.monotonic() > logged + _LOG_EVERY:
            logged = time.monotonic()
            print(doing, file=stream, flush=True)

    try:
        yield watch
    finally:
        status("")
