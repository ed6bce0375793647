"""`run`, `render` and `plan`."""

import functools
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from ..compiler import load, load_game
from ..compiler.baking.reminding import reminders
from ..compiler.loading import scene_game
from ..compiler.places import PROJECT_FILE, path_of, root_of
from ..compiler.projects import require_project
from ..graphs import GraphError
from ..graphs.model import SUFFIXES
from .faults import WrongCall, compiled, running
from .photographs import Take, game_take, material_take, model_take, photograph
from .running import PLAINLY, Flags, Quality, check_picture_path, play_game
from .simulating import MAX_SECONDS

if TYPE_CHECKING:
    from ..runtime.world import View


def run(
    project: Path,
    *,
    debug: Annotated[bool, Parameter(negative=())] = False,
    flags: Flags = PLAINLY,
) -> None:
    """Play a project.

    Args:
        project: The project's folder.
        debug: Run a debug build, and let the studio attach to it from this computer.
    """
    make = functools.partial(load_game, project, seed=flags.seed, level=flags.level, debug=debug)
    with running(project):
        for line in reminders(require_project(project)):
            print(line, file=sys.stderr)
        if debug:
            from .debugging import debug_game

            debug_game(make, flags)
        else:
            play_game(make, flags)


def render(
    model_or_scene: Path,
    *,
    output: Annotated[Path, Parameter(name=["-o", "--output"])],
    pipeline: Path | None = None,
    size: str = "1280x720",
    time: float = 0.0,
    clip: str | None = None,
    camera: str | None = None,
    quality: Quality = "high",
) -> None:
    """Draw one framed, lit picture.

    Args:
        model_or_scene: A glTF or OBJ model, a scene, a screen, or a material to show on a ball.
        output: The PNG file to write.
        pipeline: A render graph, in place of the project's or the stock one.
        size: The width and height, in pixels.
        time: How many seconds a scene, or a model's clip, plays first.
        clip: What a model plays in place of its first clip: a name, a number or another file.
        camera: A camera's name or number, or `auto` to frame everything.
        quality: The best tier to draw with.
    """
    pixels = _size_of(size)
    if not 0 <= time <= MAX_SECONDS:
        raise WrongCall(f"--time must be from 0 to {MAX_SECONDS:,} seconds")
    check_picture_path(output)
    is_scene = model_or_scene.name.lower().endswith(SUFFIXES)
    root = root_of(model_or_scene) if is_scene else None
    is_material = is_scene and _kind_of(model_or_scene) == "material"
    is_scene = is_scene and not is_material
    if clip is not None and (is_scene or is_material):
        raise WrongCall(
            "--clip is for a model. A scene's objects play what the scene tells them to"
        )
    source = _pipeline(pipeline, root)
    folder = root or root_of(source)  # where the pipeline's own assets are
    drawing = _frame_class(source, model_or_scene) if is_scene else load(source)

    def start() -> Take:
        if is_scene:
            with running(model_or_scene):
                game = scene_game(model_or_scene, drawing, pixels)
            take = game_take(game, game.clock.whole_ticks(time))
            take = take._replace(step=running(model_or_scene)(take.step))
        elif is_material:
            take = material_take(load(model_or_scene), drawing(), folder, time)
        else:
            take = model_take(model_or_scene, drawing(), folder, time, clip)
            take.world._model_overrides[str(model_or_scene.absolute())] = _graphs_of(model_or_scene)
        choice = "auto" if camera is None and take.needs_framing else camera
        return take if choice is None else _through(choice, take, pixels[0] / pixels[1])

    with running(_home_of(drawing, source, root)):
        photograph(start(), start, pixels, quality, output)


def _graphs_of(model: Path) -> tuple[Any, ...]:
    """The material graphs that a model's import settings give it, as overrides."""
    from ..compiler.finding import candidates
    from ..runtime.assets.settings import read_settings
    from ..runtime.world import MaterialOverride

    remaps, model = read_settings(model).materials.items(), model.absolute()
    paths = {n: candidates(e.graph, model, root_of(model))[0] for n, e in remaps if e.graph}
    for path in paths.values():
        compiled(path, "material")
    return tuple(MaterialOverride(name, graph=load(path)) for name, path in paths.items())


def _kind_of(path: Path) -> str:
    from ..graphs import GraphError, GraphFile

    try:
        return GraphFile.read(path).kind
    except GraphError:  # compiling it will say why
        return ""


def plan(
    path: Path, *, scene: Path | None = None, size: str = "1280x720", quality: Quality = "high"
) -> None:
    """Print a frame's passes in order, with the reasons, what is culled and the memory.

    It needs no GPU.

    Args:
        path: A render graph, or a project, for its pipeline and its start scene.
        scene: The scene whose effects, camera and lights to plan for.
        size: The picture's width and height, in pixels.
        quality: The best tier to draw with.
    """
    from ..compiler import plan as plan_of
    from ..compiler.finding import candidates
    from ..compiler.projects import Project, require_project

    pixels = _size_of(size)
    root = require_project(path) if path.is_dir() or path.name == PROJECT_FILE else None
    source = _pipeline(None if root else path, root)
    if root and not scene and (project := Project.find(root)) and project.scene:
        scene = candidates(project.scene, root / PROJECT_FILE, root)[0]
    with running(scene or source):
        print(plan_of(source, scene=scene, size=pixels, quality=quality))


def _frame_class(pipeline: Path, scene: Path) -> Any:
    """The pipeline with a scene's effects. It says so if it leaves one out."""
    from ..compiler.frames import load_frame

    given = compiled(scene, "scene", "screen").interface.inputs
    if _kind_of(scene) == "screen" and (needed := [n for n in given if given[n].required]):
        raise GraphError.at(scene, f"input {needed[0]!r} needs a default, to be shown alone.")
    drawing, unit = load_frame(pipeline.resolve(), scene.resolve())
    for warning in unit.diagnostics:
        if warning.path != pipeline.resolve():
            print(warning, file=sys.stderr)
    return drawing


def _through(camera: str, take: Take, aspect: float) -> Take:
    from ..runtime.assets import load_model
    from .cameras import through

    read = functools.cache(load_model)

    def view(frame: int) -> "View":
        plain = take.view(frame)
        try:
            return through(camera, plain, take.world, take.folder, aspect, read, take.reach)
        except WrongCall:
            if frame == take.frames:
                raise
            return plain  # the camera may yet be spawned

    return take._replace(view=view)


def _home_of(drawing: Any, source: Path, root: Path | None) -> Path:
    """What a pipeline's paths start from: the scene's project, if it was compiled in that."""
    return root if root and path_of(drawing.SOURCE, root).resolve() == source.resolve() else source


def _pipeline(chosen: Path | None, root: Path | None) -> Path:
    """The file of the render graph to draw with, once it is known to be sound."""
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
    return path


def _size_of(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"([1-9]\d{0,5}) ?[xX\u00d7] ?([1-9]\d{0,5})", text)):
        raise WrongCall(f"--size must be a width and a height, as in 1280x720, not {text!r}")
    return int(found[1]), int(found[2])
