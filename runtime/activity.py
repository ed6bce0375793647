"""What drives a generated activity: triggers, and the runs that they start.

The triggers are actions of the graph itself. Each run has its own states, running actions and
outputs, which take the place of the graph's own while it is being stepped. So the generated code is
written for one run, and any number of them can go on side by side. Variables are common to all.
"""

import copy
import functools
from collections import deque
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from . import trace
from .actor import DONE, MAX_STEPS, NEVER, STOPPED, Actor
from .context import Context
from .errors import RunawayError, SnapshotError
from .events import Event, descriptors
from .graph import Change, Graph, _state_of, plain_data
from .outline import Check, Method
from .statechart import Statechart

MAX_RUNS = 10_000

# What a run has of its own, besides the memory of its nodes.
_OWN: Mapping[str, Callable[[], object]] = {
    "_state": lambda: None,
    "_ending": lambda: None,
    "_raised": deque,
    "_reached": set,
    **dict.fromkeys(("_regions", "_history", "_timers", "_running", "_awaited"), dict),
}


class Trigger(NamedTuple):
    """One row of a generated `TRIGGERS`."""

    exits: Mapping[str, Method]  # what a run begins with
    again: Literal["ignore", "restart", "queue", "beside"] = "ignore"
    halt: Check | None = None
    halted: Method | None = None


@dataclass(eq=False)
class Run:
    """One response to a trigger."""

    trigger: str
    exit: str
    attributes: dict[str, Any]
    has_begun: bool = False  # one that is queued has not
    wake: int = 0

    def listens_for(self, event: frozenset[str]) -> bool:
        """Whether it is in a state, or has an action that waits for an event."""
        awaited = self.attributes["_awaited"]
        if awaited and not all(map(event.isdisjoint, awaited.values())):
            return True
        return self.attributes["_state"] is not None


@dataclass
class _Saved:
    trigger: str
    exit: str
    has_begun: bool
    nodes: dict[str, Any] = field(default_factory=dict)


