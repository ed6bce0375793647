"""The world of a game, in which objects come from scenes, have graphs, and can end."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal
from weakref import WeakKeyDictionary

import numpy as np

from .blueprints import Attachment, Blueprint, Scene, prefabs_of
from .cameras import CameraAbilities
from .clock import Clock
from .context import Context
from .errors import RunawayError, WireworkError
from .events import Event
from .file_names import meant_among
from .jobs import Jobs
from .maths import Quat, Vec3, distance
from .physics.abilities import PhysicsAbilities
from .physics.rigid.imported import ImportedColliders
from .scene_crowds import Member, SceneCrowd
from .scene_crowds.members import tagged_agents
from .scene_variables import KeptBoard
from .schedule import Rank, Schedule
from .systems import Systems
from .world import GameObject
from .world.indexing import Mask
from .world.searching import Rows, nearest_of, within

# Each spawn from a starting graph is a call within the one before, and Python limits those.
MAX_NESTED_SPAWNS = 16


class SceneWorld(CameraAbilities, PhysicsAbilities):
    """A destroyed object is gone at once for searches and events, and leaves in `_bury`."""

    input: object = None  # the game's, for the `input` nodes

    def __init__(
        self,
        scene: Scene,
        folder: Path,
        clock: Clock,
        schedule: Schedule,
        context_of: Callable[[GameObject, str], Context],
        post: Callable[[Event], None],
        like: "SceneWorld | None" = None,
    ) -> None:
        super().__init__()
        self._scene: Blueprint = like._scene if like else Blueprint(scene)
        self._prefabs: dict[str, Blueprint] = like._prefabs if like else prefabs_of(scene)
        if not like:
            imported = ImportedColliders(folder)
            for blueprint in self._scene, *self._prefabs.values():
                blueprint.add_colliders(imported)
        for blueprint in self._scene, *self._prefabs.values():
            self._material_graphs |= blueprint.world._material_graphs
            self._model_overrides |= blueprint.world._model_overrides
        self._schedule, self._context_of, self._post = schedule, context_of, post
        self._folder, self._clock = folder, clock
        self._jobs, self._systems = Jobs(), Systems(self)
        # Weak, since a snapshot that is refused may have made boards for objects that never come.
        self._boards: WeakKeyDictionary[GameObject, KeptBoard] = WeakKeyDictionary()
        self._squads: dict[str, KeptBoard] = {}
        self._spawned: dict[str, str] = {}  # the prefab of each, oldest first
        self._inputs: dict[str, dict[str, Any]] = {}  # as plain data, of those that were given any
        self._counts: dict[str, int] = {}  # how many have been spawned, by name
        self._serial = 0
        # By the parent's path, so that the names go when it does. The counts tell of spawned ones.
        self._destroyed: dict[str, set[str]] = {}
        self._doomed: list[GameObject] = []
        self._starting: list[str] = []
        self._asker: Literal["graph", "onlooker"] | None = None  # where it can't be told otherwise

    @contextlib.contextmanager
    def _asked_by(self, asker: Literal["graph", "onlooker"]) -> Iterator[None]:
        before, self._asker = self._asker, asker
        try:
            yield
        finally:
            self._asker = before

    def _looked_at(self) -> contextlib.AbstractContextManager[None]:
        """For a debugger, which may ask its questions while a graph stands still in mid-step."""
        return self._asked_by("onlooker") if self._is_at_work() else contextlib.nullcontext()

    @property
    def _game_clock(self) -> Clock:
        """The one that no pause stops, unlike `_clock`."""
        return self._clock

    @property
    def _has_no_scene(self) -> bool:
        return False

    def _is_at_work(self) -> bool:
        """Whether a question comes from the game itself, and so may change its state."""
        if self._asker:
            return self._asker == "graph"
        schedule = self._schedule
        is_ticking = schedule.is_running or self._systems.is_stepping
        return is_ticking or any(graph._busy for graph in schedule.graphs.values())

    def find(self, path: str) -> GameObject | None:
        """The object at a path, or an agent such as `herd/brain#7`, if there is one."""
        if (thing := self._by_path.get(path)) is None:
            return member if (member := self._member(path)) and member.exists else None
        return thing

    def _present(self, rows: Rows) -> Mask:
        if not self._doomed:
            return super()._present(rows)
        doomed = (each.index for top in self._doomed if top.exists for each in top.family())
        return ~np.isin(rows, np.fromiter(doomed, np.intp))

    def _member(self, path: str) -> GameObject | None:
        if (masses := self._masses()) and (ball := masses.ball(path)):
            return ball
        crowd = self._schedule.crowds.get(path.rpartition("#")[0])
        return (
            None if not crowd or (index := crowd.index_at(path)) is None else Member(crowd, index)
        )

    def nearest(self, thing: GameObject, tag: str, radius: float) -> GameObject | None:
        """The closest other object or agent that has a tag and is within a radius, if any."""
        found = super().nearest(thing, tag, radius)
        if not self._schedule.crowds:
            return found
        here, rivals = self.position(thing), [found] if found else []
        for crowd, indices, points in tagged_agents(self._living_crowds(), tag, thing.path):
            rivals += [
                Member(crowd, n) for n in indices[nearest_of(points, here, radius)][:1].tolist()
            ]
        return min(
            rivals, key=lambda each: (distance(self.position(each), here), each.path), default=None
        )

    def inside(self, trigger: GameObject) -> list[GameObject]:
        """The objects and agents whose origins are in a trigger's volume, and that have its tag."""
        held = super().inside(trigger)
        volume = self.volumes[trigger.index]
        for crowd, indices, points in tagged_agents(self._living_crowds(), volume.tag, ""):
            held += [
                Member(crowd, n) for n in indices[within(points, volume, trigger.matrix())].tolist()
            ]
        return held

    def _living_crowds(self) -> list[SceneCrowd]:
        return [
            each for each in self._schedule.crowds.values() if not self.is_gone(each.owner.path)
        ]

    def begin_tick(self) -> None:
        """Makes the present poses the ones that pictures interpolate from."""
        super().begin_tick()
        for crowd in self._schedule.crowds.values():
            crowd.hold_still()

    def spawn(
        self,
        prefab: str,
        position: Vec3,
        rotation: Quat,
        parent: GameObject | None,
        /,
        **inputs: Any,
    ) -> GameObject | None:
        """A copy of a prefab, with its graphs started. None if the parent is gone."""
        prefab = meant_among(prefab, self._prefabs) or prefab
        if (blueprint := self._prefabs.get(prefab)) is None:
            raise WireworkError(f"{prefab!r} is no prefab here: no graph of the game spawns it")
        if len(self._starting) >= MAX_NESTED_SPAWNS:
            raise RunawayError(
                f"{', '.join(map(repr, dict.fromkeys(self._starting)))}: each spawns another as it "
                f"starts, over {MAX_NESTED_SPAWNS} deep. Put a wait or a condition before the spawn"
            )
        if parent and self.is_gone(parent.path):
            return None
        if inputs:
            from .plain_data import to_plain

            # It is then built from the same values whether or not a restore came between.
            blueprint = blueprint.given(inputs := to_plain(inputs, f"the inputs of {prefab}"))
        original = blueprint.world.objects[0]
        count = self._counts[original.name] = self._counts.get(original.name, 0) + 1
        # No node's name has a dot, so this one is free.
        copies = self._bring_in(blueprint, f"{original.name}.{count}", parent)
        thing = copies[original]
        self._spawned[thing.path] = prefab
        if inputs:
            self._inputs[thing.path] = inputs
        thing.position = position + rotation * thing.position
        thing.rotation = rotation * thing.rotation
        self._before[thing.index] = self.poses[thing.index]  # or it would streak in from the origin
        self._post(Event("object.spawned", payload={"object": thing.path}))
        self._serial += 1
        self._starting.append(prefab)
        try:
            self._start_graphs(blueprint, copies)
        finally:
            self._starting.pop()
        return thing

    def destroy(self, thing: GameObject) -> None:
        """Ends an object and its descendants, once the graph that is running has had its step."""
        if isinstance(thing, Member):
            thing.crowd.agents.stop([thing.number])
        elif thing._row is None and (masses := self._masses()):  # one of a swarm, or gone already
            masses.destroy(thing)
        elif thing.exists and not self.is_gone(thing.path):
            above, _, name = thing.path.rpartition("/")
            self._destroyed.setdefault(above, set()).add(name)
            self._doomed.append(thing)
            for each in thing.family():
                self._tagged.discard(each.index, each.tags)

    def is_gone(self, path: str) -> bool:
        """Whether the object at a path, or one of its ancestors, has been destroyed."""
        above = ""
        for name in path.split("/"):
            if name in self._destroyed.get(above, ()):
                return True
            above = f"{above}/{name}" if above else name
            if above not in self._by_path:
                if member := self._member(above):
                    return not member.exists
                if "#" in name:  # one of a swarm, which may have gone as a whole
                    return self.is_gone(above.rpartition("#")[0])
                stem, _, number = name.rpartition(".")
                return number.isdecimal() and 0 < int(number) <= self._counts.get(stem, 0)
        return False

    def variables(self, thing: GameObject) -> KeptBoard:
        """The `agent` variables of an object's graphs."""
        return self._boards.get(thing) or self._boards.setdefault(thing, KeptBoard())

    def squad(self, name: str) -> KeptBoard:
        """The variables of a squad. The objects that have none form the one with no name."""
        return self._squads.get(name) or self._squads.setdefault(name, KeptBoard())

    def _inside_no_volume(self, thing: GameObject) -> list[GameObject]:
        raise LookupError(f"{thing.path!r} has no volume. Make it a scene.trigger")

    def _copy(self, original: GameObject, thing: GameObject) -> None:
        super()._copy(original, thing)
        if thing.part:
            self._systems[thing.part.SYSTEM].enter(thing)

    def _remove(self, thing: GameObject) -> None:
        family = thing.family()
        if "sounds" in self._systems.loaded:  # any object may have some
            self._systems["sounds"].lose(family)
        for each in reversed(family):
            if each.part:
                self._systems[each.part.SYSTEM].leave(each)
        super()._remove(thing)

    def _remodelled(self, thing: GameObject) -> None:
        if "animation" in self._systems.loaded:
            self._systems["animation"].remodel(thing)

    def _bring_in(
        self, blueprint: Blueprint, name: str = "", parent: GameObject | None = None
    ) -> dict[GameObject, GameObject]:
        copies = blueprint.handles(self, name, parent)
        for original, copy in copies.items():
            self._copy(original, copy)
        return copies

    def _start_graphs(self, blueprint: Blueprint, copies: dict[GameObject, GameObject]) -> None:
        serial = self._serial
        with self._asked_by("graph"):
            for index, attachment in enumerate(blueprint.attachments):
                owner = copies[attachment.owner]
                path = f"{owner.path}/{attachment.name}"
                self._start(path, attachment._replace(owner=owner), (serial, index))

    def _context_for(self, attachment: Attachment, path: str) -> Context:
        context = self._context_of(attachment.owner, path)
        if attachment.graph.WHILE_PAUSED and attachment.crowd is None:
            context._clock = self._game_clock
        return context

    def _start(self, path: str, attachment: Attachment, rank: Rank) -> None:
        _, _, graph, inputs, plan = attachment
        context = self._context_for(attachment, path)
        if plan is None:
            self._schedule.add(path, graph(context, **inputs), rank)
            return
        crowd = SceneCrowd(plan, graph, context, inputs)
        crowd.place(self)
        self._schedule.add(path, crowd, rank)  # first, since its agents may send to each other
        crowd.start()

    def _bury(self) -> None:
        """Stops the graphs of what was destroyed, while they can still use it, and removes it."""
        while self._doomed:
            if not (thing := self._doomed.pop(0)).exists:
                continue
            family = thing.family()
            try:
                with self._asked_by("graph"):
                    for actor in self._schedule.drop(each.path for each in family):
                        actor.stop()
            finally:
                self._forget(thing, family)

    def _forget(self, thing: GameObject, family: list[GameObject]) -> None:
        if thing.path in self._spawned:
            above = thing.path.rpartition("/")[0]
            self._destroyed[above].remove(thing.name)
        for each in family:
            self._destroyed.pop(each.path, None)
            self._inputs.pop(each.path, None)
            if self._spawned.pop(each.path, None) or each is thing:
                self._post(Event("object.destroyed", payload={"object": each.path}))
        self._remove(thing)
