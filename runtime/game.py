"""A running game: one world, the graphs attached to its objects, and the tick that orders them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .clock import Clock
from .context import Context
from .errors import SnapshotError
from .events import EVERYONE, Event
from .graph import SNAPSHOT_FORMAT, check_format
from .statechart import Statechart
from .world import GameObject, View, World, view_of


@dataclass(frozen=True)
class Settings:
    """A compiled `wirework.toml`."""

    name: str
    scene: Callable[[], Callable[["Place"], object]]
    pipeline: Callable[[], Callable[..., Any]]
    tick_rate: int = 60
    size: tuple[int, int] = (1280, 720)
    vsync: bool = True
    max_fps: int = 240


@dataclass(frozen=True)
class Place:
    """Where in a game a scene's node puts its object."""

    game: "Game"
    name: str = ""
    parent: GameObject | None = None

    def at(self, name: str, parent: GameObject | None = None) -> "Place":
        """The place of one node of the scene."""
        return Place(self.game, name, parent)

    def add(self, **components: Any) -> GameObject:
        """Makes the object, with any of `model`, `camera` and `light`."""
        return self.game.world.add(self.name, self.parent, **components)

    def attach(self, chart: Callable[..., Statechart], /, **inputs: Any) -> Statechart:
        """Starts a statechart on the parent object."""
        game = self.game
        name = f"{self.parent.path}/{self.name}" if self.parent else self.name
        context = Context(
            seed=game.seed,
            clock=game.clock,
            world=game.world,
            object=self.parent,
            name=name,
            on_send=game._post,
        )
        game.graphs[name] = chart(context, **inputs)
        game._attached.setdefault(name.rpartition("/")[0], []).append(name)
        return game.graphs[name]


class Game:
    """A scene in play. It draws nothing: `view` says what a picture would show."""

    def __init__(self, settings: Settings, folder: Path, seed: int = 0, *, _tick: int = 0) -> None:
        self.settings = settings
        self.folder = folder  # what asset paths are relative to
        self.seed = seed
        self.clock = Clock(settings.tick_rate, _tick)
        self.world = World()
        self.graphs: dict[str, Statechart] = {}  # by `object path/node name`
        self._attached: dict[str, list[str]] = {}  # the graphs of each object, by its path
        self._pending: list[Event] = []
        settings.scene()(Place(self))
        self.world.begin_tick()

    def send(self, event: str, to: str = EVERYONE) -> None:
        """Sends an event to everyone, or to an object's path, at the start of the next tick."""
        self._post(Event(event, to))

    def _post(self, event: Event) -> None:
        if event.to != EVERYONE and self.world.find(event.to) is None:
            raise ValueError(f"event {event.name!r} is for {event.to!r}, which is not in the scene")
        self._pending.append(event)

    def step(self) -> None:
        """Runs one tick: events, then graphs. World matrices follow when they are asked for."""
        self.world.begin_tick()
        self.clock.tick += 1
        events, self._pending = self._pending, []
        for event in events:
            for name in self.graphs if event.to == EVERYONE else self._attached.get(event.to, ()):
                if name != event.sender:
                    self.graphs[name].send(event.name)
        for graph in self.graphs.values():
            graph.update()

    def advance(self, seconds: float) -> None:
        """Runs the ticks of so many seconds, without waiting."""
        for _ in range(self.clock.whole_ticks(seconds)):
            self.step()

    def view(self, share: float = 1.0) -> View:
        """What there is to see, a share of the way from the tick before to the last one."""
        return view_of(self.world, max(0, self.clock.tick - 1 + share) / self.clock.rate, share)

    def snapshot(self) -> dict[str, Any]:
        """The whole game, as data that `json` can write."""
        return {
            "format": SNAPSHOT_FORMAT,
            "seed": self.seed,
            "clock": [self.clock.tick, self.clock.remainder],
            "events": [list(event) for event in self._pending],
            "objects": self.world.snapshot(),
            "graphs": {name: graph.snapshot() for name, graph in self.graphs.items()},
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Goes back to a snapshot, or raises `SnapshotError` and changes nothing."""
        from .plain_data import from_plain

        check_format(snapshot)
        saved: _Saved = from_plain(snapshot, _Saved, "the snapshot")
        if missing := [name for name in saved.graphs if name not in self.graphs]:
            raise SnapshotError(f"the scene lacks the saved graphs {missing}")
        changes: list[Callable[[], object]] = [self.world._plan_restore(saved.objects)]
        for name, state in saved.graphs.items():
            changes += self.graphs[name]._plan_restore(state)
        for change in changes:
            change()
        self.seed = saved.seed
        for graph in self.graphs.values():
            graph.context._agent.seed = saved.seed
        self.clock.tick, self.clock.remainder = saved.clock
        self._pending = saved.events


@dataclass
class _Saved:
    seed: int
    clock: tuple[int, float]
    events: list[Event]
    objects: dict[str, Any]
    graphs: dict[str, dict[str, Any]]
