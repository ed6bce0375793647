"""When one agent's generated methods run: `runtime.Statechart` and `Actor`, over fields of rows.

This is never called. It is translated into each crowd's module, where `plan` is worked out, loops
over its tables are written out, and each key of a mapping becomes a field. Tests hold it equal to
the single instances.
"""

import math
from typing import Any

from .....runtime.actor import DONE, MAX_PASSES, NEVER, STOPPED
from .....runtime.crowds.chart_helpers import (
    BEGIN,
    MAKE_ROOM,
    RESUME,
    SEND,
    UPDATE,
    drop_conflicts,
    offer,
)
from .....runtime.crowds.helpers import in_python, ticks
from .....runtime.errors import RunawayError
from .....runtime.events import EVERYONE, HOST, SELF
from .plan import Plan

agent: Any = object()
crowd: Any = object()
plan: Plan = object()  # pyright: ignore[reportAssignmentType]

ASLEEP, WOKEN = 1, 2


class Driver:
    """The methods that a generated class has, or calls."""

    _running: dict[str, int]  # the tick at which each action is next ticked
    _awaited: dict[str, int]
    _timers: dict[str, int]
    _regions: dict[str, str]
    _history: dict[str, str]
    _reached: set[str]
    # These are written by the translator.
    _between: Any  # whether a state's number is in a run of them
    _compose: Any  # fills the draft with an event's name and payload
    _keep: Any  # copies a message's fields to those that expressions read
    _trace: Any  # in a debug build, calls a method of `ChartFollower`
    _begin: Any

    def _take_turn(self) -> None:
        """One agent's share of the crowd's task."""
        if crowd.task == UPDATE:
            if crowd.tick < agent.wake:
                return
            self._tick()
        elif crowd.task == BEGIN:
            self._begin()
        elif crowd.task != RESUME:
            if not crowd.inbox[crowd.index].is_chosen:
                return
            agent.wake = 0
            if crowd.task == SEND:
                self._enqueue(crowd.inbox[crowd.index])
            elif not agent.outcome:
                crowd.ending = STOPPED
        self._settle()
        if crowd.task == UPDATE:
            agent.wake = self._next_wake()

    def _settle(self) -> None:
        for _ in range(crowd.most_steps):
            if not self._step():
                crowd.step += 1
                crowd.raised_first, crowd.raised_end = 0, 0
                crowd.queued_first, crowd.queued_end = 0, 0
                return
        crowd.is_runaway = True
        raise RunawayError

    def _step(self) -> bool:
        if crowd.ending:
            self._finish()
        if agent.outcome:
            return False
        if self._follow_exits() or self._select(None):
            crowd.step += 1
            return True
        for loop in plan.loops:
            if self._may_go_on(loop):
                self._loop(loop)
                return True
        if plan.uses("raised") and crowd.raised_first < crowd.raised_end:
            message = crowd.raised[crowd.raised_first % len(crowd.raised)]
            crowd.raised_first += 1
        elif crowd.queued_first < crowd.queued_end:
            message = crowd.queued[crowd.queued_first % len(crowd.queued)]
            crowd.queued_first += 1
        else:
            return False
        self._hear(message)
        return True

    def _finish(self) -> None:
        last = agent.state
        self._leave(None)
        self._cancel()
        if last in plan.last_states:
            agent.state = last
        for key in plan.exits:
            self._reached.discard(key)
        agent.delayed, agent.outcome, crowd.ending = 0, crowd.ending, ""

    def _halt(self) -> None:
        crowd.ending = DONE

    def _cancel(self) -> None:
        return

    def _follow_exits(self) -> bool:
        return False

    # Time.

    def _tick(self) -> None:
        if plan.uses("delays"):
            self._post_due()
        if agent.outcome:
            return
        for state in plan.ticking:
            if self.is_in(state.name):
                state.method(self)
        for action in plan.timed:
            if 0 < self._running[action] <= crowd.tick:
                self._tick_action(action)

    def _tick_action(self, action: str) -> None:
        self._running[action] = crowd.tick + 1
        if action in plan.waiters:
            del self._awaited[action]
        plan.tick_of(action)(self)

    def _next_wake(self) -> int:
        if agent.state in plan.polled(None):
            return crowd.tick + 1
        for region in plan.regions:
            if self._regions[region] in plan.polled(region):
                return crowd.tick + 1
        soonest = NEVER
        if plan.uses("delays") and agent.delayed:
            soonest = crowd.delays[crowd.index * crowd.room].tick
        for action in plan.timed:
            if 0 < self._running[action] < soonest:
                soonest = self._running[action]
        for timer in plan.timers:
            if crowd.tick < self._timers[timer] < soonest:
                soonest = self._timers[timer]
        return soonest

    def _set_timer(self, timer: str, seconds: float) -> None:
        self._timers[timer] = NEVER if seconds == math.inf else crowd.tick + ticks(crowd, seconds)

    def _due(self, timer: str) -> bool:
        return crowd.tick >= self._timers[timer]

    def _poll(self, timer: str, *, seconds: float = 0.0, frames: int = 0) -> bool:
        if timer in self._timers and crowd.tick < self._timers[timer]:
            return False
        self._timers[timer] = crowd.tick + (frames or max(ticks(crowd, seconds), 1))
        return True

    def _may_poll(self, timer: str) -> bool:
        return timer not in self._timers or crowd.tick >= self._timers[timer]

    # Actions.

    def _launch(self, action: str) -> None:
        self._running[action] = NEVER if action in plan.loops else crowd.tick + 1

    def _stop(self, action: str) -> None:
        del self._running[action]
        if action in plan.waiters:
            del self._awaited[action]

    def _sleep(self, action: str, until: int | None, awaits: bool) -> None:
        self._running[action] = NEVER if until is None else max(until, crowd.tick + 1)
        if action in plan.waiters:
            self._awaited[action] = ASLEEP if awaits else 0

    def _may_go_on(self, loop: str) -> bool:
        return (
            loop in self._running
            and not crowd.ending
            and not any(key in self._reached for key in plan.exits)
            and not any(action in self._running for action in plan.body_of(loop))
        )

    def _loop(self, loop: str) -> None:
        for _ in range(MAX_PASSES):
            if not self._may_go_on(loop):
                return
            plan.tick_of(loop)(self)
        self._stop(loop)
        raise RunawayError(plan.too_many_passes(loop))

    # Events.

    def _hears(self, descriptor: str, event: str) -> bool:
        return descriptor == "*" or event in plan.family(descriptor)

    def _hear(self, message: Any) -> None:
        crowd.step += 1
        self._trace("heard", message)
        event = message.heard_as
        for name in plan.payloads:
            if self._hears(name, event):
                self._keep(name, message)
        if plan.waiters:
            self._wake_actions(event)
        if not crowd.ending and self._select(event):
            crowd.step += 1
        else:
            self._trace("unanswered")

    def _wake_actions(self, event: str) -> None:
        for action in plan.waiters:
            is_its = any(self._hears(each, event) for each in plan.awaited_by(action))
            if action in self._awaited and is_its:
                self._awaited[action] = WOKEN
        crowd.is_waking = True
        for action in plan.waiters:
            if self._awaited[action] == WOKEN:
                self._trace("woken")
                due = self._running[action]
                self._tick_action(action)
                if due <= crowd.tick and action in self._running:
                    self._running[action] = due
        crowd.is_waking = False

    def _raise(self, event: str, /, **payload: Any) -> None:
        plan.note("raised")
        self._compose(event, payload)
        self._raise_draft()

    def _raise_draft(self) -> None:
        if crowd.raised_end - crowd.raised_first == len(crowd.raised):
            crowd.is_runaway = True
            raise RunawayError
        crowd.raised[crowd.raised_end % len(crowd.raised)] = crowd.draft[0]
        crowd.raised_end += 1

    def _enqueue(self, message: Any) -> None:
        if crowd.queued_end - crowd.queued_first == len(crowd.queued):
            crowd.is_runaway = True
            raise RunawayError
        crowd.queued[crowd.queued_end % len(crowd.queued)] = message
        crowd.queued_end += 1

    def _send(self, event: str, to: str, delay: float, id: str, payload: Any) -> None:
        self._compose(event, payload)
        crowd.draft[0].to = to
        if delay > 0:
            plan.note("delays")
            crowd.draft[0].id = id
            crowd.draft[0].tick = crowd.tick + max(ticks(crowd, delay), 1)
            crowd.draft[0].seconds = round(crowd.tick / crowd.rate + delay, 9)
            self._delay(crowd.draft[0])
        else:
            self._post(crowd.draft[0])

    def _post(self, message: Any) -> None:
        self._trace("sent", message)
        to = message.to
        if crowd.has_listener and to not in ("", SELF, HOST):
            if crowd.sent == len(crowd.outbox):
                crowd.is_runaway = True
                raise RunawayError
            message.sender = crowd.index
            crowd.outbox[crowd.sent] = message
            crowd.sent += 1
        if to in (EVERYONE, SELF, ".", crowd.home):
            self._enqueue(message)

    def _delay(self, message: Any) -> None:
        if agent.delayed == crowd.room:
            in_python(crowd, MAKE_ROOM)
        first = crowd.index * crowd.room
        place = first + agent.delayed
        while place > first and self._is_before(message, crowd.delays[place - 1]):
            crowd.delays[place] = crowd.delays[place - 1]
            place -= 1
        crowd.delays[place] = message
        agent.delayed += 1

    def _is_before(self, first: Any, second: Any) -> bool:
        return first.tick < second.tick or (
            first.tick == second.tick and first.seconds < second.seconds
        )

    def _post_due(self) -> None:
        first = crowd.index * crowd.room
        while agent.delayed and crowd.delays[first].tick <= crowd.tick:
            self._post(crowd.delays[first])
            agent.delayed -= 1
            for place in range(first, first + agent.delayed):
                crowd.delays[place] = crowd.delays[place + 1]

    def _withdraw(self, id: str) -> None:
        if plan.uses("delays"):
            first, kept = crowd.index * crowd.room, 0
            for place in range(first, first + agent.delayed):
                if crowd.delays[place].id != id:
                    crowd.delays[first + kept] = crowd.delays[place]
                    kept += 1
            agent.delayed = kept

    # States.

    def _innermost(self, region: str | None) -> str:
        return agent.state if region is None else self._regions[region]

    def is_in(self, state: str) -> bool:
        return self._between(self._innermost(plan.region_of(state)), state)

    def _is_done(self, state: str) -> bool:
        if state in plan.forks:
            return all(self._is_done(each) for each in plan.children(state))
        return self._innermost(plan.region_of(state)) in plan.finals(state)

    def _leave(self, domain: str | None) -> None:
        for state in plan.leaving(domain):
            if self._innermost(plan.region_of(domain)) == state.name:
                state.method(self)

    def _leave_regions(self, parallel: str) -> None:
        for region in plan.regions_backwards(parallel):
            self._leave(region)
            if region in self._regions:
                plan.exit_of(region)(self)

    def _remember(self, domain: str | None) -> None:
        for state in plan.remembering(domain):
            if self.is_in(state):
                for history in plan.shallow(state):
                    for child in plan.children(state):
                        if self.is_in(child):
                            self._history[history] = child
                for part in plan.deep(state):
                    self._history[part.key] = self._innermost(part.region)

    def _recall(self, history: str) -> bool:
        for state in plan.recalled(history):
            if self._between(self._history[state.key], state.name):
                state.method(self)
        return history in self._history

    # Transitions.

    def _select(self, event: str | None) -> bool:
        if agent.state in plan.forks:
            for region in plan.regions:
                self._try(region, event)
        elif not self._try(None, event):
            return False
        elif not plan.offers or not crowd.offered:
            return True
        if not plan.offers or not crowd.offered:
            return False
        self._microstep()
        return True

    def _try(self, region: str | None, event: str | None) -> bool:
        for handler in plan.handlers(region, event is None):
            if self._innermost(region) in handler.states:
                return handler.method(self) if event is None else handler.method(self, event)
        return False

    def _absorb(self) -> bool:
        return True

    def _offer(self, number: int) -> bool:
        chosen = plan.offer(number)
        return offer(crowd, number, chosen.source, chosen.span, chosen.enter is not None)

    def _microstep(self) -> None:
        drop_conflicts(crowd)
        self._trace("conflicts")
        count, crowd.offered = crowd.offered, 0
        for place in range(count - 1, -1, -1):
            number = crowd.offers[place].number
            for group in plan.domains:
                if number in group.numbers:
                    self._remember(group.domain)
                    self._leave(group.domain)
        for place in range(count):
            number = crowd.offers[place].number
            for each in plan.offers:
                if each.do is not None and number == each.number:
                    each.do(self)
        for place in range(count):
            number = crowd.offers[place].number
            for each in plan.offers:
                if each.enter is not None and number == each.number:
                    each.enter(self)
