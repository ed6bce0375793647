"""Compares runs with and without each node's step."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...errors import WireworkError
from ...world import View
from ..renderer import Renderer
from .readings import Pixels, Reading, differences, loss_between
from .runs import Course, Sample

Names = str | Sequence[str]

LEAST_ROUNDS, FLAG_ROUNDS, MOST_ROUNDS = 2, 6, 24
LEAST_NOISE, LEAST_SECONDS = 0.02, 0.0002  # a smaller share of a frame, or a shorter time, is noise


def measure(
    renderer: Renderer,
    views: View | Sequence[View],
    *nodes: Names,
    moving: bool = False,
    alone: bool = False,
    seconds: float = 1.0,
) -> list[Reading]:
    """A reading for each node, or with none named, for each that has a step.

    Args:
        renderer: Its size, its quality and its `skipped` hold.
        views: Each is measured once it has settled.
        nodes: A name as in `Renderer.steps`. A subgraph's, or a list, is measured as one.
        moving: The views are frames in a row, each drawn once, with what steps do to keep up.
        alone: Switch the other nodes off, in both the plain and the simplified frames.
        seconds: About how long to go on timing, after the warm-up and two rounds.
    """
    work = Measuring(renderer, views, *nodes, moving=moving, alone=alone, seconds=seconds)
    for _ in work:
        pass
    return work.readings


@dataclass
class _Side:
    """The frames that are drawn with one set of steps off."""

    samples: list[list[Sample]]  # for each view
    pictures: dict[int, Pixels] = field(default_factory=dict)
    unsteady: dict[int, np.ndarray] = field(default_factory=dict)

    def keep(self, number: int, picture: Pixels) -> None:
        """Pixels that differ between two like runs, as those of a timer do, are no node's doing."""
        if number in self.pictures:
            self.unsteady[number] = differences(self.pictures[number], picture).max(axis=2) > 0
        self.pictures[number] = picture


@dataclass
class _Trial:
    name: str
    charged: frozenset[str]  # the nodes whose time is its own, and not a subgraph's passes
    on: frozenset[str]  # what is off in the simplified frames
    off: frozenset[str]  # and in the plain ones
    plain: frozenset[str]  # which are those, unless the node changes nothing
    losses: list[float] = field(default_factory=list)
    worst: tuple[Pixels, Pixels] | None = None

    def compare(self, number: int, plain: Pixels, side: _Side) -> None:
        simplified = side.pictures[number]
        plain = np.where(side.unsteady[number][..., None], simplified, plain)
        self.losses.append(loss_between(plain, simplified))
        if self.losses[-1] == max(self.losses):
            self.worst = plain, simplified


