"""Gathers, in the game's process, the lines of the layers that are on. It only reads the game."""

import functools
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from ...runtime import Game, GameObject, Vec3
from ...runtime.protocols import Hit
from .layers import LAYERS, Outlines
from .projecting import Array, nearest, projected

Thing = TypeVar("Thing")
Found = Iterator[tuple[str, Array]]  # a sort of line, and segments in the world

MOST_PARTS = 150  # of bodies, of scenery and of point masses, each
MOST_GRAPHS = 30
MOST_WITH_ARROWS = 8
MOST_LINES = 6_000  # of a sort
MOST_RAYS = 2_000
RAY_SECONDS = 0.25  # for which one stays faintly, since most probes don't look in every tick
_FARTHEST = 1e5
_CROSS = 0.06 * np.stack([np.eye(3), -np.eye(3)], axis=1)  # marks a hit
_RIGID = {"Colliders", "Triggers", "Joints", "Contacts"}


class Outliner:
    """With no layer on, it does nothing."""

    def __init__(self) -> None:
        self.layers: set[str] = set()
        self._rays: deque[tuple[int, Vec3, Vec3, bool]] = deque(maxlen=MOST_RAYS)
        self._matrix: Array = np.eye(4)
        self._is_cut = False

    def watch_tick(self, game: Game) -> None:
        """Call it before each tick."""
        note = functools.partial(self._note_ray, game) if "Rays" in self.layers else None
        game.world._note_ray = note

    def outlines(self, game: Game, matrix: Array) -> Outlines:
        """For a picture of the last tick's end. `matrix` leads from the world to clip space."""
        self._matrix, self._is_cut = matrix, False
        sorts = {sort for layer in self.layers for sort in LAYERS[layer]}
        found: dict[str, list[Array]] = {}
        notes = []
        gatherers: Sequence[Callable[[Game], Found]]
        gatherers = self._of_bodies, self._of_masses, self._of_graphs, self._of_rays
        for gather in gatherers:
            try:
                for sort, segments in gather(game):
                    if sort in sorts and len(segments):
                        found.setdefault(sort, []).append(segments)
            except Exception as error:  # noqa: BLE001
                # A user's field may fail where no body goes. That is no reason to stop the game.
                notes.append(f"not all can be outlined: {str(error)[:100]}")
        lines = {}
        for sort, segments in found.items():
            lines[sort], is_cut = projected(np.concatenate(segments), matrix, MOST_LINES)
            self._is_cut |= is_cut
        notes += ["only the nearest are outlined"] * self._is_cut
        return Outlines(lines, notes[0] if notes else "")

    def _nearest(
        self,
        game: Game,
        things: Collection[Thing],
        most: int,
        object_of: Callable[[Thing], GameObject],
    ) -> list[Thing]:
        every = list(things)
        if len(every) <= most:
            return every
        self._is_cut = True
        places = game.world.matrices()[[object_of(each).index for each in every], :3, 3]
        return [every[index] for index in nearest(places, self._matrix, most)]

    def _of_bodies(self, game: Game) -> Found:
        world = game.world
        bodies: Any = world._systems.loaded.get("bodies")
        if bodies and self.layers & _RIGID:
            # Scenery has a share of its own, or a heap of crates would crowd out the floor.
            owners = bodies._assembly.bodies
            markers = {each.thing for each in owners.values() if each.motion != "character"}
            parts = bodies._things - markers
            moving = {each for each in parts if each.parent in owners}
            among = [
                part
                for group in (moving, parts - moving)
                for part in self._nearest(game, group, MOST_PARTS, lambda part: part)
            ]
            yield from bodies.outlines(among, contacts="Contacts" in self.layers).items()
        elif world.volumes and "Triggers" in self.layers:
            from ...runtime.physics.rigid.outlines import scene_outlines

            yield from scene_outlines(world, world._folder, ()).items()

    def _of_masses(self, game: Game) -> Found:
        masses: Any = game.world._systems.loaded.get("masses")
        if masses and "Colliders" in self.layers:
            owners = [group.owner for _, group in masses.table.objects]
            among = self._nearest(game, owners, MOST_PARTS, lambda owner: owner)
            yield from masses.outlines(set(among)).items()

    def _of_graphs(self, game: Game) -> Found:
        probes: Any = game.world._systems.loaded.get("probes")
        graphs = [each for each in probes._graphs.values() if not each.finished] if probes else []

        def nearest_of(some: list[Any], most: int) -> list[Any]:
            return self._nearest(game, some, most, lambda graph: graph.context.object)

        if graphs and self.layers & {"Fields", "Probes"}:
            yield from probes.outlines(nearest_of(graphs, MOST_GRAPHS)).items()
        fields: Any = game.world._systems.loaded.get("fields")
        pushing = [each for each in graphs if each._fields] if "Forces" in self.layers else []
        # To ask a graph that has yet to work its fields out would be a step of its memory.
        if pushing and all(each._fields.is_known for each in pushing):
            from .forces import force_arrows

            for graph in nearest_of(pushing, MOST_WITH_ARROWS):
                yield "forces", force_arrows(graph._fields, fields.gravity())

    def _note_ray(
        self, game: Game, origin: Vec3, direction: Vec3, reach: float, hit: Hit | None
    ) -> None:
        end = hit.point if hit else origin + direction * min(reach, _FARTHEST)
        self._rays.append((game.clock.tick, Vec3(origin), end, hit is not None))

    def _of_rays(self, game: Game) -> Found:
        now, span = game.clock.tick, RAY_SECONDS * game.clock.rate
        found: dict[str, list[tuple[float, ...]]] = {}
        for tick, start, end, is_hit in self._rays if "Rays" in self.layers else ():
            if 0 <= now - tick <= span:
                sort = "earlier " * (tick < now) + ("hits" if is_hit else "misses")
                found.setdefault(sort, []).append((*start, *end))
        for sort, each in found.items():
            yield sort, (segments := np.reshape(each, (-1, 2, 3)))
            if sort == "hits":
                yield sort, (segments[:, 1, None, None] + _CROSS).reshape(-1, 2, 3)
