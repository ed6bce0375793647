"""Chooses what a test expects: what held in every trial, with room to spare."""

import collections
import itertools
import keyword
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ....runtime.testing.history import Happening
from .recorded import Stays
from .script import Cue
from .trials import Course

MARGIN = 0.25  # seconds, on each side of the times that the trials had
DRIFT = 1.0  # seconds. What comes so much sooner or later is taken for something else
_MOST_HAPPENINGS = 16  # of each graph, though every first time is kept
_MOST_REPEATS = 3
_MOST_UNVISITED = 4
_ENGINES = ("action.", "input.", "level.", "game.", "camera.", "done.", "pointer.")
_METHODS = {"entered": "entered", "ran": "run", "sent": "sent", "heard": "heard"}


class Check(NamedTuple):
    """One line that expects something, once the game is at a tick."""

    tick: int
    graph: str
    method: str
    names: tuple[str, ...] = ()
    values: Mapping[str, Any] = {}
    since: int | None = None  # where its window opens, if it has one
    tolerance: float | None = None
    is_news: bool = True  # and not just that something has stayed as it was


def liveliest(history: Sequence[Happening], sources: Mapping[str, str], count: int) -> list[str]:
    """The graphs that did the most different things, of which a third are of another file."""
    deeds = {(e.graph, e.verb, e.name) for e in history if e.graph in sources}
    scores = collections.Counter[str]()
    for graph, verb, name in deeds:
        if not name.startswith(_ENGINES) and "/" not in name:
            scores[graph] += {"entered": 10, "sent": 4, "heard": 2, "ran": 1}.get(verb, 0)
    chosen: list[str] = []
    for graph in sorted(+scores, key=lambda each: (-scores[each], each)):
        if sum(sources[each] == sources[graph] for each in chosen) < count - count // 3:
            chosen.append(graph)
    return chosen[:count]


def parting(one: Stays, other: Stays, end: int, drift: int) -> int | None:
    """The first tick, up to an end, at which two runs of a graph go different ways."""
    never = math.inf, None
    for (tick, states), (when, others) in itertools.zip_longest(one, other, fillvalue=never):
        if (sooner := min(tick, when)) > end:
            break
        if states != others or abs(tick - when) > drift:
            return int(sooner)
    return None


def at(changes: Sequence[tuple[int, Any]], tick: float) -> Any:
    """The value that some changes have left by a tick."""
    return next((value for when, value in reversed(changes) if when <= tick), None)


