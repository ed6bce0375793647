"""Renaming across the project, and subgraphs."""

from typing import TYPE_CHECKING

from .command import Command

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    return []
