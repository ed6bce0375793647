"""The base of every graph that runs in time: it hears events, and runs actions that take time.

An event runs to completion: whatever it sets off, then the events that were raised meanwhile, and
then those that were sent. A tick does its work, and then the same. A generated class says what
happens; the classes here only say when.

A step lasts from a tick, an event or a transition to the next of these. A node with memory runs at
most once in a step, so that all who read it see the same pulse.
"""

import bisect
import copy
import functools
import inspect
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from . import payloads, trace
from .context import Context
from .errors import RunawayError, SnapshotError, WireworkError
from .events import RAISED, SELF, Event, descriptors
from .graph import Change, Graph, plain_data
from .source_maps import name_nodes

MAX_STEPS = 10_000
MAX_PASSES = 100_000
NEVER = 2**53 - 1  # the largest tick that every reader of JSON can hold
DONE, STOPPED = "done", "stopped"
_DEAF = frozenset[str]()

Result = TypeVar("Result")


class Delayed(NamedTuple):
    """An event that is waiting to be sent."""

    tick: int
    seconds: float  # which orders those of one tick
    id: str
    event: Event


@dataclass
class _Saved:
    running: dict[str, int] = field(default_factory=dict)
    awaited: dict[str, frozenset[str]] = field(default_factory=dict)
    delayed: list[Delayed] = field(default_factory=list)
    outcome: str | None = None


