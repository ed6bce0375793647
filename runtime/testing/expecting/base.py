"""When an expectation is looked at, and how its failure is told."""

import math
from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase
from posixpath import basename
from typing import Any, NamedTuple

from ...object_paths import whole_path
from ..comparing import TOLERANCE, matches
from ..history import Happening, shown
from ..names import listed, require, unknown
from ..session import Session

__tracebackhide__ = True

_SOUND_FIELDS = "object", "name", "bus", "loop", "volume", "pitch"
# Gives nothing if all is well, and else what it has found instead.
Look = Callable[[], str | None]


class Terms(NamedTuple):
    """What `expect` was told, besides its subject."""

    within: float | None = None
    during: float | None = None
    tolerance: float = TOLERANCE
    ticks: tuple[int, int] | None = None


class Expectation:
    """The base of what `expect` gives."""

    def __init__(self, session: Session, subject: str, terms: Terms, graph: str | None) -> None:
        self._session, self._subject, self._terms, self._graph = session, subject, terms, graph

    def __bool__(self) -> bool:
        raise TypeError("`expect(…)` checks nothing by itself. Call one of its `to_…` methods")

    def _hold(self, wanted: str, look: Look) -> None:
        if self._terms.ticks:
            raise TypeError("`ticks` is for what has happened, as in `to_have_entered`")
        within, during = self._terms.within, self._terms.during
        seconds = during if within is None else within
        ticks = 0 if seconds is None else self._session.ticks(seconds)
        found = look()
        for _ in range(ticks):
            if (found is None) == (within is not None):
                break
            self._session.running().step()
            found = look()
        if found is not None:
            when = "" if seconds is None else f" {'for' if during else 'within'} {seconds:g} s"
            message = f"expected {self._subject} {wanted}{when}, but {found}"
            self._fail(message)

    def _fail(self, message: str) -> None:
        self._session.fail(message, self._graph)

    def _hold_between(self, wanted: str, look: Look, verb: str, name: str) -> None:
        assert self._terms.ticks
        (first, last), game = self._terms.ticks, self._session.running()
        game.at(max(last, game.tick))
        if (found := look()) is None:
            return
        every = self._session.happenings(self._graph)
        others = [e.tick for e in every if e.verb == verb and _is_a(e.name, name)]
        others = sorted((e for e in others if not first <= e <= last), key=lambda e: abs(e - first))
        nearest = f"\n  The nearest {name!r} was at tick {others[0]}" if others else ""
        when = f"in ticks {first} to {last}"
        self._fail(f"expected {self._subject} {wanted} {when}, but {found}{nearest}")

    def _hold_never(self, wanted: str, look: Look) -> None:
        if self._terms.within is not None:
            raise TypeError("what hasn't happened would pass at once. Use `during`, not `within`")
        self._hold(wanted, look)

    def _have(self, values: Mapping[str, Any], read: Callable[[str], Any]) -> None:
        if not values:
            raise TypeError("name a value, as in `to_have(health=100)`")

        def look() -> str | None:
            found = {name: read(name) for name in values}
            wrong = [n for n in values if not matches(found[n], values[n], self._terms.tolerance)]
            return ", and ".join(f"{name} is {shown(found[name])}" for name in wrong) or None

        self._hold(f"to have {spelled(values)}", look)

    def _be_playing(self, path: str, motion: str, wanted: bool) -> None:
        def look() -> str | None:
            world = self._session.running().world
            if (thing := world.find(path)) is None:
                return "it is gone" if wanted else None
            animations = world._systems["animation"]
            if not world._has_no_scene:
                require(repr(path), "motion", motion, animations.character_of(thing).motions)
            playing = animations.playing(thing)
            return None if (motion in playing) == wanted else f"it is playing {listed(playing)}"

        self._hold(f"{'' if wanted else 'not '}to be playing {motion!r}", look)

    def _watch(self, verb: str) -> Callable[[], list[Happening]]:
        """A function for its happenings of one kind, which reads only the new ones each time."""
        found: list[Happening] = []
        read = 0
        first, last = self._terms.ticks or (-math.inf, math.inf)

        def so_far() -> list[Happening]:
            nonlocal read
            every = self._session.history.all()
            found.extend(
                e
                for e in every[read:]
                if e.verb == verb and self._graph in (None, e.graph) and first <= e.tick <= last
            )
            read = len(every)
            return found

        return so_far

    def _in_order(
        self,
        verb: str,
        names: Iterable[str],
        times: int | None = None,
        fits: Callable[[Happening, str], bool] = lambda each, name: each.name == name,
        detail: str = "",
    ) -> None:
        """Others may come between."""
        names, so_far = list(names), self._watch(verb)
        if times is not None and len(names) > 1:
            raise TypeError("`times` counts one thing. Expect each on a line of its own")

        def look() -> str | None:
            remaining = iter(so_far())
            if times is not None:
                hits = [each for each in remaining if fits(each, names[0])]
                last = f", last at {hits[-1]}" if hits else ""
                return None if len(hits) == times else f"that happened {count(len(hits))}{last}"
            for index, name in enumerate(names):
                if not any(fits(each, name) for each in remaining):
                    near = [each for each in so_far() if _is_like(each, name)][-3:]
                    after = f" after {names[index - 1]!r}" if index else ""
                    others = "".join(f"\n  There was {each}" for each in near)
                    return f"{'no such' if near else 'no'} {name!r} came{after}{others}"
            return None

        past = "run" if verb == "ran" else verb
        what = f"{past} {', then '.join(map(repr, names))}{detail}"
        how_often = f" {count(times)}" if times else ""
        wanted = f"not to have {what}" if times == 0 else f"to have {what}{how_often}"
        if self._terms.ticks:
            self._hold_between(wanted, look, verb, names[0])
        elif times == 0:
            self._hold_never(wanted, look)
        else:
            self._hold(wanted, look)


