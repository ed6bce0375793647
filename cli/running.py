"""Plays a game that is ready, as the flags of `run` and `play` say. It imports no compiler."""

import contextlib
import functools
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from .faults import WrongCall
from .photographs import game_take, photograph, warn_of_fallback, with_progress

if TYPE_CHECKING:
    from ..runtime import Game
    from ..runtime.window import Window
    from ..runtime.world import View

Quality = Literal["low", "medium", "high"]  # the runtime's own would import numpy for every command
Opener = Callable[["Game", Quality | None], "Window"]  # gives the window to play a game in


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Flags:
    """How to play.

    Args:
        headless: Open no window.
        frames: Stop after so many frames. Each is then exactly one tick, so the run repeats.
        seed: Decides the random numbers.
        level: The level to start in, by its scene's path from the project.
        load: Start from a save: a slot's name, or a file that ends in .save.
        partial: Load what fits of a save that no longer fits as a whole.
        screenshot: Write the last frame to this PNG file.
        quality: The best tier to draw with. By default the player's setting, or headless, high.
        record: Write a trace to this file as the game goes, for `wirework replay`.
        mute: Make no sound.
        wav: Write the sound to this WAV file. It goes with --headless and --frames.
    """

    headless: Annotated[bool, Parameter(negative=())] = False
    frames: int | None = None
    seed: int = 0
    level: str | None = None
    load: str | None = None
    partial: Annotated[bool, Parameter(negative=())] = False
    screenshot: Path | None = None
    quality: Quality | None = None
    record: Path | None = None
    mute: Annotated[bool, Parameter(negative=())] = False
    wav: Path | None = None


PLAINLY = Flags()


def play_game(
    make: Callable[[], "Game"],
    flags: Flags,
    window: Opener | None = None,
    now: Callable[[], float] = time.perf_counter,
) -> None:
    """`make` gives a new game, with the seed and the level of the flags. It may be called twice."""
    frames, screenshot = flags.frames, flags.screenshot
    if frames is not None and frames < 1:
        raise WrongCall("--frames must be 1 or more")
    if flags.load is None and flags.partial:
        raise WrongCall("--partial goes with --load")
    if flags.load is not None and (flags.level or flags.seed):
        raise WrongCall("a save has its own level and seed, so --load takes neither")
    if screenshot:
        check_picture_path(screenshot)
    if flags.wav and (screenshot or flags.mute or not (flags.headless and frames)):
        raise WrongCall("--wav goes with --headless and --frames, and not --screenshot or --mute")
    if flags.wav and flags.wav.suffix.lower() != ".wav":
        raise WrongCall(f"--wav: {flags.wav} must end in .wav")
    with contextlib.ExitStack() as stack:

        def start() -> "Game":
            stack.close()
            game = stack.enter_context(_started(make, flags))
            if (slot := flags.load) is not None:
                source = Path(slot) if slot.lower().endswith(".save") else slot
                for misfit in game.load(source, partial=flags.partial):
                    warn(misfit)
            return game

        game = start()
        if flags.headless and screenshot:
            take, size = game_take(game, ticks := frames or 1), game.settings.size
            quality = flags.quality or "high"
            photograph(take, lambda: game_take(start(), ticks), size, quality, screenshot)
        elif flags.wav and frames:
            _run_into_wav(game, frames, flags.wav)
        elif flags.headless:
            _run_headless(game, frames, now)
        else:
            _run_in_window(game, flags, window or window_for, now)


@contextlib.contextmanager
def _started(make: Callable[[], "Game"], flags: Flags) -> Iterator["Game"]:
    from ..runtime.player_settings import starting_with
    from ..runtime.settings import UnknownLevelError

    read = None
    if not (flags.headless or flags.frames):
        from ..runtime.preferences import opening_preferences

        read = functools.partial(opening_preferences, _given(flags))

    def made() -> "Game":
        try:
            with starting_with(read):
                return make()
        except UnknownLevelError as error:
            if error.level != flags.level:  # a graph has asked for it
                raise
            raise WrongCall(f"--level: {error}") from None

    if flags.record is None:
        yield made()
        return
    from ..runtime.replay import Recorder

    with Recorder(made, flags.record) as recorder:
        yield recorder.game


def _given(flags: Flags) -> dict[str, str]:
    return {"quality": flags.quality} if flags.quality else {}


def _run_headless(game: "Game", frames: int | None, now: Callable[[], float]) -> None:
    from ..runtime.loop import play

    if frames is None:
        play(game, _Nowhere(), now=now)
        return
    for _ in with_progress(range(frames), "Playing"):
        game.step()


def _run_into_wav(game: "Game", frames: int, path: Path) -> None:
    from ..runtime.audio.output.recording import MAX_WAV_SECONDS, write_wav

    if frames > MAX_WAV_SECONDS * game.clock.rate:
        raise WrongCall(f"--wav: a WAV file holds at most {MAX_WAV_SECONDS // 3600} hours")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_wav(game, with_progress(range(frames), "Playing"), path)


def _run_in_window(game: "Game", flags: Flags, opener: Opener, now: Callable[[], float]) -> None:
    from ..runtime.audio.output.sounding import Sounding
    from ..runtime.input.saved_bindings import keep_bindings
    from ..runtime.loop import play, play_frames
    from ..runtime.preferences import KeptPreferences, settings_path

    sounding = Sounding(game, is_muted=flags.mute or bool(flags.frames))
    with sounding, opener(game, flags.quality) as window:
        window.renderer.loads_in_background = not (flags.frames or flags.screenshot)
        if flags.frames:
            play_frames(game, Watched(window), flags.frames)
        else:
            path = settings_path(game.settings.name)
            keep_bindings(game, path.with_name("bindings.json"), warn)
            kept = KeptPreferences(game, path, warn, _given(flags))
            try:
                sounding.wait()
                play(game, Watched(window, kept.poll), sound=sounding.follow, now=now)
            finally:
                kept.flush()
        if flags.screenshot:
            window.save(flags.screenshot)


def window_for(game: "Game", quality: Quality | None) -> "Window":
    """As the project wants it, and by default at the player's quality."""
    from ..runtime.preferences import preferred_quality, settings_path
    from ..runtime.window import Window

    settings = game.settings
    size, title, vsync = settings.size, settings.name, settings.vsync
    quality = quality or preferred_quality(settings_path(settings.name))
    return Window(settings.pipeline(), game.folder, size, title, vsync, quality=quality)


def check_picture_path(path: Path) -> None:
    """Before the run, not after it. And a slip of the tab key must not replace a model."""
    if path.suffix.lower() != ".png":
        raise WrongCall(f"pictures are PNG, so {path} must end in .png")
    path.parent.mkdir(parents=True, exist_ok=True)


def warn(message: str) -> None:
    """Tells of something that doesn't stop the command."""
    print(f"warning: {message}", file=sys.stderr)


class Watched:
    """A window whose first fallback is told. Dragging its edge would bring one a frame."""

    def __init__(self, window: "Window", each_frame: Callable[[], None] = lambda: None) -> None:
        self._window, self._each_frame, self._has_warned = window, each_frame, False
        self.send_input = window.send_input

    def show(self, view: "View") -> bool:
        """See `Display`."""
        self._each_frame()
        is_open = self._window.show(view)
        if self._window.renderer.fault and not self._has_warned:
            warn_of_fallback(self._window.renderer)
            self._has_warned = True
        return is_open


class _Nowhere:
    def show(self, view: "View") -> bool:
        return True
