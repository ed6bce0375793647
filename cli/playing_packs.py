"""`play`. Neither it nor anything that it imports needs the compiler."""

import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING

from .running import PLAINLY, Flags, Quality, play_game
from .shipping import ending_tidily, terminal_progress

if TYPE_CHECKING:
    from ..runtime import Game
    from ..runtime.packs import Pack
    from ..runtime.window import Window

_REDRAW_SECONDS = 0.1  # each drawing may wait for the display, which would slow the load


def play(file: Path, *, flags: Flags = PLAINLY) -> None:
    """Play a pack. It holds code, so play only one whose maker you trust.

    Args:
        file: What `wirework pack` wrote.
    """
    from ..runtime.packs import PackError

    if file.is_dir():
        raise PackError(f"{file}: this is a folder, not a pack. `wirework run` plays a project")
    with ending_tidily():
        _play(file, flags)


def _play(file: Path, flags: Flags) -> None:
    from ..runtime.packs import open_pack

    with terminal_progress() as progress:
        pack = open_pack(file, progress)
    with pack._explaining(), contextlib.suppress(_Closed), contextlib.ExitStack() as stack:
        screen = _LoadingWindow(pack, flags.quality, stack)

        def make() -> "Game":
            with terminal_progress() as on_terminal:

                def progress(doing: str, share: float) -> None:
                    on_terminal(doing, share)
                    if not flags.headless:
                        screen.show(share, is_slow=not doing.startswith("Loading"))

                return pack.game(seed=flags.seed, level=flags.level, progress=progress)

        play_game(make, flags, screen.hand_over)


class _Closed(Exception):
    """The player has closed the window while the game was loading."""


class _LoadingWindow:
    """The game's window, which opens before the game is there, and shows a bar until then."""

    def __init__(self, pack: "Pack", quality: Quality | None, stack: contextlib.ExitStack) -> None:
        self._pack, self._stack = pack, stack
        self._quality: Quality | None = quality
        self._window: Window | None = None
        self._due = 0.0

    def show(self, share: float, *, is_slow: bool) -> None:
        from ..runtime.packs.loading_screen import NOTHING, LoadingScreen

        if is_slow or time.monotonic() >= self._due:
            window = self._opened()
            window.renderer.pipeline = LoadingScreen(share)
            if not window.show(NOTHING):
                raise _Closed
            self._due = time.monotonic() + _REDRAW_SECONDS

    def hand_over(self, game: "Game", _: Quality | None) -> "Window":
        window = self._opened()
        window.renderer.pipeline = game.settings.pipeline()
        return window

    def _opened(self) -> "Window":
        from ..runtime.packs.loading_screen import LoadingScreen
        from ..runtime.preferences import preferred_quality, settings_path
        from ..runtime.window import Window

        if self._window is None:
            game, folder = self._pack._manifest, self._pack.folder
            quality = self._quality or preferred_quality(settings_path(game.name))
            window = Window(
                LoadingScreen(0), folder, game.size, game.name, game.vsync, quality=quality
            )
            self._window = self._stack.enter_context(window)
        return self._window
