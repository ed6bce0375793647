"""Playing."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from .command import Command, on_graph

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    player = window.playing.player

    def command(name: str, run: Callable[[], object], key: str, *states: str) -> Command:
        def enabled() -> bool:
            return window.project.workspace.project is not None and player.state in states

        return Command("Game", name, run, [key], enabled, icon=name.lower())

    def plot_selection() -> None:
        if not window.plot.add_selection():
            window.say("The selection gives no number that changes while the game runs.")
            return
        window.docks["Plot"].show()
        window.docks["Plot"].raise_()

    return [
        on_graph(
            window,
            "Node",
            "Plot Numbers",
            lambda editor: plot_selection(),
            ["Ctrl+Shift+L"],
            lambda editor: editor.canvas.selection(),
            starts_group=True,
        ),
        command("Play", window.playing.play, "F5", "stopped", "paused"),
        command("Pause", player.pause, "F6", "playing"),
        command("Step", player.step, "F10", "paused"),
        command("Stop", player.stop, "Shift+F5", "playing", "paused"),
        on_graph(
            window,
            "Game",
            "Try This Graph",
            lambda editor: window.try_graph(),
            ["F7"],
            lambda editor: window.bench.candidate,
            starts_group=True,
        ),
    ]
