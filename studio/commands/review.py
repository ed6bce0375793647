"""Comparing with git's revisions."""

from typing import TYPE_CHECKING

from ..review.setting_up import set_up_git
from .command import Command

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    review = window.review
    return [
        Command("File", "Set Up Git Merging", lambda: set_up_git(window)),
        Command("View", "Compare with Revision…", review.pick, ["Ctrl+Shift+D"], starts_group=True),
        Command(
            "View", "Stop Comparing", lambda: review.compare(""), (), lambda: review.comparison
        ),
    ]
