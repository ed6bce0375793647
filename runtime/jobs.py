"""Slow functions that run off the main thread. A game learns of an end only at a tick's start.

A snapshot says which jobs were awaited, and no more. After a restore each is announced as if it had
ended, and the node that comes to collect it starts it again from the arguments that it has saved.
"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from .events import PRIVATE, Event

MAX_THREADS = 8

# It is given a flag that says when its result is no longer wanted. It doesn't raise.
Work = Callable[[threading.Event], Any]


@dataclass
class SavedJobs:
    """All that a snapshot holds of them."""

    count: int = 0
    awaited: dict[int, str] = field(default_factory=dict)  # the object of each, by its ticket


@dataclass
class _Job:
    owner: str
    work: Work | None  # None once a restore has lost it
    cancelled: threading.Event = field(default_factory=threading.Event)
    has_begun: bool = False
    has_ended: bool = False
    result: Any = None

    def run(self) -> None:
        assert self.work
        try:
            self.result = self.work(self.cancelled)
        finally:
            self.has_ended = True


def end_of(ticket: int) -> str:
    """The event that wakes the node which started a job."""
    return f"{PRIVATE}job/{ticket}"


class Jobs:
    """The jobs of one game. Unless `threaded` is set, each takes one tick, and a run repeats."""

    def __init__(self) -> None:
        self.threaded = False
        self.taken: Sequence[int] = ()  # the tickets that the last tick was told of
        self.given: Sequence[int] | None = None  # in a replay, for the next tick to be told of
        self._count = 0
        self._awaited: dict[int, _Job] = {}
        self._announced: dict[int, _Job] = {}  # and not yet collected

    def start(self, owner: str, work: Work) -> int:
        """Begins a job for the object at a path, and gives its ticket."""
        self._count += 1
        self._begin(self._count, _Job(owner, work))
        return self._count

    def collect(
        self, ticket: int, owner: str, work: Work, ask: Callable[[Callable[[], Any]], Any]
    ) -> Any | None:
        """A job's result, or None if it has yet to be announced. A lost job starts again.

        The result comes through `ask`, so that a replay needn't do the work.
        """
        if ticket in self._awaited:
            return None
        if (result := ask(lambda: self._result(ticket, owner, work))) is None:
            self._awaited.setdefault(ticket, _Job(owner, work))
        return result

    def _result(self, ticket: int, owner: str, work: Work) -> Any | None:
        if (job := self._announced.pop(ticket, None)) and job.has_ended:
            return job.result
        job = _Job(owner, work)
        if self.threaded:
            self._begin(ticket, job)
            return None
        job.run()
        return job.result

    def cancel(self, ticket: int) -> None:
        """Drops a job. If it is running it is told so, and its result is thrown away."""
        if job := self._awaited.pop(ticket, None):
            job.cancelled.set()

    def cancel_all(self) -> None:
        """Drops every job."""
        for ticket in list(self._awaited):
            self.cancel(ticket)

    def announce(self, is_awaited: Callable[[str], bool] | None = None) -> list[Event]:
        """The events of the jobs that have ended. With `is_awaited`, the others keep for later."""
        given, self.given, self.taken = self.given, None, ()
        if not self._awaited:
            return []
        jobs = sorted(self._awaited.items())
        if is_awaited:
            jobs = [(ticket, job) for ticket, job in jobs if is_awaited(end_of(ticket))]
        # Not sooner, since a scene starts its jobs before anyone can have set `threaded`.
        for _, job in () if self.threaded or given is not None else jobs:
            if job.work and not job.has_begun:
                job.run()
        if given is None:
            given = [ticket for ticket, job in jobs if job.has_ended or not job.work]
        ended = {ticket: job for ticket, job in jobs if ticket in given}
        self._announced |= ended
        self.taken = list(ended)
        for ticket in ended:
            del self._awaited[ticket]
        if self.threaded:
            self._fill_threads()
        return [Event(end_of(ticket), job.owner) for ticket, job in ended.items()]

    def drop_uncollected(self) -> None:
        """Throws away the results that nobody came for, once their events have been delivered."""
        self._announced.clear()

    def save(self) -> SavedJobs:
        """Which jobs are awaited."""
        return SavedJobs(self._count, {ticket: job.owner for ticket, job in self._awaited.items()})

    def load(self, saved: SavedJobs) -> None:
        """Drops every job, and has the saved ones start again in the next tick."""
        self.cancel_all()
        self._count, self._announced = saved.count, {}
        self._awaited = {ticket: _Job(owner, None) for ticket, owner in saved.awaited.items()}

    def _begin(self, ticket: int, job: _Job) -> None:
        self._awaited[ticket] = job
        if self.threaded:
            self._fill_threads()

    def _fill_threads(self) -> None:
        jobs = self._awaited.values()
        free = MAX_THREADS - sum(job.has_begun and not job.has_ended for job in jobs)
        for job in [job for job in jobs if job.work and not job.has_begun][:free]:
            job.has_begun = True
            # The standard pools join their threads at exit, so a stuck job would hold the process.
            threading.Thread(target=job.run, name="wirework job", daemon=True).start()
