"""`new` and `studio`."""

import importlib.util
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ..graphs.diagnostics import listing
from ..runtime.errors import WireworkError
from .faults import WrongCall

_STUDIO_PACKAGES = ("PySide6", "NodeGraphQt", "fast_sugiyama", "pyqtgraph", "watchfiles")


def new(folder: Path, *, example: str = "starter") -> None:
    """Start a project that runs.

    Args:
        folder: A new or empty folder, which gives the project its name.
        example: The example to copy.
    """
    from ..compiler.templates import create_project, examples, next_steps
    from ..graphs.review.git import GitError, start_repository

    if example not in examples():
        raise WrongCall(f"there is no example {example!r}. Choose from {listing(examples())}")
    create_project(folder, example)
    try:
        repository = start_repository(folder)
    except GitError as error:
        print(f"For git to merge its graphs, run `wirework setup-git` there later: {error}.")
    else:
        if repository.root != repository.folder:
            print(f"It is part of the repository in {repository.root}, which now merges graphs.")
    print(f"Made {folder}. Next: {next_steps(folder)}.")


def studio(
    path: Path | None = None, *, play: Annotated[bool, Parameter(negative=())] = False
) -> int:
    """Open the studio.

    Args:
        path: A project, a graph file, or a trace to debug.
        play: Start the game at once.
    """
    require_studio("The studio")
    from ..studio import run_studio

    return run_studio(path, play=play)


def require_studio(user: str) -> None:
    """Raises `WireworkError`, which names the extra, unless all of it is installed."""
    if not all(map(importlib.util.find_spec, _STUDIO_PACKAGES)):
        raise WireworkError(f"{user} needs an extra: install Wirework again as `wirework[studio]`.")
