"""Lets the steps of a bake run side by side, while its books are kept by one thread at a time."""

import contextlib
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from ...graphs import GraphError

Item = TypeVar("Item")

_PATIENCE = 0.1  # seconds, since Ctrl+C can't end a wait for a lock on Windows
_GRACE = 1.0  # seconds that Ctrl+C gives the steps that are running
_BEGUN = 3  # jobs for each core that may be under way, since each holds values while it waits


class Crew:
    """A thread has the `turn` except while it waits or is `aside`. No more than `cores` work."""

    def __init__(self, cores: int, cancel: threading.Event) -> None:
        self._cores, self._cancel = cores, cancel
        self._changed = threading.Condition(threading.Lock())
        self._own = threading.local()
        self._working = 1  # the caller
        self._waits: list[Callable[[], bool]] = []
        self._claims: set[Hashable] = set()

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """It may be nested."""
        had = getattr(self._own, "has_turn", False)
        try:
            self._hold(True)
            yield
        finally:
            self._hold(had)

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """For long work, which touches nothing that is shared."""
        try:
            self._hold(False)
            yield
        finally:
            self._hold(True)

    @contextlib.contextmanager
    def claim(self, subject: Hashable) -> Iterator[None]:
        """One thread at a time has it."""
        self.wait(lambda: subject not in self._claims)
        self._claims.add(subject)
        try:
            yield
        finally:
            self._claims.remove(subject)

    def wait(self, is_ready: Callable[[], bool]) -> None:
        """Another job may have the core meanwhile."""
        if is_ready():
            return
        self._waits.append(is_ready)
        try:
            self._idle(is_ready)
        finally:
            self._waits.remove(is_ready)

    def each(self, job: Callable[[Item], object], items: Sequence[Item]) -> None:
        """Begins them in order. A `GraphError` is raised at the end; anything else cancels."""
        if self._cores == 1 or len(items) < 2:
            for item in items:
                job(item)
            return
        running, faults, stops = set[int](), dict[int, GraphError](), list[BaseException]()

        def run(number: int) -> None:
            with self.turn():
                try:
                    job(items[number])
                except GraphError as fault:
                    faults[number] = fault
                except BaseException as stop:  # noqa: BLE001 - the caller raises it
                    stops.append(stop)
                    self._cancel.set()
                running.remove(number)
                self._working -= 1

        def has_room() -> bool:
            # What is under way goes first, so that its values can be let go.
            is_spare = self._working < self._cores and not any(each() for each in self._waits)
            return is_spare and len(running) < _BEGUN * self._cores

        try:
            for number in range(len(items)):
                self._idle(has_room)
                if stops:
                    break
                running.add(number)
                self._working += 1
                threading.Thread(target=run, args=(number,), name="bake", daemon=True).start()
            self.wait(lambda: not running)
        except KeyboardInterrupt:
            self._cancel.set()  # so that a step which outlasts this saves nothing
            self._hold(True)
            end = time.monotonic() + _GRACE
            while running and time.monotonic() < end:
                self._changed.wait(_PATIENCE)
            raise
        if stops or faults:
            raise stops[0] if stops else faults[min(faults)]

    def _idle(self, is_ready: Callable[[], bool]) -> None:
        self._working -= 1
        self._changed.notify_all()
        try:
            while not (self._working < self._cores and is_ready()):
                self._changed.wait(_PATIENCE)
        finally:
            self._working += 1

    def _hold(self, wanted: bool) -> None:
        if wanted == getattr(self._own, "has_turn", False):
            return
        if wanted:
            self._changed.acquire()
        else:
            self._changed.notify_all()
            self._changed.release()
        self._own.has_turn = wanted
