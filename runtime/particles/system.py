"""A world's particle graphs: those on objects, and strays, which play out where they were left."""

import functools
import importlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..context import Context
from ..errors import SnapshotError, WireworkError
from ..file_names import meant_among
from ..graph import Change, Graph
from ..maths import Quat, Vec3
from ..physics.frames import Frame
from ..systems import System
from ..world import View
from .flight import Cue
from .graph import ParticleGraph
from .outside import Outside
from .showing import Emission, with_emissions

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

MAX_STRAYS = 1000  # then the oldest goes


@dataclass(frozen=True)
class Stray:
    """One that was played at a point, or whose object has been destroyed."""

    source: str
    seed: int
    position: Vec3
    rotation: Quat
    scale: Vec3
    ends: int  # the tick by which its last particle has died
    state: dict[str, Any]  # its inputs and its score


class Particles(System):
    """A tick costs nothing but forgetting strays. Particles are stepped for pictures."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self.graphs: dict[ParticleGraph, None] = {}
        self.strays: dict[str, Stray] = {}  # by name, which gives their random numbers
        self._players: dict[str, ParticleGraph | None] = {}  # of the strays
        self._company = Counter[str]()  # how many of each graph the last picture stepped

    def play(
        self, context: Context, source: str, frame: Frame, seconds: float, /, **inputs: Any
    ) -> None:
        """Plays a graph once."""
        source = meant_among(source, self._classes) or source
        if source not in self._classes:
            raise WireworkError(f"{source!r} is no particle graph that this game names")
        tick = self.world._clock.tick
        names = (f"{source} {tick}.{number}" for number in range(MAX_STRAYS + 1))
        name = next(each for each in names if each not in self.strays)
        graph = self._classes[source](self._context(name, context._agent.seed), **inputs)
        graph._play_for(seconds)
        self.adopt(graph, frame)

    def adopt(self, graph: ParticleGraph, frame: Frame) -> None:
        """Keeps a graph whose score has an end, until its particles have died."""
        agent, ends = graph.context._agent, graph._score.last + graph._horizon()
        if ends > self.world._clock.tick:
            state = Graph._save(graph)
            self.strays[agent.name] = Stray(graph.SOURCE, agent.seed, *frame, ends, state)
            self._players[agent.name] = graph
        if len(self.strays) > MAX_STRAYS:
            self._forget(min(self.strays, key=lambda name: (self.strays[name].ends, name)))

    def step(self) -> None:
        tick = self.world._clock.tick
        for name in [name for name, each in self.strays.items() if each.ends <= tick]:
            self._forget(name)

    def add_to(self, view: View, share: float) -> View:
        world, outside, tally = self.world, Outside(self.world), Counter[str]()
        shown, placed = world.shown(), functools.cache(lambda: world.matrices(share))
        company = self._company, tally
        found = []
        for graph in sorted(self.graphs, key=lambda each: each.context._agent.name):
            if shown[row := graph.context.object.index]:
                cue, tint = graph._cue(outside), world._tints[row].copy()
                matrix = placed()[row].copy() if share < 1 and True in graph._spaces() else None
                found.append(Emission(graph, cue, share, company, tint, matrix))
        for name, each in sorted(self.strays.items()):
            if graph := self._player(name):
                frame = Frame(each.position, each.rotation, each.scale)
                cue = Cue(world._clock.tick, graph._score, frame, outside)
                found.append(Emission(graph, cue, share, company))
        self._company = tally
        return with_emissions(view, world, [each for each in found if not each.is_idle])

    def snapshot(self) -> dict[str, Any]:
        from ..plain_data import to_plain

        return to_plain(dict(sorted(self.strays.items())), "the particles") if self.strays else {}

    def plan_restore(self, saved: Mapping[str, Any]) -> Change:
        from ..plain_data import from_plain

        strays: dict[str, Stray] = from_plain(saved, dict[str, Stray], "the particles")

        def restore() -> None:
            self.strays, self._players = strays, {}
            vars(self).pop("_classes", None)

        return restore

    @functools.cached_property
    def _classes(self) -> dict[str, type[ParticleGraph]]:
        found = {}
        for blueprint in self.world._scene, *self.world._prefabs.values():
            package = blueprint._scene.__module__.rpartition(".")[0]
            for source, name in getattr(blueprint._scene, "PARTICLES", {}).items():
                members = vars(importlib.import_module(f".{name}", package)).values()
                found[source] = next(e for e in members if getattr(e, "SOURCE", "") == source)
        return found

    def _context(self, name: str, seed: int) -> Context:
        return Context(seed=seed, clock=self.world._clock, name=name)

    def _player(self, name: str) -> ParticleGraph | None:
        """None if its graph has gone since it was saved, or no longer fits."""
        if name not in self._players:
            stray, self._players[name] = self.strays[name], None
            if cls := self._classes.get(stray.source):
                graph = cls._dormant(self._context(name, stray.seed))
                try:
                    for change in Graph._plan_load(graph, stray.state):
                        change()
                except SnapshotError:
                    return None
                self._players[name] = graph
        return self._players[name]

    def _forget(self, name: str) -> None:
        del self.strays[name]
        self._players.pop(name, None)
