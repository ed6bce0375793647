"""Particle graphs with no game, for editors: any moment of one, and a still of a scene's."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..blueprints import Attachment
from ..physics.frames import Frame, frame_of
from ..world import View, World
from ..world.transforms import Floats
from .flight import UNPLACED, Cue, Flight
from .graph import ParticleGraph
from .outside import Outside, Unplayed
from .score import Burst, Score
from .showing import Emission, with_emissions

_STILL_SHARE = 0.25  # of an effect that ends: how far through it a still is taken


class Rehearsal:
    """One instance. Its bursts that wait for events come at once, as with `particles.play`.

    Attributes:
        length: The seconds until its last particle has died, or until it is in full flow.
        is_endless: Whether it goes on after that.
    """

    def __init__(
        self,
        cls: type[ParticleGraph],
        inputs: Mapping[str, Any],
        *,
        bursts: Sequence[float] = (),
        outside: Outside | None = None,
        is_live: bool = False,
    ) -> None:
        graph = self._graph = cls(**inputs)
        self._outside, self._dt = outside or Outside(None), graph.context.dt
        self._outside.is_live = is_live
        waiting = [Burst(0, name) for name, each in cls.EMITTERS.items() if each.on]
        asked = sorted(Burst(round(each / self._dt)) for each in bursts)
        self._score: Score = replace(graph._score, bursts=(*waiting, *asked))
        self._frame = UNPLACED
        opening = Cue(0, self._score, UNPLACED, self._outside)
        ends = Flight(graph).emits_for(opening) if self._score.spans else 0.0
        self.is_endless = math.isinf(ends)
        self.length = max([0.0 if self.is_endless else ends, *bursts]) + graph._horizon() * self._dt

    def at(self, seconds: float, frame: Frame = UNPLACED, tint: Floats | None = None) -> Emission:
        """With its object in some place, to which it has moved since the last call."""
        tick = round(seconds / self._dt)
        if tick == self._graph._flight.tick and frame != self._frame:  # it has always been there
            self._graph._flight = Flight(self._graph)
        self._frame, cue = frame, Cue(tick, self._score, frame, self._outside)
        return Emission(self._graph, cue, 1.0, (Counter(), Counter()), tint)

    @property
    def is_awaiting(self) -> bool:
        """Whether the last picture lacked particles, for want of machine code."""
        return self._graph._flight.lacks_some

    def counts(self) -> dict[str, int]:
        """How many particles each emitter had when it was last drawn."""
        return {name: len(pool) for name, pool in self._graph._flight.pools.items()}


class Stills:
    """The particle graphs of a scene that no game plays, each at a telling moment.

    Those that differ only in where they stand are stepped as one.
    """

    def __init__(self, world: World, attachments: Iterable[Attachment]) -> None:
        self._world, self._outside = world, Unplayed(world)
        self._attachments = list(attachments)
        self._rehearsals: dict[tuple[object, ...], Rehearsal] = {}

    def added_to(self, view: View) -> View:
        """With their objects as they now stand."""
        world, emissions, shown = self._world, [], self._world.shown()
        former, self._rehearsals = self._rehearsals, {}
        for owner, _, cls, inputs, crowd in self._attachments:
            if crowd or not (shown[owner.index] and issubclass(cls, ParticleGraph)):
                continue
            position, rotation, scale = frame_of(owner)
            key = cls, repr(inputs), rotation.to_tuple(), scale.to_tuple()
            each = self._rehearsals.get(key) or former.get(key)
            each = self._rehearsals[key] = each or Rehearsal(cls, inputs, outside=self._outside)
            seconds = each.length * (1 if each.is_endless else _STILL_SHARE)
            frame, tint = (
                Frame(UNPLACED.position, rotation, scale),
                world._tints[owner.index].copy(),
            )
            emissions.append(each.at(seconds, frame, tint).moved_to(position))
        return with_emissions(view, world, emissions)
