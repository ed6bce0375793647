"""`run --debug`."""

import contextlib
import dataclasses
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from ..runtime import Game
from ..runtime.debugging import Debugged, attach
from ..runtime.debugging.listening import HOST
from .running import Flags, Quality, play_game, window_for

if TYPE_CHECKING:
    from ..runtime.window import Window
    from ..runtime.world import View


def debug_game(make: Callable[[], Game], flags: Flags) -> None:
    """Plays a debug build for a studio to attach to."""
    games: list[Debugged] = []
    with contextlib.ExitStack() as stack:

        def start() -> Game:
            stack.close()
            games.append(game := stack.enter_context(attach(make, record=flags.record)))
            _announce(game)
            return cast(Game, game)

        def open_window(game: Game, quality: Quality | None) -> "Window":
            return _shown_in(window_for(game, quality), games[-1])

        unrecorded = dataclasses.replace(flags, record=None)
        play_game(start, unrecorded, open_window, now=lambda: games[-1].now())


def _announce(game: Debugged) -> None:
    port, token = game.address
    lines = [f"The debugger is listening on {HOST}:{port}."]
    if game.note:
        lines.append("To attach, open this project in the studio, and choose Attach to Game.")
        lines.append(f"The token is in {game.note}")
    else:
        lines.append(f"The project's build folder can't be written, so here is the token: {token}")
    print(*lines, sep="\n", file=sys.stderr, flush=True)


def _shown_in(window: "Window", game: Debugged) -> "Window":
    """A click on a held game chooses an agent, and the game never hears of it."""
    devices, press = window._devices, ["mouse_left", 1.0]

    def show(view: "View") -> bool:
        heard = len(devices._signals)
        is_open = window.show(view)
        if press in devices._signals[heard:] and (point := devices._facts["pointer"]):
            del devices._signals[devices._signals.index(press, heard)]
            game.choose_at(*point)
        return is_open

    game.renderer, game.show = window.renderer, show
    return window
