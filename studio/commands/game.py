"""Playing."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..editors.bake.first_need import play_when_baked
from ..editors.rules.dialog import open_rules
from ..graph_editor import GraphEditor
from ..saving_tests.dialog import SaveAsTestDialog
from .command import Command, on_graph

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    player = window.playing.player

    def has_project() -> bool:
        return window.project.workspace.project is not None

    def can_play_scene() -> bool:
        return has_project() and window.scenes.editor is not None

    def play_scene() -> None:
        if editor := window.scenes.editor:
            scene = window.project.unit(editor.document.path).source
            play_when_baked(window, lambda: window.playing.play_from(scene), scene)

    def play() -> None:
        play_when_baked(window, window.playing.play)

    def command(name: str, run: Callable[[], object], key: str, *states: str) -> Command:
        def enabled() -> bool:
            return player.state in states and (has_project() or player.state != "stopped")

        return Command("Game", name, run, [key], enabled, icon=name.lower())

    def plot_selection() -> None:
        if not window.plot.add_selection(getattr(window.tools.panel, "instance", "")):
            window.say("The selection gives no number that changes while the game runs.")
            return
        window.show_dock("Plot")

    def watch_probe() -> None:
        window.show_dock("Plot")
        window.plot.ask_for_probe()

    def save_as_test() -> None:
        SaveAsTestDialog(window).open()

    def try_graph(editor: GraphEditor) -> None:
        if editor.document.graph.kind == "rules":
            open_rules(editor)
        elif window.bench.candidate:
            window.try_graph()
        else:
            window.say(
                "This graph doesn't run in time, so it can't be tried alone. "
                "Play (F5) runs it in the game."
            )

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
        command("Play", play, "F5", "stopped", "paused"),
        Command("Game", "Play This Scene", play_scene, ["Ctrl+F5"], can_play_scene),
        command("Pause", player.pause, "F6", "playing"),
        command("Step", player.step, "F10", "paused"),
        command("Stop", player.stop, "Shift+F5", "playing", "paused"),
        Command(
            "Game", "Show or Hide Physics", window.layers.toggle_all, ["F4"], starts_group=True
        ),
        Command("Game", "Mute or Unmute", window.muting.toggle, ["Ctrl+Shift+M"]),
        Command("Game", "Watch a Probe…", watch_probe, ["Ctrl+Shift+W"]),
        Command("Game", "Save as Test…", save_as_test, enabled=lambda: player.state != "stopped"),
        on_graph(window, "Game", "Try This Graph", try_graph, ["F7"], starts_group=True),
        Command("Game", "Input Map…", window.refactoring.edit_input_map, enabled=has_project),
    ]
