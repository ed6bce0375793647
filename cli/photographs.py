"""Plays a game or a model with no window, and saves its last frame."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ..runtime import Game
    from ..runtime.render import Quality, Renderer
    from ..runtime.world import View, World

_MODEL_RATE = 60  # frames a second, for a model, which has no game to say


class Take(NamedTuple):
    """A run to photograph, from its start."""

    pipeline: Any
    folder: Path
    world: "World"
    frames: int  # at least 1
    step: Callable[[], object]  # comes before each frame
    view: Callable[[int], "View"]  # of the frame just stepped to, which counts from 1


def game_take(game: "Game", ticks: int) -> Take:
    """A frame after each tick. With no ticks, one of the game as it starts."""
    pipeline, step = game.settings.pipeline(), game.step if ticks else lambda: None
    return Take(pipeline, game.folder, game.world, ticks or 1, step, lambda _: game.view())


def model_take(model: Path, pipeline: Any, folder: Path, seconds: float) -> Take:
    """A model that stands still while time passes."""
    from ..runtime.world import World, view_of

    world, frames = World(), max(round(seconds * _MODEL_RATE), 1)
    world.add("model", model=str(model.absolute()))
    return Take(
        pipeline,
        folder,
        world,
        frames,
        lambda: None,
        lambda n: view_of(world, n / frames * seconds),
    )


def material_take(graph: Any, pipeline: Any, folder: Path, seconds: float) -> Take:
    """A material graph on a ball."""
    from ..runtime.materials.ball import ball_view
    from ..runtime.world import World

    frames = max(round(seconds * _MODEL_RATE), 1)
    return Take(
        pipeline,
        folder,
        World(),
        frames,
        lambda: None,
        lambda n: ball_view(graph, n / frames * seconds),
    )


def photograph(
    take: Take, again: Callable[[], Take], size: tuple[int, int], quality: "Quality", path: Path
) -> None:
    """Saves the last frame. Only a pipeline that remembers needs all before it to be drawn."""
    from ..runtime.render import Renderer

    for is_replay in (False, True):
        pipeline, folder, _, frames, step, view = again() if is_replay else take
        draws_all = is_replay or pipeline._remembers()
        with Renderer(pipeline, folder, size, quality=quality) as renderer:
            for frame in with_progress(range(1, frames + 1), "Playing"):
                step()
                if draws_all or frame in (1, frames - 1, frames):  # a pass can read `last_cost`
                    renderer.draw(view(frame))
                draws_all |= frame == 1 and renderer._device.remembers
            # A pass that began to remember in mid-run has missed frames, but the run repeats.
            if draws_all or not renderer._device.remembers:
                warn_of_fallback(renderer)
                renderer.save(path)
                return


def warn_of_fallback(renderer: "Renderer") -> None:
    """Tells of it, if the renderer has fallen back to another tier."""
    if renderer.fault:
        change = f"drawing at {renderer.quality_in_use} quality, as {renderer.quality} failed"
        print(f"warning: {change}: {renderer.fault}", file=sys.stderr)


def with_progress(steps: range, label: str) -> Any:
    """The steps, with a bar if there is a terminal to show it on."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(steps, label, console=console, transient=True, disable=not console.is_terminal)