class Chooser:
    """For one graph. The first of its courses is that of the run with nothing shaken.

    Args:
        graph: Its path.
        courses: One for each trial.
        stretch: The first and last ticks whose happenings count.
        limit: The last tick that a test can run to.
        rate: Ticks a second.
    """

    def __init__(
        self, graph: str, courses: Sequence[Course], stretch: tuple[int, int], limit: int, rate: int
    ) -> None:
        self._graph, self._courses, self._limit = graph, courses, limit
        self._first, self._end = stretch
        self._margin, self._drift = math.ceil(MARGIN * rate), DRIFT * rate

    def checks(self, cues: Sequence[Cue]) -> list[Check]:
        """None of them is of what the test's own lines make certain."""
        base = self._courses[0]
        if base.names is None:
            return list(self._stays())
        sent = {each.name for each in cues if each.verb == "tell"}
        sent |= {each.args[0] for each in cues if (each.verb, each.name) == ("game", "send")}
        given = {
            e.name: e.args[0] for e in cues if e.verb in ("set", "share") and e.tick <= self._end
        }
        return [*self._happenings(sent), *self._ending(given)]

    def _happenings(self, sent: Collection[str]) -> list[Check]:
        tables = [_by_name(course) for course in self._courses]
        ranked: list[tuple[int, int, Check]] = []
        for key in tables[0]:
            if not self._is_telling(*key, sent):
                continue
            kept: list[Check] = []
            for alike in zip(*(table.get(key, ()) for table in tables), strict=False):
                check = self._first <= alike[0].tick <= self._end and self._window(alike)
                if check and (not kept or kept[-1].tick < (check.since or 0)):
                    kept.append(check)
            ranked += [(n, each.tick, each) for n, each in enumerate(kept[:_MOST_REPEATS])]
        ranked.sort(key=lambda each: each[:2])
        return [e for n, (turn, _, e) in enumerate(ranked) if not turn or n < _MOST_HAPPENINGS]

    def _is_telling(self, verb: str, name: str, sent: Collection[str]) -> bool:
        course = self._courses[0]
        assert course.names
        if verb == "entered":
            return name in course.names.states and name not in course.inner
        if verb == "ran":  # which is all that a tree has for states
            kind = course.names.types.get(name, "behavior.")
            return course.names.kind == "behavior" and not kind.startswith("behavior.")
        is_given = name in sent or name.startswith(_ENGINES)
        return verb == "sent" or (verb == "heard" and not is_given)

    def _window(self, alike: Sequence[Happening]) -> Check | None:
        soonest, latest = min(each.tick for each in alike), max(each.tick for each in alike)
        room, own = self._margin + latest - soonest, alike[0]
        is_initial = own.verb in ("entered", "ran") and own.name in self._first_states(own.tick)
        if latest - soonest > self._drift or latest > self._limit or is_initial:
            return None
        names = (n for n in own.fields if _is_keyword(n) and n not in ("to", "times"))
        values, tolerance = _agreed({n: [each.fields.get(n) for each in alike] for n in names})
        return Check(
            min(latest + room, self._limit),
            self._graph,
            f"to_have_{_METHODS[own.verb]}",
            (own.name,),
            values,
            max(0, soonest - room),
            tolerance,
        )

    def _first_states(self, tick: int) -> Collection[str]:
        course = self._courses[0]
        is_first = tick == course.born and not any(
            each.tick == tick and each.verb == "left" for each in course.happenings
        )
        return course.stays[0][1] if is_first else ()

    def _ending(self, given: Mapping[str, Any]) -> Iterator[Check]:
        courses, end, base = self._courses, self._end, self._courses[0]
        assert base.names
        if any(not each.born <= end <= each.last for each in courses):
            return
        ticks = range(max(end - self._margin // 2, base.born), end + self._margin // 2 + 1)
        seen = [set(at(course.stays, tick) or ()) for course in courses for tick in ticks]
        steady = [each for each in at(base.stays, end) if all(each in one for one in seen)]
        if steady and base.names.kind == "statechart":
            yield Check(end, self._graph, "to_be_in", tuple(steady), is_news=False)
        changed = (
            n for n, each in base.values.items() if at(each, end) not in (each[0][1], given.get(n))
        )
        values, tolerance = _agreed(
            {
                name: [at(e.values.get(name, ()), tick) for e in courses for tick in ticks]
                for name in changed
            }
        )
        if values:
            yield Check(end, self._graph, "to_have", (), values, tolerance=tolerance)
        visited = {e.name for course in courses for e in course.happenings if e.verb == "entered"}
        visited = {base.names.states.get(each) for each in (*visited, *base.stays[0][1])}
        unvisited = sorted(set(base.names.states.values()) - visited - base.inner)
        if base.names.kind == "statechart" and len(unvisited) <= _MOST_UNVISITED:
            for state in unvisited:
                yield Check(end, self._graph, "not_to_have_entered", (state,), is_news=False)

    def _stays(self) -> Iterator[Check]:
        """A crowd keeps no history, so its agent is looked at in the middle of each stay."""
        spans = [
            itertools.pairwise([*course.stays, (min(course.last, self._limit) + 1, ())])
            for course in self._courses
        ]
        for number, alike in enumerate(itertools.islice(zip(*spans, strict=False), 50)):
            begun, ended = max(each[0][0] for each in alike), min(each[1][0] for each in alike)
            (tick, states), _ = alike[0]
            is_shared = states and all(each[0][1] == states for each in alike)
            if is_shared and self._first <= tick <= self._end and ended - begun > 2:
                room = min((ended - begun) // 2, self._margin + begun - min(e[0][0] for e in alike))
                yield Check(begun + room, self._graph, "to_be_in", states, is_news=number > 0)


def _by_name(course: Course) -> dict[tuple[str, str], list[Happening]]:
    table: dict[tuple[str, str], list[Happening]] = {}
    for each in course.happenings:
        own = table.get(("sent", each.name), ())[-1:] if each.verb == "heard" else ()
        is_echo = any(each.tick - e.tick <= 1 and each.fields == e.fields for e in own)
        if not is_echo:
            table.setdefault((each.verb, each.name), []).append(each)
    return table


def _is_keyword(name: str) -> bool:
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name)


def _agreed(seen: Mapping[str, Sequence[Any]]) -> tuple[dict[str, Any], float | None]:
    """The values that the trials agree on, and one tolerance that leaves room for them all."""
    values, tolerances = dict[str, Any](), list[float]()
    for name, (own, *others) in seen.items():
        if isinstance(own, float) and all(isinstance(each, int | float) for each in others):
            spread = max((abs(each - own) for each in others), default=0)
            if all(map(math.isfinite, (own, *others))) and 4 * spread <= min(0.5, abs(own) / 10):
                values[name] = round(own, 2) if round(own, 2) % 1 else round(own)
                tolerances.append(math.ceil(max(0.01, 4 * spread + 0.005) * 100) / 100)
        elif isinstance(own, bool | int | str) and all(each == own for each in others):
            values[name] = own
    return values, max(tolerances, default=None)
