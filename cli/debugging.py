"""`run --debug`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ..compiler import load_game
from ..runtime import Game
from ..runtime.debugging import Debugged, attach
from ..runtime.debugging.listening import HOST
from ..runtime.loop import play, play_frames
from ..runtime.replay.files import check_replaceable
from ..runtime.settings import UnknownLevelError
from .faults import WrongCall
from .running import Flags, Watched, check_picture_path, warn, window_for

if TYPE_CHECKING:
    from ..runtime.window import Window
    from ..runtime.world import View


def debug_game(project: Path, flags: Flags) -> None:
    """Plays a debug build for a studio to attach to. `--record` saves its timeline last."""
    if flags.frames is not None and flags.frames < 1:
        raise WrongCall("--frames must be 1 or more")
    if flags.screenshot and flags.headless:
        raise WrongCall("with --debug, --screenshot needs a window")
    if flags.screenshot:
        check_picture_path(flags.screenshot)
    if flags.record:
        check_replaceable(flags.record)
    try:
        game = attach(lambda: load_game(project, seed=flags.seed, level=flags.level, debug=True))
    except UnknownLevelError as error:
        if error.level != flags.level:  # a graph has asked for it
            raise
        raise WrongCall(f"--level: {error}") from None
    with game:
        _announce(game)
        try:
            _run_headless(game, flags) if flags.headless else _run_in_window(game, flags)
        finally:
            if flags.record:
                game.save_trace(flags.record)


def _announce(game: Debugged) -> None:
    port, token = game.address
    lines = [f"The debugger is listening on {HOST}:{port}."]
    if game.note:
        lines.append("To attach, open this project in the studio, and choose Attach to Game.")
        lines.append(f"The token is in {game.note}")
    else:
        lines.append(f"The project's build folder can't be written, so here is the token: {token}")
    print(*lines, sep="\n", file=sys.stderr, flush=True)


class _Nowhere:
    def show(self, view: "View") -> bool:
        return True


def _run_headless(game: Debugged, flags: Flags) -> None:
    if flags.frames is None:
        play(cast(Game, game), _Nowhere(), now=game.now)
    for _ in range(flags.frames or 0):
        game.step()


def _run_in_window(game: Debugged, flags: Flags) -> None:
    from ..runtime.input.saved_bindings import keep_bindings
    from ..runtime.preferences import settings_path

    with window_for(game.game, flags.quality) as window:
        watched = Watched(window)

        def show_held(view: "View") -> bool:
            heard = len(window._devices._signals)
            is_open = watched.show(view)
            if point := _take_click(window, heard):
                game.choose_at(*point)
            return is_open

        game.renderer, game.show = window.renderer, show_held
        if flags.frames:
            play_frames(cast(Game, game), watched, flags.frames)
        else:
            bindings = settings_path(game.settings.name).with_name("bindings.json")
            keep_bindings(game.game, bindings, warn)
            play(cast(Game, game), watched, now=game.now)
        if flags.screenshot:
            window.save(flags.screenshot)


def _take_click(window: "Window", since: int) -> tuple[float, ...]:
    """A click on a held game chooses an agent, and the game never hears of it."""
    devices = window._devices
    if (press := ["mouse_left", 1.0]) not in devices._signals[since:]:
        return ()
    del devices._signals[devices._signals.index(press, since)]
    return devices._facts["pointer"]
