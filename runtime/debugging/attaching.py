"""Lets a studio attach to a game that runs in a loop of its own."""

import inspect
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..game import Game
from ..settings import Pipeline
from ..world import View
from .builds import is_alone
from .debugger import Debugger
from .host import Host
from .line import PERIOD, Line
from .listening import Address, Listener
from .picking import Array

if TYPE_CHECKING:
    from ..render import Renderer

BUILDS_KEPT = 8


class Debugged:
    """Stands for the game in its loop, whichever `Game` the reloads have brought.

    Attributes:
        address: Where it listens.
        note: The file that tells the studio so, if one could be written.
        renderer: What draws the game, if anything does. It gets the pipeline of each reload.
        show: Presents a view and handles the window's events. False means that it was closed.
    """

    def __init__(self, game: Game | Callable[[], Game], record: Path | None = None) -> None:
        self.renderer: Renderer | None = None
        self.show: Callable[[View], bool] | None = None
        self._host = _Link(self)
        self._debugger = debugger = Debugger(self._host)
        debugger.begin(game, record)
        debugger.release()
        self._listener = Listener(Path(debugger.game.folder))
        self.address: Address = self._listener.address
        self.note = self._listener.note
        self._line, self._is_recorded = Line(debugger, self._listener), record is not None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._debugger.game, name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def game(self) -> Game:
        """The present one."""
        return self._debugger.game

    @property
    def threaded(self) -> bool:
        """As `Game` has it."""
        return self.game.threaded

    @threaded.setter
    def threaded(self, value: bool) -> None:
        self.game.threaded = value

    def now(self) -> float:
        """A clock for the loop, which stands still while the game is held."""
        return self._debugger.now()

    def step(self) -> None:
        """Runs a tick. While the studio holds the game it waits, and keeps calling `show`."""
        debugger = self._debugger
        if self.game.finished:
            return
        self._line.receive(0)
        with debugger.off_the_clock():
            debugger.serve()
            while not debugger.is_playing:
                self._wait()
                debugger.serve()
        debugger.advance()
        self._line.report_playing()

    def advance(self, seconds: float) -> None:
        """Runs the ticks of so many seconds."""
        for _ in range(self.game.clock.whole_ticks(seconds)):
            self.step()

    def choose_at(self, x: float, y: float) -> None:
        """Chooses the agent at a point of the picture, for a click in the game's own window."""
        self._debugger.take({"do": "choose", "at": [min(max(each, 0), 1) for each in (x, y)]})

    def close(self) -> None:
        """Stops listening and recording."""
        self._listener.close()
        if self._is_recorded:
            self._debugger.close()
        self._host.close()

    def _wait(self) -> None:
        if self.show and not self.show(self.game.view()):
            self._debugger.release()  # so that the loop comes to learn of it too
            return
        self._line.report_held()
        self._line.receive(PERIOD)


def attach(game: Game | Callable[[], Game], *, record: Path | str | None = None) -> Debugged:
    """Opens a game of a debug build to the studio's debugger and to hot reload.

    Step and view what this returns, in the game's place, and close it at the end. `record` is a
    file to write a trace to as the game goes.
    """
    return Debugged(game, Path(record) if record else None)


class _Link(Host):
    def __init__(self, debugged: Debugged) -> None:
        super().__init__(lambda kind, /, **fields: debugged._listener.tell(kind, **fields))
        self._debugged = debugged
        self._copies = tempfile.TemporaryDirectory(prefix="wirework-", ignore_cleanup_errors=True)
        self._places: list[Path] = []

    def wait(self) -> None:
        self._debugged._wait()

    def place_of(self, folder: str) -> Path:
        """A copy, since the studio takes its builds away with it."""
        place = Path(tempfile.mkdtemp(dir=self._copies.name)).resolve()
        self._places.append(place)
        shutil.copytree(folder, place, dirs_exist_ok=True)
        scene = Path(inspect.getfile(self._debugged.game.settings.scene)).parent
        for old in self._places[:-BUILDS_KEPT]:
            if old != scene:
                self._places.remove(old)
                shutil.rmtree(old, ignore_errors=True)
        return place

    def try_out(self, game: Game, drawing: Pipeline, folder: str, has_new_assets: bool) -> None:
        if (renderer := self._debugged.renderer) is None or is_alone(game):
            return
        before = renderer.pipeline
        try:
            if has_new_assets:
                renderer._rebuild()
            renderer.pipeline = drawing()
            renderer.draw(game.view())
        except BaseException:
            renderer.pipeline = before
            raise

    def matrix(self, game: Game) -> Array | None:
        if renderer := self._debugged.renderer:
            return np.transpose(renderer._view_projection.to_list())
        return super().matrix(game)

    def report(self, error: BaseException, root: Path, folder: str) -> str:
        """With nobody to mend it, an error ends the game as it does any other."""
        if not self._debugged._line.is_attached:
            raise error
        return super().report(error, root, folder)

    def close(self) -> None:
        self._copies.cleanup()
