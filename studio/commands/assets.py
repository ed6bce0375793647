"""The asset browser."""

from typing import TYPE_CHECKING

from ..assets.door import KEYS
from .command import Command

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    return [Command("View", "Asset Browser", window.assets.toggle, [KEYS], starts_group=True)]
