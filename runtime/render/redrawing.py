"""The mark of a pass that has the pipeline draw the scene again."""

from typing import TypeVar

Definition = TypeVar("Definition")


def redraws(definition: Definition) -> Definition:
    """Put under `@node`, for a pass that calls `Frame.redraw`. The compiler then prepares that."""
    setattr(definition, "_redraws", True)  # noqa: B010 (a function has no such attribute to pyright)
    return definition


def is_redrawing(definition: object) -> bool:
    """Whether a node's definition has the mark."""
    return getattr(definition, "_redraws", False)
