"""Breakpoints, steps, agents, traces and attaching."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from ..debugger.places import selected_places
from ..graph_editor import GraphEditor
from .command import Command, on_graph

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    player, debugging = window.playing.player, window.debugging
    notes, traces = debugging.notes, debugging.traces

    def is_running() -> bool:
        return player.state != "stopped"

    def is_past() -> bool:
        return bool(player.moment and player.moment.is_past)

    def is_one(editor: GraphEditor) -> bool:
        return len(selected_places(editor)) == 1

    def step(by: Literal["node", "back"]) -> None:
        player.pause()
        player.step(by)

    def explain(editor: GraphEditor) -> None:
        debugging.explaining.explain(selected_places(editor, any_exit=True)[0])

    def attach(*, is_typed: bool) -> None:
        from ..debugger.attaching import ask_for_address, attach_to_game

        (ask_for_address if is_typed else attach_to_game)(window)

    def debug(
        name: str,
        run: Callable[[], object],
        key: str = "",
        enabled: Callable[[], object] = lambda: True,
        *,
        first: bool = False,
    ) -> Command:
        return Command("Debug", name, run, [key] if key else [], enabled, starts_group=first)

    return [
        on_graph(
            window,
            "Node",
            "Toggle Breakpoint",
            lambda editor: notes.toggle(selected_places(editor)),
            ["Ctrl+B"],
            selected_places,
        ),
        on_graph(
            window,
            "Node",
            "Break If…",
            lambda editor: debugging.type_condition(selected_places(editor)[0]),
            ["Ctrl+Shift+B"],
            is_one,
        ),
        on_graph(
            window,
            "Node",
            "Why?",
            explain,
            ["Ctrl+Shift+Y"],
            lambda editor: debugging.is_on and is_one(editor),
        ),
        debug("Step to Next Node", lambda: step("node"), "F11", is_running),
        debug("Step Back", lambda: step("back"), "Ctrl+F10", is_running),
        debug("Replay", player.replay, "Ctrl+F6", lambda: is_past() and player.state == "paused"),
        debug(
            "Go to the Present",
            lambda: debugging.timeline.track.go_to(debugging.timeline.track.span.last),
            "Shift+F6",
            is_past,
        ),
        debug("Choose an Agent…", lambda: debugging.show_agents().browse(), "Ctrl+I", first=True),
        debug("Add a Watch…", lambda: debugging.show_agents().watches.line.setFocus()),
        debug("Breakpoints", lambda: debugging.show_page(debugging.breakpoints), "Ctrl+Alt+B"),
        debug("Remove All Breakpoints", lambda: notes.replace([]), "", lambda: notes.breakpoints),
        debug("Time the Nodes", debugging.time_nodes),
        debug("Console", lambda: debugging.show_page(debugging.console), "Ctrl+K"),
        debug("Save Trace…", traces.ask_to_save, "", is_running, first=True),
        debug("Open Trace…", traces.ask_to_open),
        debug("Attach to Game", lambda: attach(is_typed=False), first=True),
        debug("Attach by Address…", lambda: attach(is_typed=True)),
        debug("Detach", player.stop, "", lambda: player.attached),
    ]
