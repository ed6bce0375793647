"""A running game: one world, the graphs attached to its objects, and the tick that orders them."""

import posixpath
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import payloads
from .actor import Actor
from .blueprints import Scene
from .clock import Clock
from .context import Context
from .errors import SnapshotError
from .events import EVERYONE, Event
from .graph import SNAPSHOT_FORMAT, check_format
from .input.hands import Input
from .jobs import SavedJobs
from .maths import Vec3, from_euler
from .scene_crowds import with_agents
from .scene_saving import Boards, Census, Revival, boards_of, census_of
from .scene_world import SceneWorld
from .schedule import Schedule
from .world import GameObject, View, view_of

if TYPE_CHECKING:
    from .crowds import ChartCrowd
    from .paths import PathMap

_ZERO = Vec3(0)


@dataclass(frozen=True)
class Settings:
    """A compiled `wirework.toml`."""

    name: str
    scene: Scene
    pipeline: Callable[[], Callable[..., Any]]
    tick_rate: int = 60
    size: tuple[int, int] = (1280, 720)
    vsync: bool = True
    max_fps: int = 240
    capture_pointer: bool = False
    input: Mapping[str, Any] = field(default_factory=dict)  # each action, as the file has it


class Game:
    """A scene in play. It draws nothing: `view` says what a picture would show."""

    def __init__(
        self,
        settings: Settings,
        folder: Path,
        seed: int = 0,
        *,
        _tick: int = 0,
        _path_map: "PathMap | None" = None,
    ) -> None:
        self.settings = settings
        self.folder = folder  # what asset paths are relative to
        self.seed = seed
        self.clock = Clock(settings.tick_rate, _tick)
        self._pending: list[Event] = []
        self._schedule = Schedule(self.clock)
        self.graphs: Mapping[str, Actor] = self._schedule.graphs  # by `object path/node name`
        self.input = Input(self)
        self.world = SceneWorld(
            settings.scene, Path(folder), self.clock, self._schedule, self._context_of, self._post
        )
        self.world.input = self.input._door
        ground = self.world._scene.ground
        self.world.use_path_map(_path_map or (ground.load(Path(folder)) if ground else None))
        self.world._populate()
        self.world.begin_tick()

    @property
    def crowds(self) -> "Mapping[str, ChartCrowd]":
        """The agents of each `scene.crowd` now, by `object path/node name` as in `graphs`."""
        return {name: crowd.agents for name, crowd in self._schedule.crowds.items()}

    @property
    def threaded(self) -> bool:
        """Whether background jobs get threads. If not, each takes one tick, and a run repeats."""
        return self.world._jobs.threaded

    @threaded.setter
    def threaded(self, value: bool) -> None:
        self.world._jobs.threaded = value
        if value and self.world.path_map():  # or the first search would hold up a frame
            from .paths.warming import warm_up_aside

            warm_up_aside()

    def send(self, event: str, /, to: str = EVERYONE, **payload: Any) -> None:
        """Sends an event to everyone, or to an object's path, at the start of the next tick.

        A field that the graphs which read its payload don't know, or can't hold, is a `TypeError`.
        """
        message = Event(event, to, "", payload)
        if payload:
            readers = self._schedule.classes_hearing(message)
            payloads.check_names(message, readers)
            payloads.check_types(message, readers)
        self._post(message)

    def spawn(
        self,
        prefab: str,
        position: Vec3 = _ZERO,
        rotation: Vec3 = _ZERO,
        parent: str = "",
        **inputs: Any,
    ) -> GameObject:
        """Does what `object.spawn` does, with a scene that one of the game's graphs names."""
        above = self._require(parent) if parent else None
        thing = self.world.spawn(
            prefab, Vec3(position), from_euler(Vec3(rotation)), above, **inputs
        )
        self.world._bury()
        assert thing
        return thing

    def destroy(self, path: str) -> None:
        """Ends an object, its descendants and their graphs."""
        self.world.destroy(self._require(path))
        self.world._bury()

    def _require(self, path: str) -> GameObject:
        self.world._bury()
        if (thing := self.world.find(path)) is None:
            raise LookupError(f"there is no object {path!r} in the world")
        return thing

    def _context_of(self, owner: GameObject, name: str) -> Context:
        return Context(
            seed=self.seed,
            clock=self.clock,
            world=self.world,
            object=owner,
            name=name,
            on_send=self._post,
            agent_variables=self.world.variables(owner),
            squad=self.world.squad(owner.squad),
        )

    def _post(self, event: Event) -> None:
        if (to := event.to).startswith("."):
            to = posixpath.normpath(posixpath.join(event.sender.rpartition("/")[0], to))
        if not to or (to != EVERYONE and self.world.is_gone(to)):
            return
        if to != EVERYONE and self.world.find(to) is None:
            raise ValueError(f"event {event.name!r} is for {event.to!r}, which is not in the scene")
        payload = {}
        if event.payload:
            from .plain_data import to_plain

            # What is heard is then the same whether or not a restore came between.
            payload = to_plain(dict(event.payload), f"event {event.name!r}")
        self._pending.append(Event(event.name, to, event.sender, payload))

    def step(self) -> None:
        """Runs one tick: input, events, graphs, systems. World matrices follow when asked for."""
        world = self.world
        world._bury()
        world.begin_tick()
        self.clock.tick += 1
        self.input._door.begin_tick()
        events, self._pending = deque(self._pending + world._jobs.announce()), []
        try:
            self._schedule.run(events, world._bury)
        finally:
            self._pending[:0] = events  # those that an error has held up
        world._jobs.drop_uncollected()
        world._systems.step()

    def advance(self, seconds: float) -> None:
        """Runs the ticks of so many seconds, without waiting."""
        for _ in range(self.clock.whole_ticks(seconds)):
            self.step()

    def view(self, share: float = 1.0) -> View:
        """What there is to see, a share of the way from the tick before to the last one."""
        view = view_of(self.world, max(0, self.clock.tick - 1 + share) / self.clock.rate, share)
        for system in self.world._systems.loaded.values():
            view = system.add_to(view, share)
        if not (crowds := self._schedule.crowds):
            return view
        shown = self.world.shown()
        return with_agents(
            view, (c for _, c in sorted(crowds.items()) if shown[c.owner.index]), share
        )

    def snapshot(self) -> dict[str, Any]:
        """The whole game, as data that `json` can write."""
        from .plain_data import to_plain

        self.world._bury()
        ground, graphs = self.world.path_map(), {**self.graphs, **self._schedule.crowds}
        return {
            "format": SNAPSHOT_FORMAT,
            "seed": self.seed,
            "clock": [self.clock.tick, self.clock.remainder],
            "events": [to_plain(list(event), "an event") for event in self._pending],
            "input": self.input._door.snapshot(),
            "jobs": to_plain(self.world._jobs.save(), "the jobs"),
            "census": to_plain(census_of(self.world), "the objects"),
            "shared": vars(boards_of(self.world)),
            "objects": self.world.snapshot(),
            "graphs": {name: graph.snapshot() for name, graph in graphs.items()},
            "systems": self.world._systems.snapshot(),
            **({"paint": ground.snapshot()} if ground else {}),
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Goes back to a snapshot, or raises `SnapshotError` and changes nothing."""
        from .plain_data import from_plain

        check_format(snapshot)
        saved: _Saved = from_plain(snapshot, _Saved, "the snapshot")
        ground = self.world.path_map()
        if ground is None and saved.paint and saved.paint.get("pixels"):
            raise SnapshotError("the scene lacks the path map that the snapshot has paint for")
        repaint = ground and ground._plan_restore(saved.paint)
        changes = self.world._systems.plan_restore(saved.systems)
        changes.append(self.input._door.plan_restore(saved.input))
        revival = Revival(self.world, saved.census, saved.objects, saved.graphs, saved.shared)
        self.seed = saved.seed
        self.clock.tick, self.clock.remainder = saved.clock
        self._pending = [Event(*each) for each in saved.events]
        self.world._jobs.load(saved.jobs)
        if repaint:
            repaint()
        revival.apply()
        for change in changes:
            change()
        for graph in self.graphs.values():
            graph.context._agent.seed = saved.seed
        for crowd in self._schedule.crowds.values():
            crowd.reseed(saved.seed)


@dataclass
class _Saved:
    seed: int
    clock: tuple[int, float]
    events: list[tuple[str, str, str, dict[str, Any]]]
    objects: dict[str, Any]
    graphs: dict[str, dict[str, Any]]
    census: Census = field(default_factory=Census)
    shared: Boards = field(default_factory=Boards)
    jobs: SavedJobs = field(default_factory=SavedJobs)
    systems: dict[str, dict[str, Any]] = field(default_factory=dict)
    input: dict[str, Any] = field(default_factory=dict)
    paint: dict[str, Any] | None = None