class Measuring:
    """`measure`, a frame at a time. Iterate it, and draw nothing else with the renderer meanwhile.

    Attributes:
        readings: Empty until it has ended.
        share: How much is done, from 0 to 1.
    """

    def __init__(
        self,
        renderer: Renderer,
        views: View | Sequence[View],
        *nodes: Names,
        moving: bool = False,
        alone: bool = False,
        seconds: float = 1.0,
    ) -> None:
        views = [views] if isinstance(views, View) else list(views)
        if not views or not all(isinstance(each, View) for each in views):
            raise WireworkError("the meter needs a view, such as `game.view()`, or a list of them")
        self.readings: list[Reading] = []
        self.share = 0.0
        self._course = Course(renderer, views, moving=moving)
        self._nodes, self._alone, self._seconds = nodes, alone, seconds
        self._skipped = frozenset(renderer.skipped)
        self._sides: dict[frozenset[str], _Side] = {}

    def __iter__(self) -> Iterator[None]:
        course = self._course
        yield from course.warm_up(self._skipped)
        named = self._nodes or [e for e in course.steps if not _is_among(e, self._skipped)]
        trials = [self._trial(each) for each in named]
        simplified = dict.fromkeys(each.on for each in trials)
        for off in simplified:
            yield from course.warm_up(off)
        for trial in trials:
            if course.busy[trial.on].isdisjoint(trial.off):
                trial.plain = trial.on  # there is no need to draw the same again
        sides = list(simplified | dict.fromkeys(each.plain for each in trials))
        self._sides = {off: _Side([[] for _ in course.views]) for off in sides}
        piece = 0.7 / max((1 + LEAST_ROUNDS) * len(sides), 1)
        for off in sides:
            yield from course.warm_up(off)
            self.share += piece
        for round_ in range(LEAST_ROUNDS):
            for off in sides:
                yield from self._first_run(off, trials, is_last=round_ == LEAST_ROUNDS - 1)
                self.share += piece
        yield from self._go_on(trials)
        self.readings, self.share = [self._reading(each) for each in trials], 1.0

    def _trial(self, given: Names) -> _Trial:
        names, course = (given,) if isinstance(given, str) else tuple(given), self._course
        for name in names or [""]:
            if not name or not any(_is_among(e, [name]) for e in (*course.steps, *course.quiet)):
                have = f"These have one: {', '.join(course.steps)}" if course.steps else "None has"
                raise WireworkError(f"the pipeline has no node {name!r} with a step. {have}")
        own = {each for each in course.steps if _is_among(each, names)}
        others = {e for e in course.steps if self._alone or _is_among(e, self._skipped)} - own
        off = frozenset(others | own)
        return _Trial(" + ".join(names), frozenset({*own, *names}), frozenset(others), off, off)

    def _first_run(
        self, off: frozenset[str], trials: list[_Trial], *, is_last: bool
    ) -> Iterator[None]:
        side = self._sides[off]
        is_simplified = any(each.on == off for each in trials)

        def seen(number: int, picture: Pixels) -> None:
            if is_simplified:
                side.keep(number, picture)
            for each in trials:
                if is_last and each.plain == off:
                    each.compare(number, picture, self._sides[each.on])

        return self._course.run(off, side.samples, seen if is_simplified or is_last else None)

    def _go_on(self, trials: list[_Trial]) -> Iterator[None]:
        """Times more rounds. One that seems under 1 gets some, however long they take."""
        start = time.perf_counter()
        for round_ in range(LEAST_ROUNDS, MOST_ROUNDS):
            spent = (time.perf_counter() - start) / max(self._seconds, 1e-9)
            self.share = 0.7 + 0.3 * min(max(spent, round_ / MOST_ROUNDS), 0.99)
            wanted: dict[frozenset[str], None] = {}
            for trial in trials:
                reading = self._reading(trial)
                is_suspect = reading.is_flagged or reading._is_doubtful
                if spent < 1 or (is_suspect and round_ < FLAG_ROUNDS):
                    wanted |= dict.fromkeys(
                        [trial.on] if reading.is_idle else [trial.on, trial.plain]
                    )
            for off in wanted:
                yield from self._course.run(off, self._sides[off].samples, None)
            if not wanted:
                return

    def _reading(self, trial: _Trial) -> Reading:
        on, off = self._sides[trial.on].samples, self._sides[trial.plain].samples
        is_idle = not any(trial.losses) and list(map(_work, on)) == list(map(_work, off))

        def times(part: slice) -> tuple[float, float, float]:
            own, rest = _quickest([each[part] for each in on], trial.charged)
            plain = rest if is_idle else _quickest([each[part] for each in off], trial.charged)[1]
            return plain, own, rest

        halves = (times(slice(first, None, 2)) for first in (0, 1))
        one, other = (plain / (own + rest) for plain, own, rest in halves)
        plain, own, rest = times(slice(None))
        assert trial.worst
        return Reading(
            trial.name,
            tuple(each for each in self._course.steps if each not in trial.off),
            float(np.mean(trial.losses)),
            max(trial.losses),
            *(plain, own, rest),
            max(LEAST_NOISE, min(LEAST_SECONDS / plain, 0.5), abs(one - other) / max(one, other)),
            is_idle,
            float(np.mean(list(self._sides[trial.on].unsteady.values()))),
            _triangles(off),
            _triangles(on),
            *trial.worst,
        )


def _is_among(node: str, names: Sequence[str] | frozenset[str]) -> bool:
    return any(f"{node}/".startswith(f"{each}/") for each in names)


def _quickest(views: list[list[Sample]], nodes: frozenset[str]) -> tuple[float, float]:
    """Some nodes' own time, and the rest of a frame. Whatever else a machine does only adds."""
    found = []
    for samples in views:
        own = [sum(c.seconds for n, c in e.costs.items() if n in nodes) for e in samples]
        # The device works on while a node runs, so the quickest rest would be beside its slowest.
        found.append((min(own), min(each.seconds for each in samples) - min(own)))
    own, rest = np.mean(found, axis=0).tolist()
    return own, rest


def _work(samples: list[Sample]) -> dict[str, tuple[int, int]]:
    return {n: (cost.draws, cost.triangles) for n, cost in samples[0].costs.items() if cost.draws}


def _triangles(views: list[list[Sample]]) -> int:
    return sum(cost.triangles for each in views for cost in each[0].costs.values()) // len(views)
