"""What a slow bake node is given: progress, cancelling, and all the cores."""

import collections
import copy
import importlib
import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...runtime.errors import WireworkError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_PATIENCE = 0.05  # seconds between looks for a cancel
_pooled = threading.local()


class BakeError(WireworkError):
    """A bake can't go on. The message says what to change, and the engine adds the node."""


class Cancelled(BaseException):
    """The bake was cancelled. As with Ctrl+C, `except Exception` doesn't catch it."""


class Chunk(NamedTuple):
    """Some of the rows of a long job, with random numbers that depend on no other chunk."""

    rows: slice
    random: np.random.Generator


def cores() -> int:
    """How many this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def extra(name: str) -> ModuleType:
    """Imports a library of the `bake` extra. Raises `BakeError` if it isn't installed."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name.partition(".")[0]:
            raise
        raise BakeError(
            f'this needs {error.name}. Install it with `pip install "wirework[bake]"`'
        ) from None


class Work:
    """A test passes a bare `Work()`. One that loads graphs needs `load=wirework.compiler.load`."""

    def __init__(
        self,
        root: Path | None = None,
        *,
        threads: int | None = None,
        load: Callable[[Path], Any] | None = None,
        on_progress: Callable[[float, str], None] | None = None,
        on_warning: Callable[[str], None] | None = None,
        on_report: Callable[[str], None] | None = None,
        cancel: threading.Event | None = None,
    ) -> None:
        self.root = root or Path.cwd()  # the project's folder
        self.threads = threads or cores()
        self.later: set[Path] = set()  # files that its scene names, and that are baked from it
        self._load, self._on_progress = load, on_progress
        self._on_warning = on_warning or logging.getLogger("wirework").warning
        self._on_report = on_report or logging.getLogger("wirework").info
        self._cancel = cancel or threading.Event()
        self._span, self._note = (0.0, 1.0), ""
        self._cores = threading.Semaphore(self.threads)  # one for all the steps of a bake

    def check(self) -> None:
        """Raises `Cancelled` if the bake has been."""
        if self._cancel.is_set():
            raise Cancelled

    def progress(self, share: float, note: str = "") -> None:
        """Says how far it is, from 0 to 1. Raises `Cancelled`."""
        self.check()
        if self._on_progress and not getattr(_pooled, "is_worker", False):
            self._on_progress(self._within(share), note or self._note)

    def warn(self, message: str) -> None:
        """Tells the author of something, against this node."""
        self._on_warning(message)

    def report(self, message: str) -> None:
        """Tells the author of a figure that this node has measured."""
        self._on_report(message)

    def part(self, start: float, end: float, note: str = "") -> "Work":
        """For one stage of several, whose own 0 to 1 is this much of the whole."""
        part = copy.copy(self)
        part._span, part._note = (self._within(start), self._within(end)), note or self._note
        return part

    def load(self, path: str | Path) -> Any:
        """The compiled class of a scene or another graph, which an `Asset` port has named."""
        if self._load is None:
            raise BakeError("this Work can't compile. Give it `load=wirework.compiler.load`")
        return self._load(self.root / path)

    def map(self, job: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        """The answers in order, worked out on all cores, and never far ahead of their reader.

        Jobs run on threads, so their time should go to numpy, rays or `nogil` kernels.
        """
        items = items if isinstance(items, Sequence) else list(items)
        is_serial = self.threads == 1 or len(items) < 2 or getattr(_pooled, "is_worker", False)
        self.progress(0)
        for done, answer in enumerate(map(job, items) if is_serial else self._pool(job, items), 1):
            self.progress(done / len(items))
            yield answer

    def spread(
        self, job: Callable[[Chunk], Answer], count: int, size: int, seed: int = 0
    ) -> Iterator[Answer]:
        """`map` over so many rows, `size` at a time. Any number of cores gives the same answers."""

        def run(start: int) -> Answer:
            rows = slice(start, min(start + size, count))
            return job(Chunk(rows, np.random.default_rng((seed, start))))

        return self.map(run, range(0, count, size))

    def _within(self, share: float) -> float:
        start, end = self._span
        return start + (end - start) * min(max(share, 0.0), 1.0)

    def _pool(self, job: Callable[[Item], Answer], items: Sequence[Item]) -> Iterator[Answer]:
        pending: collections.deque[futures.Future[Answer]] = collections.deque()

        def oldest() -> Answer:
            while not futures.wait([pending[0]], _PATIENCE).done:
                self.check()
            return pending.popleft().result()

        def run(item: Item) -> Answer:
            with self._cores:
                self.check()
                return job(item)

        pool = futures.ThreadPoolExecutor(
            self.threads, "bake", setattr, (_pooled, "is_worker", True)
        )
        try:
            for item in items:
                pending.append(pool.submit(run, item))
                if len(pending) >= 2 * self.threads:
                    yield oldest()
            while pending:
                yield oldest()
        except KeyboardInterrupt:
            self._cancel.set()  # for the jobs that are running
            raise
        finally:
            pool.shutdown(cancel_futures=True)