class EventExpectation(Expectation):
    """Of a graph or a game. They count from its start, its last `restore` or its last `forget`."""

    def to_have_sent(
        self, event: str, /, *then: str, times: int | None = None, to: str = "", **fields: Any
    ) -> None:
        """An event, with these fields if any are given. Several must have come in this order."""
        self._events("sent", [event, *then], times, to, fields)

    def not_to_have_sent(self, event: str, /, *, to: str = "", **fields: Any) -> None:
        """No such event. `hurt` also stands for `hurt.fire`, here as in graphs."""
        self._events("sent", [event], 0, to, fields)

    def to_have_heard(
        self, event: str, /, *then: str, times: int | None = None, **fields: Any
    ) -> None:
        """As `to_have_sent`, for the events that were taken up, raised ones too."""
        self._events("heard", [event, *then], times, "", fields)

    def not_to_have_heard(self, event: str, /, **fields: Any) -> None:
        """No such event was taken up."""
        self._events("heard", [event], 0, "", fields)

    def to_have_played(
        self, file: str, /, *then: str, times: int | None = None, **fields: Any
    ) -> None:
        """A sound was begun. Several must have come in this order.

        `file` is a path, its last part, or a pattern such as `step_*.wav`. The fields are `object`,
        `name`, `bus`, `loop`, `volume` and `pitch`.
        """
        self._played([file, *then], times, fields)

    def not_to_have_played(self, file: str = "*", /, **fields: Any) -> None:
        """No such sound was begun."""
        self._played([file], 0, fields)

    def _played(self, files: list[str], times: int | None, fields: Mapping[str, Any]) -> None:
        seen = (each.name for each in self._session.history.all() if each.verb == "played")
        known = {*self._session.names.sounds, *seen}
        for file in files:
            if file != "*" and not any(_is_file(each, file) for each in known):
                raise unknown("the game", "sound", file, known | set(map(basename, known)))
        for field in fields:
            require("a sound", "field", field, _SOUND_FIELDS)

        def fits(each: Happening, file: str) -> bool:
            return _is_file(each.name, file) and matches(each.fields, fields, self._terms.tolerance)

        self._in_order("played", files, times, fits, f" with {spelled(fields)}" if fields else "")

    def to_resume_exactly(self, seconds: float) -> None:
        """Restores a snapshot in a new process, and runs both. All must go the same way."""
        game = self._session.running()
        if fault := self._session.resume(game, self._session.ticks(seconds)):
            self._session.fail(f"a new process went another way from the snapshot: {fault}")

    def _events(
        self, verb: str, events: list[str], times: int | None, to: str, fields: Mapping[str, Any]
    ) -> None:
        session, tolerance = self._session, self._terms.tolerance
        game, names = session.running(), session.names
        seen = [each for each in session.history.all() if each.verb in ("sent", "heard")]
        for event in events:
            names.require_event(event, {each.name for each in seen})
        if len(events) > 1 and (fields or to):
            raise TypeError("fields belong to one event. Expect each on a line of its own")
        defaults = names.fields_of(events[0])
        known = {*defaults, *(key for e in seen if _is_a(e.name, events[0]) for key in e.fields)}
        for field in fields:
            require(f"the event {events[0]!r}", "field", field, known)
        if to and to[0] not in "*@" and not game.world.is_gone(to):
            game.object(to)

        def fits(each: Happening, name: str) -> bool:
            if not _is_a(each.name, name):
                return False
            receiver = whole_path(each.graph.rpartition("/")[0], each.to)
            is_for = to in ("", each.to, receiver)
            return is_for and matches({**defaults, **each.fields}, fields, tolerance)

        detail = (f" with {spelled(fields)}" if fields else "") + (f" to {to!r}" if to else "")
        self._in_order(verb, events, times, fits, detail)


def _is_file(path: str, written: str) -> bool:
    return path == written or any(fnmatchcase(path, each) for each in (written, f"*/{written}"))


def _is_like(happening: Happening, name: str) -> bool:
    return (_is_file if happening.verb == "played" else _is_a)(happening.name, name)


def _is_a(event: str, family: str) -> bool:
    return event == family or event.startswith(f"{family}.")


def spelled(values: Mapping[str, Any]) -> str:
    """As keywords."""
    return ", ".join(f"{name}={shown(value)}" for name, value in values.items())


def count(times: int) -> str:
    """`once` or `3 times`."""
    return "once" if times == 1 else f"{times} times"
