"""The Qt application. Importing this package doesn't import Qt, which the game's process lacks."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .inspector.fields import Field

__all__ = ["Field", "run_studio"]


def run_studio(path: Path | None, *, play: bool) -> int:
    """Opens a project or a graph file, and returns the exit status when the last window closes."""
    from .application import run

    return run(path, play=play)


def __getattr__(name: str) -> object:
    if name != "Field":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .inspector.fields import Field

    return Field
