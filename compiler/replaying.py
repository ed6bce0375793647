"""Makes the game that a trace's header describes, from the files as they are now."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ..runtime.replay import Trace, TraceError
from .loading import load, load_game
from .places import PROJECT_FILE, path_of, root_of

if TYPE_CHECKING:
    from ..runtime import Game


def folder_for(trace: Trace, project: Path | None = None) -> Path:
    """The project's folder: as given, round the trace, where it was recorded, or round here."""
    header = trace.header
    if project:
        return root_of(project) if project.is_file() else project
    wanted = str(header.alone.get("graph")) if header.alone else PROJECT_FILE
    if scene := header.extras.get("test", {}).get("scene"):  # which may be in no project
        wanted = scene
    near, here = trace.path.resolve().parents, (Path.cwd(), *Path.cwd().parents)
    for folder in (*near, Path(header.folder), *here):
        is_there = path_of(wanted, folder).is_file()
        if is_there and (wanted != PROJECT_FILE or _is_named(folder, header.name)):
            return folder
    raise TraceError(
        f"{trace.path}: {header.name!r} is no longer at {header.folder}. "
        "Give the project's folder after the trace"
    )


def game_maker(trace: Trace, folder: Path, *, debug: bool = False) -> Callable[[], "Game"]:
    """What `Replay` and `Timeline.open` take."""
    from ..runtime import Game
    from ..runtime.settings import UnknownLevelError
    from ..runtime.solo import solo_game

    header = trace.header

    def make() -> "Game":
        variant, level = None, level_of(trace, folder)
        if "test" in header.extras:  # with stubs, or another scene or pipeline
            from .testing.builds import variant_of

            variant = variant_of(header.extras, folder)
        if alone := header.alone:
            graph = variant or load(path_of(alone["graph"], folder), debug=debug)
            given = {"inputs": alone["inputs"], "objects": alone["objects"]}
            return solo_game(graph, folder, seed=header.seed, tick_rate=header.tick_rate, **given)
        try:
            if variant:
                return Game(variant, folder, header.seed, level=level)
            return load_game(folder, seed=header.seed, debug=debug, level=level)
        except UnknownLevelError as error:
            if error.level != level:
                raise
            raise TraceError(
                f"{trace.path}: it was recorded in the level {header.level} of {header.name!r}, "
                f"which the project in {folder} lacks"
            ) from None

    return make


def level_of(trace: Trace, folder: Path) -> str:
    """The level that it starts in, wherever its file has been moved since."""
    from ..runtime.moved_files import present
    from .projects import Project

    project = None if trace.header.alone else Project.find(folder)
    return present(
        trace.header.level, folder, project.options.get("renamed", ()) if project else ()
    )


def _is_named(folder: Path, name: str) -> bool:
    from .projects import Project

    return bool((project := Project.find(folder)) and project.name == name)
