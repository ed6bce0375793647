"""What a debugger needs of the program that runs the game."""

import traceback
from collections.abc import Callable
from pathlib import Path

from ..errors import WireworkError
from ..game import Game
from ..node_faults import node_fault, users_traceback
from ..node_packs import asset_path
from ..settings import Pipeline
from .picking import Array, camera_matrix


class Host:
    """These defaults suit a game that nothing draws. `tell` sends a message."""

    def __init__(self, tell: Callable[..., None]) -> None:
        self.tell = tell

    def wait(self) -> None:
        """While a tick is stopped: shows the game, and gives the debugger any commands."""
        raise NotImplementedError

    def give_input(self, game: Game) -> None:
        """Before each new tick."""

    def watch_tick(self, game: Game) -> None:
        """Before each tick that may be shown, new or replayed."""

    def step(self, game: Game) -> None:
        """Runs a new tick."""
        game.step()

    def place_of(self, folder: str) -> Path:
        """Where to import a build from."""
        return Path(folder)

    def try_out(self, game: Game, drawing: Pipeline, folder: str, has_new_assets: bool) -> None:
        """Draws a game with a build's pipeline from now on, or raises and changes nothing."""

    def matrix(self, game: Game) -> Array | None:
        """From the world to the clip space of the picture."""
        return camera_matrix(game)

    def report(self, error: BaseException, root: Path, folder: str) -> str:
        """Tells of an error in a build, and returns it in one line."""
        if fault := node_fault(error):
            (source, node), message = fault
            if stack := users_traceback(error):
                self.tell("log", text=stack)
            path = root / source if source.startswith("wirework:") else asset_path(root, source)
            self.tell("fault", path=str(path.resolve()), line=0, node=node, message=message)
            return f"Node {node!r}: {message}"
        if isinstance(error, WireworkError):
            self.tell("log", text=str(error))
            return str(error)
        self.tell("log", text="".join(traceback.format_exception(error)).rstrip())
        return f"{type(error).__name__}: {error}"