class Actor(Graph):
    """One instance of a statechart, an activity, a behaviour tree or a recogniser."""

    # The events that it always listens for, apart from those that its actions wait for.
    HEARS: ClassVar[frozenset[str]] = frozenset()
    # The attribute that holds the last payload of each event whose fields it reads.
    PAYLOADS: ClassVar[Mapping[str, str]] = {}
    # The further fields of events that it reads only by a shorter name, as `hurt.fire` by `hurt`.
    UNREAD_FIELDS: ClassVar[Mapping[str, Iterable[str]]] = {}
    # The method that ticks each action that takes time, or takes a loop to its next pass.
    TICKS: ClassVar[Mapping[str, Callable[[Any], object]]] = {}
    # The actions that must have ended before each loop goes on.
    LOOPS: ClassVar[Mapping[str, Iterable[str]]] = {}
    # Whether it goes on while its game is paused. That of the outermost graph decides.
    WHILE_PAUSED: ClassVar[bool] = False
    _RANKS: ClassVar[Mapping[str, int]] = {}  # actions that are due together go in `TICKS` order
    _steady_until = 0  # before this tick, a game may call a chart's `_keep_on` for its `update`

    # Python calls an instance's methods quickest while all its attributes are in slots.
    __slots__ = (
        *("_awaited", "_busy", "_clock", "_delayed", "_ending", "_event", "_is_stranded"),
        *("_is_unsettled", "_on_wake", "_outcome", "_queue", "_raised", "_reached", "_results"),
        *("_is_traced", "_running", "_wake", "context"),
    )

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._RANKS = {action: rank for rank, action in enumerate(cls.TICKS)}

    def __init__(self, context: Context | None = None) -> None:
        super().__init__(context)
        self.context = self.context._for_actor(self)
        self._clock = self.context._clock
        self._running: dict[str, int] = {}  # the tick at which each action is next ticked
        self._awaited: dict[str, frozenset[str]] = {}  # the events that wake one sooner
        self._reached: set[str] = set()  # actions' exits that lead to a state, until it is taken
        self._results: dict[str, Any] = {}  # of the nodes with memory, in this step
        self._raised: deque[Event] = deque()
        self._queue: deque[Event] = deque()
        self._delayed: list[Delayed] = []
        self._event: Event | None = None  # that is waking actions just now
        self._outcome: str | None = None
        self._wake = 0
        self._on_wake: Callable[[], None] | None = None
        self._busy = False  # it stays so, once an error has stranded the graph
        self._is_stranded = False
        self._is_traced = False  # only a debug build is
        self._ending: str | None = None  # the outcome that it halts with when the step ends
        self._is_unsettled = False  # there is more to do than to react to one event

    @property
    def states(self) -> list[str]:
        """The active leaf states."""
        return []

    @property
    def running(self) -> list[str]:
        """The actions that have started and not yet ended."""
        return sorted(self._running)

    @property
    def finished(self) -> bool:
        """Whether it has come to its end, or been stopped."""
        return self._outcome is not None

    @property
    def outcome(self) -> str | None:
        """How it ended: `done` or `stopped`, or None while it goes on."""
        return self._outcome

    def send(self, event: str, /, **payload: Any) -> None:
        """Reacts to an event, to completion. From inside the graph, it is queued."""
        message = Event(event, SELF, "", payload)
        if payload:
            payloads.check_names(message, [type(self)])
        agent = self.context._agent
        if self._on_wake and (tape := getattr(agent.world, "_tape", None)):
            tape.deed("tell", (agent.name, event), payload, lambda: self._deliver(message))
        else:
            self._deliver(message)

    def advance(self, seconds: float) -> None:
        """Lets time pass, without waiting. Ticks in which nothing can happen are skipped."""
        if not self.context._keeps_time:
            raise WireworkError(f"{self.SOURCE} shares its clock. Advance the game, or the clock")
        clock = self._clock
        end = clock.tick + clock.whole_ticks(seconds)
        while clock.tick < end:
            clock.tick = min(max(self._wake, clock.tick + 1), end)
            self.update()

    def update(self) -> None:
        """Does the work of the clock's current tick. For whoever owns the clock."""
        if self._clock.tick >= self._wake:
            self._run(self._tick)
            self._wake = self._next_wake()

    def stop(self) -> None:
        """Leaves its states and cancels its actions, for good. From inside, when the step ends."""
        if not self.finished and not self._is_stranded:
            self._halt(STOPPED)
            if not self._busy:
                self._rouse()
                self._run()

    # What a kind, or a generated class, fills in.

    def _begin(self) -> None:
        """Enters the initial states, and starts the triggers."""

    def _react(self, event: frozenset[str]) -> bool:
        """Answers an event, given by its descriptors, and says whether anything came of it."""
        return False

    def _check(self) -> bool:
        """Does one thing that needs no event, and says whether there was any."""
        return False

    def _cancel(self) -> None:
        """Cancels the actions that belong to no state."""

    def _wind_up(self) -> None:
        """Ends everything that is under way."""
        self._cancel()

    def _is_whole(self) -> bool:
        """Whether it can go on from where an error has left it."""
        return True

    def _start_over(self, inputs: Mapping[str, Any]) -> bool:
        """Begins again after its end, with what it remembers, if its kind does that."""
        return False

    # What a generated class calls.

    def _start(self) -> None:
        if self.context._is_dormant:
            self._outcome = STOPPED
        else:
            self._run(self._begin)

    def _share(self, attribute: str, value: object) -> None:
        owner = type(self)
        shared, annotation = getattr(owner, attribute), inspect.get_annotations(owner)[attribute]
        shared.board(self)._declare(shared.name, annotation, value, self.SOURCE)

    def _launch(self, action: str) -> bool:
        """Marks an action as running, unless it is already. Its first tick is the next one."""
        if action in self._running:
            return False
        self._running[action] = NEVER if action in self.LOOPS else self._clock.tick + 1
        return True

    def _stop(self, action: str) -> bool:
        self._awaited.pop(action, None)
        return self._running.pop(action, None) is not None

    def _loop(self, loop: str) -> None:
        """Runs passes until one takes time, or the loop is done."""
        for _ in range(MAX_PASSES):
            if not self._may_go_on(loop):
                return
            self.TICKS[loop](self)
        self._stop(loop)
        raise RunawayError(
            f"{self.SOURCE}: {loop!r} is still going round after {MAX_PASSES:,} passes in one "
            "tick. Put a flow.wait in it, or let its condition fail"
        )

    def _halt(self, outcome: str = DONE) -> None:
        self._ending, self._is_unsettled = outcome, True

    def _raise(self, event: str, /, **payload: Any) -> None:
        self._raised.append(Event(event, RAISED, "", payload))
        self._is_unsettled = True

    def _once(self, node: str, compute: Callable[[], Result]) -> Result:
        if node not in self._results:
            self._results[node] = compute()
            self._is_unsettled = True
        return self._results[node]

    # What a context, or a game, calls.

    @classmethod
    def _dormant(cls, context: Context) -> Self:
        """An instance that has run nothing. A snapshot gives it its inputs and its state."""
        context = copy.copy(context)
        context._is_dormant = True
        actor = cls(context, **dict.fromkeys(_required_inputs(cls)))
        actor.context._is_dormant = False
        return actor

    def _deliver(self, event: Event) -> None:
        self._queue.append(event)
        self._is_unsettled = True
        if not self._busy or self._is_stranded:
            self._rouse()
            self._run()

    def _enlist(self, is_listed: bool) -> None:
        """A game has taken it on, or let go of it."""

    def _listening(self) -> frozenset[str]:
        if self._outcome is not None:
            return _DEAF
        return self.HEARS.union(*self._awaited.values()) if self._awaited else self.HEARS

    def _sleep(self, action: str, until: int | None, events: frozenset[str]) -> None:
        if action not in self._running:
            raise RuntimeError("only an action that takes time can sleep")
        self._running[action] = NEVER if until is None else max(until, self._clock.tick + 1)
        if events:
            self._awaited[action] = events
        else:
            self._awaited.pop(action, None)

    def _delay(self, event: Event, seconds: float, id: str) -> None:
        clock = self._clock
        # Rounded, so that of two which are due at the same time the earlier sent stays first.
        due = clock.tick + max(clock.ticks(seconds), 1), round(clock.tick / clock.rate + seconds, 9)
        bisect.insort(self._delayed, Delayed(*due, id, event), key=lambda each: each[:2])

    def _withdraw(self, id: str) -> None:
        self._delayed = [each for each in self._delayed if each.id != id]

    # The loop.

    def _run(self, first: Change | None = None) -> None:
        if self._is_stranded:
            self._queue.clear()
            raise WireworkError(
                f"{self.SOURCE}: an error stopped it between two states. "
                "Restore a snapshot, or start it again"
            )
        if (agent := self.context._agent).ran is not None:
            agent.ran.add((agent.name, self.context._node))
        self._busy = True
        try:
            if first:
                first()
            self._settle()
        except BaseException as error:
            self._fail(error)
            raise
        self._busy = False

    def _fail(self, error: BaseException) -> None:
        self._queue.clear()
        self._raised.clear()
        self._results.clear()
        self._event = None
        self._busy = self._is_stranded = not self._is_whole()
        name_nodes(error)

    def _rouse(self) -> None:
        """Makes the next `update` look at what has changed."""
        self._wake = 0
        if self._on_wake:
            self._on_wake()

    def _settle(self) -> None:
        for _ in range(MAX_STEPS):
            if not self._step():
                self._results.clear()
                self._is_unsettled = False
                return
        raise self._runaway()

    def _step(self) -> bool:
        if self._ending:
            self._finish()
        if self._outcome is not None:
            self._raised.clear()
            self._queue.clear()
            return False
        if self._check():
            self._results.clear()
        elif not (self.LOOPS and self._go_on()):
            if not (events := self._raised or self._queue):
                return False
            self._take(events.popleft(), self._hear)
        return True

    def _take(self, event: Event, hear: Callable[[Event], bool]) -> None:
        if self._is_traced:
            trace.hearing(self, event, hear)
        else:
            hear(event)

    def _finish(self) -> None:
        self._wind_up()
        self._delayed.clear()
        self._reached.clear()
        self._ending, self._outcome = None, self._ending

    def _tick(self) -> None:
        while self._delayed and self._delayed[0].tick <= self._clock.tick:
            self.context._post(self._delayed.pop(0).event)
        if self._outcome is None:
            self._work()

    def _work(self) -> None:
        now, running = self._clock.tick, self._running
        for action in (
            sorted(running, key=self._RANKS.__getitem__) if len(running) > 1 else list(running)
        ):
            if running.get(action, NEVER) <= now:
                running[action] = now + 1
                if self._awaited:
                    self._awaited.pop(action, None)
                self.TICKS[action](self)

    def _hear(self, event: Event) -> bool:
        """Wakes the actions that wait for an event, then reacts, and says if either happened."""
        heard = descriptors(event.name)
        self._results.clear()
        if self.PAYLOADS:
            payloads.keep(self, event, heard)
        woke = bool(self._awaited) and self._wake_actions(event, heard)
        if reacted := not self._ending and self._react(heard):
            self._results.clear()
        return woke or reacted

    def _wake_actions(self, event: Event, heard: frozenset[str]) -> bool:
        waiting = [item for item in self._awaited.items() if not heard.isdisjoint(item[1])]
        waiting.sort(key=lambda item: self._RANKS[item[0]])
        now, running, self._event = self._clock.tick, self._running, event
        for action, awaited in waiting:
            if self._awaited.get(action) is awaited:  # and not one that has started since
                due, running[action] = running[action], now + 1
                del self._awaited[action]
                self.TICKS[action](self)
                if due <= now and action in running:  # the event doesn't cost it this tick
                    running[action] = due
        self._event = None
        return bool(waiting)

    def _may_go_on(self, loop: str) -> bool:
        running = self._running.keys()
        is_leaving = self._reached or self._ending
        return loop in running and not is_leaving and running.isdisjoint(self.LOOPS[loop])

    def _go_on(self) -> bool:
        """Resumes a loop whose pass has ended."""
        loops = self.LOOPS and sorted(self.LOOPS.keys() & self._running.keys())
        if (loop := next(filter(self._may_go_on, loops), None)) is not None:
            self._loop(loop)
        return loop is not None

    def _runaway(self, step: Callable[[], bool] | None = None) -> RunawayError:
        states: set[str] = set()
        events: set[str] = set()
        for _ in range(100):
            states.update(self.states)
            events.update(each.name for each in (*self._raised, *self._queue))
            (step or self._step)()
        parts = [", ".join(map(repr, sorted(states)))] if states else []
        parts += [f"the events {', '.join(map(repr, sorted(events)))}"] if events else []
        return RunawayError(
            f"{self.SOURCE}: still going round {' with '.join(parts) or 'its actions'} after "
            f"{MAX_STEPS:,} steps in one tick. Break the loop with an event from outside, "
            "a guard that fails or a wait"
        )

    def _next_wake(self) -> int:
        soonest = min(self._running.values()) if self._running else NEVER
        return min(soonest, self._delayed[0].tick) if self._delayed else soonest

    def _save(self) -> dict[str, Any]:
        to_plain = plain_data().to_plain
        if self._busy:
            raise SnapshotError(f"{self.SOURCE}: a snapshot can't be taken in mid-step")
        return super()._save() | {
            "running": dict(self._running),
            "awaited": {action: sorted(events) for action, events in self._awaited.items()},
            "delayed": [
                [*each[:3], [*each.event[:3], to_plain(dict(each.event.payload), self.SOURCE)]]
                for each in self._delayed
            ],
            "outcome": self._outcome,
        }

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        from_plain = plain_data().from_plain
        saved: _Saved = from_plain(data, _Saved, self.SOURCE)
        if gone := sorted(saved.running.keys() - self.TICKS.keys()):
            raise SnapshotError(f"{self.SOURCE}: the saved actions {gone} are no longer in it")
        changes = self._setting(
            _running=saved.running,
            _awaited=saved.awaited,
            _delayed=saved.delayed,
            _outcome=saved.outcome,
            _reached=set(),
            _busy=False,
            _is_stranded=False,
            _ending=None,
        )
        return [*super()._plan_load(data), *changes, self._rouse]

    def _setting(self, **attributes: object) -> list[Change]:
        return [functools.partial(setattr, self, *each) for each in attributes.items()]


@functools.lru_cache(maxsize=256)
def _required_inputs(graph: type[Actor]) -> list[str]:
    parameters = inspect.signature(graph).parameters.values()
    return [each.name for each in parameters if each.default is each.empty]
