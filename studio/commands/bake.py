"""Baking, while a bake graph is in front."""

from typing import TYPE_CHECKING, Any

from ..graph_editor import GraphEditor
from .command import Command, on_graph

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""

    def panel() -> Any:  # its module is imported on first use
        return window.tools.panels.get("bake")

    def is_baking() -> bool:
        return bool(panel() and panel().baker.is_running)

    def can_bake(editor: GraphEditor) -> bool:
        return editor.document.graph.kind == "bake" and not is_baking()

    def shown() -> Any:
        window.tools.reveal()
        return panel()

    bakes = (
        ("Bake", lambda _: shown().bake(), ["Shift+F9"]),
        ("Bake All", lambda _: shown().bake_all(), ["Ctrl+Shift+F9"]),
        ("Bake Afresh", lambda _: shown().bake(force=True), []),
    )
    return [
        *(on_graph(window, "Game", name, run, keys, can_bake) for name, run, keys in bakes),
        Command("Game", "Cancel Bake", lambda: panel().baker.cancel(), enabled=is_baking),
    ]
