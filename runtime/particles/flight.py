"""The particles that one instance of a graph has in the air. They are never saved.

A particle's numbers come from the tick of its birth, and no particle acts on an unrelated one. So
stepping from one lifetime ago, with none, gives the same ones as stepping from the start.
"""

import itertools
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..context import _stream
from ..maths import Quat, Vec3
from ..physics.frames import Frame
from ..source_maps import name_nodes
from .batch import Pace
from .compiling import NotCompiledError, is_busy
from .kernels import SHOWN, Step
from .outside import Outside
from .pool import Pool
from .score import Burst, Score
from .tables import Meshes, Sprites

if TYPE_CHECKING:
    from .graph import ParticleGraph

UNPLACED = Frame(Vec3(), Quat(), Vec3(1))
_SAMPLED_S = 0.1, 0.7, 2.3, 11.3  # for a rate that changes with time
_AXES = Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)


class Cue(NamedTuple):
    """All that the game says of one instance at one tick."""

    tick: int
    score: Score
    frame: Frame
    outside: Outside
    thing: Any = None  # its object, if it has one


def scale_of(frame: Frame) -> float:
    """Particles take only the largest of an object's scales."""
    return max(*abs(frame.scale), 1e-6)


class Flight:
    """Its other attributes are those of the tick that it is stepping, or has stepped last.

    Attributes:
        steps: How many ticks it has stepped in all.
        is_awaiting: Whether it has given up its particles until a kernel has been compiled.
        lacks_some: Whether that, or a look's kernel, has kept particles out of the last picture.
        played: How many ticks the graph has emitted for since it was started, or 0.
    """

    def __init__(self, graph: "ParticleGraph") -> None:
        self.graph, self.source, self.dt = graph, graph.SOURCE, graph.context.dt
        self.pools: dict[str, Pool] = {}
        self.tick = self.steps = self.played = 0
        self.time = self._elapsed = 0.0
        self.bursts: list[Burst] = []
        self.frame, self.velocity, self.outside = UNPLACED, Vec3(), Outside(None)
        self.pace, self.is_awaiting, self.lacks_some = Pace(), False, False
        self.farthest = 0.0  # of those that were last shown, from the object

    def catch_up(self, cue: Cue, company: int = 1, *, is_live: bool = False) -> None:
        """Steps to a cue's tick, from no further back than matters."""
        self.pace.company, self.pace.is_live = company, is_live
        self.is_awaiting &= is_live and is_busy()
        self.lacks_some |= self.is_awaiting
        if self.is_awaiting or (self.pools and cue.tick == self.tick):
            return
        earliest = cue.tick - self.graph._horizon()
        score, self.outside = cue.score.since(earliest), cue.outside
        if not (self.pools and earliest <= self.tick < cue.tick):
            self._begin(max(earliest, min(score.first, cue.tick)), cue)
        start, before = self.tick, self.frame
        self.velocity = (cue.frame.position - before.position) / (cue.tick - start or 1) / self.dt
        try:
            while self.tick < cue.tick:
                self.pace.ticks = cue.tick - self.tick
                self.tick += 1
                self.frame = _between(before, cue.frame, (self.tick - start) / (cue.tick - start))
                self._step(score)
        except NotCompiledError:
            self.pools, self.is_awaiting, self.lacks_some = {}, True, True
        except Exception as error:
            self.pools = {}
            name_nodes(error)
            raise

    def shown(self, look: Sprites | Meshes) -> NDArray[np.float32]:
        """A row for each particle, as `put_shown` writes it, in the particles' own space."""
        if self.is_awaiting:
            return np.zeros((0, SHOWN), np.float32)
        pool = self.pools[look.emitter]
        if len(shown := pool.blank()):
            try:
                look.show(self.graph, pool, self.step_in(pool.emitter.is_local), shown)
            except NotCompiledError:
                shown, self.lacks_some = shown[:0], True
            except Exception as error:
                name_nodes(error)
                raise
        return shown.reshape(-1, SHOWN)

    def emits_for(self, cue: Cue) -> float:
        """The seconds from the start until the emitters have no more to give. It must be new."""
        self._begin(cue.tick, cue)
        longest = 0.0
        for seconds, pool in itertools.product(_SAMPLED_S, self.pools.values()):
            self.time = self._elapsed = seconds  # it has nothing to move, and no order to emit
            pool.emitter.step(self.graph, pool, self.step_in(pool.emitter.is_local))
            longest = max(longest, pool.emits_for)
        return longest

    def step_in(self, is_local: bool) -> Step:
        """The present tick, for particles in the object's space or in the world's."""
        (origin, rotation, _), scale = self.frame, scale_of(self.frame)
        gravity = glm.conjugate(rotation) * self.outside.gravity / scale
        times = self.dt, self.time, self._elapsed, gravity
        if is_local or (scale == 1 and rotation == UNPLACED.rotation):
            return Step(*times, UNPLACED.position if is_local else origin, *_AXES, 1.0, False)
        x, y, z = (rotation * axis * scale for axis in _AXES)
        return Step(*times, origin, x, y, z, scale**-2, True)

    def _begin(self, tick: int, cue: Cue) -> None:
        """The object is taken to have come in a straight line, as it moved in the last tick."""
        agent, emitters = self.graph.context._agent, self.graph.EMITTERS.items()
        self.pools = {n: Pool(self, n, e, _stream(agent.seed, agent.name, n)) for n, e in emitters}
        for _, each in emitters:
            if each.at:
                self.pools[each.parent].moments.add(each.at)
        way = cue.outside.last_move(cue.thing) * (cue.tick - tick) if tick < cue.tick else Vec3()
        self.tick, self.frame = tick, cue.frame._replace(position=cue.frame.position - way)
        self.time, self.farthest = tick * self.dt, 0.0

    def _step(self, score: Score) -> None:
        tick, span = self.tick, score.span_at(self.tick)
        self.played = tick - span.start if span and tick <= span.end else 0
        self.bursts = [each for each in score.bursts if each.tick == tick - 1]
        self.time, self._elapsed = tick * self.dt, (tick - span.start) * self.dt if span else 0.0
        if self.played or self.bursts or any(self.pools.values()):
            self.steps += 1
            steps = {each: self.step_in(each) for each in self.graph._spaces()}
            for pool in self.pools.values():
                pool.emitter.step(self.graph, pool, steps[pool.emitter.is_local])


def _between(first: Frame, last: Frame, share: float) -> Frame:
    if share == 1 or first == last:
        return last
    position = first.position + (last.position - first.position) * share
    if first.rotation == last.rotation:
        return last._replace(position=position)
    return Frame(position, glm.slerp(first.rotation, last.rotation, share), last.scale)
