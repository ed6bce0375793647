"""A screen's Layout page. It also has its own way of many of the canvas's commands."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from .command import Command

if TYPE_CHECKING:
    from ..editors.screen.page import ScreenPage
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menu."""
    screens = window.screens

    def on(name: str, run: Callable[["ScreenPage"], object], key: str) -> Command:
        return Command(
            "Screen",
            name,
            lambda: screens.page and run(screens.page),
            [key],
            lambda: screens.page and screens.page.screen_file.selection,
            on_canvas=True,
            starts_group=name == "Wrap in a Row",
        )

    return [
        Command(
            "Screen",
            "Try the Screen",
            lambda: screens.page and screens.page.bar.trying.click(),
            ["Ctrl+Return"],
            lambda: screens.page,
        ),
        on("Wrap in a Row", lambda page: page.wrap("row"), "Ctrl+Shift+R"),
        on("Wrap in a Column", lambda page: page.wrap("column"), "Ctrl+Shift+C"),
        on("Unwrap", lambda page: page.unwrap(), "Shift+U"),
        on("Float or Flow", lambda page: page.toggle_floating(), "Shift+F"),
    ]