class Activity(Statechart):
    """One instance of a compiled activity."""

    TRIGGERS: ClassVar[Mapping[str, Trigger]] = {}
    # The attributes of which each run gets a copy as it is triggered.
    PER_RUN: ClassVar[Sequence[str]] = ()
    _ENDS_WHEN_IDLE: ClassVar[bool] = True

    __slots__ = ("_current", "_runs", "_triggered")

    send, update = Actor.send, Actor.update

    def __init__(self, context: Context | None = None) -> None:
        super().__init__(context)
        self._runs: list[Run] = []  # oldest first
        self._triggered: deque[Run] = deque()
        self._current: Run | None = None

    @property
    def states(self) -> list[str]:
        """The active leaf states of all its runs."""
        return self._gathered(lambda: super(Activity, self).states)

    @property
    def running(self) -> list[str]:
        """The triggers that have a run going, and the actions that those are in."""
        triggers = {run.trigger for run in self._runs}
        return sorted({*triggers, *self._gathered(lambda: list(self._running))})

    def is_in(self, state: str) -> bool:
        """Whether a state is active in any run. A run that asks is told of itself."""
        is_in = super().is_in
        return is_in(state) or bool(self._gathered(lambda: [state] * is_in(state)))

    def _gathered(self, read: Callable[[], list[str]]) -> list[str]:
        if self._current:
            return read()
        found: list[str] = []
        for run in self._runs:
            with self._inside(run):
                found += read()
        return list(dict.fromkeys(found))

    def _trigger(self, trigger: str, exit: str = "then") -> None:
        """Called by generated code when a trigger fires."""
        self._triggered.append(self._new_run(trigger, exit))

    def _new_run(self, trigger: str, exit: str, replaced: Container[str] = ()) -> Run:
        """The attributes that are about to be `replaced` need no copy."""
        attributes = {name: make() for name, make in _OWN.items()}
        for name in self.PER_RUN:
            own = getattr(self, name)
            attributes[name] = own if name in replaced else copy.deepcopy(own)
        return Run(trigger, exit, attributes)

    @contextmanager
    def _inside(self, run: Run) -> Iterator[None]:
        self._swap(run)
        self._current = run
        try:
            yield
        finally:
            self._current = None
            self._swap(run)

    def _swap(self, run: Run) -> None:
        """`_OWN` is spelled out, which is several times as quick as a loop."""
        own = run.attributes
        own["_state"], self._state = self._state, own["_state"]
        own["_ending"], self._ending = self._ending, own["_ending"]
        own["_raised"], self._raised = self._raised, own["_raised"]
        own["_reached"], self._reached = self._reached, own["_reached"]
        own["_regions"], self._regions = self._regions, own["_regions"]
        own["_history"], self._history = self._history, own["_history"]
        own["_timers"], self._timers = self._timers, own["_timers"]
        own["_running"], self._running = self._running, own["_running"]
        own["_awaited"], self._awaited = self._awaited, own["_awaited"]
        for name in self.PER_RUN:
            value, own[name] = own[name], getattr(self, name)
            setattr(self, name, value)

    def _assign(self, attributes: Mapping[str, object]) -> None:
        for name, value in attributes.items():
            setattr(self, name, value)

    def stop(self) -> None:
        """Ends every run, and stops listening. From inside, when the step ends."""
        if run := self._current:  # the graph's own attributes are in the run's keeping just now
            run.attributes["_ending"] = self._ending = STOPPED
        else:
            super().stop()

    def _step(self) -> bool:
        if self._ending or self._outcome is not None:
            return super()._step()
        if self._triggered:
            self._answer(self._triggered.popleft())
        elif self._queue:
            self._take(self._queue.popleft(), self._spread)
        elif self._runs or self._delayed or self._awaited or Actor._next_wake(self) < NEVER:
            return False
        elif self._ENDS_WHEN_IDLE:
            self._halt(DONE)  # no trigger can fire again
        else:
            return False
        return True

    def _spread(self, event: Event) -> bool:
        """The runs hear an event first, and then the triggers. Says whether any took it."""
        heard, going = descriptors(event.name), {run.trigger for run in self._runs}
        answers: list[bool] = []
        for run in [run for run in self._runs if run.listens_for(heard)]:
            self._drive(run, lambda: answers.append(self._hear_in_run(event)))
        answers.append(self._hear(event))
        # The event that ends a run came while that was going, and so doesn't start the next.
        deaf = {name for name in going if self.TRIGGERS[name].again == "ignore"}
        for run in self._triggered if self._is_traced else ():
            if run.trigger in deaf:
                trace.outranked(self, run.trigger, run.trigger)
        self._triggered = deque(run for run in self._triggered if run.trigger not in deaf)
        return any(answers)

    def _answer(self, new: Run) -> None:
        again = self.TRIGGERS[new.trigger].again
        others = [run for run in self._runs if run.trigger == new.trigger]
        if others and again == "ignore":
            if self._is_traced:
                trace.outranked(self, new.trigger, new.trigger)
            return
        if len(others) >= MAX_RUNS:
            raise RunawayError(
                f"{self.SOURCE}: {new.trigger!r} has {MAX_RUNS:,} runs going or queued. "
                "Let them end, or change its `again`"
            )
        if others and again == "restart":
            self._drive(others[0], self._halt)
        self._runs.append(new)
        if not (others and again == "queue"):
            self._drive(new, lambda: self._begin_run(new))

    def _begin_run(self, run: Run) -> None:
        run.has_begun = True
        self.TRIGGERS[run.trigger].exits[run.exit](self)

    def _hear_in_run(self, event: Event) -> bool:
        """A run keeps the payloads that it began with, until it takes an event itself."""
        before = {name: getattr(self, name) for name in self.PAYLOADS.values()}
        if not (is_taken := self._hear(event)):
            self._assign(before)
        return is_taken

    def _drive(self, run: Run, first: Change) -> None:
        """Takes a run as far as it can go now, and then any that was queued behind it."""
        while self._carry_on(run, first):
            self._runs.remove(run)
            queued = next((each for each in self._runs if each.trigger == run.trigger), None)
            if queued is None or queued.has_begun:
                return
            run, first = queued, functools.partial(self._begin_run, queued)

    def _carry_on(self, run: Run, first: Change) -> bool:
        """Says whether the run has ended."""
        self._swap(run)  # as `_inside` does, which is slow for something that every tick uses
        self._current = run
        try:
            self._results.clear()
            if not self._halts():
                first()
            for _ in range(MAX_STEPS):
                if not self._step_run():
                    break
            else:
                raise self._runaway(self._step_run)
            if self._ending or (self._state is None and not self._running):
                self._end_run(run, is_early=self._ending is not None)
                return True
            is_polled = self.TRIGGERS[run.trigger].halt
            run.wake = self._clock.tick + 1 if is_polled else super()._next_wake()
            return False
        finally:
            self._current = None
            self._swap(run)

    def _end_run(self, run: Run, is_early: bool) -> None:
        super()._wind_up()
        has_arrived = self._state is not None  # only an outer final state outlasts that
        halted = self.TRIGGERS[run.trigger].halted
        if halted and is_early and run.has_begun and not has_arrived:
            self._current = self._ending = None  # or a loop among its wires would halt too
            self._reached.clear()
            halted(self)

    def _halts(self) -> bool:
        halt = self._current and self.TRIGGERS[self._current.trigger].halt
        if not self._ending and halt and halt(self):
            self._halt()
        return self._ending is not None

    def _may_go_on(self, loop: str) -> bool:
        return super()._may_go_on(loop) and not self._halts()

    def _step_run(self) -> bool:
        is_over = self._state is None and not self._running and not self._reached
        if is_over or self._halts():
            return False
        if self._check():
            self._results.clear()
        elif not self._go_on():
            if not self._raised:
                return False
            self._take(self._raised.popleft(), self._hear)
        return True

    def _work(self) -> None:
        work, now = super()._work, self._clock.tick
        for run in [run for run in self._runs if run.has_begun and run.wake <= now]:
            self._drive(run, work)
        if self._running:
            work()

    def _wind_up(self) -> None:
        runs, self._runs = self._runs, []
        self._triggered.clear()
        for run in runs:
            with self._inside(run):
                self._end_run(run, is_early=True)
        self._cancel()

    def _fail(self, error: BaseException) -> None:
        self._triggered.clear()
        super()._fail(error)

    def _listening(self) -> frozenset[str]:
        heard = super()._listening()
        for run in self._runs:
            if awaited := run.attributes["_awaited"]:
                heard = heard.union(*awaited.values())
        return heard

    def _next_wake(self) -> int:
        soonest = Actor._next_wake(self)  # only its runs have states and timers
        for run in self._runs:
            if run.wake < soonest and run.has_begun:
                soonest = run.wake
        return soonest

    def _is_whole(self) -> bool:
        for run in self._runs:
            with self._inside(run):
                if self._state is not None and not super()._is_whole():
                    return False
        return True

    def _may_have_no_state(self, data: Mapping[str, Any]) -> bool:
        return True

    def _save(self) -> dict[str, Any]:
        data, runs = super()._save(), []
        for run in self._runs:
            own = run.attributes
            nodes = {
                name: self._saved_value(name, own[attribute], annotation)
                for name, attribute, annotation in _nodes_per_run(type(self))
            }
            active = []
            if own["_state"] is not None:
                with self._inside(run):
                    active = self._active
            runs.append(
                {
                    "trigger": run.trigger,
                    "exit": run.exit,
                    "has_begun": run.has_begun,
                    "active": active,
                    "history": {name: list(states) for name, states in own["_history"].items()},
                    "timers": dict(own["_timers"]),
                    "running": dict(own["_running"]),
                    "awaited": {name: sorted(events) for name, events in own["_awaited"].items()},
                    "nodes": nodes,
                }
            )
        data["runs"] = runs
        return data

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        from_plain = plain_data().from_plain
        changes, runs = super()._plan_load(data), []
        for entry in from_plain(data.get("runs", []), list[dict[str, Any]], self.SOURCE):
            saved: _Saved = from_plain(entry, _Saved, self.SOURCE)
            trigger = self.TRIGGERS.get(saved.trigger)
            if trigger is None or saved.exit not in trigger.exits:
                raise SnapshotError(f"{self.SOURCE}: the saved trigger {saved.trigger!r} is gone")
            replaced = {
                attribute
                for name, attribute, _ in _nodes_per_run(type(self))
                if name in saved.nodes and not isinstance(getattr(self, attribute), Graph)
            }
            runs.append(run := self._new_run(saved.trigger, saved.exit, replaced))
            run.has_begun = saved.has_begun
            self._load_run(run, entry)
        return changes + self._setting(_runs=runs)

    def _load_run(self, run: Run, entry: Mapping[str, Any]) -> None:
        """Loads into a stand-in, so that the graph is untouched if the snapshot is refused."""
        stand_in = copy.copy(self)
        stand_in._assign(run.attributes | {"_on_wake": None})
        for change in Statechart._plan_load(stand_in, entry):
            change()
        run.attributes = {name: getattr(stand_in, name) for name in run.attributes}


@functools.lru_cache(maxsize=256)
def _nodes_per_run(graph: type[Activity]) -> list[tuple[str, str, Any]]:
    """The name, the attribute and the type of each, by name."""
    state = sorted(_state_of(graph).items())
    return [(name, *each) for (_, name), each in state if each[0] in graph.PER_RUN]
