"""The last phase of a tick, in which physics graphs sample their probes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..systems import System
from .graph_nodes import Segment
from .probes_outlines import region_outline

if TYPE_CHECKING:
    from ..scene_world import SceneWorld
    from .graph import Physics


class Probes(System):
    """The physics graphs that are running. They hold all the state."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self._graphs: dict[str, Physics] = {}
        self._in_order: list[Physics] | None = None

    def add(self, graph: "Physics") -> None:
        """Has a graph sample, from this tick on."""
        self._graphs[graph.context._agent.name], self._in_order = graph, None

    def remove(self, graph: "Physics") -> None:
        """Undoes `add`."""
        del self._graphs[graph.context._agent.name]
        self._in_order = None

    def step(self) -> None:
        """Graphs go in the order of their paths, so their events do too, also after a restore."""
        if self._in_order is None:
            self._in_order = [self._graphs[name] for name in sorted(self._graphs)]
        tick = self.world._clock.tick
        for graph in self._in_order:
            if tick >= graph._soonest:
                graph._after_physics()

    def outlines(self, among: Iterable["Physics"] | None = None) -> dict[str, NDArray[np.float32]]:
        """The volumes of the `fields` that are on, and where `probes` look, as (n, 2, 3) lines."""
        lines: dict[str, list[Segment]] = {"fields": [], "probes": []}
        graphs = self._graphs.values() if among is None else among
        for graph in (each for each in graphs if not each.finished):
            for region in graph._fields.regions() if graph._fields else ():
                lines["fields"] += region_outline(region, *self.world.frame(graph.context.object))
            for probe in graph._probes:
                lines["probes"] += probe._outline() if probe._outline else []
        return {
            category: np.array([(*a, *b) for a, b in each], np.float32).reshape(-1, 2, 3)
            for category, each in lines.items()
        }
