"""The Qt application. Importing this package doesn't import Qt, which the game's process lacks."""

from pathlib import Path

__all__ = ["run_studio"]


def run_studio(path: Path | None, *, play: bool) -> int:
    """Opens a project or a graph file, and returns the exit status when the last window closes."""
    from .application import run

    return run(path, play=play)
