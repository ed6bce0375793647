"""The main loop: the game ticks at a fixed rate, and pictures come as often as they may."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import Protocol, runtime_checkable

from .clock import MAX_CATCH_UP
from .game import Game
from .world import View

# Each call of numpy's may hand the interpreter to a loader, which Python lets keep it for 5 ms.
TURN_SECONDS = 0.0002


class Display(Protocol):
    """Where a game's pictures go."""

    def show(self, view: View) -> bool:
        """Presents one frame, waiting for vsync if it has that. False ends the loop."""
        ...


@runtime_checkable
class Controls(Protocol):
    """A display that has a keyboard or a mouse."""

    def send_input(self, game: Game) -> None:
        """Sends the game what has happened since the last call."""


@contextlib.contextmanager
def _short_turns() -> Iterator[None]:
    usual = sys.getswitchinterval()
    sys.setswitchinterval(min(usual, TURN_SECONDS))
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


@_short_turns()
def play(
    game: Game,
    display: Display,
    *,
    step: Callable[[], None] | None = None,
    sound: Callable[[Game], None] | None = None,
    now: Callable[[], float] = time.perf_counter,
    sleep: Callable[[float], None] = time.sleep,
) -> None:
    """Plays in real time, until the display closes or the game quits. Jobs get threads.

    With `step`, that runs each tick instead of the game's own, as a replay does. `sound` is
    given the game after each frame's ticks, so that the picture doesn't hold the sound up.
    """
    if step is None:
        game.threaded = True
    controls = display if isinstance(display, Controls) else None
    period = 1 / game.settings.max_fps if game.settings.max_fps else 0.0
    owed = 0.0
    last = due = now()
    while True:
        began = now()
        owed += min(began - last, MAX_CATCH_UP) * game.clock.rate
        last = began
        if controls:
            controls.send_input(game)
        while owed >= 1:
            (step or game.step)()
            owed -= 1
        if sound:
            sound(game)
        if game.finished or not display.show(game.view(owed)):
            return
        # Counting from the last deadline keeps oversleeping from lowering the frame rate.
        due = max(due + period, now())
        sleep(max(0.0, due - now()))


def play_frames(game: Game, display: Display, frames: int) -> None:
    """Shows exactly one tick a frame, so that the run doesn't depend on the machine's speed."""
    controls = display if isinstance(display, Controls) else None
    for _ in range(frames):
        if controls:
            controls.send_input(game)
        game.step()
        if not display.show(game.view()) or game.finished:
            return
