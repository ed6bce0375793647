"""A running game: a level's world, the graphs on its objects, and the tick that orders them."""

from collections import deque
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import payloads
from .actor import Actor
from .clock import Clock
from .context import Context
from .errors import WireworkError
from .events import EVERYONE, Event
from .graph import plain_data
from .input.hands import Input
from .levels import Levels, LevelWorld
from .maths import Vec3, from_euler
from .object_paths import whole_path
from .pausing import Pause
from .player_settings import PlayerSettings
from .scene_crowds import with_agents
from .scene_variables import KeptBoard
from .schedule import Schedule
from .settings import Settings
from .tape import Tape, deed, fitting
from .world import GameObject, View, view_of

if TYPE_CHECKING:
    from .audio.mixing import Samples
    from .audio.output.recording import Recording
    from .audio.soundscape import Soundscape
    from .crowds import ChartCrowd
    from .ui.routing.hands import Hands

_ZERO = Vec3(0)


class Game:
    """A project in play. It draws nothing: `view` says what a picture would show.

    `world`, `graphs` and `crowds` are those of the present level. `clock` always ticks, while
    `world_clock` stops for a pause. `preferences` are the player's settings.
    """

    _has_prefabs = True
    _mixdown: "Recording | None" = None
    _on_sound: Any = None  # a test's game is told of each playback that begins

    def __init__(
        self,
        settings: Settings,
        folder: Path,
        seed: int = 0,
        *,
        level: str | None = None,
        _tick: int = 0,
        _behind: int = 0,
        _count: int = 0,
        _like: LevelWorld | None = None,
    ) -> None:
        self.settings = settings
        self.folder = folder  # what asset paths are relative to
        self.seed = seed
        self.clock = Clock(settings.tick_rate, _tick)
        self.world_clock = Clock(settings.tick_rate, _tick - _behind)
        self.world_clock._behind = _behind
        self.preferences = PlayerSettings(self)
        self._pause = Pause(self)
        self._tape: Tape | None = fit(self) if (fit := fitting.get()) else None
        self.preferences._begin()
        self._pending: list[Event] = []
        self._requests: list[tuple[str, str]] = []  # of the `game` nodes: each deed and slot
        self._board = KeptBoard()
        self.input = Input(self)
        first = settings._first_level if level is None else settings._level_named(level)
        self._levels = Levels(self, first, _count)
        self.world = LevelWorld(self, first, _like)
        self._open_level()

    @property
    def graphs(self) -> Mapping[str, Actor]:
        """The attached graphs, by `object path/node name`."""
        return self.world._schedule.graphs

    @property
    def _schedule(self) -> Schedule:
        return self.world._schedule

    @property
    def ui(self) -> "Hands":
        """Finds, reads and uses the widgets of its screens, in the player's place."""
        from .ui.routing.hands import Hands

        return Hands(self)

    @property
    def level(self) -> str:
        """The path of the present level's scene, from the project."""
        return self.world.level

    @property
    def variables(self) -> dict[str, Any]:
        """Those with `scope = "game"` that graphs have declared, by name. They can be set."""
        return self._board.values

    @property
    def finished(self) -> bool:
        """Whether it has quit."""
        return self._levels.state.finished

    @property
    def is_paused(self) -> bool:
        """Whether its world stands still from the next tick on."""
        return self._pause.is_on

    @property
    def crowds(self) -> "Mapping[str, ChartCrowd]":
        """The agents of each `scene.crowd` now, by `object path/node name` as in `graphs`."""
        return {name: crowd.agents for name, crowd in self._schedule.crowds.items()}

    @property
    def threaded(self) -> bool:
        """Whether jobs and loads get threads. If not, each takes one tick, and a run repeats."""
        return self.world._jobs.threaded

    @threaded.setter
    def threaded(self, value: bool) -> None:
        self.world._jobs.threaded = value
        if value and self.world.path_map():  # or the first search would hold up a frame
            from .paths.warming import warm_up_aside

            warm_up_aside()
        if value and self.world._spawns_masses():
            from .physics.masses import warming

            warming.warm_up_aside()

    @deed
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

    @deed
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
        self.world._systems.settle()
        assert thing
        return thing

    @deed
    def destroy(self, path: str) -> None:
        """Ends an object, its descendants and their graphs."""
        self.world.destroy(self._require(path))
        self.world._bury()

    @deed
    def load_level(self, level: str) -> None:
        """Does what `level.load` does. Unless the game is `threaded`, it takes the next tick."""
        self._levels.request(level, switch=True)

    @deed
    def preload_level(self, level: str) -> None:
        """Does what `level.preload` does."""
        self._levels.request(level, switch=False)

    def load_progress(self, level: str) -> float:
        """From 0 to 1. If the level's last load has failed, it raises `WireworkError`."""
        level = self.settings._level_named(level)
        if error := self._levels.state.errors.get(level):
            raise WireworkError(f"the level {level} can't be loaded: {error}")
        return self._levels.progress(level)

    @deed
    def quit(self) -> None:
        """Ends the game after one more tick, in which graphs hear `level.end`."""
        self._levels.state.quits = True

    @deed
    def pause(self) -> None:
        """Does what `game.pause` does."""
        self._pause.is_asked = True

    @deed
    def resume(self) -> None:
        """Does what `game.resume` does."""
        self._pause.is_asked = False

    def _open_level(self) -> None:
        payload = {"level": self.level, "previous": self._levels.state.previous}
        self._pending = [Event("level.start", payload=payload)]
        self.world._open()

    def _end_level(self) -> None:
        self.world._close()
        self._pending = []
        self._pause.end()
        self.input._door.pointer.leave_world()
        if world := self._levels.end_level():
            if sounds := self.world._systems.loaded.get("sounds"):
                world._systems["sounds"].take_over(sounds)
            self._enter(world)
            self._open_level()

    def _enter(self, world: LevelWorld) -> None:
        world._jobs.threaded = self.threaded
        self.world._abandon()
        self.world = world

    def _require(self, path: str) -> GameObject:
        self.world._bury()
        if (thing := self.world.find(path)) is None:
            raise LookupError(f"there is no object {path!r} in the world")
        return thing

    def _context_of(self, world: LevelWorld, owner: GameObject, name: str) -> Context:
        return Context(
            seed=self._levels.seed,
            clock=self.world_clock,
            world=world,
            object=owner,
            name=name,
            on_send=self._post,
            agent_variables=world.variables(owner),
            squad=world.squad(owner.squad),
            game_variables=self._board,
        )

    def _post(self, event: Event) -> None:
        to = whole_path(event.sender.rpartition("/")[0], event.to)
        if not to or (to != EVERYONE and self.world.is_gone(to)):
            return
        if to != EVERYONE and self.world.find(to) is None:
            raise ValueError(f"event {event.name!r} is for {event.to!r}, which is not in the scene")
        payload = {}
        if event.payload:
            # What is heard is then the same whether or not a restore came between.
            payload = plain_data().to_plain(dict(event.payload), f"event {event.name!r}")
        self._pending.append(Event(event.name, to, event.sender, payload))

    def step(self) -> None:
        """Runs one tick: input, events, graphs, systems. World matrices follow when asked for."""
        if self.finished:
            return
        if self._tape:
            self._tape.step()
        else:
            self._tick()

    def _news(self) -> list[Event]:
        is_awaited = self._schedule.is_awaited_in_pause if self.world_clock._is_stopped else None
        return self.world._jobs.announce(is_awaited) + self._levels.begin_tick()

    def _tick(self) -> None:
        self.world._bury()
        if self._pause.is_asked or self._pause.holds:
            self._pause.tick()
        else:
            self._tick_world()
        if self._requests and self._levels.state.quits:  # while there is still a game to save
            self._serve_requests()
        if self._levels.is_ending:
            self._end_level()
        if self._requests:
            self._serve_requests()

    def _tick_world(self) -> None:
        world, clock = self.world, self.world_clock
        world.begin_tick()
        self.clock.tick += 1
        clock.tick = self.clock.tick - clock._behind
        if clock._is_stopped:
            self._pause.resume()
        else:
            self.input._door.begin_tick()
        world._systems.announce()
        news = self._tape.news() if self._tape else self._news()
        events, self._pending = deque(self._pending + news), []
        try:
            self._schedule.run(events, world._bury)
        finally:
            self._pending[:0] = events  # those that an error has held up
        world._jobs.drop_uncollected()
        world._systems.step()

    def _serve_requests(self) -> None:
        from .saves.requests import serve

        serve(self)

    def advance(self, seconds: float) -> None:
        """Runs the ticks of so many seconds, without waiting."""
        for _ in range(self.clock.whole_ticks(seconds)):
            self.step()

    def listen(self, seconds: float) -> "Samples":
        """Does what `advance` does, and gives the sound: (frames, 2) floats at 48 kHz."""
        from .audio.output.recording import Recording

        self._mixdown = self._mixdown or Recording()
        return self._mixdown.listen(self, seconds)

    def view(self, share: float = 1.0) -> View:
        """What there is to see, a share of the way from the tick before to the last one."""
        if self.world_clock._is_stopped:
            share = 1.0
        with ExitStack() as stack:
            for system in self.world._systems.loaded.values():
                system.arrange(share, stack)
            return self._view(share)

    def _view(self, share: float) -> View:
        clock = self.world_clock
        view = view_of(self.world, max(0, clock.tick - 1 + share) / clock.rate, share)
        if self.settings.levels:
            view = replace(view, scenery=self.world._scenery(self.settings))
        if any(upcoming := self.world._upcoming):
            view = replace(view, upcoming=upcoming)
        for system in self.world._systems.loaded.values():
            view = system.add_to(view, share)
        if not (crowds := self._schedule.crowds):
            return view
        shown = self.world.shown()
        herds = getattr(self.world._systems.loaded.get("animation"), "herds", {})
        for crowd in (each for _, each in sorted(crowds.items()) if shown[each.owner.index]):
            view = with_agents(view, [crowd], share)
            if herd := herds.get(crowd.owner.path):
                view = herd.added_to(view, share)
        return view

    def soundscape(self) -> "Soundscape":
        """What there is to hear, as the last tick left it."""
        from .audio.hearing import soundscape_of

        return soundscape_of(self)

    def snapshot(self) -> dict[str, Any]:
        """The whole game, as data that `json` can write."""
        from .game_saving import snapshot_of

        return snapshot_of(self)

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Goes back to a snapshot, of any level, or raises `SnapshotError` and changes nothing."""
        from .game_saving import restore

        restore(self, snapshot)

    def save(self, slot: str | Path) -> None:
        """Writes the game to one of the player's slots, by its name, or to a `Path`."""
        from .saves.contents import save

        save(self, slot)

    def load(self, slot: str | Path, *, partial: bool = False) -> list[str]:
        """Goes on from a save, also after edits. Or it raises `SaveError`, and changes nothing.

        With `partial`, what no longer fits is dropped or restarted, and is listed in the result.
        """
        from .saves.contents import load

        return load(self, slot, partial=partial)

    def saves(self) -> list[str]:
        """The names of the player's slots that hold a save, the newest first."""
        from .saves.slots import slots_of

        return slots_of(self.settings.name)

    def delete_save(self, slot: str) -> None:
        """Empties a slot."""
        from .saves.slots import delete

        delete(self.settings.name, slot)
