"""Plays a game or a model with no window, and saves its last frame."""

import dataclasses
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ..runtime import Game
    from ..runtime.assets.model import Floats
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
    reach: "Floats | None" = None  # points round all that a model covers as its clip plays
    needs_framing: bool = False  # round those, as it has no camera


def game_take(game: "Game", ticks: int) -> Take:
    """A frame after each tick. With no ticks, one of the game as it starts."""
    pipeline, step = game.settings.pipeline(), game.step if ticks else lambda: None
    return Take(pipeline, game.folder, game.world, ticks or 1, step, lambda _: game.view())


def model_take(
    path: Path, pipeline: Any, folder: Path, seconds: float, clip: str | None = None
) -> Take:
    """A model that plays a clip, by default its first, or stands still if it has none."""
    from ..runtime.assets import load_model
    from ..runtime.world import World, view_of
    from ..runtime.world.view import Scenery

    world, frames, name = World(), max(round(seconds * _MODEL_RATE), 1), str(path.absolute())
    model, reel = load_model(path.absolute()), None
    world.add("model", model=name)
    if clip is not None or (model.rig and model.rig.clips):
        from .clips import showreel

        if model.rig and not model.parts:
            advice = f"To see them, render a model with --clip {path}"
            print(f"warning: {path} has clips, but nothing to draw. {advice}", file=sys.stderr)
        reel = showreel(path, model.rig, clip, frames if pipeline._remembers() else 3)
    scenery = Scenery(None, (), {name: model})

    def view(frame: int) -> "View":
        time = frame / frames * seconds
        poses = {name: reel.posed(time)} if reel else {}
        return dataclasses.replace(view_of(world, time), scenery=scenery, poses=poses)

    take = Take(pipeline, folder, world, frames, lambda: None, view)
    return take._replace(reach=reel.reach(), needs_framing=not model.cameras) if reel else take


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
        pipeline, folder, _, frames, step, view, *_ = again() if is_replay else take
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
