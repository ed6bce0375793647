"""What drives a generated statechart, by the rules of W3C SCXML.

The configuration is the innermost active state: `_state` outside all parallel states, and one in
`_regions` for each active region. Where only one transition can fire, generated code takes it on
the spot. In and round parallel states it offers it, since all regions choose before any moves.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from . import trace
from .actor import NEVER, Actor
from .context import Context
from .errors import SnapshotError
from .events import ANY_EVENT, SELF, Event, descriptors
from .graph import Change, plain_data
from .outline import Outline, Reaction, State

_MAX_KNOWN_EVENTS = 4096


class Offer(NamedTuple):
    """An enabled transition. With `enter`, it leaves all that is active inside `domain`."""

    source: str
    domain: str | None
    do: Callable[[], None] | None
    enter: Callable[[], None] | None


@dataclass
class _Saved:
    active: list[str]
    timers: dict[str, int] = field(default_factory=dict)
    history: dict[str, list[str]] = field(default_factory=dict)


class Statechart(Actor):
    """One instance of a compiled statechart."""

    STATES: ClassVar[Mapping[str, State]] = {}
    _OUTLINE: ClassVar = Outline({})
    _REACTIONS: ClassVar[Mapping[str | None, Reaction]] = _OUTLINE.reactions
    _PLAIN_EVENTS: ClassVar[dict[str, frozenset[str]]] = {}  # met so far, and with no payload
    _EVENT_NAMES: ClassVar[dict[frozenset[str], str]] = {}  # the same, the other way round
    _SHORT_CUTS: ClassVar[Mapping[str | None, Reaction]] = _REACTIONS  # for those events

    __slots__ = (
        *("_exits", "_history", "_offers", "_outline", "_plain_events", "_reactions", "_regions"),
        *("_restless", "_short_cuts", "_sole_action", "_state", "_steady_until", "_timers"),
    )

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._OUTLINE = outline = Outline(cls.STATES)
        cls._REACTIONS = outline.reactions | dict.fromkeys(outline.forks, cls._select)
        cls._SHORT_CUTS = cls._REACTIONS | dict.fromkeys(outline.restless, cls._wait_for_guards)
        cls._PLAIN_EVENTS, cls._EVENT_NAMES = {}, {}

    def __init__(self, context: Context | None = None) -> None:
        super().__init__(context)
        # The class's tables are quicker to reach from the instance.
        self._reactions, self._plain_events = self._REACTIONS, self._PLAIN_EVENTS
        self._short_cuts = self._SHORT_CUTS
        self._outline = outline = self._OUTLINE
        self._restless, self._exits = outline.restless, outline.exits
        self._state: str | None = None
        self._regions: dict[str, str] = {}
        self._timers: dict[str, int] = {}  # the tick at which each is due
        self._history: dict[str, list[str]] = {}
        self._offers: dict[str, Offer] | None = None  # by source, while the regions choose
        self._sole_action, self._steady_until = "", 0

    @property
    def states(self) -> list[str]:
        """The active leaf states, in document order."""
        return [self.STATES[leaf].id or leaf for leaf in self._leaves()]

    def is_in(self, state: str) -> bool:
        """Whether a state is active, as a leaf or round one."""
        outline = self._outline
        if (name := outline.names.get(state)) is None:
            raise ValueError(f"{self.SOURCE} has no state {state!r}")
        return name in outline.path[self._innermost(name)]

    def send(self, event: str, /, **payload: Any) -> None:
        """Reacts to an event, to completion. From inside the graph, it is queued."""
        heard = self._plain_events.get(event)
        if heard is None or payload or self._busy or self._awaited:
            self._learn(event)
            super().send(event, **payload)
            return
        # What `Actor.send` would come to, without the queue.
        if self._wake:
            self._rouse()
        self._busy = True
        try:
            self._short_cuts[self._state](self, heard)
            if self._is_unsettled or self._state in self._restless:
                self._results.clear()
                self._settle()
        except BaseException as error:
            self._fail(error)
            raise
        self._busy = False

    def update(self) -> None:
        """Does the work of the clock's current tick. For whoever owns the clock."""
        now, running = self._clock.tick, self._running
        if now < self._wake:
            return
        self._steady_until = 0
        is_involved = self._busy or self._awaited or self._delayed or self._regions or self.LOOPS
        if is_involved or len(running) != 1 or self._state in self._outline.ticking:
            return super().update()
        # What `Actor.update` would come to, for a chart that is busy with just one action.
        [(action, due)] = running.items()
        if (agent := self.context._agent).ran is not None:
            agent.ran.add((agent.name, self.context._node))
        self._busy = True
        try:
            if due <= now and self._outcome is None:
                running[action] = now + 1
                self.TICKS[action](self)
        except BaseException as error:
            self._fail(error)
            raise
        self._end_turn(action, now + 1)

    def _keep_on(self, now: int) -> bool:
        """`update`, while no timer is due. Says if all is as before, or else leaves it to that."""
        if now != self._wake:
            return False
        if (agent := self.context._agent).ran is not None:
            agent.ran.add((agent.name, self.context._node))
        action, running, soon = self._sole_action, self._running, now + 1
        running[action], self._busy = soon, True
        try:
            self.TICKS[action](self)
        except BaseException as error:
            self._fail(error)
            raise
        has_news = self._is_unsettled or self._reached or self._awaited or self._delayed
        if has_news or running != {action: soon}:
            self._end_turn(action, soon)
            return False
        self._busy, self._wake = False, soon
        return True

    def _end_turn(self, action: str, soon: int) -> None:
        self._steady_until = 0
        if self._is_unsettled or self._reached or self._state in self._restless:
            try:
                self._settle()
            except BaseException as error:
                self._fail(error)
                raise
        self._busy = False
        if self._running.get(action) != soon:
            self._wake = self._next_wake()
            return
        self._wake = soon
        if self._on_wake and len(self._running) == 1 and self._state not in self._outline.polled:
            is_involved = self._awaited or self._delayed or self._regions or self._outcome
            self._sole_action = action
            if not (is_involved or self.WHILE_PAUSED):  # the schedule gives the world's tick
                self._steady_until = min(self._timers.values(), default=NEVER)

    def _enlist(self, is_listed: bool) -> None:
        """A game may be recorded, and the short cut would pass its tape by."""
        self._plain_events = {} if is_listed else self._PLAIN_EVENTS

    def _learn(self, event: str) -> None:
        known, heard = self._plain_events, descriptors(event)
        if self._is_traced or self._on_wake:  # the short cut tells no trace, and no tape
            return
        if len(known) < _MAX_KNOWN_EVENTS and heard.isdisjoint(self.PAYLOADS):
            known[event], self._EVENT_NAMES[heard] = heard, event

    def _wait_for_guards(self, heard: frozenset[str]) -> bool:
        """Those that need no event come first, since a variable may have been set from outside."""
        self._queue.append(Event(self._EVENT_NAMES[heard], SELF, "", {}))
        return False

    # What a generated class fills in.

    def _follow_exits(self) -> bool:
        """Goes to a state that a trigger's wires have led to, and says if there was one."""
        return False

    # What a generated class calls.

    def _leave(self, domain: str | None) -> None:
        """Exits all that is active inside a state that is in no region, from the inside out."""
        while self._state != domain:
            self._exits[self._state](self)

    def _remember(self, domain: str | None) -> None:
        """Fills the histories of the states that are about to be left."""
        outline, active = self._outline, self._active
        for name in active:
            state = self.STATES[name]
            if (state.shallow or state.deep) and name != domain and outline.holds(domain, name):
                inside = [each for each in active if each != name and outline.holds(name, each)]
                children = [each for each in inside if self.STATES[each].parent == name]
                self._history |= dict.fromkeys(state.deep, inside)
                self._history |= dict.fromkeys(state.shallow, children)

    def _leave_regions(self, parallel: str) -> None:
        for region in reversed(self._outline.children[parallel]):
            while region in self._regions:
                self._exits[self._regions[region]](self)

    def _recall(self, history: str) -> bool:
        """Enters the states that a deep history holds, if it holds any."""
        for state in self._history.get(history, ()):
            self.STATES[state].enter(self)
        return history in self._history

    def _is_done(self, state: str) -> bool:
        """Whether a state's active child is final, or all of its regions are done."""
        outline = self._outline
        if state in outline.forks:
            return all(map(self._is_done, outline.children[state]))
        inner = self._innermost(state)
        return inner is not None and (
            self.STATES[inner].kind == "final" and self.STATES[inner].parent == state
        )

    def _offer(
        self,
        source: str,
        *,
        within: str | None = None,
        do: Callable[[], None] | None = None,
        enter: Callable[[], None] | None = None,
    ) -> bool:
        offer = Offer(source, within, do, enter)
        if self._offers is None:
            self._microstep([offer])
        else:
            self._offers.setdefault(source, offer)
        return True

    def _absorb(self) -> bool:
        """A transition that does nothing but keep its event from the states round its own."""
        return True

    def _draw(self, state: str, weights: Mapping[int, float]) -> int | None:
        """One of some transitions, each as likely as its weight says."""
        if not all(0 <= weight < math.inf for weight in weights.values()):
            raise ValueError(f"a weight must be 0 or more, but they are {list(weights.values())}")
        likely = {number: weight for number, weight in weights.items() if weight}
        if len(likely) < 2:
            return next(iter(likely), None)
        left = self.context.at(state).random() * sum(likely.values())
        for number, weight in likely.items():
            if (left := left - weight) < 0:
                return number
        return max(likely)

    def _set_timer(self, timer: str, seconds: float) -> None:
        never = seconds == math.inf
        self._timers[timer] = NEVER if never else self._clock.tick + self._clock.ticks(seconds)

    def _due(self, timer: str) -> bool:
        # A timer that was added to the graph after a snapshot starts with the state's next visit.
        return self._clock.tick >= self._timers.get(timer, NEVER)

    def _poll(self, timer: str, *, seconds: float = 0.0, frames: int = 0) -> bool:
        """True on entering the state, and then once in each interval."""
        now = self._clock.tick
        if is_due := now >= self._timers.get(timer, now):
            self._timers[timer] = now + max(frames, self._clock.ticks(seconds), 1)
        return is_due

    def _may_poll(self, timer: str) -> bool:
        """What `_poll` is about to say, for a debug build."""
        return self._clock.tick >= self._timers.get(timer, 0)

    # The configuration.

    def _innermost(self, state: str) -> str | None:
        region = self._outline.region[state]
        return self._state if region is None else self._regions.get(region)

    def _leaves(self) -> list[str]:
        if not self._regions:
            return [] if self._state is None else [self._state]
        outline = self._outline
        leaves = [state for state in self._regions.values() if state not in outline.forks]
        return sorted(leaves, key=outline.order.__getitem__)

    @property
    def _active(self) -> list[str]:
        """Every active state, in document order."""
        path = self._outline.path
        return list({state: None for leaf in self._leaves() for state in path[leaf]})

    def _configuration(self, active: list[str]) -> tuple[str | None, dict[str, str]]:
        """`_state` and `_regions` for some active states."""
        outline = self._outline
        ordered = sorted(active, key=outline.order.__getitem__)
        regions: dict[Any, str] = {outline.region[state]: state for state in ordered}
        return regions.pop(None, None), regions

    # Taking transitions.

    def _react(self, event: frozenset[str]) -> bool:
        # A transition on `*` tests nothing, and a private event is not for it.
        return ANY_EVENT in event and self._reactions[self._state](self, event)

    def _check(self) -> bool:
        if self._reached and self._follow_exits():
            return True
        if self._state not in self._restless:
            return False
        if self._regions:
            return self._select(None)
        return self._outline.checks[self._state](self)

    def _select(self, event: frozenset[str] | None) -> bool:
        """Lets each region offer a transition, and takes those that don't conflict."""
        outline = self._outline
        offers = self._offers = {}
        try:
            for leaf in self._leaves():
                if event is None:
                    outline.checks[leaf](self)
                else:
                    outline.reactions[leaf](self, event)
        finally:
            self._offers = None
        if offers:
            self._microstep(self._without_conflicts(offers))
        return bool(offers)

    def _without_conflicts(self, offers: dict[str, Offer]) -> list[Offer]:
        """Of two that would leave the same state, the inner wins, and else the earlier."""
        holds = self._outline.holds
        moving: list[Offer] = []
        for offer in [each for each in offers.values() if each.enter]:
            kept = len(moving)  # in document order, so its rivals are the last ones
            while kept and (
                holds(offer.domain, moving[kept - 1].domain)
                or holds(moving[kept - 1].domain, offer.domain)
            ):
                kept -= 1
            losers = moving[kept:]
            if all(holds(rival.source, offer.source) for rival in losers):
                moving[kept:] = [offer]
                winner = offer
            else:
                winner = next(each for each in losers if not holds(each.source, offer.source))
                losers = [offer]
            for loser in losers:
                if self._is_traced:
                    trace.outranked(self, loser.source, winner.source)
                del offers[loser.source]
        return list(offers.values())

    def _microstep(self, offers: list[Offer]) -> None:
        for offer in reversed(offers):
            if offer.enter:
                self._exit_within(offer.domain)
        for offer in offers:
            if offer.do:
                offer.do()
        for offer in offers:
            if offer.enter:
                offer.enter()

    def _exit_within(self, domain: str | None) -> None:
        if self._outline.has_history:
            self._remember(domain)
        if (region := self._outline.region[domain]) is None:
            self._leave(domain)
        else:
            while self._regions[region] != domain:
                self._exits[self._regions[region]](self)

    def _work(self) -> None:
        if self._regions or self._state in self._outline.ticking:
            for name in self._active:
                if tick := self.STATES[name].tick:
                    tick(self)
        super()._work()

    def _wind_up(self) -> None:
        last = self._state
        self._leave(None)
        self._cancel()
        if last is not None and self.STATES[last].kind == "final" and not self.STATES[last].parent:
            self._state = last  # `states` goes on saying how it ended

    def _next_wake(self) -> int:
        now, polled = self._clock.tick, self._outline.polled
        if self._state in polled or (self._regions and polled.intersection(self._regions.values())):
            return now + 1
        soonest = super()._next_wake()
        for due in self._timers.values():
            if now < due < soonest:
                soonest = due
        return soonest

    def _is_whole(self) -> bool:
        innermost = [self._state, *self._regions.values()]
        active = {state for each in innermost for state in self._outline.path[each]}
        return self.finished or self._outline.is_configuration(list(active))

    def _save(self) -> dict[str, Any]:
        history = {name: list(states) for name, states in self._history.items()}
        saved = {"active": self._active, "timers": dict(self._timers), "history": history}
        return super()._save() | saved

    def _may_have_no_state(self, data: Mapping[str, Any]) -> bool:
        return data.get("outcome") is not None

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        from_plain = plain_data().from_plain
        saved: _Saved = from_plain(data, _Saved, self.SOURCE)
        is_empty = not saved.active and self._may_have_no_state(data)
        if not is_empty and not self._outline.is_configuration(saved.active):
            message = f"the saved states {saved.active} no longer fit the chart"
            raise SnapshotError(f"{self.SOURCE}: {message}")
        state, regions = self._configuration(saved.active)
        history = self._fitting(saved.history)
        changes = self._setting(
            _state=state, _regions=regions, _timers=saved.timers, _history=history
        )
        return super()._plan_load(data) + changes

    def _fitting(self, history: Mapping[str, list[str]]) -> dict[str, list[str]]:
        """What history states remember, less what an edit of the chart has made impossible."""
        outline, fitting = self._outline, {}
        for name, state in self.STATES.items():
            for each in filter(history.__contains__, state.shallow):
                if history[each] and set(history[each]) <= set(outline.children[name]):
                    fitting[each] = history[each]
            for each in filter(history.__contains__, state.deep):
                if outline.is_configuration(history[each], inside=name):
                    fitting[each] = sorted(history[each], key=outline.order.__getitem__)
        return fitting
