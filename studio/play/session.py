"""What the child does: hands commands to the debugger, ticks the game, and has it shown."""

import contextlib
import dataclasses
import mmap
import queue
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ...runtime import Game, trace
from ...runtime.audio.output.sounding import Sounding
from ...runtime.debugging.debugger import Debugger
from ...runtime.debugging.host import Host
from ...runtime.debugging.picking import Array
from ...runtime.loop import play
from ...runtime.settings import Pipeline
from ...runtime.world import View
from .crowds import Compiling
from .devices import StudioDevices
from .faults import report_error
from .recorder import Recorders
from .showing import Screen
from .sights import Wish
from .walkers import Walkers

if TYPE_CHECKING:
    from ..editors.audio.ear import Ear

MAX_FPS = 60
Command = dict[str, Any]


class _Playing:
    """Stands for the game in the loop, which may run several ticks between two frames."""

    def __init__(self, debugger: Debugger) -> None:
        game = debugger.game
        self._debugger, self.step, self.clock = debugger, debugger.advance, game.clock
        most = min(game.settings.max_fps or MAX_FPS, MAX_FPS)
        self.settings = dataclasses.replace(game.settings, max_fps=most)
        self.finished = False  # the debugger says so itself

    def view(self, share: float) -> View:
        return self._debugger.game.view(share if self._debugger.is_playing else 1.0)


class Session(Host):
    """One run of a game, through all its reloads."""

    def __init__(
        self, commands: "queue.SimpleQueue[Command]", tell: Callable[..., None], memory: mmap.mmap
    ) -> None:
        super().__init__(tell)
        self._commands = commands
        self._debugger = Debugger(self)
        self._screen = Screen(self._debugger, tell, memory)
        self._recorders = Recorders(tell)
        self._compiling = Compiling(tell)
        self._devices = StudioDevices()
        self._first: Command | None = None  # the `load` that starts the game
        self._sounding: Sounding | None = None  # whose process ends with this one
        self._is_muted = False
        self._ear: Ear | None = None  # while the studio has meters open

    def run(self) -> None:
        """Returns only if the game can't start."""
        while self._first is None:
            self._receive(None)
        try:
            self._debugger.begin_with(self._first)
            self._debugger.game.threaded = True
            self._sounding = Sounding(self._debugger.game)
            self._screen.open()
            self._sounding.wait()
        except BaseException as error:  # noqa: BLE001
            self.tell("failed", text=report_error(error, Path(self._first["root"]), self.tell))
            return
        while True:
            try:
                self._turn()
            except BaseException as error:  # noqa: BLE001
                self._screen.give_up()
                self._debugger.fail(error)

    def show(self, view: View) -> bool:
        """The loop's display. While the studio is behind, the game ticks on with no pictures."""
        self._receive(0 if self._screen.is_free else 1 / MAX_FPS)
        if self._debugger.has_orders or not self._debugger.is_playing:
            return False
        self._screen.show_playing(view)
        return True

    def wait(self) -> None:
        """See `Host`."""
        try:
            self._rest()
        except Exception as error:  # noqa: BLE001
            self._screen.give_up()
            self._screen.report(error, self._debugger.folder)

    def give_input(self, game: Game) -> None:
        """See `Host`."""
        self._devices.hand_to(game, self._screen.size)

    def watch_tick(self, game: Game) -> None:
        """See `Host`."""
        Walkers.watch_tick(game)
        self._screen.outliner.watch_tick(game)

    def step(self, game: Game) -> None:
        """See `Host`."""
        taps = self._screen.taps
        with trace.listen(taps.note) if taps.watch_tick(game) else contextlib.nullcontext():
            self._recorders.step(game)

    def try_out(self, game: Game, drawing: Pipeline, folder: str, has_new_assets: bool) -> None:
        """See `Host`."""
        self._screen.try_out(game, drawing, folder, has_new_assets)

    def matrix(self, game: Game) -> Array | None:
        """See `Host`."""
        return self._screen.matrix()

    def report(self, error: BaseException, root: Path, folder: str) -> str:
        """See `Host`."""
        return self._screen.report(error, folder)

    def _turn(self) -> None:
        debugger = self._debugger
        self._screen.send()
        if debugger.has_orders:
            debugger.serve()
        elif debugger.is_playing:
            play(cast(Game, _Playing(debugger)), self, sound=self._sound, now=debugger.now)
            debugger.is_stale = True
        else:
            self._rest()

    def _sound(self, _: Game) -> None:
        if self._sounding and self._debugger.is_playing:
            if self._is_muted:
                self._sounding.hold()
            else:
                self._sounding.follow(self._debugger.game)
            if self._ear:
                self._ear.follow(self._debugger.game, is_playing=True)

    def _listen(self, look: dict[str, Any] | None) -> None:
        if look:
            from ..editors.audio.ear import Ear

            self._ear = self._ear or Ear(self.tell)
            self._ear.take(look)
        elif self._ear:
            self._ear.close()
            self._ear = None

    def _rest(self) -> None:
        if self._sounding:
            self._sounding.hold()
        if self._ear:
            self._ear.follow(self._debugger.game, is_playing=False)
        if not self._screen.refresh():
            self._receive(0 if self._screen.measure() else None)

    def _receive(self, patience: float | None) -> None:
        """Takes in all the commands so far. `patience` is how long to wait for the first."""
        with contextlib.suppress(queue.Empty):
            while True:
                self._take(self._commands.get(timeout=patience))
                patience = 0

    def _take(self, command: Command) -> None:
        screen = self._screen
        match command["do"]:
            case "taken":
                screen.is_free = True
            case "input":
                self._devices.take(*command["signal"])
            case "record":
                self._recorders.take(command["source"], command["plan"])
            case "listen":
                self._listen(command["look"])
            case "mute":
                self._is_muted = command["is_muted"]
            case "tap":
                screen.taps.want(command["taps"])
            case "resize":
                screen.size, screen.is_stale = tuple(command["size"]), True
            case "wish":
                screen.probe.ask(Wish(*command["wish"]))
                screen.is_stale = True
            case "measure":
                screen.meter.take(command["order"])
                screen.is_stale = True
            case "meter_picture":
                screen.meter.send_picture(command["node"], command["which"])
            case "outline":
                screen.outliner.layers, screen.is_stale = set(command["layers"]), True
            case "load":
                self._compiling.expect(Path(command["folder"]))
                if self._first is None:
                    self._first = command
                else:
                    self._debugger.take(command)
            case _:
                self._debugger.take(command)
