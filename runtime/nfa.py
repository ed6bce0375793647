"""What drives a generated recogniser: a nondeterministic automaton, as a set of possible states.

A step makes a new set from the old one, which guards still see. Only when the set is whole do its
final states accept, so the order in which states are asked makes no difference.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from . import trace
from .actor import NEVER, Actor
from .context import Context
from .errors import SnapshotError
from .graph import Change

Method = Callable[[Any], object]
Possible = dict[str, dict[str, int]]  # each possible state's timers, with the ticks they are due


@dataclass
class _Saved:
    possible: Possible


class Nfa(Actor):
    """One instance of a compiled recogniser."""

    STATES: ClassVar[Mapping[str, str]] = {}  # what `states` calls each
    INITIAL: ClassVar[Sequence[str]] = ()
    FINAL: ClassVar[Iterable[str]] = ()
    ALPHABET: ClassVar[frozenset[str]] = frozenset()
    ANYWHERE: ClassVar[bool] = True  # whether the initial states stay possible
    ON_MATCH: ClassVar[str] = "continue"
    # Each state's methods: to set its timers and follow its epsilon moves, to follow an event,
    # to follow its timers, and to accept.
    ARRIVALS: ClassVar[Mapping[str, Method]] = {}
    REACTIONS: ClassVar[Mapping[str, Callable[[Any, frozenset[str]], object]]] = {}
    TIMEOUTS: ClassVar[Mapping[str, Method]] = {}
    MATCHES: ClassVar[Mapping[str, Method]] = {}

    __slots__ = ("_next", "_possible", "_reaching", "_staying")

    def __init__(self, context: Context | None = None) -> None:
        super().__init__(context)
        self._possible: Possible = {}
        self._next: Possible = {}
        self._reaching: list[str] = []
        self._staying: list[str] = []

    @property
    def states(self) -> list[str]:
        """The possible states, sorted."""
        return sorted(self.STATES[state] for state in self._possible)

    def is_in(self, state: str) -> bool:
        """Whether a state is possible."""
        if state in self.STATES:
            return state in self._possible
        if state not in self.STATES.values():
            raise ValueError(f"{self.SOURCE} has no state {state!r}")
        return state in self.states

    # What a generated class calls.

    def _reach(self, *states: str) -> None:
        self._reaching += states

    def _stay(self, state: str) -> None:
        """Keeps a state possible through an event, with its timers as they are."""
        self._staying.append(state)

    def _set_timer(self, state: str, timer: str, seconds: float) -> None:
        clock = self._clock
        due = NEVER if seconds == math.inf else clock.tick + max(clock.ticks(seconds), 1)
        self._next[state][timer] = due

    def _is_due(self, state: str, timer: str) -> bool:
        return self._clock.tick >= self._possible[state].get(timer, NEVER)

    def _expires(self, state: str, timer: str) -> bool:
        """True once, when a timer has come due."""
        if is_due := self._is_due(state, timer):
            self._possible[state][timer] = NEVER
        return is_due

    def _lapse(self, state: str) -> None:
        self._next.pop(state, None)

    # Steps.

    def _begin(self) -> None:
        self._open({})
        self._reach(*self.INITIAL)
        self._close()

    def _react(self, event: frozenset[str]) -> bool:
        if self.ALPHABET.isdisjoint(event):
            return False
        self._work()  # a game delivers a tick's events before it updates its graphs
        if self._ending:
            return True
        self._open({})
        for state in sorted(self._possible):
            if react := self.REACTIONS.get(state):
                react(self, event)
        if self.ANYWHERE:
            self._reach(*self.INITIAL)
        self._close()
        return True

    def _work(self) -> None:
        if not (timed := sorted(self._possible.keys() & self.TIMEOUTS.keys())):
            return
        self._open(dict(self._possible))
        for state in timed:
            self.TIMEOUTS[state](self)
        if self.ANYWHERE:
            self._reach(*(state for state in self.INITIAL if state not in self._next))
        self._close()

    def _open(self, kept: Possible) -> None:
        self._next, self._reaching, self._staying = kept, [], []

    def _spread(self) -> set[str]:
        """Adds the states that have been reached, and all that epsilon moves lead to from them."""
        arrived: set[str] = set()
        while self._reaching:
            if (state := self._reaching.pop()) not in arrived:
                arrived.add(state)
                self._arrive(state)
        return arrived

    def _arrive(self, state: str) -> None:
        self._next[state] = {}
        if trace._tallies and self._is_traced:  # a restart may drop it before `possible` tells
            trace._count(type(self), "entered", state)
        if arrive := self.ARRIVALS.get(state):
            arrive(self)

    def _close(self) -> None:
        for state in self._staying:
            self._arrive(state)  # for its epsilon moves
            self._next[state] = self._possible[state]
        matches = sorted(self._spread().intersection(self.FINAL))
        if matches and self.ON_MATCH == "restart":
            self._open({state: {} for state in matches})
            self._reach(*self.INITIAL)
            self._spread()
        before, self._possible = self._possible, self._next
        if self._is_traced and before.keys() != self._possible.keys():
            trace.possible(self, self.states)
        for state in matches:
            if accept := self.MATCHES.get(state):
                accept(self)
        if matches and self.ON_MATCH == "finish" and not self._ending:
            self._halt()

    def _wind_up(self) -> None:
        # `states` goes on saying what it had matched.
        self._possible = {state: {} for state in self.FINAL if state in self._possible}

    def _next_wake(self) -> int:
        now = self._clock.tick
        timers = (due for each in self._possible.values() for due in each.values() if due > now)
        return min([super()._next_wake(), *timers])

    def _save(self) -> dict[str, Any]:
        possible = {state: dict(timers) for state, timers in self._possible.items()}
        return super()._save() | {"possible": possible}

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        from .plain_data import from_plain

        saved: _Saved = from_plain(data, _Saved, self.SOURCE)
        if gone := sorted(saved.possible.keys() - self.STATES.keys()):
            raise SnapshotError(f"{self.SOURCE}: the saved states {gone} are no longer in it")
        return super()._plan_load(data) + self._setting(_possible=saved.possible)
