"""The child's pictures: draws the game, and hands each frame over with all that goes with it."""

import mmap
from collections.abc import Callable
from typing import Any

import numpy as np

from ...runtime import Game, trace
from ...runtime.debugging.builds import is_alone
from ...runtime.debugging.debugger import Debugger
from ...runtime.debugging.picking import Array
from ...runtime.render import Renderer, ShaderError
from ...runtime.render.linking import MaterialError, refusals
from ...runtime.settings import Pipeline
from ...runtime.world import View
from .faults import fault_line, refusal_of, report_error
from .layers import Outlines
from .metering import Metering
from .outlining import Outliner
from .probe import Probe, source_of
from .taps import Taps
from .walkers import Walkers

TIMED_FRAMES = 8  # of a paused game. The first alone would be timed with the making of its shaders


class Screen:
    """A graph that runs alone has no picture, and gets a `moment` for each frame."""

    def __init__(self, debugger: Debugger, tell: Callable[..., None], memory: mmap.mmap) -> None:
        self._debugger, self._tell, self._memory = debugger, tell, memory
        self.probe, self.outliner, self.taps = Probe(), Outliner(), Taps()
        self.meter = Metering(tell)
        self.size: Any = (1, 1)
        self.is_free = True  # the studio has taken the last frame out of the memory
        self.is_stale = False  # the picture is no longer as the studio wants it
        self._walkers = Walkers()
        self._renderer: Renderer | None = None
        self._unsent = False  # the picture has yet to go to the studio
        self._is_in_memory = False  # the picture has not been drawn again since it was sent
        self._repeats = 0  # how many more times the same picture is to be timed
        self._told: set[tuple[str, str]] = set()  # each shader's error, with its build's folder

    def open(self) -> None:
        """A first frame that fails leaves the game waiting for the edit that mends it."""
        game, folder = self._debugger.game, self._debugger.folder
        if not is_alone(game):
            self._renderer = Renderer(game.settings.pipeline(), game.folder, self.size)
        view = game.view()
        try:
            self._draw(view, folder)
        except Exception as error:  # noqa: BLE001
            self.give_up()
            self._tell("loaded", folder=folder, failure=self.report(error, folder))

    def show_playing(self, view: View) -> None:
        """Draws and sends a frame, unless the studio is behind."""
        if self.is_free:
            # Outlines and markers are of the tick's end, so the picture can't be of before that.
            is_marked = self.outliner.layers or self._debugger.has_marker
            view = self._debugger.game.view() if is_marked else view
            self._draw(view, self._debugger.folder, is_playing=True)
            self.send()

    def refresh(self) -> bool:
        """Does the next thing that a held game's picture needs, and says if there was any."""
        debugger = self._debugger
        if not self.is_free:
            return False
        if self.is_stale or debugger.is_stale:
            self._draw(debugger.game.view(), debugger.folder)
        elif self._repeats and not self._unsent:
            left = self._repeats - 1
            self._draw(debugger.game.view(), debugger.folder, is_playing=True)
            self._repeats = max(left, bool(self._renderer and self._renderer.is_loading))
        return self.send()

    def measure(self) -> bool:
        """Draws one of the meter's frames, if it wants any, and says whether it did."""
        if not (self._renderer and self.is_free and self.meter.is_wanted):
            return False
        self._renderer.loads_in_background = False  # or it would compare placeholders
        self.meter.advance(self._renderer, self._debugger.game.view)
        self.is_stale = not self.meter.is_wanted  # the meter's picture is not the game's
        return True

    def give_up(self) -> None:
        """After an error, it tries no more until something has changed."""
        self.is_stale = self._debugger.is_stale = False
        self._repeats = 0

    def try_out(self, game: Game, drawing: Pipeline, folder: str, has_new_assets: bool) -> None:
        """See `Host`."""
        if (old := self._renderer) is None:
            return
        pipeline = old.pipeline
        new = Renderer(pipeline, game.folder, self.size) if has_new_assets else old
        try:
            self._renderer, new.pipeline = new, drawing()
            self._draw(game.view(), folder)
        except BaseException:
            self._renderer, old.pipeline, self.is_stale = old, pipeline, True
            if new is not old:
                new.close()
            raise
        if new is not old:
            old.close()

    def matrix(self) -> Array | None:
        """From the world to the clip space of the last picture."""
        return self._renderer and np.transpose(self._renderer._view_projection.to_list())

    def send(self) -> bool:
        """Hands over the last picture, if it can and hasn't yet, and says whether it did."""
        if not (self._unsent and self.is_free) or self._debugger.is_stale:
            return False
        self._unsent, game, renderer = False, self._debugger.game, self._renderer
        seen = self._debugger.report()
        if renderer:
            if not self._is_in_memory:
                picture, self._is_in_memory = renderer.read(), True
                self._memory[: picture.nbytes] = picture.data.cast("B")
            seen |= {"size": renderer.size, "drawn": self.probe.report(renderer, self._memory)}
            seen |= {"ground": self._walkers.report(game), "outlines": self._outlines().packed()}
            seen |= self.taps.report(game) | {"captures": game.input._door.is_captured}
            gate = game.input._door.gate
            seen |= {"menu": gate.has_menu, "typing": gate.is_typing, "copied": gate.take_copied()}
        self.is_free = False
        self._tell("frame" if renderer else "moment", **seen)
        return True

    def report(self, error: BaseException, folder: str) -> str:
        """Tells the studio of an error in a build, and returns it in one line."""
        if not isinstance(error, ShaderError):
            return report_error(error, self._debugger.game.folder, self._tell)
        message = str(error).removeprefix(f"node {error.node!r}: ")
        fault = {"node": error.node, "line": error.line, "message": message}
        if isinstance(error, MaterialError):
            fault |= {"material": error.source, "message": refusal_of(error.problem)}
        if (folder, str(error)) not in self._told:
            self._told.add((folder, str(error)))
            self._tell("shader", folder=folder, problem=error.problem, **fault)
        return fault_line(fault)

    def _draw(self, view: View, folder: str, *, is_playing: bool = False) -> None:
        self._unsent, self._repeats = False, 0
        self.meter.interrupt()
        if renderer := self._renderer:
            watcher = self._debugger.watcher
            renderer.resize(self.size)
            renderer.loads_in_background = True
            watcher.forget(source_of(renderer))
            # A pipeline that is being watched has to run, to show its values and its costs.
            is_watched = source_of(renderer) == self.probe.wish.pipeline
            renderer.skips_unchanged = is_playing and not is_watched
            was_sent, self._is_in_memory = self._is_in_memory, False
            with trace.listen(watcher.note_drawing, ["value"]):
                preferred = self._debugger.game.preferences["quality"]
                self.probe.draw(renderer, view, is_playing=is_playing, preferred=preferred)
            self._is_in_memory = was_sent and not renderer.drew
            self._repeats = max((TIMED_FRAMES - 1) * self.probe.wish.timed, renderer.is_loading)
        self.is_stale = self._debugger.is_stale = False
        self._unsent = True
        if renderer and isinstance(fault := renderer.fault, ShaderError):  # a lower tier has drawn
            self.report(fault, folder)
        for error in refusals(renderer._device) if renderer else ():  # drawn as they last worked
            self.report(error, folder)

    def _outlines(self) -> Outlines:
        if not self.outliner.layers or (matrix := self.matrix()) is None:
            return Outlines()
        return self.outliner.outlines(self._debugger.game, matrix)
