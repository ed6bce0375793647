"""Running the project's tests, and showing what they never reached."""

from typing import TYPE_CHECKING

from .command import Command

if TYPE_CHECKING:
    from ..coverage.showing import Showing
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus. Nothing is built until one is used."""
    made: list[Showing] = []

    def showing() -> "Showing":
        if not made:
            from ..coverage.showing import Showing

            made.append(Showing(window))
            window.menus.actions["Show Coverage"].setCheckable(True)
        return made[0]

    def has_project() -> bool:
        return window.project.workspace.project is not None

    def is_running() -> bool:
        return bool(made) and made[0].run.is_running

    def toggle() -> None:
        showing().switch(not showing().is_on)

    return [
        Command("View", "Show Coverage", toggle, ["Ctrl+Shift+U"], has_project),
        Command(
            "Game",
            "Run Tests",
            lambda: showing().run_tests(),
            ["Ctrl+Shift+T"],
            lambda: has_project() and not is_running(),
            starts_group=True,
        ),
        Command("Game", "Stop Tests", lambda: showing().run.stop(), (), is_running),
    ]
