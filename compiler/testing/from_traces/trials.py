"""Runs a script as its test would, also as another platform might, and notes how it went."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ....runtime import Game, Vec3
from ....runtime.testing.games import GameUnderTest
from ....runtime.testing.history import Happening
from ....runtime.testing.names import GraphNames
from .recorded import Stays, note_stay
from .script import Script

# Hundreds of times a float32's last digit, so that a few trials stand for many platforms.
NUDGE = 0.0005  # metres
_NUDGES_APART = 30  # ticks


class Shaker:
    """Nudges whatever has moved, now and then, and makes some jobs a tick late."""

    def __init__(self, seed: int) -> None:
        self._random, self._is_late = random.Random(seed), False
        self._phase = self._random.randrange(_NUDGES_APART)
        self._places: dict[str, Vec3] = {}

    def before_tick(self, game: Game) -> None:
        """Call it before each."""
        jobs, world = game.world._jobs, game.world
        self._is_late = not self._is_late and self._random.random() < 0.5
        if self._is_late:
            jobs.given = ()
        if self._places and game.clock.tick % _NUDGES_APART != self._phase:
            return
        world._bury()
        for thing in sorted(world.objects, key=lambda each: each.path):
            if self._places.get(thing.path, thing.position) != thing.position:
                # No teleport, which would also make a character lose its footing.
                world.move(thing, world.position(thing) + self._nudge())
            self._places[thing.path] = Vec3(thing.position)
        for _, crowd in sorted(game.crowds.items()):
            crowd.positions = crowd.positions + self._nudge().to_list()

    def _nudge(self) -> Vec3:
        return Vec3(self._random.uniform(-NUDGE, NUDGE), 0, self._random.uniform(-NUDGE, NUDGE))


@dataclass
class Course:
    """How one graph, or one agent of a crowd, has fared."""

    born: int
    names: GraphNames | None  # a crowd's agent has none
    inner: frozenset[str] = frozenset()  # the states that have children
    last: int = 0  # at which it was still there
    stays: Stays = field(default_factory=list)
    values: dict[str, list[tuple[int, Any]]] = field(default_factory=dict)  # each change
    happenings: list[Happening] = field(default_factory=list)


@dataclass
class Trial:
    """One run."""

    last: int  # the last tick that it got through
    courses: dict[str, Course] = field(default_factory=dict)
    error: Exception | None = None


def run(
    game: GameUnderTest,
    script: Script,
    subjects: Sequence[str],
    last: int,
    shaker: Shaker | None,
    progress: Callable[[float], None],
) -> Trial:
    """An error ends it."""
    trial, cues = Trial(script.start), script.cues[::-1]
    try:
        for tick in range(script.start, last + 1):
            progress((tick - script.start) / (last - script.start + 1))
            while cues and cues[-1].tick <= tick:
                cues.pop().perform(game)
            for subject in subjects:
                _look(game, subject, trial.courses)
            trial.last = tick
            if tick == last or game.finished:
                break
            if shaker:
                shaker.before_tick(game)
            game.step()
    except Exception as error:  # noqa: BLE001 (a node may raise anything)
        trial.error = error
    for each in game.history:
        if course := trial.courses.get(each.graph):
            course.happenings.append(each)
    return trial


def agent_of(game: Game, subject: str) -> tuple[Any, int] | None:
    """The crowd and the number that a name such as `herd/brain#17` stands for."""
    name, _, number = subject.rpartition("#")
    crowd = game.crowds.get(name) if number.isdecimal() else None
    return (crowd, int(number)) if crowd and int(number) < len(crowd.positions) else None


def _look(game: GameUnderTest, subject: str, courses: dict[str, Course]) -> None:
    tick = game.tick
    if actor := game.graphs.get(subject):
        graph = game.graph(subject)
        if subject not in courses:
            children = getattr(getattr(actor, "_OUTLINE", None), "children", {})
            inner = frozenset(name for name in children if children[name])
            courses[subject] = Course(tick, graph._names, inner)
        course, states = courses[subject], actor.states
        for name, spelling in graph._names.values.items():
            if isinstance(value := getattr(actor, spelling, None), bool | int | float | str):
                changes = course.values.setdefault(name, [])
                changes += [] if changes and changes[-1][1] == value else [(tick, value)]
    elif agent := agent_of(game, subject):
        (crowd, number), course = agent, courses.setdefault(subject, Course(tick, None))
        leaves = (n for n in crowd._graph.STATES if not crowd._graph._OUTLINE.children[n])
        states = [each for each in leaves if crowd.is_in(each)[number]]
    else:
        return
    course.last = tick
    note_stay(course.stays, tick, tuple(states))
