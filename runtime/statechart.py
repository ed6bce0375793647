"""The loop that drives a generated statechart.

An event runs to completion: its transition is taken, then every transition that needs no event,
then the events that were sent meanwhile. A tick runs the active states' work, and then does the
same. The generated class says what each state does; this class only says when.

A step lasts from a tick, an event or a transition to the next of these. A node with memory runs at
most once in a step, so that all who read it see the same pulse.
"""

import functools
import math
import sys
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, TypeVar

from .context import Context
from .errors import RunawayError, SnapshotError, WireworkError
from .graph import Change, Graph
from .source_maps import name_nodes

MAX_STEPS = 10_000
NEVER = sys.maxsize

Result = TypeVar("Result")


class Statechart(Graph):
    """One instance of a compiled statechart."""

    # Every state, with the state that holds it.
    STATES: ClassVar[Mapping[str, str | None]] = {}
    # The states that have something to do or check on every tick.
    POLLED: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, context: Context | None = None) -> None:
        super().__init__(context)
        self.context._agent.chart = self
        self._clock = self.context._clock
        self._active: dict[str, None] = {}  # an ordered set, outermost first
        self._timers: dict[str, int] = {}  # the tick at which each is due
        self._running: dict[str, tuple[int, str | None]] = {}  # the tick and event that wake each
        self._reached: set[str] = set()  # actions' exits that lead to a state, until it is taken
        self._results: dict[str, Any] = {}  # of the nodes with memory, in this step
        self._queue: deque[str] = deque()
        self._wake = 0
        self._busy = False
        self._is_stranded = False

    @property
    def states(self) -> list[str]:
        """The active leaf states."""
        parents = {self.STATES[state] for state in self._active}
        return [state for state in self._active if state not in parents]

    def is_in(self, state: str) -> bool:
        """Whether a state is active, as a leaf or round one."""
        if state not in self.STATES:
            raise ValueError(f"{self.SOURCE} has no state {state!r}")
        return state in self._active

    def send(self, event: str) -> None:
        """Reacts to an event, to completion. From inside the graph, it is queued."""
        self._queue.append(event)
        if not self._busy:
            self._run()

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
            self._run(self._work)
            self._wake = self._next_wake()

    # What a generated class fills in.

    def _begin(self) -> None:
        """Enters the initial states."""

    def _react(self, event: str | None) -> bool:
        """Takes the first enabled transition, innermost state first, and says if there was one."""
        return False

    def _work(self) -> None:
        """Runs the active states' per-tick actions, and the actions that take time."""

    # What a generated class calls.

    def _start(self) -> None:
        self._run(self._begin)

    def _set_timer(self, timer: str, seconds: float) -> None:
        never = seconds == math.inf
        self._timers[timer] = NEVER if never else self._clock.tick + self._clock.ticks(seconds)

    def _due(self, timer: str) -> bool:
        # A timer that was added to the graph after a snapshot starts with the state's next visit.
        return self._clock.tick >= self._timers.get(timer, NEVER)

    def _launch(self, action: str) -> bool:
        """Marks an action as running, unless it is already. Its first tick is the next one."""
        if action in self._running:
            return False
        self._running[action] = self._clock.tick + 1, None
        return True

    def _awake(self, action: str) -> bool:
        return action in self._running and self._running[action][0] <= self._clock.tick

    def _stop(self, action: str) -> bool:
        return self._running.pop(action, None) is not None

    def _once(self, node: str, compute: Callable[[], Result]) -> Result:
        if node not in self._results:
            self._results[node] = compute()
        return self._results[node]

    def _sleep(self, action: str, until: int | None, event: str | None) -> None:
        if action not in self._running:
            raise RuntimeError("only an action that takes time can sleep")
        soonest = self._clock.tick + 1
        self._running[action] = NEVER if until is None else max(until, soonest), event

    def _run(self, first: Change | None = None) -> None:
        self._require_state()
        self._busy = True
        self._wake = 0
        try:
            self._results.clear()
            if first:
                first()
            settled = first is None
            for _ in range(MAX_STEPS):
                if not settled:
                    settled = not self._take(None)
                elif self._queue:
                    self._hear(self._queue.popleft())
                    settled = False
                else:
                    return
            raise self._runaway()
        except BaseException as error:
            self._queue.clear()
            self._is_stranded = not self._is_whole(list(self._active))
            name_nodes(error)
            raise
        finally:
            self._busy = False

    def _require_state(self) -> None:
        if self._is_stranded:
            self._queue.clear()
            raise WireworkError(
                f"{self.SOURCE}: an error stopped the chart between two states. "
                "Restore a snapshot, or start it again"
            )

    def _take(self, event: str | None) -> bool:
        taken = self._react(event)
        if taken:
            self._results.clear()
        return taken

    def _hear(self, event: str) -> None:
        for action, (_, awaited) in self._running.items():
            if awaited == event:
                self._running[action] = self._clock.tick, None
        self._results.clear()
        self._take(event)

    def _runaway(self) -> RunawayError:
        visited = dict.fromkeys(self.states)
        for _ in range(100):
            if not self._take(None) and self._queue:
                self._hear(self._queue.popleft())
            visited |= dict.fromkeys(self.states)
        return RunawayError(
            f"{self.SOURCE}: still going round {', '.join(map(repr, sorted(visited)))} after "
            f"{MAX_STEPS:,} steps in one tick. Give one of their transitions an event, "
            "a guard that fails or an `after`"
        )

    def _next_wake(self) -> int:
        now = self._clock.tick
        if not self.POLLED.isdisjoint(self._active):
            return now + 1
        timers = [due for due in self._timers.values() if due > now]
        return min(timers + [wake for wake, _ in self._running.values()], default=NEVER)

    def _is_whole(self, active: list[str]) -> bool:
        """Whether some states are a leaf and all its ancestors."""
        parents = [self.STATES.get(state, "") for state in active]
        return parents == [None, *active[:-1]] and active[-1] not in self.STATES.values()

    def _save(self) -> dict[str, Any]:
        if self._busy or self._is_stranded:
            raise SnapshotError(f"{self.SOURCE}: a snapshot can't be taken in mid-step")
        return super()._save() | {
            "active": list(self._active),
            "timers": dict(self._timers),
            "running": {action: list(wake) for action, wake in self._running.items()},
        }

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        from .plain_data import from_plain

        active = from_plain(data.get("active"), list[str], self.SOURCE)
        if not self._is_whole(active):
            raise SnapshotError(f"{self.SOURCE}: the saved states {active} no longer fit the chart")
        running = dict[str, tuple[int, str | None]]
        fields = {
            "_active": dict.fromkeys(active),
            "_timers": from_plain(data.get("timers"), dict[str, int], self.SOURCE),
            "_running": from_plain(data.get("running"), running, self.SOURCE),
            "_wake": 0,
            "_reached": set(),
            "_is_stranded": False,
        }
        changes = super()._plan_load(data)
        return changes + [functools.partial(setattr, self, *field) for field in fields.items()]
