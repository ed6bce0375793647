"""Saves which objects and graphs a game has, and brings exactly those back.

Objects and graphs that are in both the game and the snapshot stay the same Python objects. The
others are copied from their blueprints again, and their graphs run nothing as they come back.
"""

import contextlib
import functools
import posixpath
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .actor import Actor
from .blueprints import Attachment, Blueprint
from .errors import SnapshotError
from .graph import Change
from .jobs import SavedJobs
from .scene_crowds import SceneCrowd
from .scene_variables import declared_by, undone_on_error
from .scene_world import SceneWorld
from .schedule import Rank, Runner
from .world import GameObject


@dataclass
class Spawned:
    """One living copy of a prefab."""

    path: str
    prefab: str


@dataclass
class Census:
    """How a game's objects differ from its scene's."""

    spawned: list[Spawned] = field(default_factory=list)  # oldest first
    destroyed: list[str] = field(default_factory=list)  # of those that a scene or prefab placed
    counts: dict[str, int] = field(default_factory=dict)
    inputs: dict[str, dict[str, Any]] = field(default_factory=dict)  # of the spawned that have any


def census_of(world: SceneWorld) -> Census:
    """It owes nothing to the order of the world's rows."""
    destroyed = (
        f"{above}/{name}" if above else name
        for above, names in world._destroyed.items()
        for name in names
    )
    spawned = [Spawned(*each) for each in world._spawned.items()]
    return Census(spawned, sorted(destroyed), dict(world._counts), dict(world._inputs))


@dataclass
class Boards:
    """The shared variables, by object and by squad."""

    agents: dict[str, dict[str, Any]] = field(default_factory=dict)
    squads: dict[str, dict[str, Any]] = field(default_factory=dict)


def boards_of(world: SceneWorld) -> Boards:
    """Those that hold anything."""
    agents = {thing.path: board for thing, board in world._boards.items() if thing.exists}
    return Boards(
        *(
            {name: saved for name in sorted(boards) if (saved := boards[name]._save(repr(name)))}
            for boards in (agents, world._squads)
        )
    )


