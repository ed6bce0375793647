"""Everything that the menus and the keyboard can do, one module a topic."""

from typing import TYPE_CHECKING

from . import (
    assets,
    bake,
    canvas,
    clip,
    coverage,
    debugging,
    files,
    fuzzy,
    game,
    network,
    paths,
    refactoring,
    render,
    review,
    rules,
    scene,
    screen,
    workbench,
)
from .command import Command

if TYPE_CHECKING:
    from ..window import StudioWindow

__all__ = ["Command", "commands_of"]


def commands_of(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    topics = (files, canvas, refactoring, fuzzy, paths, rules, workbench, game, network, render)
    topics += (bake, debugging, review, coverage, clip, scene, screen, assets)
    others = [command for topic in topics for command in topic.commands(window)]
    others.sort(key=lambda command: command.name == "Quit")
    return [*workbench.leading_commands(window), *paths.leading_commands(window), *others]
