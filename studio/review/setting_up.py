"""Offers, once for each clone, to make git merge graphs through Wirework."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPushButton, QToolBar

from ...graphs.review.git import GitError, Repository
from .. import remembered
from ..plain_text import label, tell

if TYPE_CHECKING:
    from ..window import StudioWindow


def set_up_git(window: "StudioWindow") -> None:
    """Installs the drivers, or says why not."""
    try:
        Repository(window.project.root).install_driver()
    except (GitError, OSError) as error:
        tell(window, f"git was not set up: {error}.")
    else:
        window.say("git now merges and compares graphs through Wirework.")


def offer_git(window: "StudioWindow") -> QToolBar | None:
    """A bar that blocks nothing, if this is a fresh clone."""
    root = window.project.root
    # Where there is no repository git is left alone: on macOS, calling it may start an installer.
    is_clone = any((folder / ".git").exists() for folder in (root, *root.parents))
    try:
        if not is_clone or remembered.was_offered_git(root) or not Repository(root).lacks_driver():
            return None
    except GitError:
        return None
    remembered.note_offered_git(root)
    bar = QToolBar("Git", movable=False)
    bar.setObjectName("git offer")
    bar.setStyleSheet("QToolBar { spacing: 8px; padding: 4px 8px; }")
    bar.addWidget(label("In this clone, git merges graphs as lines of text.", "warning"))
    bar.addWidget(accept := QPushButton("Set Up Git Merging"))
    bar.addWidget(decline := QPushButton("No Thanks"))
    bar.addWidget(label("It stays in the File menu.", "dim"))
    accept.clicked.connect(lambda: set_up_git(window))
    for button in (accept, decline):
        button.clicked.connect(bar.deleteLater)
    window.addToolBar(bar)
    return bar