class Revival:
    """Checks a snapshot's objects and graphs, and changes nothing until `apply`."""

    def __init__(
        self,
        world: SceneWorld,
        census: Census,
        objects: Mapping[str, Any],
        graphs: Mapping[str, Mapping[str, Any]],
        boards: Boards,
        restart_unsaved: bool = False,
    ) -> None:
        self._world, self._census, self._restarts = world, census, restart_unsaved
        self._destroyed = set(census.destroyed)
        self._things: dict[str, GameObject] = {}  # all that will come from a blueprint
        self._originals: dict[GameObject, GameObject] = {}  # of those that must be copied in
        self._actors: dict[str, tuple[Runner, Rank]] = {}
        self._unsaved: list[tuple[str, Attachment, Rank]] = []  # added to the scene since
        attached = list(self._plan_copy(world._scene, 0))
        self._spawned = {each.path: each.prefab for each in census.spawned}
        for serial, (path, prefab) in enumerate(self._spawned.items(), 1):
            if prefab not in world._prefabs:
                raise SnapshotError(f"{path!r} was spawned from {prefab!r}, which no graph names")
            blueprint = world._prefabs[prefab].given(census.inputs.get(path, {}))
            attached += self._plan_copy(blueprint, serial, path, prefab)
        self._leaving = [thing for thing in world.objects if self._must_leave(thing)]
        leaving = {each for thing in self._leaving for each in thing.family()}
        paths = {*self._things, *(thing.path for thing in world.objects if thing not in leaving)}
        self._changes: list[Change] = [world._plan_restore(objects, paths)]
        if missing := sorted(graphs.keys() - {name for name, _, _ in attached}):
            raise SnapshotError(f"the scene lacks the saved graphs {missing}")
        with undone_on_error(world._squads):
            for name, attachment, rank in attached:
                self._plan_graph(name, attachment, rank, graphs.get(name))
            self._plan_boards(boards)

    def apply(self) -> None:
        """Makes the changes. It sends no event, and runs no action of a saved graph."""
        world, census = self._world, self._census
        world._schedule.clear()
        for thing in self._leaving:
            if thing.exists:
                world._remove(thing)
        for thing, original in self._originals.items():
            world._copy(original, thing)
        if self._originals:
            world._reorder(self._things)
        world._spawned, world._counts = self._spawned, dict(census.counts)
        world._inputs = {
            path: each for path, each in census.inputs.items() if path in self._spawned
        }
        world._serial, world._doomed, world._destroyed = len(self._spawned), [], {}
        for path in census.destroyed:
            above, _, name = path.rpartition("/")
            world._destroyed.setdefault(above, set()).add(name)
        for change in self._changes:
            change()
        for name, (actor, rank) in self._actors.items():
            world._schedule.add(name, actor, rank)

    def start_unsaved(self) -> None:
        """Starts the graphs that have been added to the scene since."""
        for name, attachment, rank in self._unsaved:
            self._world._start(name, attachment, rank)

    def newcomers(self) -> Collection[GameObject]:
        """The objects that it will bring in."""
        return self._originals.keys()

    def graphs(self) -> list[Actor]:
        """Those that the game will have, less its crowds."""
        return [each for each, _ in self._actors.values() if not isinstance(each, SceneCrowd)]

    def _plan_copy(
        self, blueprint: Blueprint, serial: int, path: str = "", prefab: str | None = None
    ) -> Iterator[tuple[str, Attachment, Rank]]:
        world = self._world
        above, _, name = path.rpartition("/")
        parent = (self._things.get(above) or world.find(above)) if above else None
        if (above and parent is None) or (prefab and "." not in name):
            raise SnapshotError(f"the scene has no place for the saved object {path!r}")
        # Another run of the game may have given this path to something else.
        is_same = world._spawned.get(path) == prefab and (parent is None or parent.exists)
        is_same &= world._inputs.get(path) == self._census.inputs.get(path)
        copies = blueprint.handles(world, name, parent, world.find if is_same else lambda _: None)
        gone: set[GameObject] = set()
        for original, thing in copies.items():
            if thing.path in self._destroyed or thing.parent in gone:
                gone.add(thing)
            else:
                self._things[thing.path] = thing
                if not thing.exists:
                    self._originals[thing] = original
        for index, attachment in enumerate(blueprint.attachments):
            if (owner := copies[attachment.owner]) not in gone:
                own = attachment._replace(owner=owner)
                yield f"{owner.path}/{own.name}", own, (serial, index)

    def _must_leave(self, thing: GameObject) -> bool:
        if thing.path in self._world._spawned or thing.path in self._things:
            return self._things.get(thing.path) is not thing
        return thing.path in self._destroyed

    def _plan_graph(
        self, name: str, attachment: Attachment, rank: Rank, state: Mapping[str, Any] | None
    ) -> None:
        owner, _, graph, inputs, plan = attachment
        schedule = self._world._schedule
        actor = (schedule.crowds if plan else schedule.graphs).get(name) if owner.exists else None
        if state is not None and ("size" in state) != bool(plan):
            raise SnapshotError(f"{name!r} is a crowd in only one of the scene and the snapshot")
        if state is None and (actor is None or self._restarts):
            self._unsaved.append((name, attachment, rank))
            return
        if actor is None:
            context = self._world._context_for(attachment, name)
            actor = SceneCrowd(plan, graph, context, inputs) if plan else graph._dormant(context)
        if state is not None:
            self._changes += actor._plan_restore(state)
        self._actors[name] = actor, rank

    def _plan_boards(self, saved: Boards) -> None:
        world = self._world
        used = functools.cache(lambda: declared_by(self.graphs()))
        loads = [
            (world.variables(self._things[path]), values, repr(path))
            for path, values in saved.agents.items()
            if path in self._things
        ]
        loads += [
            (world.squad(name), saved.squads.get(name, {}), f"squad {name!r}")
            for name in sorted({*world._squads, *saved.squads})
        ]
        self._changes += [
            board._plan_load(values, where, lambda name, board=board: (board, name) in used())
            for board, values, where in loads
        ]


def _still_fitting(prefab: Blueprint, inputs: Mapping[str, Any]) -> dict[str, Any]:
    fitting = {}
    for name, value in inputs.items():
        with contextlib.suppress(SnapshotError):
            prefab.given({name: value})
            fitting[name] = value
    return fitting


def inherit(world: SceneWorld, census: Census, jobs: SavedJobs) -> list[str]:
    """Gives a world that has just started the spawns, losses and jobs of another build's.

    The graphs that this adds start afresh. Returns notes on what has no place now.
    """
    census = replace(census, spawned=list(census.spawned), inputs=dict(census.inputs))
    lost = []
    placed = {thing.path for thing in world._scene.world.objects}
    for each in list(census.spawned):
        above, _, name = each.path.rpartition("/")
        if each.prefab in world._prefabs and (not above or above in placed):
            prefab = world._prefabs[each.prefab]
            given = census.inputs.pop(each.path, {})
            if inputs := _still_fitting(prefab, given):
                census.inputs[each.path] = inputs
            lost += [
                f"{each.path} ({each.prefab}): the input {key!r} that it was spawned with is gone, "
                "or has another type."
                for key in given
                if key not in inputs
            ]
            copies = prefab.given(inputs).handles(world, name)
            placed |= {posixpath.join(above, thing.path) for thing in copies.values()}
        else:
            census.spawned.remove(each)
            lost.append(f"{each.path} is gone: its prefab or its parent is no longer in the game.")
    for _ in range(2):  # the second time removes what the new graphs spawned as they started
        if census_of(world) != census or world._serial != len(census.spawned):
            revival = Revival(world, census, {}, {}, Boards())
            revival.apply()
            revival.start_unsaved()
    world._jobs.load(jobs)
    return lost
