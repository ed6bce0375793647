"""Compiling a game's crowds, in the studio's child."""

import threading
from collections.abc import Callable
from pathlib import Path

COMPILING = "Compiling a crowd to machine code…"


class Compiling:
    """Tells the studio while numba holds the game up."""

    def __init__(self, tell: Callable[..., None]) -> None:
        self._tell, self._depth, self._is_listening = tell, 0, False

    def expect(self, folder: Path) -> None:
        """Call it before a build is imported. One with no crowd doesn't load numba for this."""
        if not any(folder.glob("_*_crowd.py")):
            return
        from numba.core import event

        if not self._is_listening:
            self._is_listening = True
            methods = {"on_start": lambda *_: self._note(1), "on_end": lambda *_: self._note(-1)}
            event.register("numba:compile", type("Listener", (event.Listener,), methods)())

    def _note(self, change: int) -> None:
        if threading.current_thread() is threading.main_thread():
            self._depth += change
            if self._depth == 1 and change > 0:
                self._tell("busy", text=COMPILING)  # until the next frame
