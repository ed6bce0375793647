"""The base of a particle graph. In a tick it only takes orders, and steps no particle."""

import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..actor import Actor
from ..context import Context
from ..graph import Change
from ..physics.frames import frame_of
from ..spelling import nearest
from ..world import GameObject
from .flight import UNPLACED, Cue, Flight
from .outside import Outside
from .score import Burst, Score
from .tables import DEFAULT_REACH, Emitter, Meshes, Sprites

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

MAX_LIFE = 60.0  # seconds


class Living(NamedTuple):
    """The particles of one emitter, oldest first, in the space that it keeps them in."""

    positions: NDArray[np.float32]  # (n, 3)
    velocities: NDArray[np.float32]  # (n, 3)
    ages: NDArray[np.float32]


class Shown(NamedTuple):
    """How they are drawn, in the same order."""

    sizes: NDArray[np.float32]
    colors: NDArray[np.float32]  # (n, 4)
    angles: NDArray[np.float32]


class ParticleGraph(Actor):
    """One instance of a particle graph."""

    EMITTERS: ClassVar[Mapping[str, Emitter]] = {}  # each after its parent
    LOOKS: ClassVar[Mapping[str, Sprites | Meshes]] = {}
    REACH: ClassVar[float] = DEFAULT_REACH
    PREWARM: ClassVar[bool] = False

    __slots__ = ("_flight",)
    _score = Score()

    def __init__(self, context: Context | None = None) -> None:
        super().__init__(context)
        self._flight = Flight(self)

    @property
    def is_playing(self) -> bool:
        """Whether it has been started, and not stopped since."""
        return self._score.is_playing(self._clock.tick)

    def play(self, *, restart: bool = False) -> None:
        """Starts its emitters, unless they are playing already."""
        if restart or not self.is_playing:
            self._order(self._score.started(self._clock.tick))

    def pause(self) -> None:
        """Stops its emitters. The particles that they have made live on."""
        self._order(self._score.stopped(self._clock.tick))

    def burst(self, count: int = 0, emitter: str = "") -> None:
        """Has one emitter, or each, make some particles in the next tick: with 0, its `burst`."""
        if emitter:
            _named(self, "emitter", emitter, {n: e for n, e in self.EMITTERS.items() if not e.at})
        if count < 0:
            raise ValueError(f"a burst can't have {count} particles")
        self._order(self._score.with_burst(Burst(self._clock.tick, emitter, int(count))))

    def advance(self, seconds: float) -> None:
        """For a graph that runs alone: lets time pass, and steps its particles."""
        super().advance(seconds)
        self._flight.catch_up(self._cue())

    def living(self, emitter: str) -> Living:
        """For tests: a copy of an emitter's particles as they are now."""
        _named(self, "emitter", emitter, self.EMITTERS)
        order, pool = self._oldest_first(emitter), self._flight.pools[emitter]
        vectors = (pool.vectors(name)[order] for name in ("positions", "velocities"))
        return Living(*vectors, ages=pool.ages[order])

    def shown(self, node: str) -> Shown:
        """For tests: what a particles.sprites or particles.meshes node makes of them."""
        look = _named(self, "sprites or meshes", node, self.LOOKS)
        order = self._oldest_first(look.emitter)
        rows = self._flight.shown(look)[order]
        return Shown(rows[:, 3], rows[:, 4:8], rows[:, 11])

    # What a generated class fills in.

    def _lifetimes(self) -> dict[str, float]:
        """The longest that each emitter's particles live."""
        return {}

    # What a generated class calls.

    def _open(self, playing: bool) -> None:
        if playing and not self.context._is_dormant:
            self._score = Score().started(self._clock.tick - self.PREWARM * self._horizon())
        self._start()

    # What a game calls.

    @property
    def _scene_world(self) -> "SceneWorld | None":
        world: Any = self.context._agent.world
        return None if getattr(world, "_has_no_scene", True) else world

    def _enlist(self, is_listed: bool) -> None:
        if world := self._scene_world:
            graphs = world._systems["particles"].graphs
            if is_listed:
                graphs[self] = None
            else:
                graphs.pop(self, None)

    def _cue(self, outside: Outside | None = None) -> Cue:
        thing = self.context._agent.object
        is_placed = isinstance(thing, GameObject) and thing.exists
        frame = frame_of(thing) if is_placed else UNPLACED
        outside = outside or Outside(self._scene_world)
        return Cue(self._clock.tick, self._score, frame, outside, thing)

    def _horizon(self) -> int:
        """For how many ticks an order can be seen."""
        ends = {"": 0}
        for name, life in self._lifetimes().items():
            if not 0 <= life <= 2 * MAX_LIFE:
                raise ValueError(
                    f"{self.SOURCE}: node {name!r}: `life` is from 0 to {MAX_LIFE:g} s, not {life}"
                )
            ends[name] = ends[self.EMITTERS[name].parent] + self._clock.ticks(life) + 1
        return max(ends.values())

    @classmethod
    def _spaces(cls) -> set[bool]:
        return {each.is_local for each in cls.EMITTERS.values()}

    # The loop.

    def _oldest_first(self, emitter: str) -> NDArray[np.intp]:
        self._flight.catch_up(self._cue())
        pool = self._flight.pools[emitter]
        return np.lexsort((*pool.vectors("positions").T, -pool.ages))

    def _order(self, score: Score) -> None:
        change = functools.partial(
            setattr, self, "_score", score.since(self._clock.tick - self._horizon())
        )
        if self._busy:
            change()
        elif not self.finished:
            self._run(change)

    def _react(self, event: frozenset[str]) -> bool:
        fired = [name for name, each in self.EMITTERS.items() if not event.isdisjoint(each.on)]
        for name in fired:
            self.burst(emitter=name)
        return bool(fired) or not event.isdisjoint(self.PAYLOADS)

    def _wind_up(self) -> None:
        self.pause()
        world, thing = self._scene_world, self.context._agent.object
        if world and world.is_gone(thing.path) and world.shown()[thing.index]:
            world._systems["particles"].adopt(self, self._cue().frame)

    def _play_for(self, seconds: float) -> None:
        tick = self._clock.tick
        ended = Score().started(tick).stopped(tick + max(self._clock.ticks(seconds), 1))
        waiting = (Burst(tick, name) for name, each in self.EMITTERS.items() if each.on)
        self._score = replace(ended, bursts=tuple(waiting))

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        return [*super()._plan_load(data), *self._setting(_flight=Flight(self))]


def _named(graph: ParticleGraph, what: str, name: str, known: Mapping[str, Any]) -> Any:
    if name not in known:
        advice = f". Did you mean {meant!r}?" if (meant := nearest(name, known)) else ""
        raise LookupError(f"{graph.SOURCE} has no {what} {name!r}{advice}")
    return known[name]
