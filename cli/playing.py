"""`run` and `render`."""

import contextlib
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from ..compiler import load, load_game
from ..compiler.places import PROJECT_FILE, root_of
from ..graphs import GraphError
from ..graphs.model import SUFFIXES
from .faults import WrongCall, compiled, running
from .simulating import MAX_SECONDS

if TYPE_CHECKING:
    from ..runtime import Game
    from ..runtime.world import View


def run(
    project: Path,
    *,
    headless: Annotated[bool, Parameter(negative=())] = False,
    frames: int | None = None,
    seed: int = 0,
    screenshot: Path | None = None,
) -> None:
    """Play a project.

    Args:
        project: The project's folder.
        headless: Open no window.
        frames: Stop after so many frames. Each is then exactly one tick, so the run repeats.
        seed: Decides the random numbers.
        screenshot: Write the last frame to this PNG file.
    """
    from ..runtime.loop import play, play_frames

    if frames is not None and frames < 1:
        raise WrongCall("--frames must be 1 or more")
    if screenshot:
        _check_picture_path(screenshot)
    with running(project):
        game = load_game(project, seed=seed)
        if headless:
            _run_headless(game, frames or (1 if screenshot else None), screenshot)
            return
        from ..runtime.window import Window

        settings = game.settings
        size, title, vsync = settings.size, settings.name, settings.vsync
        with Window(settings.pipeline(), game.folder, size, title, vsync) as window:
            if frames:
                play_frames(game, window, frames)
            else:
                play(game, window)
            if screenshot:
                window.save(screenshot)


def _run_headless(game: "Game", frames: int | None, screenshot: Path | None) -> None:
    from ..runtime.loop import play
    from ..runtime.render import Renderer

    if frames is None:
        play(game, _Nowhere())
        return
    pipeline: Any = game.settings.pipeline()
    with contextlib.ExitStack() as stack:
        renderer = screenshot and stack.enter_context(
            Renderer(pipeline, game.folder, game.settings.size)
        )
        # Only a pipeline that remembers needs the frames before the one that is kept.
        draws_all = pipeline._remembers()
        for frame in _with_progress(range(1, frames + 1), "Playing"):
            game.step()
            if renderer and (draws_all or frame == frames):
                renderer.draw(game.view())
        if renderer and screenshot:
            renderer.save(screenshot)


class _Nowhere:
    def show(self, view: "View") -> bool:
        return True


def render(
    model_or_scene: Path,
    *,
    output: Annotated[Path, Parameter(name=["-o", "--output"])],
    pipeline: Path | None = None,
    size: str = "1280x720",
    time: float = 0.0,
) -> None:
    """Draw one framed, lit picture.

    Args:
        model_or_scene: A glTF or OBJ model, or a scene file.
        output: The PNG file to write.
        pipeline: A render graph, in place of the project's or the stock one.
        size: The width and height, in pixels.
        time: How many seconds a scene plays first.
    """
    from ..runtime.render import Renderer

    if not (found := re.fullmatch(r"([1-9]\d{0,5}) ?[xX\u00d7] ?([1-9]\d{0,5})", size)):
        raise WrongCall(f"--size must be a width and a height, as in 1280x720, not {size!r}")
    if not 0 <= time <= MAX_SECONDS:
        raise WrongCall(f"--time must be from 0 to {MAX_SECONDS:,} seconds")
    _check_picture_path(output)
    is_scene = model_or_scene.name.lower().endswith(SUFFIXES)
    root = root_of(model_or_scene) if is_scene else None
    drawing, source = _pipeline(pipeline, root)
    with running(model_or_scene):
        view = (
            _scene_view(model_or_scene, drawing, time)
            if is_scene
            else _model_view(model_or_scene, time)
        )
    folder, pixels = root or model_or_scene.parent, (int(found[1]), int(found[2]))
    with running(source), Renderer(drawing(), folder, pixels) as renderer:
        renderer.draw(view)
        renderer.save(output)


def _model_view(model: Path, time: float) -> "View":
    from ..runtime.world import World, view_of

    world = World()
    world.add("model", model=model.name)
    return view_of(world, time)


def _scene_view(scene: Path, pipeline: Any, time: float) -> "View":
    from ..compiler.projects import Project
    from ..runtime import Game, Settings

    compiled(scene, "scene")
    root = root_of(scene)
    options = project.options if (project := Project.find(root)) else {}
    game = Game(Settings(scene.name, load(scene), pipeline, **options), root)
    for _ in _with_progress(range(game.clock.whole_ticks(time)), "Playing"):
        game.step()
    return game.view()


def _pipeline(chosen: Path | None, root: Path | None) -> tuple[Any, Path]:
    """The render graph to draw with, and its file."""
    from ..compiler.finding import candidates
    from ..compiler.projects import DEFAULT_PIPELINE, Project
    from ..compiler.report import Problem
    from ..compiler.settings_module import check_pipeline

    project = Project.find(root) if root else None
    here = root if root and not chosen else Path.cwd()
    written = str(chosen or (project.pipeline if project else DEFAULT_PIPELINE))
    path = candidates(written, here / PROJECT_FILE, here)[0]
    try:
        check_pipeline(compiled(path, "render"))
    except Problem as problem:
        raise GraphError.at(path, str(problem)) from None
    return load(path), path


def _check_picture_path(path: Path) -> None:
    """Before the run, not after it. And a slip of the tab key must not replace a model."""
    if path.suffix.lower() != ".png":
        raise WrongCall(f"pictures are PNG, so {path} must end in .png")
    path.parent.mkdir(parents=True, exist_ok=True)


def _with_progress(steps: range, label: str) -> Any:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(steps, label, console=console, transient=True, disable=not console.is_terminal)
