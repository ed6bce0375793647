"""The world of one level. A game makes a new one at each change of level, and at each restart."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..clock import Clock
from ..frame_runs import frames_of
from ..materials.graph import FROM_PIPELINE
from ..node_packs import asset_path
from ..scene_world import SceneWorld
from ..schedule import Schedule
from ..world import GameObject
from ..world.view import Scenery, Upcoming
from .swapped import upcoming_in

if TYPE_CHECKING:
    from ..assets import Model
    from ..game import Game
    from ..settings import Settings
    from ..tape import Tape


class LevelWorld(SceneWorld):
    """Until `_open` it sends nothing and runs no graph, so another thread can make it."""

    def __init__(self, game: "Game", level: str, like: "LevelWorld | None" = None) -> None:
        """`like` is a world of the same level and build, whose blueprints and map it shares."""
        # What a pack's commands give. Whoever shows progress has run them, and they do no more.
        commands = game.settings._commands_of(level)
        self._loaded: list[object] = like._loaded if like else [each() for each in commands]
        scene, self._pipeline = game.settings._classes_of(level)
        folder, schedule = Path(game.folder), Schedule(game.world_clock)
        context_of = functools.partial(game._context_of, self)
        super().__init__(scene, folder, game.world_clock, schedule, context_of, game._post, like)
        self.level, self.levels, self.input = level, game._levels, game.input._door
        self._models: dict[str, Model] = {}  # read ahead, for whoever draws it
        self._placed: dict[GameObject, GameObject] | None = None
        if like and (known := like.path_map()):
            self.use_path_map(known._unpainted())
        elif ground := self._scene.ground:
            self.use_path_map(ground.load(folder))

    @property
    def _tape(self) -> "Tape | None":
        return self.levels._game._tape

    @property
    def _game_clock(self) -> Clock:
        return self.levels._game.clock

    @property
    def _has_no_scene(self) -> bool:
        return not self.levels._game._has_prefabs

    def spawn(self, prefab: str, /, *place: Any, **inputs: Any) -> GameObject | None:
        """See `SceneWorld`."""
        return super().spawn(prefab, *place, **inputs) if self.levels._game._has_prefabs else None

    def _chores(self, *, is_aside: bool) -> list[Callable[[], object]]:
        """The slow things that can be done before it opens.

        Models are read with or without a thread, so that a broken one fails the load either way.
        """
        blueprints = [self._scene, *self._prefabs.values()]
        models = {path for each in blueprints for path in each.world.model_ids}
        models |= {plan.model for each in blueprints for plan in each.crowds.values() if plan.model}
        parts = (thing.part for each in blueprints for thing in each.world.objects)
        models |= {model for part in parts if (model := getattr(part, "model", ""))}
        models.update(self._upcoming.models)
        chores: list[Callable[[], object]] = [
            functools.partial(self._read, path) for path in sorted(models - self._models.keys())
        ]
        images = {frame for reel in self._upcoming.reels for frame in frames_of(reel.path)}
        images.update(each for each in self._upcoming.textures if FROM_PIPELINE not in each)
        chores += [functools.partial(self._decode, path) for path in sorted(images) if is_aside]
        chores += [self._place, self._systems.prepare]
        if is_aside:
            charts = {each.graph for own in blueprints for each in own.attachments if each.crowd}
            chores += [functools.partial(_import_crowd, chart) for chart in charts]
            chores += [_load_path_kernels] if self.path_map() else []
            chores += [_load_mass_kernels] if self._spawns_masses() else []
        return chores

    @functools.cached_property
    def _upcoming(self) -> Upcoming:
        return upcoming_in([self._scene, *self._prefabs.values()])

    @property
    def _streams(self) -> bool:
        return getattr(self._pipeline, "STREAMS", False)

    def _decode(self, path: str) -> None:
        """Into the cache of assets. A broken one is for whoever draws it to report."""
        from ..assets import AssetError, load_image

        with contextlib.suppress(AssetError):
            load_image(asset_path(self._folder, path))

    def _spawns_masses(self) -> bool:
        """If so, they may come to be so many in mid play that their kernels are needed."""
        parts = (thing.part for each in self._prefabs.values() for thing in each.world.objects)
        return any(part and part.SYSTEM == "masses" for part in parts)

    def _read(self, path: str) -> None:
        from ..assets import load_model
        from ..assets.files import located
        from ..assets.loading import load_geometry

        if self._streams:  # its budget decides what is read whole
            load_geometry(located(asset_path(self._folder, path)))
        else:
            self._models[path] = load_model(asset_path(self._folder, path))

    def _place(self) -> dict[GameObject, GameObject]:
        if self._placed is None:
            self._placed = self._bring_in(self._scene)
        return self._placed

    def _scenery(self, settings: "Settings") -> Scenery:
        # A copy, since a loader may be adding to it.
        met = {settings.pipeline, *(each for _, each in list(settings._imported.values()))}
        return Scenery(self._pipeline, met - {self._pipeline}, self._models)

    def _open(self) -> None:
        """Starts the graphs, and puts everything in place for a first picture."""
        placed, self._placed = self._place(), {}
        self._start_graphs(self._scene, placed)
        self._bury()
        self._systems.settle()
        self.begin_tick()

    def _close(self) -> None:
        """Stops the graphs, in the order in which they run, while all their objects are there."""
        for actor in self._schedule.in_order():
            actor.stop()
        self._bury()
        self._jobs.cancel_all()

    def _abandon(self) -> None:
        """The game has gone on to another world, and whoever holds an object must learn of it."""
        self._jobs.cancel_all()
        for thing in self._by_path.values():
            thing._row = None
        self._by_path = {}


def _import_crowd(chart: Any) -> None:
    from ..crowds.versions import crowd_class

    crowd_class(chart)


def _load_mass_kernels() -> None:
    from ..physics.masses.warming import warm_up

    warm_up()


def _load_path_kernels() -> None:
    from ..paths.warming import warm_up

    warm_up()
