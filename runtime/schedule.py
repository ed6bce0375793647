"""Runs a game's graphs. A tick costs nothing for one that is neither due nor listening.

Graphs run, and hear each event, in the order of their ranks. That owes nothing to when they last
slept or woke, so a restored game goes the same way.

Ticks here are the world's. A graph that runs during a pause has the game's clock, which is ahead.
"""

import functools
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from . import trace
from .actor import NEVER, Actor
from .clock import Clock
from .events import EVERYONE, Event, Held, descriptors
from .scene_crowds import SceneCrowd

# The number of the spawn, with 0 for the scene itself, and the graph's place in that.
Rank = tuple[int, int]
Runner = Actor | SceneCrowd


@dataclass(slots=True, eq=False)
class _Entry:
    name: str
    actor: Runner
    rank: Rank
    due: int = NEVER
    listens: frozenset[str] = frozenset()
    is_listed: bool = True
    goes_on: bool = False  # during a pause


_by_rank, _is_listed = attrgetter("rank"), attrgetter("is_listed")


class Schedule:
    """The running graphs, filed by the tick at which each is due and the events that it awaits."""

    def __init__(self, clock: Clock) -> None:
        self.graphs: dict[str, Actor] = {}  # by `object path/node name`
        self.crowds: dict[str, SceneCrowd] = {}  # likewise
        self.is_running = False
        self.roster = 0  # changes when one comes or goes
        self._clock = clock
        self._by_object: dict[str, list[_Entry]] = {}
        # Time passes a tick at a time, so a calendar does for a heap, and holds no stale entries.
        self._calendar: dict[int, set[_Entry]] = {}
        self._listeners: dict[str, set[_Entry]] = {}
        self._going_on: set[_Entry] = set()
        self._unfiled: set[_Entry] = set()  # they have run, or been changed, outside of `run`

    def add(self, name: str, actor: Runner, rank: Rank) -> None:
        """Takes on a graph or a crowd, whose first tick is the next."""
        entry = _Entry(name, actor, rank)
        self.roster += 1
        if isinstance(actor, SceneCrowd):
            self.crowds[name] = actor
        else:
            self.graphs[name] = actor
            actor._enlist(True)
            if actor.WHILE_PAUSED:
                entry.goes_on = True
                self._going_on.add(entry)
        self._by_object.setdefault(name.rpartition("/")[0], []).append(entry)
        actor._on_wake = functools.partial(self._unfiled.add, entry)
        self._file(entry, self._clock.tick + 1)

    def drop(self, paths: Iterable[str]) -> list[Runner]:
        """Lets go of some objects' graphs, and gives them in order."""
        return self._drop([entry for path in paths for entry in self._by_object.pop(path, ())])

    def drop_one(self, name: str) -> None:
        """Lets go of one graph."""
        [entry], path = self._named(name), name.rpartition("/")[0]
        self._by_object[path].remove(entry)
        if not self._by_object[path]:
            del self._by_object[path]
        self._drop([entry])

    def _drop(self, entries: list[_Entry]) -> list[Runner]:
        self.roster += len(entries)
        for entry in entries:
            del (self.crowds if entry.name in self.crowds else self.graphs)[entry.name]
            entry.actor._on_wake, entry.is_listed = None, False
            if isinstance(entry.actor, Actor):
                entry.actor._enlist(False)
            self._move(entry, NEVER, frozenset())
            self._unfiled.discard(entry)
            self._going_on.discard(entry)
        return [entry.actor for entry in sorted(entries, key=_by_rank)]

    def clear(self) -> None:
        """Lets go of every graph."""
        self.drop(list(self._by_object))

    def in_order(self) -> list[Runner]:
        """Every graph and crowd, in the order in which they run."""
        entries = (entry for attached in self._by_object.values() for entry in attached)
        return [entry.actor for entry in sorted(entries, key=_by_rank)]

    def classes_hearing(self, event: Event) -> list[type[Actor]]:
        """The classes of the graphs that listen for an event now."""
        hearers = (entry.actor for entry in self._audience(event))
        classes = (each.graph if isinstance(each, SceneCrowd) else type(each) for each in hearers)
        return list(dict.fromkeys(classes))

    def is_heard(self, names: frozenset[str]) -> bool:
        """Whether a graph listens for any of some names. For the start of a tick."""
        self._file_unfiled(self._clock.tick + self._clock._is_stopped)
        return not self._listeners.keys().isdisjoint(names)

    def awaiting(self, tick: int, events: Iterable[Event]) -> list[str]:
        """The graphs that are due in the coming tick, or listen for any of its events."""
        self._file_unfiled(tick)
        names = [entry.name for entry in self._calendar.get(tick, ())]
        for event in {each[:2]: each for each in events}.values():
            names += [entry.name for entry in self._audience(event)]
        return names

    def run(self, events: deque[Event], after_each: Callable[[], None]) -> None:
        """Delivers the events of the clock's tick, and then runs the graphs that are due.

        An error leaves in `events` what is still to be delivered. The event that it broke off is
        there once for each graph that has yet to hear it, addressed to that graph by its name.
        """
        tick = self._clock.tick
        entry = None
        due: list[_Entry] = []
        again: list[_Entry] = []  # those that run on every tick are filed together
        self.is_running = True
        try:
            self._file_unfiled(tick)
            if trace._POSTED:
                trace.posted(tick + self._clock._behind, events)
            while events:
                audience = iter(self._audience(event := events.popleft()))
                try:
                    for entry in audience:
                        if entry.is_listed and entry.name != event.sender:
                            entry.actor._deliver(event)
                            self._file(entry, tick)
                            after_each()
                except BaseException:
                    events.extendleft([event._replace(to=each.name) for each in audience][::-1])
                    raise
                self._file_unfiled(tick)
            due, soonest = sorted(self._calendar.pop(tick, ()), key=_by_rank), tick + 1
            for entry in due:
                if not entry.is_listed:
                    continue
                actor: Any = entry.actor
                if not (tick < actor._steady_until and actor._keep_on(tick)):
                    actor.update()
                    if actor._wake > soonest or actor._listening() is not entry.listens:
                        self._file(entry, soonest)
                        after_each()
                        continue
                entry.due = soonest
                again.append(entry)
                after_each()
            due, entry = [], None
        finally:
            self.is_running = False
            if again := list(filter(_is_listed, again)):
                self._calendar.setdefault(tick + 1, set()).update(again)
            # After an error, those whose turn never came have it in the next tick.
            self._unfiled.update(self._calendar.get(tick, ()), [e for e in due if e.due == tick])
            if entry and entry.is_listed:
                self._unfiled.add(entry)

    def run_paused(
        self,
        events: deque[Event],
        is_for_all: Callable[[Event], bool],
        after_each: Callable[[], None],
    ) -> None:
        """`run`, for the graphs that go on. The others hear only what `is_for_all` lets through."""
        soonest = self._clock.tick + 1
        self.is_running = True
        try:
            if trace._POSTED:
                trace.posted(self._clock.tick + self._clock._behind, events)
            while events:
                self._file_unfiled(soonest)
                all_hear = is_for_all(event := events.popleft())
                audience = iter(
                    [each for each in self._audience(event) if all_hear or each.goes_on]
                )
                try:
                    for entry in audience:
                        if entry.is_listed and entry.name != event.sender:
                            entry.actor._deliver(event)
                            after_each()
                except BaseException:
                    events.extendleft([event._replace(to=each.name) for each in audience][::-1])
                    raise
            for entry in sorted(self._going_on, key=_by_rank):
                if entry.is_listed:
                    self._unfiled.add(entry)
                    entry.actor.update()
                    after_each()
        finally:
            self.is_running = False

    def resume(self) -> None:
        """The graphs that went on are due at other ticks of the world's than they were."""
        self._unfiled |= self._going_on

    def may_rest(self, to: str) -> bool:
        """Whether an event's address may stand for a graph that a pause stops."""
        attached = self._by_object.get(to) or self._named(to)
        return not attached or not all(entry.goes_on for entry in attached)

    def is_awaited_in_pause(self, name: str) -> bool:
        """Whether a graph that goes on listens for an event."""
        return any(name in entry.actor._listening() for entry in self._going_on)

    def _audience(self, event: Event) -> list[_Entry]:
        heard_as = descriptors(event.name)
        if event.to == EVERYONE:
            found = {entry for name in heard_as for entry in self._listeners.get(name, ())}
        else:
            attached = self._by_object.get(event.to) or self._named(event.to)
            found = {entry for entry in attached if not entry.listens.isdisjoint(heard_as)}
        if type(event) is Held:
            found -= self._going_on
        return sorted(found, key=_by_rank)

    def _named(self, graph: str) -> list[_Entry]:
        """It may also be the name of one agent of a crowd."""
        graph = graph if graph in self.graphs or graph in self.crowds else graph.rpartition("#")[0]
        attached = self._by_object.get(graph.rpartition("/")[0], ())
        return [entry for entry in attached if entry.name == graph]

    def _file_unfiled(self, soonest: int) -> None:
        while self._unfiled:
            self._file(self._unfiled.pop(), soonest)

    def _file(self, entry: _Entry, soonest: int) -> None:
        wake = entry.actor._wake
        if entry.goes_on and wake != NEVER:
            wake -= self._clock._behind
        self._move(entry, max(wake, soonest), entry.actor._listening())

    def _move(self, entry: _Entry, due: int, listens: frozenset[str]) -> None:
        if due != entry.due:
            if others := self._calendar.get(entry.due):  # `run` takes out those of its tick
                others.discard(entry)
                if not others:
                    del self._calendar[entry.due]
            if due != NEVER:
                self._calendar.setdefault(due, set()).add(entry)
            entry.due = due
        if listens is not entry.listens:
            for name in entry.listens - listens:
                self._listeners[name].remove(entry)
                if not self._listeners[name]:
                    del self._listeners[name]
            for name in listens - entry.listens:
                self._listeners.setdefault(name, set()).add(entry)
            entry.listens = listens
