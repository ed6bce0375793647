"""What the child does: obeys commands, ticks the game, and hands over frames."""

import contextlib
import dataclasses
import gc
import mmap
import queue
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

import numpy as np

from ...compiler.loading import import_build
from ...compiler.stamps import Stamp
from ...runtime import Game, Settings, trace
from ...runtime.debugging.instances import crowds_of
from ...runtime.debugging.live import Watcher
from ...runtime.loop import play
from ...runtime.reloading import carry_over, copy_over
from ...runtime.render import Renderer, ShaderError
from ...runtime.settings import Pipeline
from ...runtime.world import View
from .checkpoint import Checkpoint
from .crowds import Compiling
from .devices import StudioDevices
from .faults import fault_line, quiet, report_error
from .layers import Outlines
from .outlining import Outliner
from .probe import Probe, source_of
from .recorder import Recorders
from .sights import Wish
from .taps import Taps
from .walkers import Walkers

MAX_FPS = 60
TIMED_FRAMES = 8  # of a paused game. The first alone would be timed with the making of its shaders
Command = dict[str, Any]


@contextlib.contextmanager
def _no_collection() -> Iterator[None]:
    """A reload makes so many objects that Python would stop again and again to look for cycles."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class _Sampled:
    """Stands for a game in the loop, which may run several ticks between two frames."""

    def __init__(self, game: Game, step: Callable[[], None]) -> None:
        self._game, self.step = game, step
        self.settings, self.clock, self.view = game.settings, game.clock, game.view

    @property
    def finished(self) -> bool:
        return self._game.finished


class Session:
    """One run of a game, through all its reloads."""

    _game: Game
    _rules: str | None  # see `Build.rules`
    _renderer: Renderer
    _root: Path
    _assets: dict[str, str]
    _folder: str  # of the build that runs
    _game_folder: str  # of the game's own classes, which outlast an edit of the drawing

    def __init__(
        self, commands: "queue.SimpleQueue[Command]", tell: Callable[..., None], memory: mmap.mmap
    ) -> None:
        self._commands, self._tell, self._memory = commands, tell, memory
        self._orders: list[Command] = []  # the commands that must wait for the loop to end
        self._watcher = Watcher()
        self._probe = Probe()
        self._recorders = Recorders(tell)
        self._compiling = Compiling(tell)
        self._walkers = Walkers()
        self._outliner = Outliner()
        self._taps = Taps()
        self._checkpoint = Checkpoint()
        self._devices = StudioDevices()
        self._size = (1, 1)
        self._serial = 0
        self._wants_play = False
        self._faulted = False
        self._stale = False  # the picture no longer shows the game
        self._unsent = False  # the picture has yet to go to the studio
        self._memory_is_free = True
        self._repeats = 0  # how many more times the same picture is to be timed
        self._told: set[tuple[str, str]] = set()  # each shader's error, with its build's folder

    def run(self) -> None:
        """Returns only if the game can't start."""
        while not self._orders:
            self._receive(None)
        try:
            self._start(self._orders.pop(0))
        except BaseException as error:  # noqa: BLE001
            self._tell("failed", text=report_error(error, self._root, self._tell))
            return
        while True:
            try:
                self._turn()
            except BaseException as error:  # noqa: BLE001
                self._report(error, self._folder)
                self._faulted, self._stale, self._repeats = True, False, 0
                self._tell("state", playing=False, serial=self._serial)

    def show(self, view: View) -> bool:
        """The loop's display. While the studio is behind, the game ticks on with no pictures."""
        self._receive(0 if self._memory_is_free else 1 / MAX_FPS)
        if self._orders:
            return False
        self._prepare_tick()
        if self._memory_is_free:
            # Outlines are of the tick's end, so the picture can't be of a moment before that.
            view = self._game.view() if self._outliner.layers else view
            self._draw(view, self._folder, is_playing=True)
            self._send_frame()
        return True

    def _prepare_tick(self) -> None:
        self._devices.hand_to(self._game, self._size)
        self._checkpoint.keep(self._game)

    def _step(self) -> None:
        game, taps = self._game, self._taps
        self._checkpoint.note_input(game)
        Walkers.watch_tick(game)
        self._outliner.watch_tick(game)
        with trace.listen(taps.note) if taps.watch_tick(game) else contextlib.nullcontext():
            self._recorders.step(game)
        self._watcher.sample(game)

    def _turn(self) -> None:
        self._send_frame()
        if self._orders:
            self._obey(self._orders.pop(0))
        elif self._wants_play and self._game.finished:
            self._wants_play = False
            self._tell("log", text="The game has quit. Stop it, and play again.")
            self._tell("state", playing=False, serial=self._serial)
        elif self._wants_play and not self._faulted:
            with trace.listen(self._watcher.note):
                play(cast(Game, _Sampled(self._game, self._step)), self)
            self._stale = True
        elif self._stale and self._memory_is_free:
            self._draw(self._game.view(), self._folder)
        elif self._repeats and self._memory_is_free:
            left = self._repeats - 1
            self._draw(self._game.view(), self._folder, is_playing=True)
            self._repeats = left
        else:
            self._receive(None)

    def _receive(self, patience: float | None) -> None:
        """Takes in all the commands so far. `patience` is how long to wait for the first."""
        with contextlib.suppress(queue.Empty):
            while True:
                command = self._commands.get(timeout=patience)
                if command["do"] == "taken":
                    self._memory_is_free = True
                elif command["do"] == "resize":
                    self._size, self._stale = tuple(command["size"]), True
                elif command["do"] == "input":
                    self._devices.take(*command["signal"])
                elif command["do"] == "record":
                    self._recorders.take(command["source"], command["plan"])
                elif command["do"] == "wish":
                    self._probe.ask(Wish(*command["wish"]))
                    self._stale = True
                elif command["do"] == "outline":
                    self._outliner.layers, self._stale = set(command["layers"]), True
                elif command["do"] == "tap":
                    self._taps.want(command["taps"])
                elif command["do"] == "plot":
                    self._watcher.plotted = [(source, key) for source, key in command["numbers"]]
                else:
                    self._orders.append(command)
                patience = 0

    def _obey(self, order: Command) -> None:
        if order["do"] == "load":
            if not any(later["do"] == "load" for later in self._orders):
                with _no_collection():
                    self._reload(order)
            return
        if order["do"] != "step":
            self._wants_play, self._serial = order["do"] == "play", order["serial"]
        if self._faulted and order["do"] != "pause":
            # The error may have struck between leaving one state and entering the next.
            self._game, _ = self._carried_to(self._game.settings)
            self._faulted = False
        if order["do"] == "step":
            self._prepare_tick()
            with trace.listen(self._watcher.note):
                self._step()
            self._stale = True

    def _start(self, order: Command) -> None:
        """A first frame that fails leaves the game waiting for the edit that mends it."""
        self._root, self._assets = Path(order["root"]), order["assets"]
        self._folder = self._game_folder = folder = order["folder"]
        self._rules = order.get("rules")
        settings = self._import(order)
        with trace.listen(self._watcher.note):
            self._game = Game(settings, self._root)
        self._game.threaded = True
        self._renderer = Renderer(settings.pipeline(), self._root, self._size)
        view = self._game.view()
        try:
            self._draw(view, folder)
        except Exception as error:  # noqa: BLE001
            self._stale = False
            self._tell("loaded", folder=folder, failure=self._report(error, folder))

    def _reload(self, order: Command) -> None:
        """Nothing of the new build is kept until it has drawn a frame."""
        renderer, pipeline, folder = self._renderer, self._renderer.pipeline, order["folder"]
        self._stale |= self._unsent
        try:
            game, drawing, notes = self._rebuilt(order)
            if any(self._assets.get(file, now) != now for file, now in order["assets"].items()):
                self._renderer = Renderer(pipeline, self._root, self._size)  # with no assets yet
            self._renderer.pipeline = drawing()
            self._draw(game.view(), folder)
        except BaseException as error:  # noqa: BLE001
            if self._renderer is not renderer:
                self._renderer.close()
            self._renderer, renderer.pipeline = renderer, pipeline
            self._tell("loaded", folder=folder, failure=self._report(error, folder))
            self._tell("log", text="The edit can't run, so the game goes on without it.")
            return
        if self._renderer is not renderer:
            renderer.close()
        if game is not self._game:
            self._game_folder = folder
        self._game, self._assets, self._folder = game, self._assets | order["assets"], folder
        self._rules = order.get("rules")
        self._tell("loaded", folder=folder, failure="", game_folder=self._game_folder)
        for note in notes:
            self._tell("log", text=note)
        if self._faulted:
            self._faulted = False
            self._tell("state", playing=self._wants_play, serial=self._serial)

    def _rebuilt(self, order: Command) -> tuple[Game, Pipeline, list[str]]:
        """An edit of the drawing leaves the game as it is, unless its views name pipelines."""
        is_alike = not self._faulted and order.get("rules", "") == self._rules
        if is_alike and not self._game.settings.levels:
            old, package = self._game.settings.pipeline, Stamp(*order["stamp"]).package
            stamp = Stamp(old.__module__.partition(".")[2], old.__name__, package)
            return self._game, import_build(Path(order["folder"]), stamp, self._root), []
        settings = self._import(order)
        if self._faulted:
            with quiet():
                self._checkpoint.undo_last_tick(self._game)
        game, notes = self._carried_to(settings, is_alike=is_alike)
        return game, settings.pipeline, notes

    def _import(self, order: Command) -> Settings:
        self._compiling.expect(Path(order["folder"]), self._root)
        settings = import_build(Path(order["folder"]), Stamp(*order["stamp"]), self._root)
        return dataclasses.replace(settings, max_fps=min(settings.max_fps or MAX_FPS, MAX_FPS))

    def _carried_to(self, settings: Settings, is_alike: bool = False) -> tuple[Game, list[str]]:
        with quiet():
            if is_alike and (game := copy_over(self._game, settings)):
                return game, []
            return carry_over(self._game, settings)

    def _draw(self, view: View, folder: str, *, is_playing: bool = False) -> None:
        self._unsent, self._repeats = False, 0
        self._renderer.resize(self._size)
        self._watcher.forget(source_of(self._renderer))
        with trace.listen(self._watcher.note_drawing):
            self._probe.draw(self._renderer, view, is_playing=is_playing)
        self._stale, self._unsent = False, True
        self._repeats = (TIMED_FRAMES - 1) * self._probe.wish.timed
        if isinstance(fault := self._renderer.fault, ShaderError):  # a lower tier has drawn
            self._report(fault, folder)

    def _send_frame(self) -> None:
        if not (self._unsent and self._memory_is_free):
            return
        self._unsent = False
        picture = self._renderer.read()
        graphs = self._watcher.report(self._game.graphs.values(), crowds_of(self._game))
        self._memory[: picture.nbytes] = picture.data.cast("B")
        self._memory_is_free = False
        size, tick, samples = (
            self._renderer.size,
            self._game.clock.tick,
            self._watcher.take_samples(),
        )
        drawn = self._probe.report(self._renderer, self._memory)
        seen: dict[str, Any]
        seen = {"graphs": graphs, "drawn": drawn, "ground": self._walkers.report(self._game)}
        seen |= self._taps.report(self._game) | {"outlines": self._outlines_of_frame().packed()}
        seen["seconds"] = tick / self._game.clock.rate
        captures = self._game.input._door.is_captured
        self._tell("frame", size=size, tick=tick, samples=samples, captures=captures, **seen)

    def _outlines_of_frame(self) -> Outlines:
        if not self._outliner.layers:
            return Outlines()
        matrix = np.transpose(self._renderer._view_projection.to_list())
        return self._outliner.outlines(self._game, matrix)

    def _report(self, error: BaseException, folder: str) -> str:
        """Tells the studio of an error in a build, and returns it in one line."""
        if not isinstance(error, ShaderError):
            return report_error(error, self._root, self._tell)
        message = str(error).removeprefix(f"node {error.node!r}: ")
        fault = {"node": error.node, "line": error.line, "message": message}
        if (folder, str(error)) not in self._told:
            self._told.add((folder, str(error)))
            self._tell("shader", folder=folder, problem=error.problem, **fault)
        return fault_line(fault)
