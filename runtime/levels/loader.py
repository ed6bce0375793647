"""The work of loading one level, on a thread of its own or at once. It touches no running game."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from ..errors import WireworkError

if TYPE_CHECKING:
    from .world import LevelWorld

# The shares of the progress at which the scene has been built, and its files read.
_BUILT, _READ = 0.2, 0.9
_COMMANDS = 0.6  # the share that a pack's commands take first


class Loader:
    """Until it `has_ended`, only its `progress` may be read."""

    def __init__(
        self,
        name: str,
        build: Callable[[], "LevelWorld"],
        commands: Sequence[Callable[[], object]] = (),
    ) -> None:
        self.progress = 0.0
        self.has_ended = False
        self.world: LevelWorld | None = None
        self.error = ""
        self._name, self._build, self._commands = name, build, commands
        self._thread: threading.Thread | None = None
        self._is_cancelled = False

    def start(self) -> None:
        """Gives it a thread, unless it has begun."""
        if not (self._thread or self.has_ended):
            # No daemon, since LLVM can crash if Python ends under it. It gives up at its next step.
            self._thread = threading.Thread(target=self._run, name="wirework level", daemon=False)
            self._thread.start()

    def finish(self) -> None:
        """Does the work, or waits for it."""
        if self._thread:
            self._thread.join()
        elif not self.has_ended:
            self._run()

    def cancel(self) -> None:
        """Has it give up at its next step."""
        self._is_cancelled = True

    def _run(self) -> None:
        try:
            for progress in self._steps():
                self.progress = progress
                if self._is_cancelled or not threading.main_thread().is_alive():
                    self.error = "the load was cancelled"
                    break
        except Exception as error:
            is_plain = isinstance(error, WireworkError)
            notes = "".join(f" ({each})" for each in getattr(error, "__notes__", ()))
            self.error = str(error) if is_plain else f"{type(error).__name__}: {error}{notes}"
            if not is_plain:
                logging.getLogger("wirework").exception("The code of %s failed", self._name)
        self.has_ended = True

    def _steps(self) -> Iterator[float]:
        loaded, built = [], _BUILT + _COMMANDS * bool(self._commands)
        for command in self._commands:
            loaded.append(command())
            yield _COMMANDS * len(loaded) / len(self._commands)
        world = self._build()
        yield built
        chores = world._chores(is_aside=self._thread is not None)
        for done, chore in enumerate(chores, 1):
            chore()
            yield built + (_READ - built) * done / len(chores)
        self.world = world
